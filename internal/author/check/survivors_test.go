package check

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/mutant"
)

const twoGroups = "# a comment\na\nb\n\tOne reason\n\tfor both.\n\nc\n  Another.\n"

func TestEverySurvivorNeedsAReason(t *testing.T) {
	notes, err := parseSurvivors("s.txt", twoGroups)
	require.NoError(t, err)
	require.Equal(t, map[string]int{"a": 2, "b": 3, "c": 7}, notes)

	for _, text := range []string{"a", "a\n", "a\n\nb\n\tOnly b's.\n"} {
		_, err := parseSurvivors("s.txt", text)
		require.ErrorContains(t, err, "s.txt:1: give the reason", text)
	}
}

func FuzzParseSurvivors(f *testing.F) {
	f.Add(twoGroups)
	f.Fuzz(func(t *testing.T, text string) {
		notes, _ := parseSurvivors("s.txt", text)
		for key, line := range notes {
			require.Equal(t, key, strings.TrimSpace(strings.Split(text, "\n")[line-1]))
		}
	})
}

func TestJudge(t *testing.T) {
	const key = "q.go: Pop: odd one"
	trialOf := func(change string, v verdict) *trial {
		return &trial{Mutant: mutant.Mutant{Change: change}, fn: mutant.Func{File: sums + "/q.go", Name: "Pop"}, verdict: v}
	}
	for _, test := range []struct {
		name   string
		whole  bool
		others int // mutants that are caught
		odd    verdict
		note   string
		faults int
		says   string
	}{
		{"unexplained", true, 19, survived, "", 1, "lets through\n  " + key},
		{"explained, at the rate", true, 19, survived, key, 0, "19 of 20 mutants caught (95.0%)"},
		{"explained, below the rate", true, 18, survived, key, 1, "95% are needed"},
		{"a step alone has no rate", false, 1, survived, key, 0, "(50.0%)"},
		{"caught by a later step", true, 1, caughtLater, "", 1, "only a step after"},
		{"a note on a caught mutant", false, 1, caught, key, 1, "survivors.txt:7: this note is stale"},
		{"a note on a step not tried", false, 1, caught, "q.go: Push: other", 0, "(100.0%)"},
		{"a note on nothing", true, 1, caught, "q.go: Push: other", 1, "stale"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var out strings.Builder
			c := &chapter{target: target{dir: sums, whole: test.whole}, report: &report{out: &out}}
			notes := map[string]int{}
			if test.note != "" {
				notes[test.note] = 7
			}
			c.judge(append(slices.Repeat([]*trial{trialOf("plain", caught)}, test.others), trialOf("odd one", test.odd)), notes)
			require.Contains(t, out.String(), test.says)
			require.Equal(t, test.faults, c.faults, out.String())
		})
	}
}
