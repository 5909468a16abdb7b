package figure

import (
	"cmp"
	"fmt"
	"html"
	"strings"
	"unicode/utf8"
)

// Lengths in a sequence diagram, in the SVG's units.
const (
	sequenceWidth = 480
	lineHeight    = 17
	padding       = 6
	gap           = 10
	// The fonts are the reader's, so these are generous averages for small text on a phone.
	letterWidth     = 7.4
	codeLetterWidth = 8.3
)

func (s *sequence) draw() Figure {
	laneWidth := sequenceWidth / len(s.lanes)
	centre := func(lane int) int { return lane*laneWidth + laneWidth/2 }

	var front strings.Builder
	var names []label
	top := 0
	for _, lane := range s.lanes {
		name := wrap(lane, laneWidth-4*padding)
		names = append(names, name)
		top = max(top, name.height()+3*padding)
	}
	for i, name := range names {
		width := min(laneWidth-padding, 160)
		fmt.Fprintf(&front, `<rect class="solid blue" x="%d" y="1" width="%d" height="%d" rx="4"/>`, centre(i)-width/2, width, top)
		name.write(&front, "bold inverse", centre(i), 1+(top-name.height())/2)
	}

	y := top + gap + padding
	for _, e := range s.events {
		fmt.Fprintf(&front, `<g class="%s">`, e.tone)
		switch e.from {
		case allLanes:
			y = band(&front, e.text, y)
		case e.to:
			y = note(&front, e.text, centre(e.from), min(laneWidth*3/2, 230), y)
		default:
			y = message(&front, e, centre(e.from), centre(e.to), y)
		}
		front.WriteString("</g>")
		y += gap
	}

	var back strings.Builder
	for i := range s.lanes {
		fmt.Fprintf(&back, `<path class="lifeline" d="M%d %dV%d"/>`, centre(i), top, y)
	}
	return newFigure(s.title, s.story(), sequenceWidth, float64(y+2), back.String()+front.String())
}

// band, note and message each draw an event from y down, and return where it ends.

func band(out *strings.Builder, text string, y int) int {
	l := wrap(text, sequenceWidth-8*padding)
	height := l.height() + 2*padding
	fmt.Fprintf(out, `<rect class="box dashed" x="1" y="%d" width="%d" height="%d" rx="4"/>`, y, sequenceWidth-2, height)
	l.write(out, "", sequenceWidth/2, y+padding)
	return y + height
}

func note(out *strings.Builder, text string, x, room, y int) int {
	l := wrap(text, room-2*padding)
	width, height := l.width+3*padding, l.height()+2*padding
	x = keepInside(x, width)
	fmt.Fprintf(out, `<rect class="box" x="%d" y="%d" width="%d" height="%d" rx="4"/>`, x-width/2, y, width, height)
	l.write(out, "", x, y+padding)
	return y + height
}

func message(out *strings.Builder, e event, from, to, y int) int {
	l := wrap(e.text, max(from-to, to-from, 130)-2*padding)
	l.write(out, "halo", keepInside((from+to)/2, l.width), y)
	y += l.height() + padding
	class := "arrow"
	if e.dashed {
		class += " dashed"
	}
	fmt.Fprintf(out, `<path class="%s" d="M%d %dH%d"/>`, class, from, y, to+3*cmp.Compare(from, to))
	return y + padding
}

func keepInside(x, width int) int { return min(max(x, width/2+1), sequenceWidth-width/2-1) }

// A label is text broken into lines of SVG.
type label struct {
	lines []string
	width int
}

func (l label) height() int { return len(l.lines) * lineHeight }

// wrap breaks text between words to fit room. Backquotes mark code.
func wrap(text string, room int) label {
	var l label
	var line []string
	var used float64
	inCode := false
	for word := range strings.FieldsSeq(text) {
		var markup strings.Builder
		width := letterWidth / 2
		for i, part := range strings.Split(word, "`") {
			inCode = inCode != (i > 0)
			letters := float64(utf8.RuneCountInString(part))
			if inCode {
				markup.WriteString(`<tspan class="code">` + html.EscapeString(part) + `</tspan>`)
				width += letters * codeLetterWidth
			} else {
				markup.WriteString(html.EscapeString(part))
				width += letters * letterWidth
			}
		}
		if line != nil && used+width > float64(room) {
			l.lines, line, used = append(l.lines, strings.Join(line, " ")), nil, 0
		}
		line, used = append(line, markup.String()), used+width
		l.width = max(l.width, int(used))
	}
	l.lines = append(l.lines, strings.Join(line, " "))
	return l
}

func (l label) write(out *strings.Builder, class string, x, top int) {
	for i, line := range l.lines {
		fmt.Fprintf(out, `<text class="small mid %s" x="%d" y="%d">%s</text>`, class, x, top+i*lineHeight+lineHeight/2, line)
	}
}
