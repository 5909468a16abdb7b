package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"golang.org/x/tools/go/packages"
)

// freezeTwins stores each program that has a twin, with its tests and the
// packages outside final/ that they import. A twin notices any change to its source.
func (p product) freezeTwins(frozen fstest.MapFS) error {
	all, err := packages.Load(&packages.Config{
		Dir: p.root, Tests: true, BuildFlags: []string{"-tags=edo"},
		Mode: packages.NeedName | packages.NeedFiles | packages.NeedImports | packages.NeedDeps,
	}, "./...")
	if err != nil {
		return err
	}
	programs := slices.DeleteFunc(all, func(pkg *packages.Package) bool {
		return !slices.ContainsFunc(pkg.GoFiles, func(name string) bool { return strings.HasSuffix(name, ".edo.go") })
	})
	for pkg := range packages.Postorder(programs) {
		dir, ours := strings.CutPrefix(pkg.PkgPath, module+"/")
		if !ours || strings.HasPrefix(dir+"/", "final/") {
			continue
		}
		for _, name := range slices.Concat(pkg.GoFiles, pkg.IgnoredFiles) {
			name = path.Join(dir, filepath.Base(name))
			source, err := fs.ReadFile(os.DirFS(p.root), name)
			if err != nil {
				return err
			}
			frozen["twins/"+name] = &fstest.MapFile{Data: source}
		}
	}
	return nil
}
