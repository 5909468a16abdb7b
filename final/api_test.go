package final_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const self = "github.com/edo/edo/final"

// eachSourceFile visits every file of final that a user's build may include.
func eachSourceFile(t *testing.T, visit func(name string, file *ast.File, imports []string)) {
	require.NoError(t, fs.WalkDir(os.DirFS("."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata" || name == "internal/runtimetest":
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		imports := make([]string, len(file.Imports))
		for i, spec := range file.Imports {
			imports[i], _ = strconv.Unquote(spec.Path.Value)
		}
		visit(name, file, imports)
		return nil
	}))
}

func TestOnlyDependencyIsXSys(t *testing.T) {
	eachSourceFile(t, func(name string, _ *ast.File, imports []string) {
		for _, imported := range imports {
			host, _, _ := strings.Cut(imported, "/")
			if strings.Contains(host, ".") && !strings.HasPrefix(imported, self) && !strings.HasPrefix(imported, "golang.org/x/sys/") {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	})
}

func TestNoExportedSignatureNamesAnInternalType(t *testing.T) {
	eachSourceFile(t, func(name string, file *ast.File, imports []string) {
		if strings.HasPrefix(name, "internal/") {
			return
		}
		internal := map[string]bool{}
		for _, imported := range imports {
			internal[path.Base(imported)] = strings.HasPrefix(imported, self+"/internal/")
		}
		var check func(ast.Node) bool
		check = func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil || ast.IsExported(receiverType(node.Recv.List[0].Type)) {
					ast.Inspect(node.Type, check)
				}
				return false
			case *ast.ValueSpec:
				if node.Type != nil {
					ast.Inspect(node.Type, check)
				}
				return false
			case *ast.SelectorExpr:
				if pkg, ok := node.X.(*ast.Ident); ok && internal[pkg.Name] {
					t.Errorf("%s exports %s.%s", name, pkg, node.Sel)
				}
			}
			return true
		}
		ast.FileExports(file)
		ast.Inspect(file, check)
	})
}

// receiverType returns the T of *T[P].
func receiverType(receiver ast.Expr) string {
	for node := range ast.Preorder(receiver) {
		if name, ok := node.(*ast.Ident); ok {
			return name.Name
		}
	}
	return ""
}
