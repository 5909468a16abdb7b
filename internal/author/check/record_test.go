package check

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestScrubHidesTheMachine(t *testing.T) {
	t.Setenv("TMPDIR", "/scratch")
	got := scrub("/my book/a.go:3  \nin /my book\n/mods/x/y.go /sdk/src/z.go\nopen /scratch/run123/f\n", "/my book", "/mods", "/sdk")
	require.Equal(t, "a.go:3\nin .\n$GOMODCACHE/x/y.go $GOROOT/src/z.go\nopen $TMPDIR/f\n", got)
}

func TestScrubHidesAColdModuleCache(t *testing.T) {
	got := scrub("go: downloading example.com/a v1.0.0\ngo: downloading example.com/b v0.2.0\nok\n", "/book", "/mods", "/sdk")
	require.Equal(t, "ok\n", got)
}

func TestGistIgnoresOnlyFigures(t *testing.T) {
	for a, b := range map[string]string{
		"took  980 ms":     "took 1.2s",
		"1,204,331 polls":  "2 polls",
		"heap 900 KiB":     "heap 1.5 MiB",
		"after 1m3.5s":     "after 59s",
		"at 0xc000012345.": "at 0xff.",
	} {
		require.Equal(t, gist(a), gist(b))
	}
	for a, b := range map[string]string{
		"3 passed":   "3 failed",
		"3 sleepers": "3 leepers",
		"3 polls":    "polls",
	} {
		require.NotEqual(t, gist(a), gist(b))
	}
}
