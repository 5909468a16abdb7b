package workspace

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestLinksChangeNothing(t *testing.T) {
	// work runs every command that writes, and returns what the reader then has.
	work := func(t *testing.T, link string) (seen []string) {
		w := fresh(t)
		part := begin(t, w, "twice")
		booktest.Replace(t, w.Dir, sums, blank(1, 1), "return b + a")
		booktest.Write(t, w.Dir, "projects/twice/sub/own.go", "package sub // mine")
		if link != "" {
			booktest.Link(t, w.Path(link))
		}
		note := func(receipt Receipt, err error) {
			t.Helper()
			require.NoError(t, err)
			for _, name := range append(receipt.Changed, receipt.Kept...) {
				text, err := w.read(name)
				require.NoError(t, err)
				seen = append(seen, string(text))
			}
		}
		note(w.Solve(all))
		note(w.Reset(only("1.1")))
		note(w.SolvePart(part))
		require.NoError(t, os.Remove(w.Path("chapters/01-sums/doc.go")))
		note(upgrade(t, w.Dir, secondEdition()), nil)
		left, err := os.ReadDir(w.Path("chapters/01-sums"))
		require.NoError(t, err)
		for _, entry := range left {
			seen = append(seen, entry.Name())
		}
		if info, err := os.Lstat(w.Path(link)); link != "" && err == nil {
			assert.Equal(t, os.ModeSymlink, info.Mode().Type())
		}
		return seen
	}
	want := work(t, "")
	for _, link := range []string{".", ".edo", "chapters", "chapters/01-sums", sums, "projects/twice", "projects/twice/sub", "projects/twice/sub/own.go"} {
		t.Run(link, func(t *testing.T) { assert.Equal(t, want, work(t, link)) })
	}
}

func TestALinkToNothingIsNamed(t *testing.T) {
	for _, link := range []string{"chapters", "chapters/01-sums", sums} {
		w := fresh(t)
		require.NoError(t, os.RemoveAll(booktest.Link(t, w.Path(link))))
		_, err := w.ReadCode()
		assert.ErrorContains(t, err, w.Path(link)+" is a link to ")
		_, err = w.Upgrade()
		assert.ErrorContains(t, err, w.Path(link)+" is a link to ")
	}
}
