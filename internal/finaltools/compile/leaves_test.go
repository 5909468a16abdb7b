package compile

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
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
				assert.True(t, returnsNewLiteral(function) || returnsFromBatch(function), "%s must return a new value: compiled code copies what it returns", name)
			}
		}
	}
	assert.ElementsMatch(t, leaves, found)
}

// returnsFromBatch matches a function that begins f := x.New(), and ends return f.
func returnsFromBatch(function *ast.FuncDecl) bool {
	body := function.Body.List
	first, assigns := body[0].(*ast.AssignStmt)
	last, returns := body[len(body)-1].(*ast.ReturnStmt)
	return assigns && returns && strings.HasSuffix(types.ExprString(first.Rhs[0]), ".New()") &&
		types.ExprString(first.Lhs[0]) == types.ExprString(last.Results[0])
}

// The tests of what a machine costs are built only with the tag.
func TestCostsOfCompiledCode(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-race=false", "-v", "-tags", "edo", "../../../site/programs/compiler").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Contains(t, string(out), "--- PASS: TestAwaitsAllocateNothing")
}

func TestADropPanicsOnlyIfADeferredCallMayRecover(t *testing.T) {
	deferred := map[string]bool{
		"func() { println() }()":        false,
		"new(future.Yielder).Poll(nil)": false,
		"func() { _ = recover() }()":    true,
		"own()":                         true,
		"value()":                       true,
		"other.Poll(nil)":               true,
		"some.Poll(nil)":                true,
	}
	p := newProject(t)
	p.write("other.go", "package app\n\nimport \""+finalPath+"/future\"\n\nfunc own() {}\n\nvar (\n\tvalue func()\n\tother *future.Yielder\n)\n")
	calls := slices.Sorted(maps.Keys(deferred))
	for i, call := range calls {
		body := "var some future.Future[int]\n_ = some\ndefer " + call + "\nfuture.Await(co, future.Yield())\nreturn 1"
		p.write(fmt.Sprint("a", i, ".go"), source("app", fmt.Sprint("body", i), body))
	}
	p.compile(".")
	for i, call := range calls {
		assert.Equal(t, deferred[call], strings.Contains(p.read(fmt.Sprint("a", i, ".edo.go")), "machine.Unwind("), call)
	}
}
