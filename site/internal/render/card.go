package render

import (
	"fmt"
	"go/doc/comment"
	"path"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// readSteps reads what the cards show.
func (w *writer) readSteps() {
	var err error
	if w.starters, err = lesson.Starters(w.root, w.Dir()); err != nil {
		w.fault(1, "%w", err)
	}
	file := path.Join(w.Dir(), "hints.md")
	src, err := lesson.ReadFile(w.root, file)
	if err == nil {
		w.hints, err = lesson.ParseHints(file, src)
	}
	if err != nil {
		w.fault(1, "%w", err)
	}
}

// card renders {{step}}.
func (w *writer) card(id step.ID, line int) (string, error) {
	if w.cards[id] {
		return "", fmt.Errorf("step %s already has a card", id)
	}
	w.cards[id] = true
	var onLinux, onBSD, onWindows []lesson.Decl
	for _, d := range w.starters {
		switch {
		case d.Step != id:
		case lesson.BuiltOn("linux", w.root, d.File):
			onLinux = append(onLinux, d)
		case lesson.BuiltOn("windows", w.root, d.File):
			onWindows = append(onWindows, d)
		default:
			onBSD = append(onBSD, d)
		}
	}
	all := slices.Concat(onLinux, onBSD, onWindows)
	if id.Project != "" && id.Project != w.Name {
		return "", fmt.Errorf("%s is not on this page", id.Label())
	}
	if onLinux == nil && id.Project == "" {
		return "", fmt.Errorf("no function in %s is marked as step %s", w.Dir(), id)
	}
	if !w.HasAnchor(id.Anchor()) {
		return "", fmt.Errorf(`put the card under a heading "### %s: Title"`, id.Title())
	}

	w.Cards = append(w.Cards, Card{id, declared(all)})

	var out strings.Builder
	fmt.Fprintf(&out, `<div class="card" data-step="%s"><p class="card-title">Your turn: %s <span class="status"></span></p>`, id, id.Label())
	out.WriteString(`<pre class="compile-error" hidden></pre>`)
	out.WriteString(starters(onLinux))
	if onBSD != nil {
		out.WriteString(fold("twin", "On macOS or a BSD, write this instead", starters(onBSD)))
	}
	if onWindows != nil {
		out.WriteString(fold("twin", "On Windows, write this instead", starters(onWindows)))
	}
	out.WriteString(`<p class="typed-in">Type this in your <b>workspace</b> folder. At the top of the clone it tests our answers, not yours.</p>`)
	out.WriteString(commands(fmt.Sprintf("go test ./%s -run %s", w.Dir(), strings.TrimSuffix(id.TestPrefix(), "_"))))
	for i, hint := range w.hints[id] {
		out.WriteString(fold("hint", fmt.Sprintf("Hint %d", i+1), w.hint(hint, line)))
	}
	if id.Project == "" { // a stage has no one solution; edo diff shows the project's
		out.WriteString(fold("solution", "Solution", solutions(all)))
	}
	return out.String() + "</div>\n", nil
}

// starters shows each function as the reader finds it. Its doc comment is the
// contract, so its lines are joined, to wrap on a narrow screen.
func starters(decls []lesson.Decl) string {
	var out strings.Builder
	printer := comment.Printer{DocLinkURL: func(*comment.DocLink) string { return "" }}
	for _, group := range neighbours(decls) {
		fmt.Fprintf(&out, `<div class="listing"><div class="where">%s</div>`, fileLabel(group[0].File))
		for _, d := range group {
			fmt.Fprintf(&out, `<div class="contract">%s</div><pre tabindex="0"><code>%s</code></pre>`,
				printer.HTML(new(comment.Parser).Parse(d.Doc)), highlight(lexers.Go, d.Starter))
		}
		out.WriteString("</div>\n")
	}
	return out.String()
}

func solutions(decls []lesson.Decl) string {
	var out strings.Builder
	for _, group := range neighbours(decls) {
		out.WriteString(listing(group[0].File, group))
	}
	return out.String()
}

// hint renders a hint's Markdown, while the page itself is being rendered.
func (w *writer) hint(markdown string, cardLine int) string {
	defer func(page []byte) { w.src, w.hintLine = page, 0 }(w.src)
	w.hintLine = cardLine
	return w.convert([]byte(markdown))
}

func (w *writer) checkEveryStepHasACard() {
	for _, d := range w.starters {
		if d.Step != (step.ID{}) && !w.cards[d.Step] {
			w.cards[d.Step] = true
			w.fault(1, "the lesson has no {{step %s}} for %s:%d", d.Step, d.File, d.Line)
		}
	}
}
