package site

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/kit/replay"
)

// markup is a name that would end the page's elements, if it were not kept as text.
const markup = `</template></script><img src=x onerror="throw 1">`

func journey() *replay.Replay {
	task := replay.State{Chips: []replay.Chip{{Key: markup, Text: markup}}}
	return &replay.Replay{
		Name: "journey", Title: "A task's `journey`.", Still: 1,
		Board: []replay.Panel{{Title: markup, Places: []replay.Place{{ID: "queue", Label: "queue"}, {ID: "thread", Label: "thread"}}}},
		Events: []replay.Event{
			{Text: "Queued.", Changes: map[string]replay.State{"queue": task}},
			{Text: "Polled.", Changes: map[string]replay.State{"queue": {}, "thread": task}},
			{Text: "`" + markup + "` is done, in a sentence that is long enough to need more lines than the others do.", Who: markup},
			{Text: "Parked.", Changes: map[string]replay.State{"thread": {Note: "asleep"}}},
		},
	}
}

func replayBook(t *testing.T, recording []byte) fstest.MapFS {
	book := smallBook(t)
	book[lessonFile].Data = append(book[lessonFile].Data, "\n{{replay journey}}\n"...)
	if recording != nil {
		book[chapterDir+"recorded/replay-journey.json"] = &fstest.MapFile{Data: recording}
	}
	return book
}

func TestAMissingOrBrokenReplayIsAFault(t *testing.T) {
	_, err := Build(replayBook(t, nil))
	assert.ErrorContains(t, err, "{{replay journey}} is not recorded")
	_, err = Build(replayBook(t, []byte("{}")))
	assert.ErrorContains(t, err, "replay-journey.json: the replay has no events")
}

