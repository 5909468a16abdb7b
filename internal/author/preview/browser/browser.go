// Package browser opens the book in headless Chromium or Firefox, for previews
// and tests. It speaks WebDriver BiDi to both.
package browser

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"time"

	"golang.org/x/net/websocket"
)

// A Brand is one of the browsers. Its value is the program that Start looks for on PATH.
type Brand string

const (
	Chromium Brand = "chromedriver"
	Firefox  Brand = "firefox"
)

const (
	origin   = "http://127.0.0.1"
	patience = 2 * time.Minute // for a start, or for one command
)

// Neither browser can look up a name or use a proxy, so neither calls its maker.
var chromiumFlags = []string{
	"--headless", "--disable-gpu", "--hide-scrollbars", "--remote-debugging-pipe", "--disable-component-update",
	"--disable-site-isolation-trials", "--disable-features=RenderDocument,SpareRendererForSitePerProcess", // a page loads in the last one's process
	"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
}

const firefoxSettings = `
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("dom.events.testing.asyncClipboard", true);
user_pref("security.fileuri.strict_origin_policy", true);
user_pref("ui.useOverlayScrollbars", 1);
`

var announcedPort = regexp.MustCompile(`(?:successfully on port |BiDi listening on ws://127.0.0.1:)(\d+)`)

// Start starts a browser and returns its tab, which the caller closes.
// If the browser is not installed, the error is [exec.ErrNotFound].
func Start(brand Brand) (_ *Tab, err error) {
	t := &Tab{brand: brand}
	if t.profile, err = os.MkdirTemp("", "edo-browser-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			t.Close()
		}
	}()
	args, flags := []string{"--port=0", "--enable-chrome-logs"}, append([]string{"--user-data-dir=" + t.profile}, chromiumFlags...)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	if brand == Firefox {
		// System access is for Screen: BiDi cannot yet ask for dark, for paper or for no scripts.
		args = []string{"--headless", "--no-remote", "--profile", t.profile,
			"--remote-debugging-port=0", "--remote-allow-origins", origin, "--remote-allow-system-access"}
		if err := os.WriteFile(filepath.Join(t.profile, "user.js"), []byte(firefoxSettings), 0o600); err != nil {
			return nil, err
		}
	}
	port, err := t.launch(args)
	if err != nil {
		return nil, err
	}
	socket, err := websocket.Dial("ws://127.0.0.1:"+port+"/session", "", origin)
	if err != nil {
		return nil, err
	}
	t.connect(socket)
	wanted := object{"alwaysMatch": object{"goog:chromeOptions": object{"args": flags}}}
	if err := t.call("session.new", object{"capabilities": wanted}, nil); err != nil {
		return nil, err
	}
	if brand == Chromium {
		grant := object{"permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}}
		if err := t.call("goog:cdp.sendCommand", object{"method": "Browser.grantPermissions", "params": grant}, nil); err != nil {
			return nil, err
		}
	}
	var created struct{ Context string }
	if err := t.call("browsingContext.create", object{"type": "tab"}, &created); err != nil {
		return nil, err
	}
	t.id = created.Context
	return t, t.call("session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{t.id}}, nil)
}

// launch starts the program, and returns the port that it says it listens on.
func (t *Tab) launch(args []string) (string, error) {
	program := exec.Command(string(t.brand), args...)
	output, err := program.StdoutPipe()
	if err != nil {
		return "", err
	}
	program.Stderr, program.Env = program.Stdout, append(os.Environ(), "TMPDIR="+t.profile)
	if err := program.Start(); err != nil {
		return "", err
	}
	t.program = program
	defer time.AfterFunc(patience, func() { output.Close() }).Stop()
	var said string
	for lines := bufio.NewScanner(output); lines.Scan(); said += "\n" + lines.Text() {
		if found := announcedPort.FindStringSubmatch(lines.Text()); found != nil {
			t.talking.Go(func() { _, _ = io.Copy(io.Discard, output) })
			return found[1], nil
		}
	}
	return "", fmt.Errorf("%s did not listen:%s", t.brand, said)
}

// Close ends the browser.
func (t *Tab) Close() {
	if t.socket != nil {
		_ = t.call("browser.close", object{}, nil) // the answer may be the end of the connection
		t.socket.Close()
	}
	if t.program != nil {
		_ = t.program.Process.Kill()
		t.talking.Wait()
		_ = t.program.Wait()
	}
	os.RemoveAll(t.profile)
}
