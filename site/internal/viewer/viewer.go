// Package viewer turns a replay into HTML.
//
// All the drawing is done here. The page holds a still picture, and a list of the
// events in which each carries, in a template, the places that it changed.
// replay.js only swaps those in.
package viewer

import (
	_ "embed"
	"html/template"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
)

//go:embed viewer.html
var source string

var page = template.Must(template.New("viewer").Funcs(template.FuncMap{"prose": prose, "cells": cells}).Parse(source))

// prose formats what is in backquotes as code, and curls the apostrophes in the rest.
func prose(text string) template.HTML {
	parts := strings.Split(text, "`")
	for i, part := range parts {
		if i%2 == 1 {
			parts[i] = "<code>" + template.HTMLEscapeString(part) + "</code>"
		} else {
			parts[i] = template.HTMLEscapeString(strings.ReplaceAll(part, "'", "’"))
		}
	}
	return template.HTML(strings.Join(parts, ""))
}

// cells draws a strip, with the shortest elements that there are.
func cells(strip string) template.HTML {
	var out strings.Builder
	for _, cell := range strip {
		switch cell {
		case replay.CellFull:
			out.WriteString("<b></b>")
		case replay.CellHot:
			out.WriteString("<u></u>")
		default:
			out.WriteString("<i></i>")
		}
	}
	return template.HTML(out.String())
}

// HTML returns r as a figure, whose caption starts with label.
func HTML(r *replay.Replay, label string) (template.HTML, error) {
	var out strings.Builder
	err := page.Execute(&out, struct {
		*replay.Replay
		Label  string
		States map[string]replay.State
		Shown  replay.Event
	}{r, label, r.At(r.Still), r.Events[r.Still]})
	return template.HTML(out.String()), err
}
