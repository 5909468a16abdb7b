package report

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSpreads(t *testing.T) {
	runs := []float64{90, 10, 11, 12, 1}
	assert.Equal(t, Spread{1, 11, 90}, Range(runs))
	assert.Equal(t, Spread{10, 11, 12}, MiddleHalf(runs))
	assert.Equal(t, Spread{1, 2.5, 4}, MiddleHalf([]float64{4, 1}))
	assert.Equal(t, Spread{7, 7, 7}, MiddleHalf([]float64{7}))

	assert.True(t, Spread{1, 2, 3}.Below(Spread{4, 5, 6}))
	assert.False(t, Spread{1, 2, 4}.Below(Spread{4, 5, 6}))
}

func TestABarIsDrawnToScale(t *testing.T) {
	bar := Bar{Spread: Spread{1, 2, 4}, Label: "a<b", Value: "2", Class: "hot", X: 100, Y: 20, Height: 10, Scale: 10}
	var chart struct {
		Title string   `xml:"title"`
		Words []string `xml:"g>text"`
	}
	svg := Chart(480, 40, "x & y", "", bar.SVG())
	require.NoError(t, xml.Unmarshal([]byte(svg), &chart))
	assert.Equal(t, "x & y", chart.Title)
	assert.Equal(t, []string{"a<b", "2"}, chart.Words)
	assert.Contains(t, svg, `x="100" y="15" width="20.0" height="10"/><path d="M110.0 17v6m0-3H140.0`)
}

func TestOnlyASectionIsReplaced(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, Files{"p.md": "top\r\n<!-- a -->\r\nold\r\n<!-- end -->\r\n<!-- b -->\r\n"}.Write(root))
	page, err := Section{"p.md", "a"}.With(root, "new\n")
	require.NoError(t, err)
	assert.Equal(t, "top\n<!-- a -->\nnew\n<!-- end -->\n<!-- b -->\n", page)

	files := Files{"p.md": page}
	assert.Equal(t, []string{"p.md"}, files.Stale(root))
	require.NoError(t, files.Write(root))
	assert.Empty(t, files.Stale(root))

	for _, name := range []string{"b", "c"} {
		_, err = Section{"p.md", name}.Read(root)
		assert.ErrorContains(t, err, "p.md has no line <!-- "+name)
	}
}
