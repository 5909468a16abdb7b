package compile

import (
	"flag"
	"fmt"
	"go/format"
	"go/types"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	programs = flag.Int("programs", 0, "how many random bodies TestRandomBodies tries")
	seed     = flag.Int("seed", 1000, "the seed of its first body")
)

// sameOnBothBackEnds runs the corpus's driver with and without the tag, and returns
// what it printed.
func (p project) sameOnBothBackEnds() string {
	p.Helper()
	printed := p.goCommand("run", ".")
	want, got := strings.Split(printed, "\n"), strings.Split(p.goCommand("run", "-tags", "edo", "."), "\n")
	for i := range min(len(want), len(got)) {
		require.Equal(p, want[i], got[i], "expected is on coroutines, and actual is compiled")
	}
	require.Len(p, got, len(want))
	return printed
}

func TestCorpus(t *testing.T) {
	p := newProject(t)
	p.copy("testdata/corpus", ".")
	p.write("random.go", randomBodies(1, 15))
	plan := p.compile(".")

	t.Run("BackEndsAgree", func(t *testing.T) {
		printed := project{t, p.dir}.sameOnBothBackEnds()
		project{t, p.dir}.checkChains(printed)
		for _, line := range []string{
			"noAwait whole 0: seen 1; result 1; drop; drop\n",
			"freesCaptures whole 0: pending; kept deferred,enclosed; 64; pending; kept deferred; result 0; drop; drop\n",
			"swallows drop 1: pending; drop; dropped 1; released late; rescued future: this Async was dropped, and is unwinding; drop\n",
		} {
			assert.True(t, strings.Contains(printed, line), "the driver did not print %q", line)
		}
	})

	t.Run("OnlyWhatIsMarkedIsRefused", func(t *testing.T) {
		source := p.read("refused.go")
		for _, w := range plan.Warnings {
			require.Equal(t, "refused.go", filepath.Base(w.Position.Filename), w)
			_, words, marked := strings.Cut(strings.Split(source, "\n")[w.Position.Line+w.Shift-1], "// refused: ")
			assert.True(t, marked, w)
			assert.Contains(t, w.Reason, words)
			assert.NotEmpty(t, w.Remedy)
		}
		assert.Len(t, plan.Warnings, strings.Count(source, "// refused: "))
	})

	t.Run("TwinsAreFormatted", func(t *testing.T) {
		for _, c := range plan.Changes {
			formatted, err := format.Source(c.after)
			require.NoError(t, err)
			if c.Kind == Create {
				assert.Equal(t, string(formatted), string(c.after))
			}
		}
	})
}

// TestRandomBodies is the long run: see docs/compiler.md.
func TestRandomBodies(t *testing.T) {
	if *programs == 0 {
		t.Skip("ask for it with -programs N; TestCorpus tries a few")
	}
	testRandomBodies(t, *seed, *programs)
}

func testRandomBodies(t *testing.T, seed, programs int) {
	needsClearing = func(types.Type) bool { return true } // so that a field cleared too early shows
	t.Cleanup(func() { needsClearing = holdsPointers })
	const batch = 250 // to a build
	for first := seed; first < seed+programs; first += batch {
		t.Run(fmt.Sprint("from", first), func(t *testing.T) {
			p := newProject(t)
			driver, err := os.ReadFile("testdata/corpus/driver.go")
			require.NoError(t, err)
			p.write("driver.go", string(driver))
			p.write("random.go", randomBodies(first, min(batch, seed+programs-first)))
			plan := p.compile(".")
			require.Empty(t, plan.Warnings)
			t.Log(plan.Lowered, "machines,", strings.Count(p.sameOnBothBackEnds(), "\n"), "runs")
		})
	}
}