func TestReplaysInABrowser(t *testing.T) {
	files := build(t, replayBook(t, journey().JSON()))
	var err error
	files["alone.html"], err = ReplayPage(markup, journey())
	require.NoError(t, err)
	wrong := journey()
	wrong.Events[2].Fault, wrong.Events[3].Fault = "`"+markup+"` was not woken.", "It is stuck."
	wrong.Events[3].Detail = "at " + markup
	files["wrong.html"], err = ReplayPage("Wrong", wrong)
	require.NoError(t, err)
	recordings, err := filepath.Glob("../chapters/*/recorded/replay-*.json")
	require.NoError(t, err)
	require.NotEmpty(t, recordings)
	for _, name := range recordings {
		text, err := os.ReadFile(name)
		require.NoError(t, err)
		recorded, err := replay.Parse(text)
		require.NoError(t, err)
		files[filepath.Base(name)+".html"], err = ReplayPage(recorded.Name, recorded)
		require.NoError(t, err)
	}
	folder := onDisk(t, files)

	const (
		board   = `[...document.querySelectorAll(".live [data-place]")].map((p) => p.textContent)`
		button  = `$("[data-do=play]").ariaLabel`
		count   = `$(".replay .count").textContent`
		visible = `[".still", ".live", ".replay .controls"].map((s) => $(s)?.checkVisibility() ?? false)`
	)
	run := newReader(t).run

	run("the buttons, the scrubber and the list", func(r reader) {
		r.open(folder+"03-waker.html", browser.Screen{Phone: true, Dark: true})
		r.sees(visible, "false,true,true")
		r.sees(board, markup+",")
		r.click("[data-do=step]")
		r.sees(board, ","+markup)
		r.click("[data-do=back]")
		r.click("[data-do=back]")
		r.sees(board+` + `+count, markup+",1 / 4")
		r.click(".replay input")
		r.sees(`["2 / 4", "3 / 4"].includes(`+count+`)`, "true")
		r.click(".replay summary")
		r.click(".script li:nth-child(3)")
		r.sees(`$(".live .said code").textContent + document.querySelectorAll(".replay img").length`, markup+"0")
		r.click("[data-do=back]")
		r.click("[data-do=back]")
		r.stopTheClock()
		r.click("[data-do=play]")
		r.sees(button+` + `+count, "Pause2 / 4")
		r.click(".script li:nth-child(4)")
		r.sees(button+` + `+count, "Play4 / 4")
		r.click("[data-do=play]")
		r.sees(button+` + `+count, "Pause1 / 4")
		r.passTime()
		r.sees(button+` + `+count, "Play4 / 4")
	})
	run("the arrows step inside the figure, and turn the page outside", func(r reader) {
		r.open(folder+"03-waker.html", browser.Screen{})
		r.click(".live .board")
		r.press(browser.End + browser.ArrowRight + browser.ArrowLeft)
		r.sees(title+` + `+count, "The Waker3 / 4")
		r.press(" ")
		r.sees(board+` + `+button, ",asleepPlay")
		r.click("h1")
		r.press(browser.ArrowRight)
		r.sees(title, "A tour")
	})
	run("a page of its own has the keys at once, and after any click", func(r reader) {
		r.open(folder+"alone.html", browser.Screen{})
		r.press(browser.ArrowRight)
		r.sees(title+` + `+count+` + document.images.length`, markup+"2 / 40")
		r.click("h1")
		r.press(browser.ArrowRight)
		r.sees(count, "3 / 4")
		r.click("[data-do=back]")
		r.stopTheClock()
		r.press(" ")
		r.sees(button+` + `+count, "Pause3 / 4")
	})
	run("a run that goes wrong opens at its first fault, and leads back to it", func(r reader) {
		const fault = `$(".live .wrong")?.textContent`
		r.open(folder+"wrong.html", browser.Screen{})
		r.sees(count+` + `+fault+` + document.images.length`, "3 / 4What is wrong: "+markup+" was not woken.0")
		r.sees(`$(".faulty samp").textContent`, "at "+markup)
		r.sees(`[...document.querySelectorAll(".faulty")].map((e) => e.value) + " " + [...document.querySelectorAll(".track i")].map((e) => parseInt(e.style.left))`, "3,4 66,100")
		r.press(browser.ArrowLeft + browser.ArrowLeft)
		r.sees(count+` + `+fault+` + $(".verdict span").textContent`, "1 / 4undefinedThis run first goes wrong at event 3.")
		r.stopTheClock()
		r.press(" ")
		r.passTime()
		r.sees(button+` + `+count, "Play3 / 4")
		r.press(browser.End)
		r.click(".verdict button")
		r.sees(count, "3 / 4")
		r.open(folder+"wrong.html", browser.Screen{NoScript: true})
		r.sees(`$(".still .wrong code").textContent`, markup)
	})
	run("on a phone the buttons never move, and nothing overflows", func(r reader) {
		const overflowing = `[...document.querySelectorAll(".live :is(.place, .place-label, .chip, .chip > *)")]
			.filter((e) => e.scrollWidth > e.clientWidth + 1 || e.offsetWidth > e.parentElement.offsetWidth && e.matches(".chip > *")).map((e) => e.textContent)`
		for _, name := range recordings {
			r.open(folder+filepath.Base(name)+".html", browser.Screen{Phone: true})
			r.sees(`$(".live .said").ariaLive`, "off") // the room has been reserved
			r.sees(`Element.prototype.animate = () => {}, [...new Set([...document.querySelectorAll(".script > ol > li")].flatMap((event) =>
				(event.click(), [$(".controls").offsetTop, ...`+overflowing+`])))].slice(1)`, "")
			faults, err := r.tab.LayoutFaults()
			require.NoError(r, err)
			assert.Empty(r, faults, name)
		}
	})
	run("print and a browser without JavaScript get the still picture", func(r reader) {
		r.open(folder+"print.html", browser.Screen{})
		require.NoError(r, r.tab.Use(browser.Screen{Paper: true}))
		r.sees(visible, "true,false,false")
		r.open(folder+"03-waker.html", browser.Screen{NoScript: true})
		r.sees(visible, "true,false,false")
		r.sees(`$(".still .sentence").textContent + $(".still [data-place=thread]").textContent`, "Polled."+markup)
	})
}
