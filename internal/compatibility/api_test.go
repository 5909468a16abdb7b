package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestTheExportedAPIHolds(t *testing.T) {
	now, err := product{root: root(t)}.api()
	require.NoError(t, err)
	eachRelease(t, func(t *testing.T, r release) {
		for _, message := range breaks(t, r.read(t, apiFile), now) {
			t.Error(message)
		}
	})
}

type importer map[string]*types.Package

func (i importer) Import(path string) (*types.Package, error) { return i[path], nil }

// breaks returns apidiff's incompatible changes between two descriptions.
func breaks(t *testing.T, before, after string) (messages []string) {
	check := func(text string) *types.Package {
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, apiFile, text, 0)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			if function, ok := decl.(*ast.FuncDecl); ok {
				function.Body = &ast.BlockStmt{} // a generic function must have one
			}
		}
		paths := []string{"unsafe"} // with none, load would take the folder's own package
		for _, spec := range file.Imports {
			path, _ := strconv.Unquote(spec.Path.Value)
			paths = append(paths, path)
		}
		loaded, err := load(root(t), packages.NeedName|packages.NeedTypes, paths...)
		require.NoError(t, err)
		imports := importer{}
		for _, pkg := range loaded {
			imports[pkg.PkgPath] = pkg.Types
		}
		config := types.Config{Importer: imports, IgnoreFuncBodies: true}
		pkg, err := config.Check("api", positions, []*ast.File{file}, nil)
		require.NoError(t, err)
		return pkg
	}
	for _, change := range apidiff.Changes(check(before), check(after)).Changes {
		if !change.Compatible {
			messages = append(messages, change.Message)
		}
	}
	return messages
}

func TestTheAPIGuardSeesWhatAProgramSees(t *testing.T) {
	sources := map[string]string{
		"internal/task": `type Seal struct{ Depth int }; func (*Seal) seal() {}; type Scope interface{ seal() }`,
		"future": `import "M/internal/task"
			type seal = task.Seal
			type Scope interface{ task.Scope }
			type Context struct{ seal }; func (*Context) Charge() bool { return true }
			type Waker struct{ id int }; func (Waker) Wake() {}
			type Future[T any] interface{ Poll(*Context) T }`,
		"timer": `import "M/future"
			const Slots = 64
			func Sleep[D any](D) future.Future[int] { return nil }`,
	}
	describeWith := func(t *testing.T, edits ...string) string {
		dir := t.TempDir()
		booktest.Write(t, dir, "go.mod", "module "+module+"\ngo 1.26\n")
		for path, source := range sources {
			source = strings.NewReplacer(edits...).Replace(source)
			name := strings.TrimPrefix(path, "internal/")
			booktest.Write(t, dir, path+"/code.go", "package "+name+"\n"+strings.ReplaceAll(source, `"M/`, `"`+module+"/"))
		}
		text, err := product{root: dir}.api()
		require.NoError(t, err)
		return text
	}
	before := describeWith(t)

	for name, c := range map[string]struct {
		edits []string
		want  string
	}{
		"a new function":           {[]string{"const Slots", "func New() {}; const Slots"}, ""},
		"a renamed internal type":  {[]string{"Seal", "Link"}, ""},
		"a type behind an alias":   {[]string{"type Waker struct{ id int }; func (Waker) Wake() {}", "type Waker = task.W", "type Seal", "type W struct{}; func (W) Wake() {}; type Seal"}, ""},
		"a removed method":         {[]string{"Charge", "charge"}, "Charge: removed"},
		"a removed promoted field": {[]string{"Depth", "depth"}, "Depth: removed"},
		"another type argument":    {[]string{"Future[int]", "Future[string]"}, "Timer_Sleep: changed"},
		"another constant":         {[]string{"64", "32"}, "value changed"},
		"a wider interface":        {[]string{"Poll(*Context) T", "Poll(*Context) T; Drop()"}, "Drop: added"},
		"a pointer receiver":       {[]string{"(Waker)", "(*Waker)"}, "Wake: removed"},
		"no more comparing":        {[]string{"id int", "id []int"}, "old is comparable"},
		"no longer a Scope":        {[]string{"struct{ seal }", "struct{ Depth int }"}, "Context_implements_Future_Scope: removed"},
	} {
		t.Run(name, func(t *testing.T) {
			after := describeWith(t, c.edits...)
			if got := strings.Join(breaks(t, before, after), "\n"); c.want == "" {
				assert.Empty(t, got)
			} else {
				assert.Contains(t, got, c.want)
			}
		})
	}
}
