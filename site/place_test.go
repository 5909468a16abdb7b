package site

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
)

const onward = `[...document.querySelectorAll(".continue")].filter((a) => a.checkVisibility()).map((a) => a.getAttribute("href") + " " + a.textContent)`

func TestTheReadersPlaceInABrowser(t *testing.T) {
	files := build(t, smallBook(t))
	folder, run := onDisk(t, files), newReader(t).run

	run("a static copy offers the last section that was read", func(r reader) {
		const step = "03-waker.html#step-3-1 Continue Step 3.1: Wake a Task"
		r.open(folder+"index.html", browser.Screen{})
		r.sees(onward, "")
		r.open(folder+"03-waker.html#step-3-1", browser.Screen{})
		r.sees(`$("[aria-current=location]").hash`, "#step-3-1")
		for _, page := range []string{"index.html", "03-waker.html", "index.html"} {
			r.open(folder+page, browser.Screen{Phone: true})
			r.sees(onward, step)
		}
		r.click(".continue")
		r.sees(`location.href`, folder+"03-waker.html#step-3-1")
	})
	run("progress decides, once the reader has begun", func(r reader) {
		r.open(onDisk(r.T, realBook(r.T))+"start.html", browser.Screen{})
		for _, c := range []struct{ steps, want string }{
			{`{ id: "1.1", status: "todo" }`, ""},
			{`{ id: "1.7", status: "pass" }, { id: "2.1", status: "todo" }`, "02-executor.html Continue Step 2.1"},
			{`{ id: "1.1", status: "fail", blocked_by: "1.6" }, { id: "1.6", status: "fail" }`, "01-future.html#step-1-6 Continue Step 1.6"},
			{`{ id: "7.13", status: "pass" }, { id: "chat.1", status: "fail" }`, "chat.html#stage-chat-1 Continue Stage chat.1"},
		} {
			r.sees(`dispatchEvent(new CustomEvent("edo-progress", { detail: [`+c.steps+`] })), `+onward, c.want)
		}
	})
	run("an arrow does not leave what the reader has opened or selected", func(r reader) {
		r.open(folder+"03-waker.html", browser.Screen{Phone: true})
		r.sees(`window.turns = 0, $(".turn").addEventListener("click", (event) => (event.preventDefault(), turns++)), turns`, "0")
		for _, opener := range []string{".hint summary", ".solution summary", ".trap summary", ".answer summary"} {
			r.click(opener)
			r.press(browser.ArrowRight)
			r.click("h1")
			r.press(browser.ArrowLeft)
			r.click(opener)
		}
		r.click(".menu")
		r.press(browser.ArrowRight + browser.Escape)
		r.sees(`getSelection().selectAllChildren($("h1")), turns`, "0")
		r.press(browser.ArrowRight)
		r.sees(`getSelection().removeAllRanges(), document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", repeat: true, bubbles: true })), turns`, "0")
		r.press(browser.ArrowRight)
		r.sees(`turns`, "1")
	})
	run("the opposite arrow undoes a turn", func(r reader) {
		r.open(folder+"03-waker.html", browser.Screen{})
		r.sees(`scrollTo(0, 1234), scrollY`, "1234")
		r.press(browser.ArrowRight)
		r.sees(title, "A tour")
		r.press(browser.ArrowLeft)
		r.sees(title+` + scrollY`, "The Waker1234")
	})
	run("a wrong address on a static host has a way back", func(r reader) {
		host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			if name := strings.TrimPrefix(request.URL.Path, "/book/"); files[name] != nil {
				http.ServeContent(w, request, name, time.Time{}, bytes.NewReader(files[name]))
				return
			}
			w.WriteHeader(http.StatusNotFound)
			_, _ = w.Write(files["404.html"])
		}))
		defer host.Close()
		for _, wrong := range []string{"/book/03-wakr.html", "/book/chapters/03-waker/"} {
			r.open(host.URL+"/book/tour.html", browser.Screen{})
			require.NoError(r, r.tab.Evaluate(`void setTimeout(() => location.assign("`+wrong+`"))`, new(any))) // Open refuses a page that moves on
			r.sees(title+` + `+background, "No such page"+light)
			r.click("article a")
			r.sees(`location.href`, host.URL+"/book/index.html")
		}
	})
}
