package site

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
)

// A reader is a browser tab whose console must stay free of errors.
type reader struct {
	*testing.T
	tab context.Context
}

func newReader(t *testing.T) reader {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	tab, stop, err := browser.Start(ctx)
	if errors.Is(err, browser.ErrNotInstalled) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
	var listening sync.WaitGroup
	t.Cleanup(func() { stop(); listening.Wait() })
	console := chromedp.Console(tab)
	listening.Go(func() {
		for message, err := range console {
			if err == nil && (message.Type == chromedp.ConsoleError || message.Type == chromedp.ConsoleException) {
				t.Errorf("in the console: %s", message.Text)
			}
		}
	})
	return reader{t, tab}
}

func (r reader) do(actions ...chromedp.Action[chromedp.Void]) {
	r.Helper()
	require.NoError(r, chromedp.Do(r.tab, actions...))
}

func (r reader) open(address string, screen browser.Screen) {
	r.Helper()
	require.NoError(r, screen.Use(r.tab))
	r.do(chromedp.Navigate(address))
}

func (r reader) click(selector string) { r.Helper(); r.do(chromedp.Click(chromedp.CSS(selector))) }

// sees waits until a JavaScript expression, in which $ is querySelector, gives want.
func (r reader) sees(expression, want string) {
	r.Helper()
	require.EventuallyWithT(r, func(c *assert.CollectT) {
		got, err := chromedp.Run(r.tab, chromedp.Evaluate[string](
			`(async ($) => document.readyState === "complete" ? String(await (`+expression+`)) : "loading")((s) => document.querySelector(s))`,
			chromedp.EvalAwaitPromise))
		require.NoError(c, err)
		require.Equal(c, want, got)
	}, 30*time.Second, 10*time.Millisecond, expression)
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
			faults, err := browser.LayoutFaults(r.tab)
			require.NoError(r, err)
			assert.Empty(r, faults, "%s on %+v", name, screen)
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

const (
	title      = `$("h1").textContent`
	background = `getComputedStyle(document.body).backgroundColor`
	light      = "rgb(250, 246, 236)"
	dark       = "rgb(19, 26, 41)"
)

func TestInABrowser(t *testing.T) {
	files := build(t, smallBook(t))
	var progress atomic.Value
	mux := http.NewServeMux()
	mux.Handle("/a/static/", http.StripPrefix("/a/static", http.FileServerFS(asFS(files))))
	mux.Handle("/live/", http.StripPrefix("/live", http.FileServerFS(asFS(files))))
	mux.HandleFunc("/live/live.js", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`window.edoProgress = "progress.json";`))
	})
	mux.HandleFunc("/live/progress.json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(progress.Load().(string)))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	subPath, folder := server.URL+"/a/static/", onDisk(t, files)

	tab := newReader(t).tab
	run := func(name string, test func(reader)) { t.Run(name, func(t *testing.T) { test(reader{t, tab}) }) }

	for name, base := range map[string]string{"from a folder": folder, "under a sub-path": subPath} {
		run("searching and turning pages "+name, func(r reader) {
			r.open(base+"index.html", browser.Screen{})
			r.click(".find")
			r.do(chromedp.KeyEvent("doorb"))
			r.sees(`$(".search mark").textContent`, "doorbell")
			r.click(".search li a")
			r.sees(`location.href`, base+"03-waker.html#whos-there")
			// KeyEvent would type the slash even after preventDefault, as a keyboard does not.
			_, err := chromedp.Call(r.tab, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "keyDown", Key: "/", Text: "/"})
			require.NoError(r, err)
			r.do(chromedp.KeyEvent("spoiler" + kb.ArrowRight))
			r.sees(`$(".search [role=status]").textContent`, "Nothing matches “spoiler”.")
			r.do(chromedp.KeyEvent(kb.Escape))
			r.sees(`$(".search").open`, "false")
			r.do(chromedp.KeyEvent(kb.ArrowRight))
			r.sees(title, "A tour")
			r.click("[rel=prev]")
			r.sees(title, "The Waker")
			r.sees(`performance.getEntriesByType("resource").filter((e) => e.initiatorType === "fetch").length + $(".card .status").textContent`, "0")
		})
	}
	// A closed dialog keeps the focus until the next frame. Keys sent from one script beat that frame.
	run("keys straight after closing the search go to the page", func(r reader) {
		r.open(subPath+"03-waker.html", browser.Screen{})
		r.sees(`dispatchEvent(new KeyboardEvent("keydown", { key: "/" })), $(".search").open`, "true")
		r.do(chromedp.KeyEvent("doorb"))
		r.sees(`$(".search mark").textContent`, "doorbell")
		followed, err := chromedp.Run(r.tab, chromedp.Evaluate[[]string](`{
			const followed = [];
			addEventListener("click", (event) => (event.preventDefault(), followed.push(event.target.getAttribute("href"))));
			for (const key of ["Escape", "Enter", "ArrowRight"]) {
				document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
			}
			followed;
		}`))
		require.NoError(r, err)
		assert.Equal(r, []string{"tour.html"}, followed)
	})
	run("the theme follows the system until it is chosen", func(r reader) {
		r.open(subPath, browser.Screen{})
		r.sees(background, light)
		r.open(subPath, browser.Screen{Dark: true})
		r.sees(background, dark)
		r.click(".shade")
		r.sees(background, light)
		r.open(subPath+"tour.html", browser.Screen{Dark: true})
		r.sees(background, light)
	})
	run("copying takes the command alone", func(r reader) {
		r.open(subPath+"03-waker.html", browser.Screen{})
		_, err := chromedp.CallBrowser(r.tab, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: "clipboard-read"}, Setting: cdpbrowser.PermissionSettingGranted,
		})
		require.NoError(r, err)
		r.click(".terminal .copy")
		r.sees(`navigator.clipboard.readText()`, "go test ./chapters/03-waker")
		r.click(".checkpoint .copy")
		r.sees(`navigator.clipboard.readText()`, "go run ./demo\ngo vet ./...")
	})
	run("progress is live", func(r reader) {
		const marks = `[...document.querySelectorAll(".tally, .status")].map((e) => e.textContent)`
		progress.Store(`{"steps":[{"id":"3.1","status":"fail"},{"id":"3.2","status":"todo"}]}`)
		r.open(server.URL+"/live/03-waker.html", browser.Screen{})
		r.sees(marks, "0/2,failing,to do,failing,to do")
		const compileErrors = `[...document.querySelectorAll(".compile-error")].filter((e) => e.checkVisibility()).map((e) => e.textContent)`
		progress.Store(`{"steps":[{"id":"3.1","status":"fail","blocked_by":"3.2"},{"id":"3.2","status":"fail","compile_error":"<b>no</b>"}]}`)
		r.sees(marks, "0/2"+strings.Repeat(",not tested: see the compile error at 3.2,compile error", 2))
		r.sees(compileErrors, "<b>no</b>")
		r.sees(`$(".card[data-step]").dataset.status + $(".card .terminal").previousSibling.innerText.slice(0, 28)`, "todoType this in your workspace ")
		progress.Store(`{"steps":[{"id":"3.1","status":"pass"},{"id":"3.2","status":"todo"}]}`)
		r.sees(marks, "1/2,passed,to do,passed,to do")
		r.sees(compileErrors+".length", "0")
	})
	run("layout", func(r reader) { r.checkLayout(folder, files) })
	run("layout faults are noticed", func(r reader) {
		r.open(folder+"index.html", browser.Screen{Phone: true})
		r.sees(`$("h1").style.width = "200vw", $("figure text").setAttribute("y", -99), $(".name").after($(".name").cloneNode(true))`, "undefined")
		faults, err := browser.LayoutFaults(r.tab)
		require.NoError(r, err)
		assert.Regexp(r, "scrolls sideways.*leaves the viewBox.*runs into", strings.Join(faults, " "))
	})
	run("on a phone without JavaScript", func(r reader) {
		_, err := chromedp.Call(r.tab, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
		require.NoError(r, err)
		r.open(folder+"index.html", browser.Screen{Phone: true})
		r.sees(`[$(".contents"), $(".find")].map((e) => e.checkVisibility())`, "false,false")
		r.click(".menu")
		r.click(`.contents [href="03-waker.html"]`)
		r.sees(title, "The Waker")
		r.sees(`$(".solution pre").checkVisibility()`, "false")
		r.click(".solution summary")
		r.sees(`$(".solution pre").checkVisibility()`, "true")
	})
}
