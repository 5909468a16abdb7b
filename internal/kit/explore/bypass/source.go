package bypass

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"

	"github.com/edo/edo/internal/kit/built"
)

// A source is one package, with its names resolved.
type source struct {
	fset  *token.FileSet
	info  types.Info
	funcs []*ast.FuncDecl
	// The declaration of each function, method, field, global and named type, by
	// the position of its name.
	decls map[token.Pos]ast.Node
	// The methods and fields, by name.
	members map[string][]ast.Node
}

func load(dir string) (*source, error) {
	system := build.Default
	system.BuildTags = strings.Split(built.With("-tags"), ",")
	pkg, err := system.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	s := &source{
		fset:    token.NewFileSet(),
		info:    types.Info{Uses: map[*ast.Ident]types.Object{}, Types: map[ast.Expr]types.TypeAndValue{}},
		decls:   map[token.Pos]ast.Node{},
		members: map[string][]ast.Node{},
	}
	var files []*ast.File
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(s.fset, filepath.Join(dir, name), nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
		s.index(file)
	}
	// Loading the imports would take seconds. With empty ones the checker finds
	// many errors, but still resolves the package's own names.
	config := types.Config{Importer: emptyImports{}, Error: func(error) {}}
	_, _ = config.Check(pkg.Name, s.fset, files, &s.info)
	return s, nil
}

func (s *source) index(file *ast.File) {
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			s.funcs = append(s.funcs, node)
			s.decls[node.Name.Pos()] = node
			if node.Recv != nil {
				s.members[node.Name.Name] = append(s.members[node.Name.Name], node)
			}
		case *ast.ValueSpec:
			for _, name := range node.Names {
				s.decls[name.Pos()] = node
			}
		case *ast.TypeSpec:
			s.decls[node.Name.Pos()] = node.Type
		case *ast.StructType:
			for _, field := range node.Fields.List {
				for _, name := range field.Names {
					s.decls[name.Pos()] = field.Type
					s.members[name.Name] = append(s.members[name.Name], field.Type)
				}
				if field.Names == nil { // an embedded field is named by its type
					for part := range ast.Preorder(field.Type) {
						s.decls[part.Pos()] = field.Type
					}
				}
			}
		}
	}
}

type emptyImports struct{}

func (emptyImports) Import(importPath string) (*types.Package, error) {
	pkg := types.NewPackage(importPath, path.Base(importPath))
	pkg.MarkComplete()
	return pkg, nil
}
