package render

import (
	"fmt"
	"path"
	"regexp"
	"strconv"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site/internal/figure"
)

// drawing renders {{figure}}.
func (w *writer) drawing(name string) (string, error) {
	file := path.Join(w.Dir(), "figures", name+".svg")
	src, err := lesson.ReadFile(w.root, file)
	if err != nil {
		return "", fmt.Errorf("there is no figure %s", file)
	}
	f, err := figure.Parse(src)
	if err != nil {
		return "", fmt.Errorf("%s:%w", file, err)
	}
	return w.frame(name, f), nil
}

// runtimeMap renders {{map}}.
func (w *writer) runtimeMap(lit []string) (string, error) {
	f, err := figure.Map(w.Chapter, lit)
	return w.frame("map", f), err
}

func (w *writer) sequence(text string, fenceLine int) string {
	f, line, err := figure.Sequence(text)
	if err != nil {
		return w.fault(fenceLine+line, "%w", err)
	}
	return w.frame("sequence", f)
}

var backquoted = regexp.MustCompile("`([^`]+)`")

func (w *writer) frame(name string, f figure.Figure) string {
	w.figures++
	number := strconv.Itoa(w.figures)
	if w.Chapter != 0 {
		number = fmt.Sprintf("%d.%d", w.Chapter, w.figures)
	}
	return fmt.Sprintf(`<figure data-name="%s">%s<figcaption><b>Figure %s</b> %s</figcaption></figure>`+"\n",
		name, f.SVG, number, backquoted.ReplaceAllString(escape(f.Caption), "<code>$1</code>"))
}
