package render

import (
	"fmt"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site/internal/viewer"
)

// replay renders {{replay}}.
func (w *writer) replay(d lesson.Directive) (string, error) {
	r, err := lesson.ReadReplay(w.root, w.Dir(), d)
	if err != nil {
		return "", err
	}
	html, err := viewer.HTML(r, fmt.Sprint("Replay ", w.Chapter))
	return string(html), err
}
