package theme

import (
	"bytes"
	_ "embed"
	"html/template"
	"slices"
)

// The book has no trace files, so these are not among its static files.
var (
	//go:embed trace.css
	traceStyle []byte
	//go:embed trace.js
	traceScript []byte
)

// Alone returns a page that shows one replay, and needs no other file.
func Alone(title string, figure template.HTML) ([]byte, error) {
	static, err := Static()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = frame.ExecuteTemplate(&out, "alone.html", struct {
		Title  string
		Figure template.HTML
		Style  template.CSS
		Script template.JS
	}{
		title, figure,
		template.CSS(slices.Concat(static["frame.css"], static["text.css"], static["figures.css"], static["replay.css"], traceStyle)),
		template.JS(slices.Concat(static["theme.js"], static["replay.js"], traceScript)),
	})
	return out.Bytes(), err
}
