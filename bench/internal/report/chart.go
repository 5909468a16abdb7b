package report

import (
	"fmt"
	"html"
)

// A Bar shows a Spread: it is as long as the median, and has a whisker from Low to High.
type Bar struct {
	Spread
	Label, Value string  // the words to its left, if any, and to its right
	Class        string  // its colour: see docs/writing-the-book.md
	X, Y         int     // the middle of its left end
	Height       int     // in the chart's units
	Scale        float64 // the chart's units for each measured unit
}

// SVG returns the bar as one line of a chart's body.
func (b Bar) SVG() string {
	label := ""
	if b.Label != "" {
		label = fmt.Sprintf(`<text class="small end" x="%d" y="%d">%s</text>`, b.X-5, b.Y, html.EscapeString(b.Label))
	}
	low, high := float64(b.X)+b.Low*b.Scale, float64(b.X)+b.High*b.Scale
	box := fmt.Sprintf(`<rect class="box" x="%d" y="%d" width="%.1f" height="%d"/>`, b.X, b.Y-b.Height/2, b.Median*b.Scale, b.Height)
	whisker := fmt.Sprintf(`<path d="M%.1f %dv6m0-3H%.1fm0-3v6"/>`, low, b.Y-3, high)
	value := fmt.Sprintf(`<text class="small" x="%.1f" y="%d">%s</text>`, high+5, b.Y, html.EscapeString(b.Value))
	return fmt.Sprintf("  <g class=%q>%s</g>\n", b.Class, label+box+whisker+value)
}

// Chart makes a figure of the book from the SVG elements in body.
func Chart(width, height int, caption, description, body string) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d">
  <title>%s</title>
  <desc>%s</desc>
%s</svg>
`, width, height, html.EscapeString(caption), html.EscapeString(description), body)
}
