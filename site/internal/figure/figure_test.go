package figure

import (
	"encoding/xml"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func svg(body string) []byte {
	return []byte("<svg viewBox=\"0 0 400 50\"><title>A\n  &amp; B</title><desc>C</desc>\n" + body + "</svg>")
}

func TestParse(t *testing.T) {
	f, err := Parse(svg(`<!-- gone --><text class="mid" x="1">a &lt; <tspan>b</tspan></text>`))
	require.NoError(t, err)
	assert.Equal(t, Figure{"A & B", `<svg class="drawing" viewBox="0 0 400 50" width="480" role="img" aria-label="A &amp; B C">` +
		`<text class="mid" x="1">a &lt; <tspan>b</tspan></text></svg>`}, f)
}

func TestParseRefusesWhatWouldNotFollowTheTheme(t *testing.T) {
	for src, want := range map[string]string{
		string(svg(`<rect style="fill:red"/>`)): "3: <rect> cannot have style",
		string(svg(`<rect class="box red"/>`)):  `3: there is no class "red"`,
		string(svg(`<defs/>`)):                  "3: <defs> cannot stand here",
		string(svg(`<g>`)):                      "3: XML syntax error",
		`<svg viewBox="0 0 800 50"/>`:           "at most 488 wide",
		`<svg viewBox="0 0 400 50"/>`:           "give the figure a <title>",
	} {
		_, err := Parse([]byte(src))
		assert.ErrorContains(t, err, want)
	}
}

const race = "title: T\nlanes: A, B\nA -> B: `x < y` and enough words after it to need a second line\nB --> A: back\n! B: bad\n+ -- all well"

func TestSequence(t *testing.T) {
	f, _, err := Sequence(race)
	require.NoError(t, err)
	assert.Equal(t, "T", f.Caption)
	for _, want := range []string{
		`class="arrow" d="M120 `, `class="arrow dashed" d="M360 `, `<g class="hot"><rect class="box"`, `<g class="good"><rect class="box dashed"`,
		`<tspan class="code">y</tspan> and`, "B to A: back; B: bad; all well",
	} {
		assert.Contains(t, f.SVG, want)
	}
	assert.Equal(t, 7, strings.Count(f.SVG, "<text"), "two lanes, and four events of which one wraps")
}

func TestSequenceNamesTheLineOfAFault(t *testing.T) {
	for src, want := range map[string]string{
		"\nA: x": "lanes first", "\n-- x": "lanes first", "\nlanes: A": "2 to 5 lanes",
		"lanes: A, B\nlanes: C, D": "already", "lanes: A, B\nA -> B": "LANE: text", "lanes: A, B\nA -> C: x": "not among A, B",
	} {
		_, line, err := Sequence(src)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, 2, line, src)
	}
}

func TestMapLightsAndDims(t *testing.T) {
	f, err := Map(4, []string{"reactor", "task"})
	require.NoError(t, err)
	assert.Equal(t, "You are here: the future and the reactor. The faint pieces are still to come.", f.Caption)
	for state, want := range map[string]int{"lit": 2, "built": 2, "unbuilt": 4} {
		assert.Equal(t, want, strings.Count(f.SVG, `"piece `+state+`"`), state)
	}
	f, err = Map(0, nil)
	require.NoError(t, err)
	assert.Equal(t, len(pieces), strings.Count(f.SVG, `"piece built"`))
}

func FuzzParse(f *testing.F) {
	f.Add(svg(`<g class="hot"><text x="1">a &lt; b</text></g>`))
	f.Fuzz(func(t *testing.T, src []byte) {
		if figure, err := Parse(src); err == nil {
			require.NoError(t, xml.Unmarshal([]byte(figure.SVG), new(struct{})))
		}
	})
}

func FuzzSequence(f *testing.F) {
	f.Add(race)
	f.Fuzz(func(t *testing.T, src string) {
		figure, line, err := Sequence(src)
		require.Equal(t, err != nil, line > 0)
		require.Equal(t, strings.Count(figure.SVG, "<"), strings.Count(figure.SVG, ">"))
	})
}
