package compile

import (
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	support "github.com/edo/edo/final/machine"
)

// Go takes a package's files in the order of their names, and that is the order of its
// init functions, its variables and its tests. So a twin must stand where its source does:
//
//	api.edo.go  api.gen.go  api.go  api.go.edo.go
//
// It has the first name, unless a file would then come between the two.

// twinsOf returns the two paths that a source file's twin may have. The go command looks for
// an OS suffix before a name's first dot, and for _test at its end.
func twinsOf(source string) []string {
	suffix := ".edo.go"
	if strings.HasSuffix(source, "_test.go") {
		suffix = ".edo_test.go"
	}
	return []string{strings.TrimSuffix(source, ".go") + suffix, source + suffix}
}

// sourceOf returns the source for which we wrote the file at path, if we did.
func sourceOf(path string, text []byte) (source string, ok bool) {
	stem := strings.TrimSuffix(strings.TrimSuffix(path, ".edo.go"), ".edo_test.go")
	for _, source := range []string{stem + ".go", stem} {
		if slices.Contains(twinsOf(source), path) && isTwinOf(source, text) {
			return source, true
		}
	}
	return "", false
}

func isNamedAsTwin(path string) bool {
	return strings.HasSuffix(path, ".edo.go") || strings.HasSuffix(path, ".edo_test.go")
}

// orderMatters reports whether the file has something that Go runs in the order of the files.
func (f *file) orderMatters() bool {
	return strings.HasSuffix(f.path, "_test.go") || slices.ContainsFunc(f.syntax.Decls, func(d ast.Decl) bool {
		if function, ok := d.(*ast.FuncDecl); ok {
			return function.Recv == nil && function.Name.Name == "init"
		}
		group := d.(*ast.GenDecl)
		return group.Tok == token.VAR && slices.ContainsFunc(group.Specs, func(s ast.Spec) bool { return s.(*ast.ValueSpec).Values != nil })
	})
}

// placeTwin chooses the twin's path, or returns the reason why neither will do.
func (f *file) placeTwin() *refusal {
	var between string
	for _, f.twinPath = range twinsOf(f.path) {
		if !f.orderMatters() {
			return nil
		}
		if between = support.Between(os.DirFS(filepath.Dir(f.path)), f.name(), filepath.Base(f.twinPath)); between == "" {
			return nil
		}
	}
	return &refusal{reason: "the file's twin would change places with " + between + ", and so would what they initialize", remedy: "rename one of them"}
}

// orderCheck returns the declarations that stop a twin if a file has come between it and
// its source. The pattern matches every such name, and the twin's, so never nothing.
func (f *file) orderCheck() string {
	if !f.orderMatters() {
		return ""
	}
	pattern := f.name() + "*.go"
	if f.twinPath == twinsOf(f.path)[0] {
		pattern = strings.TrimSuffix(f.name(), ".go") + ".[e-g]*.go"
	}
	return fmt.Sprintf(`
// It also stops if a new file's name comes between the two, since Go initializes files in that order.
//
//go:embed %[1]q
var %[2]s %[3]sFS
var _ = %[4]s.InOrder(%[2]s, %[5]q, %[6]q)
`, pattern, f.packageNames.claim(f.nameAsWord()+"Neighbours", f.taken), f.prefix("embed", "embed"),
		f.importName(machinePath, "machine"), f.name(), filepath.Base(f.twinPath))
}
