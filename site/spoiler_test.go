package site

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/html"

	"github.com/edo/edo"
	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// taughtFirst holds the lines of solutions that a lesson shows on purpose, because the reader could not guess the call.
var taughtFirst = []string{
	"p.cond.Signal()", "p.cond.WaitFor(timeout)", "n, err := unix.Read(fd, buffer)", "e.alarm.Send(nil, struct{}{})",
	"executor.Await(co, budget.Yield())", "if next.IsLeft || next.Right.Err != nil {",
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

// secrets returns each step's whole function, and each line that only a solution has,
// without spaces. The values name the step, or the project.
func secrets(t *testing.T) map[string]string {
	found, given := map[string]string{}, strings.Builder{}
	given.WriteString(strings.Join(taughtFirst, "\n"))
	for _, pattern := range []string{"chapters/*/*.go", "projects/*/*.go", "final/*/*.go", "final/internal/*/*.go", "site/programs/*/*.go"} {
		names, err := fs.Glob(edo.Source(), pattern)
		require.NoError(t, err)
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			decls, err := lesson.Decls(edo.Source(), name)
			require.NoError(t, err)
			for _, d := range decls {
				owner := d.Solves
				if d.Step.Chapter != 0 {
					owner = d.Step.Label()
					found[squeeze(d.Text)] = owner
				}
				if owner == "" {
					given.WriteString(d.Text)
					continue
				} else if d.Step != (step.ID{}) {
					given.WriteString(d.Starter)
				}
				for line := range strings.Lines(d.Text) {
					if code, _, _ := strings.Cut(line, "//"); len(squeeze(code)) >= 14 && !strings.Contains(code, "Async(func(") {
						found[squeeze(code)] = owner
					}
				}
			}
		}
	}
	common := squeeze(given.String())
	for line := range found {
		if strings.Contains(common, line) {
			delete(found, line)
		}
	}
	return found
}

// writeWords writes the text under node. Unless asked, it leaves out what a closed fold hides.
func writeWords(out *strings.Builder, node *html.Node, asked bool) {
	switch {
	case node.Type == html.TextNode:
		out.WriteString(squeeze(node.Data))
	case !asked && node.Data == "details" && len(node.Attr) == 1 && slices.Contains([]string{"hint", "solution", "trap", "answer"}, node.Attr[0].Val):
		writeWords(out, node.FirstChild, asked)
	default:
		for child := range node.ChildNodes() {
			writeWords(out, child, asked)
		}
	}
}

func TestNoSolutionIsInTheOpen(t *testing.T) {
	files, secrets := realBook(t), secrets(t)
	open := map[string]string{"the search": squeeze(strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\"`, `"`).Replace(string(files["search-index.js"])))}
	var everything strings.Builder
	for name, data := range files {
		if path.Ext(name) == ".html" {
			doc, err := html.Parse(bytes.NewReader(data))
			require.NoError(t, err)
			var words strings.Builder
			writeWords(&words, doc, false)
			open[name] = words.String()
			if name == "print.html" {
				writeWords(&everything, doc, true)
			}
		}
	}
	shownWhenAsked := map[string]bool{}
	for line, owner := range secrets {
		for name, text := range open {
			if strings.Contains(text, line) {
				t.Errorf("%s gives away %s: %s", name, owner, line)
			}
		}
		if strings.HasPrefix(owner, "step") && !shownWhenAsked[owner] && strings.Contains(everything.String(), line) {
			shownWhenAsked[owner] = true
		}
	}
	assert.Len(t, shownWhenAsked, 83, "the steps whose solutions this test can recognise")
}

func TestAGameOutsideATrapIsAFault(t *testing.T) {
	book := smallBook(t)
	book[lessonFile].Data = append(book[lessonFile].Data, "\n> [!NOTE]\n> {{game lost-wake}}\n"...)
	_, err := Build(book)
	assert.ErrorContains(t, err, "a game shows solutions, so put it inside a [!TRAP]")
}

// In the small book, every hint, answer, trap and solution holds the word "spoiler".
func TestFoldsInABrowser(t *testing.T) {
	const (
		shown = `document.body.innerText.match(/spoiler/g)?.length ?? 0`
		found = `getSelection().removeAllRanges(), find("spoiler")`
	)
	files := build(t, smallBook(t))
	assert.Contains(t, string(files["search-index.js"]), "doorbell")
	assert.NotContains(t, string(files["search-index.js"]), "spoiler")
	folder, run := onDisk(t, files), newReader(t).run

	run("finding in the page opens nothing", func(r reader) {
		for _, page := range []string{"tour.html", "print.html", "03-waker.html"} {
			r.open(folder+page, browser.Screen{})
			r.sees(found, "false")
			r.sees(shown, "0")
		}
		r.click(".hint summary")
		r.sees(found, "true")
	})
	run("paper has the other system's contract, and answers only on request", func(r reader) {
		const twin = `$(".twin .listing").checkVisibility()`
		r.open(folder+"03-waker.html", browser.Screen{Paper: true})
		r.sees(twin+` + " " + (`+shown+`)`, "true 0")
		r.open(folder+"print.html", browser.Screen{Paper: true})
		r.sees(twin+` + " " + (`+shown+`)`, "true 0")
		r.sees(`[...document.querySelectorAll(".overview a")].filter((a) => a.checkVisibility() && document.getElementById(a.hash.slice(1))).map((a) => a.textContent).join("|")`,
			"A small book|Questions|3 The Waker|Who’s there?|3.1 Wake a Task|3.2 Park|Questions|A tour")
		require.NoError(r, r.tab.Use(browser.Screen{}))
		r.click(".unfold")
		require.NoError(r, r.tab.Use(browser.Screen{Paper: true}))
		r.sees(shown, "3")
	})
}
