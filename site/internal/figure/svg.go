// Package figure makes the book's pictures: hand-written SVG, sequence
// diagrams and the map. They name the theme's classes and never a colour.
package figure

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"slices"
	"strconv"
	"strings"
)

// A Figure is a drawing that is ready to stand in a page.
type Figure struct {
	Caption string
	SVG     string
}

const (
	// At maxWidth, small text is still eleven pixels high on a phone.
	maxWidth = 488
	// zoom is how many pixels a unit takes when there is room.
	zoom = 1.2
)

// The vocabulary of a hand-written figure; figures.css gives the classes their look.
var (
	elements = strings.Fields("svg title desc g rect circle ellipse line polyline polygon path text tspan")
	classes  = strings.Fields("box zone solid line arrow both dashed thick blue hot good dim mid end small big bold code note inverse")
	geometry = strings.Fields("x y dx dy x1 y1 x2 y2 cx cy r rx ry width height d points transform")
)

func newFigure(caption, description string, width, height float64, body string) Figure {
	label := html.EscapeString(strings.TrimSpace(caption + " " + description))
	return Figure{caption, fmt.Sprintf(`<svg class="drawing" viewBox="0 0 %g %g" width="%.0f" role="img" aria-label="%s">%s</svg>`,
		width, height, width*zoom, label, body)}
}

// Parse checks a hand-written figure against the vocabulary. An error starts
// with the line's number.
func Parse(src []byte) (Figure, error) {
	var d drawing
	decoder := xml.NewDecoder(bytes.NewReader(src))
	decoder.Entity = xml.HTMLEntity
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = d.add(token)
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return Figure{}, fmt.Errorf("%d: %w", line, err)
		}
	}
	caption := oneLine(d.title.String())
	if caption == "" {
		return Figure{}, errors.New("1: give the figure a <title>, which is its caption")
	}
	return newFigure(caption, oneLine(d.desc.String()), d.width, d.height, d.body.String()), nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

type drawing struct {
	open              []string // the elements that the decoder is inside
	width, height     float64
	title, desc, body strings.Builder
}

func (d *drawing) add(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		name := token.Name.Local
		if !slices.Contains(elements, name) || (name == "svg") != (len(d.open) == 0) {
			return fmt.Errorf("<%s> cannot stand here: a figure is one <svg> of %s", name, strings.Join(elements[1:], ", "))
		}
		d.open = append(d.open, name)
		if name == "svg" {
			return d.measure(token.Attr)
		} else if drawn(name) {
			return d.start(name, token.Attr)
		}
	case xml.EndElement:
		d.open = d.open[:len(d.open)-1]
		if drawn(token.Name.Local) {
			fmt.Fprintf(&d.body, "</%s>", token.Name.Local)
		}
	case xml.CharData:
		switch {
		case slices.Contains(d.open, "title"):
			d.title.Write(token)
		case slices.Contains(d.open, "desc"):
			d.desc.Write(token)
		case slices.Contains(d.open, "text"):
			d.body.WriteString(html.EscapeString(string(token)))
		}
	}
	return nil
}

func drawn(element string) bool { return element != "svg" && element != "title" && element != "desc" }

func (d *drawing) measure(attrs []xml.Attr) error {
	for _, attr := range attrs {
		if box := strings.Fields(attr.Value); attr.Name.Local == "viewBox" && len(box) == 4 && box[0] == "0" && box[1] == "0" {
			d.width, _ = strconv.ParseFloat(box[2], 64)
			d.height, _ = strconv.ParseFloat(box[3], 64)
		}
	}
	if d.width > 0 && d.width <= maxWidth && d.height > 0 {
		return nil
	}
	return fmt.Errorf(`write viewBox="0 0 WIDTH HEIGHT", at most %d wide, so that a phone can show the text`, maxWidth)
}

func (d *drawing) start(name string, attrs []xml.Attr) error {
	d.body.WriteString("<" + name)
	for _, attr := range attrs {
		key := attr.Name.Local
		if key == "class" {
			for class := range strings.FieldsSeq(attr.Value) {
				if !slices.Contains(classes, class) {
					return fmt.Errorf("there is no class %q: use %s", class, strings.Join(classes, ", "))
				}
			}
		} else if !slices.Contains(geometry, key) {
			return fmt.Errorf("<%s> cannot have %s: attributes give the geometry, and classes the look", name, key)
		}
		fmt.Fprintf(&d.body, ` %s="%s"`, key, html.EscapeString(attr.Value))
	}
	d.body.WriteString(">")
	return nil
}
