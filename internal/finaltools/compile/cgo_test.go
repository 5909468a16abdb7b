//go:build slow && cgo

package compile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCgoFileStaysOnCoroutines(t *testing.T) {
	p := newProject(t)
	withC := strings.Replace(source("app", "withC", "return int(C.one())"), "import", "// static int one() { return 1; }\nimport \"C\"\nimport", 1)
	p.write("c.go", withC)
	p.write("pure.go", source("app", "pure", "return future.Await(co, withC())"))

	plan := p.compile(".")
	assert.Equal(t, []string{"create pure.edo.go", "constrain pure.go"}, plan.summary())
	require.Len(t, plan.Warnings, 1)
	w := plan.Warnings[0]
	assert.Equal(t, "the file uses cgo", w.Reason)
	assert.Equal(t, p.path("c.go"), w.Position.Filename)
	assert.Equal(t, 9, w.Position.Line)
	p.goCommand("build", "-tags", "edo", ".")
}
