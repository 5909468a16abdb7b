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

var page = template.Must(template.New("viewer").Funcs(template.FuncMap{
	"prose": prose, "cells": cells, "join": strings.Join, "ordinal": func(index int) int { return index + 1 },
}).Parse(source))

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

// HTML returns r as a figure, whose caption starts with label. If the run goes
// wrong, the still picture is of its first fault.
func HTML(r *replay.Replay, label string) (template.HTML, error) {
	still, fault := r.Still, r.FirstFault()
	if fault >= 0 {
		still = fault
	}
	total := len(r.Events)
	if r.Excerpt != nil {
		total = r.Excerpt.Total
	}
	var out strings.Builder
	err := page.Execute(&out, struct {
		*replay.Replay
		Label  string
		States map[string]replay.State
		Shown  replay.Event
		Wrong  int // the number of the first event with a fault, or 0
		Total  int
	}{r, label, r.At(still), r.Events[still], fault + 1, total})
	return template.HTML(out.String()), err
}
