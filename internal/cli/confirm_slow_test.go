//go:build slow

package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATerminalAsksBeforePassingWorkIsReplaced(t *testing.T) {
	t.Parallel()
	const question = "Replace it? [y/N]"
	r := newReader(t, "1.2", "mend")
	r.replace(sums, blankAdd, "return b + a")
	r.replace("projects/mend/one/one.go", "return 1", "return 2 - 1")
	chapters, projects := r.tree("chapters"), r.tree("projects")
	for answer, args := range map[string]string{"\n": "solve --through 2", "": "reset 1.1", "no\n": "solve 1"} {
		assert.Contains(t, r.typing(answer, 2, strings.Fields(args)...), "your own code in step 1.1. That code passes.")
	}
	assert.Contains(t, r.typing("n\n", 2, "reset", "mend"), "your own code in project mend.")
	assert.Equal(t, chapters, r.tree("chapters"))
	assert.Equal(t, projects, r.tree("projects"))
	assert.Empty(t, r.tree(".edo/kept"))

	assert.NotContains(t, r.typing("", 0, "reset", "mend.2"), question, "it held only the reference")
	assert.Contains(t, r.typing("Y\r\n", 0, "solve", "1"), question)
	assert.NotContains(t, r.typing("", 0, "restore"), question)
	assert.NotContains(t, r.typing("", 0, "solve", "1", "--yes"), question)
	r.run(0, "restore")

	r.replace(sums, "strconv.Itoa(n)", "m")
	assert.NotContains(t, r.typing("", 2, "solve", "1"), "passes", "1.1 cannot be tested, and may be right")
	assert.NotContains(t, r.typing("", 0, "solve", "1.2"), question, "it does not compile")
	r.replace(sums, "b + a", "b - a")
	assert.NotContains(t, r.typing("", 0, "solve", "1.1"), question, "it fails")
}
