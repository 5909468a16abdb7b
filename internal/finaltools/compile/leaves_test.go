package compile

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Twins that are already in users' modules depend on this.
func TestFinalsLeavesAreMadeNew(t *testing.T) {
	paths, err := filepath.Glob("../../../final/*/*.go")
	require.NoError(t, err)
	var found []string
	for _, path := range paths {
		syntax, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for _, d := range syntax.Decls {
			function, ok := d.(*ast.FuncDecl)
			if !ok {
				continue
			}
			name := syntax.Name.Name + "." + function.Name.Name
			if function.Recv != nil {
				name = strings.Replace(name, ".", "."+upperFirst(nameOf(function.Recv.List[0].Type, ""))+".", 1)
			}
			if slices.Contains(leaves, name) {
				found = append(found, name)
				assert.True(t, returnsNewLiteral(function), "%s must return &T{...}: compiled code copies what it returns", name)
			}
		}
	}
	assert.ElementsMatch(t, leaves, found)
}

// The tests of what a machine costs are built only with the tag.
func TestCostsOfCompiledCode(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-race=false", "-v", "-tags", "edo", "../../../site/programs/compiler").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "--- PASS: TestAwaitsAllocateNothing")
}
