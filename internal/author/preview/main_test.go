package main

import (
	"errors"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/kit/wine"
)

func TestPreviewReportsOnePageAndStillPhotographsIt(t *testing.T) {
	book := fstest.MapFS{
		"site/pages/index.md":   {Data: []byte("# One\n\n{{figure elsewhere}}\n")},
		"site/pages/10-tour.md": {Data: []byte("# Two\n\n{{map}}\n\n{{figure here}}\n")},
	}
	assert.ErrorContains(t, preview(book, "three", browser.Chromium, browser.Screen{}, ""), "the book has: index tour")

	out := t.TempDir()
	err := preview(book, "./site/pages/10-tour.md", browser.Chromium, browser.Screen{Phone: true}, out)
	if errors.Is(err, exec.ErrNotFound) && (os.Getenv("CI") != "true" || wine.Running()) {
		t.Skip(err)
	}
	assert.EqualError(t, err, "site/pages/10-tour.md:5: there is no figure site/pages/figures/here.svg")
	for _, name := range []string{"figure-1-map.png", "page-1.png"} {
		file, err := os.Open(filepath.Join(out, name))
		require.NoError(t, err)
		size, err := png.DecodeConfig(file)
		require.NoError(t, errors.Join(err, file.Close()))
		assert.Equal(t, 375, size.Width)
	}
}
