package workspace

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

const (
	twice       = "projects/twice/twice.go"
	twiceTests  = "projects/twice/stages_test.go"
	blankDouble = `panic("TODO step twice.1: write this")`
)

func begin(t *testing.T, w *Workspace, name string) Part {
	t.Helper()
	p, err := w.Book.Project(name)
	require.NoError(t, err)
	_, err = w.Begin(p)
	require.NoError(t, err)
	return Part{Project: p}
}

func TestBeginAddsOnlyTheStarterAndFinishesAfterAKill(t *testing.T) {
	w := fresh(t)
	record := booktest.Read(t, w.Dir, recordFile)
	begin(t, w, "twice")
	whole := booktest.Tree(t, w.Dir)
	assert.Len(t, booktest.Tree(t, w.Path("projects")), 3)
	assert.Contains(t, whole[twice], blankDouble)
	assert.Equal(t, record, whole[recordFile], "an edo that knows no projects would delete what this lists")
	assert.False(t, w.UpgradeDue())

	for _, finish := range []func(){func() { begin(t, w, "twice") }, func() { upgrade(t, w.Dir, booktest.Source()) }} {
		booktest.Write(t, w.Dir, projectRecordFile("twice"), `{"edition":""}`)
		require.NoError(t, os.Remove(w.Path(twice)))
		finish()
		assert.Equal(t, whole, booktest.Tree(t, w.Dir))
	}

	require.NoError(t, os.Rename(w.Path(twice), w.Path("projects/twice/mine.go")))
	begin(t, w, "twice")
	upgrade(t, w.Dir, booktest.Source())
	assert.NoFileExists(t, w.Path(twice))
}

func TestBeginOverwritesNothing(t *testing.T) {
	w := fresh(t)
	booktest.Write(t, w.Dir, twice, "mine")
	booktest.Write(t, w.Dir, twiceTests, "mine")
	before := booktest.Tree(t, w.Dir)
	p, err := w.Book.Project("twice")
	require.NoError(t, err)
	_, err = w.Begin(p)
	require.ErrorContains(t, err, twiceTests+" is in the way")
	assert.Equal(t, before, booktest.Tree(t, w.Dir))

	require.NoError(t, os.Remove(w.Path(twiceTests)))
	begin(t, w, "twice")
	assert.Equal(t, "mine", booktest.Read(t, w.Dir, twice))
}

func TestSolveAndResetOfAProjectKeepAllThatTheyRemove(t *testing.T) {
	w := fresh(t)
	part := begin(t, w, "twice")
	booktest.Write(t, w.Dir, "projects/twice/my_test.go", "stays")
	start := booktest.Tree(t, w.Path("projects"))
	mine := []string{"projects/twice/floor.go", "projects/twice/own.go", "projects/twice/sub/own.go", twice}
	for _, name := range mine {
		booktest.Write(t, w.Dir, name, "my "+name)
	}

	receipt, err := w.SolvePart(part)
	require.NoError(t, err)
	require.Len(t, receipt.Kept, len(mine))
	for i, name := range mine {
		assert.Equal(t, "my "+name, booktest.Read(t, w.Dir, receipt.Kept[i]))
	}
	code, _, err := w.ReadPart(part)
	require.NoError(t, err)
	assert.Equal(t, part.Project.Reference, code)

	receipt, err = w.ResetPart(part)
	require.NoError(t, err)
	assert.Empty(t, receipt.Kept)
	assert.Equal(t, start, booktest.Tree(t, w.Path("projects")))
}

func TestUpgradeOfAProjectLeavesTheReadersFiles(t *testing.T) {
	w := fresh(t)
	begin(t, w, "twice")
	booktest.Replace(t, w.Dir, twice, blankDouble, "return 2 * n")
	booktest.Write(t, w.Dir, "projects/twice/more_test.go", "mine")
	want := booktest.Tree(t, w.Path("projects"))

	source := revised(booktest.Source(), twice, "Double doubles", "Double gives twice n")
	revised(source, twiceTests, "below zero", "negative")
	revised(source, "projects/twice/more_test.go", "", "package twice_test\n")
	delete(source, "projects/twice/README.md")
	old, err := readBook(t, source).Open(w.Dir)
	require.NoError(t, err)
	assert.True(t, old.UpgradeDue())

	notes := upgrade(t, w.Dir, source).Notes
	require.Len(t, notes, 2)
	assert.Contains(t, notes[1], "these contracts have changed: Double.")
	want["twice/stages_test.go"] = string(source[twiceTests].Data)
	want["twice/more_test.go"], want["twice/my_more_test.go"] = "package twice_test\n", "mine"
	delete(want, "twice/README.md")
	assert.Equal(t, want, booktest.Tree(t, w.Path("projects")))
}

func TestUpgradeRenewsOnlyTheStartersThatAreUntouched(t *testing.T) {
	w := fresh(t)
	begin(t, w, "mend")
	booktest.Replace(t, w.Dir, "projects/mend/two/two.go", "-2", "1 + 1")
	want := booktest.Tree(t, w.Path("projects"))

	source := revised(booktest.Source(), "projects/mend/testdata/starter/one.go", "-1", "0")
	revised(source, "projects/mend/testdata/starter/two.go", "-2", "0")
	revised(source, "projects/mend/three/three.go", "", "package three\n")
	assert.Len(t, upgrade(t, w.Dir, source).Notes, 3)
	want["mend/one/one.go"], want["mend/three/three.go"] = "package one\n\nfunc N() int { return 0 }\n", "package three\n"
	assert.Equal(t, want, booktest.Tree(t, w.Path("projects")))
}

func TestADamagedProjectRecordLosesNothing(t *testing.T) {
	for _, text := range []string{"{", `{"edition":"x","supplied":{"projects/twice/../../go.mod":"x","go.mod":"x"}}`} {
		w := fresh(t)
		begin(t, w, "twice")
		booktest.Replace(t, w.Dir, twice, blankDouble, "return 2 * n")
		want := booktest.Tree(t, w.Dir)
		booktest.Write(t, w.Dir, projectRecordFile("twice"), text)
		upgrade(t, w.Dir, booktest.Source())
		assert.Equal(t, want, booktest.Tree(t, w.Dir))
	}
}
