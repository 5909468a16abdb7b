package rewrite

import (
	"cmp"
	"go/ast"
	"go/token"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Imports maps the names by which code refers to packages to their paths.
type Imports map[string]string

// BookImports returns the packages that a step might use: those that the
// chapters in source import, and the most common ones of the standard library.
func BookImports(source fs.FS) (Imports, error) {
	known := Imports{}
	for _, std := range strings.Fields(`bytes cmp container/heap container/list context errors fmt io iter
		maps math math/bits math/rand/v2 os runtime slices sort strconv strings syscall time`) {
		known[packageName(std)] = std
	}
	names, err := fs.Glob(source, "chapters/*/*.go")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		src, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		f, err := Parse(name, src)
		if err != nil {
			return nil, err
		}
		maps.Copy(known, f.Imports())
	}
	return known, nil
}

// Imports returns the packages that f imports.
func (f *File) Imports() Imports {
	imports := Imports{}
	for _, spec := range f.syntax.Imports {
		name, path := importOf(spec)
		imports[name] = path
	}
	return imports
}

func importOf(spec *ast.ImportSpec) (name, path string) {
	path, _ = strconv.Unquote(spec.Path.Value) // the parser has checked it
	if spec.Name != nil {
		return spec.Name.Name, path
	}
	return packageName(path), path
}

var majorVersion = regexp.MustCompile(`/v\d+$`)

// packageName guesses a package's name from its path. A chapter's folder has
// a number in front.
func packageName(importPath string) string {
	return strings.TrimLeft(lastElement(importPath), "0123456789-")
}

func lastElement(importPath string) string {
	return path.Base(majorVersion.ReplaceAllString(importPath, ""))
}

func isStandard(importPath string) bool {
	host, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(host, ".")
}

// importText is how an import is written.
func importText(name, path string) string {
	if name == lastElement(path) {
		return strconv.Quote(path)
	}
	return name + " " + strconv.Quote(path)
}

// An importLine is one import and the comments that go with it.
type importLine struct {
	path, text string
	above      []string
}

// withImports returns f importing what is needed and nothing that is unused.
func (f *File) withImports(needed Imports) (*File, error) {
	// A piece's ref may turn out to name one of this file's declarations.
	missing := Imports{}
	strangers := false // some ref matches no import that we know of
	for _, r := range f.refs {
		if path, ok := needed[r.name]; ok {
			missing[r.name] = path
		} else {
			strangers = true
		}
	}

	region, comments := f.importRegion()
	var lines []importLine
	var above []string
	for _, spec := range f.syntax.Imports {
		at := f.span(spec)
		line := importLine{text: f.Text(at)}
		for ; len(comments) > 0 && f.Line(f.span(comments[0])) <= f.Line(at); comments = comments[1:] {
			if comments[0].Pos() < spec.Pos() {
				above = append(above, comments[0].Text)
			} else {
				line.text += " " + comments[0].Text
			}
		}
		name, path := importOf(spec)
		// Only the package itself could confirm a guess at its name.
		guessed := spec.Name == nil && !isStandard(path) && !isBooks(path)
		if missing[name] == path {
			delete(missing, name)
		} else if name != "_" && name != "." && (!guessed || !strangers) {
			continue
		}
		line.path, line.above, above = path, above, nil
		lines = append(lines, line)
	}
	if len(missing) == 0 && len(lines) == len(f.syntax.Imports) {
		return f, nil
	}
	for _, comment := range comments {
		above = append(above, comment.Text)
	}
	for name, path := range missing {
		lines = append(lines, importLine{path: path, text: importText(name, path)})
	}
	return Parse(f.Name, f.splice(Edit{At: region, Text: renderImports(lines, above)}))
}

// isBooks reports whether the package is one that the chapters are built on.
func isBooks(importPath string) bool {
	return strings.HasPrefix(importPath, "golang.org/x/") ||
		strings.Contains(importPath, "/chapters/") || strings.Contains(importPath, "/internal/kit/")
}

// importRegion returns the span from the end of the package clause's line to
// the end of the last import's, and the comments in it.
func (f *File) importRegion() (Span, []*ast.Comment) {
	region := Span{f.span(f.syntax.Name).End, f.span(f.syntax.Name).End}
	for _, node := range f.syntax.Decls {
		if gen, ok := node.(*ast.GenDecl); ok && gen.Tok == token.IMPORT {
			region.End = f.span(gen).End
		}
	}
	region.Start, region.End = f.pastComment(region.Start), f.pastComment(region.End)
	var comments []*ast.Comment
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if region.holds(f.span(comment).Start) {
				comments = append(comments, comment)
			}
		}
	}
	return region, comments
}

var trailingComment = regexp.MustCompile(`^[ \t]*//[^\r\n]*`)

func (f *File) pastComment(offset int) int {
	return offset + len(trailingComment.Find(f.Src[offset:]))
}

// renderImports lays imports out in two groups, the standard library first.
func renderImports(lines []importLine, comments []string) string {
	if len(comments) == 0 && len(lines) == 0 {
		return ""
	}
	if len(comments) == 0 && len(lines) == 1 && len(lines[0].above) == 0 {
		return "\n\nimport " + lines[0].text
	}
	group := func(line importLine) int {
		if isStandard(line.path) {
			return 0
		}
		return 1
	}
	slices.SortFunc(lines, func(a, b importLine) int {
		return cmp.Or(cmp.Compare(group(a), group(b)), cmp.Compare(a.path, b.path), cmp.Compare(a.text, b.text))
	})
	var out strings.Builder
	write := func(texts ...string) {
		for _, text := range texts {
			out.WriteString("\t" + text + "\n")
		}
	}
	for i, line := range lines {
		if i > 0 && group(line) != group(lines[i-1]) {
			out.WriteString("\n")
		}
		write(line.above...)
		write(line.text)
	}
	write(comments...)
	return "\n\nimport (\n" + out.String() + ")"
}
