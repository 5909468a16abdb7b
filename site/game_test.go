package site

import (
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
)

// gameBook is the small book, with a page for each of the real games.
func gameBook(t *testing.T) map[string][]byte {
	book := smallBook(t)
	for name, chapter := range map[string]string{"lost-wake": "03-waker", "steal-race": "06-workstealing"} {
		graph, err := os.ReadFile("../chapters/" + chapter + "/figures/" + name + ".json")
		require.NoError(t, err)
		book["site/pages/figures/"+name+".json"] = &fstest.MapFile{Data: graph}
		book["site/pages/20-"+name+".md"] = &fstest.MapFile{Data: []byte("# A game\n\n> [!TRAP] Play\n> {{game " + name + "}}\n")}
	}
	return build(t, book)
}

func TestAGameIsLeftOutOfTheSearch(t *testing.T) {
	files := gameBook(t)
	assert.Contains(t, string(files["steal-race.html"]), "claimHalf")
	assert.NotContains(t, string(files["search-index.js"]), "claimHalf")
}

func TestAMissingGameIsAFault(t *testing.T) {
	book := smallBook(t)
	book["site/pages/20-game.md"] = &fstest.MapFile{Data: []byte("# A game\n\n> [!TRAP] Play\n> {{game chess}}\n")}
	_, err := Build(book)
	assert.ErrorContains(t, err, "20-game.md:4: game chess: open site/pages/figures/chess.json")
}

func TestGamesInABrowser(t *testing.T) {
	const (
		board  = ".game-threads:not([hidden]) "
		first  = board + ".game-thread:first-child button"
		second = board + ".game-thread:last-child button"
		lead   = `$(".game-status b").textContent`
		shared = `[...document.querySelectorAll(".game-cell b")].map((e) => e.textContent).join(" ")`
		marked = `[...document.querySelectorAll("` + board + `[aria-current]")].map((e) => e.textContent).join(" | ")`
		moves  = `$(".game-log").children.length`
	)
	folder := onDisk(t, gameBook(t))
	run := newReader(t).run
	openGame := func(r reader, name string, screen browser.Screen) {
		r.open(folder+name+".html", screen)
		r.click(".trap > summary")
	}

	run("one order loses the wake in the faulty version alone", func(r reader) {
		openGame(r, "lost-wake", browser.Screen{})
		play := func(buttons ...string) {
			for _, button := range buttons {
				r.click(button)
			}
		}
		play(first, first, second)
		r.sees(marked, "o.receiver.Register(cx.Waker()) | o.receiver.Wake(from)")
		play(second, second, first, first) // the sender has returned, so one click is idle
		r.sees(lead+" + "+shared+" + "+moves, "Broken.7 waker idle empty6")
		r.click(`[data-key=u]`)
		r.sees(shared, "7 waker running empty")
		play(first, ".game-onward", first, first, second, second, first)
		r.sees(shared, "7 empty running empty")
		play(first, second)
		r.sees(lead, "It holds.")
		r.click(`[data-key=r]`)
		r.sees(lead+" + "+moves, "Your move.0")
	})
	run("keys", func(r reader) {
		openGame(r, "steal-race", browser.Screen{Phone: true, Dark: true})
		r.click(first)
		r.press("1111" + browser.ArrowLeft + "222")
		r.sees(lead+" + "+shared, "Broken.E B C D 2 2 4 none")
		r.sees(`document.documentElement.scrollWidth`, "375")
		r.press("u")
		r.sees(shared, "A B C D 2 2 4 none")
		r.press("r22221111111")
		r.sees(lead, "It held, this time.")
	})
	run("show me, until the reader interrupts", func(r reader) {
		openGame(r, "lost-wake", browser.Screen{})
		r.stopTheClock()
		r.click(`[data-key=s]`)
		r.passTime()
		r.sees(lead+" + "+moves, "Broken.6")
		r.click(`[data-key=s]`)
		r.click(second)
		r.passTime()
		r.sees(moves, "1")
	})
	const visible = `[$(".game-still li"), $(".game-thread"), $(".game-controls")].map((e) => e.checkVisibility())`
	run("on paper", func(r reader) {
		openGame(r, "lost-wake", browser.Screen{})
		r.sees(visible, "false,true,true")
		require.NoError(r, r.tab.Use(browser.Screen{Paper: true}))
		r.sees(visible, "true,false,false")
	})
	run("without JavaScript", func(r reader) {
		openGame(r, "lost-wake", browser.Screen{NoScript: true})
		r.sees(visible, "false,true,false")
		r.click(".game-still summary")
		r.sees(visible, "true,true,false")
		r.sees(`$(".game-still li:nth-child(2)").textContent`, "executor if v := o.value.Load(); v != nil { Load: nil")
	})
}
