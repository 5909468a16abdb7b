package site

import (
	"errors"
	"flag"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/kit/wine"
)

var firefox = flag.Bool("firefox", false, "run the browser tests in Firefox, not Chromium")

// sharedTab serves all the tests, because a browser is slow to start.
var sharedTab *browser.Tab

func TestMain(m *testing.M) {
	m.Run()
	if sharedTab != nil {
		sharedTab.Close()
	}
}

// A reader is a browser tab whose console must stay free of errors.
type reader struct {
	*testing.T
	tab *browser.Tab
}

func newReader(t *testing.T) reader {
	if sharedTab == nil {
		brand := browser.Chromium
		if *firefox {
			brand = browser.Firefox
		}
		tab, err := browser.Start(brand)
		if errors.Is(err, exec.ErrNotFound) && (os.Getenv("CI") != "true" || wine.Running()) {
			t.Skip(err)
		}
		require.NoError(t, err)
		sharedTab = tab
	}
	r := reader{t, sharedTab}
	t.Cleanup(func() {
		// The page must keep nothing more: a scroll event may still be on its way.
		const forget = `["theme", "turn", "place"].forEach((name) => edoMemory.keep(name, "")), void (edoMemory.keep = () => {})`
		_ = r.tab.Evaluate(forget, new(any)) // a page that is not the book's has no memory
		assert.Empty(t, r.tab.ConsoleErrors, "in the console")
		r.tab.ConsoleErrors = nil
	})
	return r
}

// run runs a subtest with a reader of its own.
func (r reader) run(name string, test func(reader)) {
	r.Run(name, func(t *testing.T) { test(newReader(t)) })
}

func (r reader) open(address string, screen browser.Screen) {
	r.Helper()
	require.NoError(r, r.tab.Use(screen))
	require.NoError(r, r.tab.Open(address))
}

// eventually tries until there is no error. Testify's version would leave a goroutine using the tab.
func (r reader) eventually(try func() error) {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			r.Fatal(err)
		}
	}
}

// click waits until the element can be clicked.
func (r reader) click(selector string) {
	r.Helper()
	r.eventually(func() error { return r.tab.Click(selector) })
}

func (r reader) press(keys string) { r.Helper(); require.NoError(r, r.tab.Type(keys)) }

// sees waits until a JavaScript expression, in which $ is querySelector, gives want.
func (r reader) sees(expression, want string) {
	r.Helper()
	r.eventually(func() error {
		var got string
		err := r.tab.Evaluate(`(($, text) => document.readyState === "complete" ? text((`+expression+`)) : "loading")(
			(s) => document.querySelector(s), (value) => value instanceof Promise ? value.then(String) : String(value))`, &got)
		if err != nil || got != want {
			return errors.Join(fmt.Errorf("%s\nwant %q\ngot  %q", expression, want, got), err)
		}
		return nil
	})
}

// stopTheClock makes the open page's timers wait for passTime.
func (r reader) stopTheClock() {
	r.Helper()
	r.sees(`window.due = new Set(), window.setTimeout = (f) => (due.add(f), f), window.clearTimeout = (f) => due.delete(f), 0`, "0")
}

// passTime fires every timer, and those that they set, until none is left.
func (r reader) passTime() {
	r.Helper()
	r.sees(`due.forEach((f) => (due.delete(f), f())), due.size`, "0")
}

func (r reader) checkLayout(base string, files map[string][]byte) {
	for name := range files {
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		for _, screen := range []browser.Screen{{}, {Phone: true, Dark: true}} {
			r.open(base+name, screen)
			r.sees(`document.querySelectorAll("details").forEach((d) => d.open = true)`, "undefined")
			faults, err := r.tab.LayoutFaults()
			require.NoError(r, err)
			for _, fault := range faults {
				r.Errorf("%s on %+v: %s", name, screen, fault)
			}
		}
	}
}

func asFS(files map[string][]byte) fstest.MapFS {
	site := fstest.MapFS{}
	for name, data := range files {
		site[name] = &fstest.MapFile{Data: data}
	}
	return site
}

// onDisk writes the site to a folder with an awkward name, and returns its file URL.
func onDisk(t *testing.T, files map[string][]byte) string {
	dir := filepath.Join(t.TempDir(), "the book 江戸")
	require.NoError(t, os.CopyFS(dir, asFS(files)))
	return (&url.URL{Scheme: "file", Path: dir + "/"}).String()
}
