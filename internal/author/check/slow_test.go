//go:build slow

package check

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestVerbs runs each verb on a sound chapter, and on one with planted faults.
// The books share a scratch folder, so that the harness is compiled once.
func TestVerbs(t *testing.T) {
	scratch := t.TempDir()
	for name, test := range map[string]func(*testing.T, *book){
		"blanks": testBlanks, "answers": testAnswers, "mutate": testMutate, "record": testRecord,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBook(t)
			b.Scratch = scratch
			kit, err := readTree(os.DirFS("../../.."), "chapters/00")
			require.NoError(t, err)
			for name, file := range kit.MapFS {
				b.write(filepath.Join("../..", name), string(file.Data))
			}
			test(t, b)
		})
	}
}

func testBlanks(t *testing.T, b *book) {
	require.NoError(t, b.Blanks(t.Context(), nil), &b.out)
	b.said("2 steps checked, 0 faults")

	require.ErrorIs(t, b.Blanks(t.Context(), []string{"1.9"}), ErrFaults)
	b.said("there is no step 1.9")

	b.replace("hints.md", "## 1.2\n\n1. Subtract.\n", "")
	b.replace("lesson.md", "{{step 1.2}}", "")
	b.replace("testdata/answers/sums.go", `wrong 1.2 signed "order does not matter"`, "right 1.2 signed")
	b.replace("sums_test.go", "Abs(3) != 3", "Distance(3, 0) != 3")
	b.replace("sums_test.go", "Distance(2, 5) != 3", "Distance(2, 2) != 0")
	b.write("z_test.go", "package sums\n\nimport \"testing\"\n\nfunc TestStep1_01_Bare(*testing.T) {}\nfunc TestStep1_07_Stray(*testing.T) {}\n")
	require.ErrorIs(t, b.Blanks(t.Context(), nil), ErrFaults)
	b.said(
		"1.2 lacks hints, a {{step}} card, a wrong answer",
		"TestStep1_01_Bare runs after a test of step 1.2",
		"TestStep1_07_Stray names none of the chapter's steps",
		"with 1.1 blank, its tests must fail once",
		"1.1, with the later steps blank: the solution fails",
		"1.2 passes when its functions only return zero values",
	)
}

func testAnswers(t *testing.T, b *book) {
	b.Verbose = true
	require.NoError(t, b.Answers(t.Context(), nil), &b.out)
	b.said("A size is never negative.", "2 wrong answers fail with their message, 1 right ones pass, 0 faults")

	b.write("testdata/answers/sums.go", `package sums

//edo:wrong 1.1 endless "Abs did not return"
func Abs(n int) int { for {} }

//edo:wrong 1.1 is-right "never negative"
func Abs(n int) int { return max(n, -n) }

//edo:wrong 1.1 misquoted "some other words"
func Abs(n int) int { return n }

//edo:wrong 1.1 broken "undefined"
func Abs(n int) int { return m }

//edo:right 1.1 breaks-the-next-step
func Abs(n int) int { return map[int]int{-2: 2, 3: 3}[n] }

//edo:right 1.2 not-asked-for
func Distance(a, b int) int { return 0 }
`)
	require.ErrorIs(t, b.Answers(t.Context(), []string{"1.1"}), ErrFaults)
	b.said(
		"sums.go:6: 1.1 is-right: this wrong answer passes",
		`misquoted: the failure does not say "some other words"`,
		"broken: it does not compile",
		"breaks-the-next-step: this right answer fails",
		"1 wrong answers fail with their message, 0 right ones pass, 4 faults",
	)
}

func testMutate(t *testing.T, b *book) {
	// Both survivors only move zero across the test for a sign. The mutant that
	// deletes the last return does not compile, and is not counted.
	b.write("testdata/survivors.txt", "sums.go: Abs: < to <= in `n < 0`\n\tMinus zero is zero.\n")
	require.ErrorIs(t, b.Mutate(t.Context(), nil), ErrFaults)
	b.said(
		"explained: sums.go: Abs: < to <= in `n < 0`",
		"sums.go:8: step 1.1 lets through\n  sums.go: Abs: 0 to 1 in `if n < 0 {`",
		"4 of 6 mutants caught (66.7%); 95% are needed",
	)

	b.replace("testdata/survivors.txt", "\tMinus", "sums.go: Abs: 0 to 1 in `if n < 0 {`\n\tMinus")
	b.replace("sums_test.go", "Abs(-2) != 2 || ", "")
	require.ErrorIs(t, b.Mutate(t.Context(), []string{"1.1"}), ErrFaults)
	b.said("only a step after 1.1 catches\n  sums.go: Abs: delete `return -n`")
}

func testRecord(t *testing.T, b *book) {
	require.ErrorIs(t, b.Record(t.Context(), nil, true), ErrFaults)
	b.said("recorded/demo.txt has not been recorded")

	b.write("recorded/old.txt", "")
	require.NoError(t, b.Record(t.Context(), nil, false), &b.out)
	require.NoFileExists(t, b.path("recorded/old.txt"))
	require.Equal(t, "$ go run ./chapters/01-sums/demo\ndistance 3\n", b.read("recorded/demo.txt"))
	require.Contains(t, b.read("recorded/blank-1.2.txt"), "Step 1.2 is not written yet")
	require.Contains(t, b.read("recorded/wrong-1.2-signed.txt"), "The order does not matter.")
	b.said("4 runs")

	b.write("lesson.md", "# Sums\n\n{{run problem}}\n\n{{run demo}}\n")
	b.replace("recorded/problem.txt", "12 ms", "1.5 ms")
	require.ErrorIs(t, b.Record(t.Context(), nil, true), ErrFaults)
	b.said("problem.txt:2 has\n  | no distance after 1.5 ms")

	b.write(variesFile, "problem.txt\n\tafter # ms\n")
	b.replace("recorded/demo.txt", "distance", "length")
	require.ErrorIs(t, b.Record(t.Context(), nil, true), ErrFaults)
	require.NotContains(t, b.out.String(), "problem.txt")
	require.Contains(t, b.read("recorded/demo.txt"), "length", "a check writes nothing")
	b.said("but a run now gives", "blank-1.2.txt is on no page")

	b.replace(variesFile, "after", "within")
	require.ErrorIs(t, b.Record(t.Context(), nil, false), ErrFaults)
	b.said("line 2 of recorded/varies.txt matches nothing")

	b.replace(variesFile, "within", "after")
	require.NoError(t, b.Record(t.Context(), nil, false), &b.out)
	require.Contains(t, b.read("recorded/problem.txt"), "1.5 ms", "only a value that varies differs, so the file is kept")
	require.Contains(t, b.read("recorded/demo.txt"), "distance")
	require.FileExists(t, b.path(variesFile))

	b.write("lesson.md", "# Sums\n\n{{run problem}}\n\n{{run demo}}\n\n{{run demo: go version}}\n")
	solved := b.read("demo/main.go")
	b.write("problem/main.go", solved)
	b.replace("demo/main.go", "sums.Distance", "sums.Missing")
	require.ErrorIs(t, b.Record(t.Context(), nil, false), ErrFaults)
	b.said("the problem needs one of the chapter's steps", "it does not build", "has the same name as {{run demo}}")

	b.write("demo/main.go", "package main\n\nfunc main() { panic(1) }\n")
	b.write("problem/main.go", "package main\n\nimport \"github.com/edo/edo/internal/kit/demo\"\n\nfunc main() { demo.Needs(\"1\") }\n")
	require.ErrorIs(t, b.Record(t.Context(), nil, false), ErrFaults)
	b.said("the problem needs one of the chapter's steps", "the demo fails")
}
