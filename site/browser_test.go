package site

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
)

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

	run := newReader(t).run

	for name, base := range map[string]string{"from a folder": folder, "under a sub-path": subPath} {
		run("searching and turning pages "+name, func(r reader) {
			r.open(base+"index.html", browser.Screen{})
			r.click(".find")
			r.press("doorb")
			r.sees(`$(".search mark").textContent`, "doorbell")
			r.click(".search li a")
			r.sees(`location.href`, base+"03-waker.html#whos-there")
			r.press("/spoiler" + browser.ArrowRight)
			r.sees(`$(".search [role=status]").textContent`, "Nothing matches “spoiler”.")
			r.press(browser.Escape)
			r.sees(`$(".search").open`, "false")
			r.press(browser.ArrowRight)
			r.sees(title, "A tour")
			r.click("[rel=prev]")
			r.sees(title, "The Waker")
			r.sees(`performance.getEntriesByType("resource").filter((e) => e.initiatorType === "fetch").length + $(".card .status").textContent`, "0")
		})
		run("the theme follows the system until it is chosen, "+name, func(r reader) {
			r.open(base+"index.html", browser.Screen{})
			r.sees(background, light)
			r.open(base+"03-waker.html", browser.Screen{Dark: true})
			r.sees(background, dark)
			r.click(".shade")
			r.sees(background, light)
			r.open(base+"tour.html", browser.Screen{Dark: true})
			r.sees(background, light)
		})
	}
	// A closed dialog keeps the focus until the next frame. Keys sent from one script beat that frame.
	run("keys straight after closing the search go to the page", func(r reader) {
		r.open(subPath+"03-waker.html", browser.Screen{})
		r.sees(`dispatchEvent(new KeyboardEvent("keydown", { key: "/" })), $(".search").open`, "true")
		r.press("doorb")
		r.sees(`$(".search mark").textContent`, "doorbell")
		var followed []string
		err := r.tab.Evaluate(`(() => {
			const followed = [];
			addEventListener("click", (event) => (event.preventDefault(), followed.push(event.target.getAttribute("href"))));
			for (const key of ["Escape", "Enter", "ArrowRight"]) {
				document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
			}
			return followed;
		})()`, &followed)
		require.NoError(r, err)
		assert.Equal(r, []string{"tour.html"}, followed)
	})
	run("copying takes the command alone", func(r reader) {
		r.open(subPath+"03-waker.html", browser.Screen{})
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
		r.sees(onward, "03-waker.html#step-3-2 Continue Step 3.2")
		r.sees(compileErrors+".length", "0")
		progress.Store(`{"steps":[],"error":"Go modules are missing"}`)
		r.sees(`$(".card .status").textContent`, "not tested: the terminal says why")
	})
	run("layout", func(r reader) { r.checkLayout(folder, files) })
	run("layout faults are noticed", func(r reader) {
		r.open(folder+"index.html", browser.Screen{Phone: true})
		r.sees(`$("h1").style.width = "200vw", $("figure text").setAttribute("y", -99), $(".name").after($(".name").cloneNode(true))`, "undefined")
		r.sees(`$(".gloss").style.fontSize = "9px", $(".name").style.letterSpacing = "1em", $("main").insertAdjacentHTML("beforeend",
			"<div class=table><table style='width: 200vw'><td>a")`, "undefined")
		faults, err := r.tab.LayoutFaults()
		require.NoError(r, err)
		for _, want := range []string{"scrolls sideways", "leaves the viewBox", "runs into", "is cut off", "labels shrink", "wider than its box"} {
			assert.Contains(r, strings.Join(faults, " "), want)
		}
	})
	run("on a phone without JavaScript", func(r reader) {
		r.open(folder+"index.html", browser.Screen{Phone: true, NoScript: true})
		r.sees(`[$(".contents"), $(".find")].map((e) => e.checkVisibility())`, "false,false")
		r.click(".menu")
		r.click(`.contents [href="03-waker.html"]`)
		r.sees(title, "The Waker")
		r.sees(`$(".solution pre").checkVisibility()`, "false")
		r.click(".solution summary")
		r.sees(`$(".solution pre").checkVisibility()`, "true")
	})
}
