package rewrite

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// Blank returns src with the bodies of the picked steps left for the reader to
// write. Go refuses an unused import, so an import that only such a body used is
// removed, and a comment in the body names it.
func Blank(name string, src []byte, pick func(step.ID) bool) ([]byte, error) {
	f, err := Parse(name, src)
	if err != nil {
		return nil, err
	}
	picked := slices.DeleteFunc(slices.Clone(f.Decls), func(d Decl) bool { return !d.IsStep() || !pick(d.Step) })
	if len(picked) == 0 {
		return src, nil
	}
	imports := f.Imports()
	leaving := maps.Clone(imports)
	for _, r := range f.refs {
		if !slices.ContainsFunc(picked, func(d Decl) bool { return d.Body.holds(r.offset) }) {
			delete(leaving, r.name)
		}
	}
	var edits []Edit
	for _, d := range picked {
		var notes []string
		for _, r := range f.refs {
			if path, ok := leaving[r.name]; ok && d.Body.holds(r.offset) {
				notes = append(notes, "\t// You may need: import "+importText(r.name, path)+"\n")
			}
		}
		slices.Sort(notes)
		body := "{\n" + strings.Join(slices.Compact(notes), "") + "\t" + d.Step.BlankBody() + "\n}"
		edits = append(edits, Edit{At: d.Body, Text: body})
	}
	if f, err = f.Apply(nil, edits...); err != nil {
		return nil, err
	}
	return f.Src, nil
}

// Graft puts donor's declarations into a package, given as its files' sources
// by name, and returns the files that changed. Each declaration replaces the
// one of the same name, whose doc comment and directive stay, or else is added
// to the file called home. The caller leaves out the files that the build would ignore.
func Graft(files map[string][]byte, home string, donor []byte, known Imports) (map[string][]byte, error) {
	from, err := Parse("donor", donor)
	if err != nil {
		return nil, err
	}
	if _, ok := files[home]; !ok {
		return nil, fmt.Errorf("%s is not one of the package's files", home)
	}
	parsed := map[string]*File{}
	for name, src := range files {
		if parsed[name], err = Parse(name, src); err != nil {
			return nil, err
		}
	}
	edits := map[string][]Edit{}
	for _, d := range from.Decls {
		placed := false
		for name, f := range parsed {
			if old, ok := f.Find(d.Names...); ok {
				edits[name], placed = append(edits[name], f.replace(old, from, d)), true
			}
		}
		if !placed {
			edit := parsed[home].Append(from, d)
			edit.Piece = d.Code()
			edits[home] = append(edits[home], edit)
		}
	}
	changed := map[string][]byte{}
	for name := range edits {
		f, err := parsed[name].Apply(known, edits[name]...)
		if err != nil {
			return nil, err
		}
		changed[name] = f.Src
	}
	return changed, nil
}

// replace is the edit that puts d in old's place. A lone constant, variable or
// type replaces only its own part of a group.
func (f *File) replace(old Decl, from *File, d Decl) Edit {
	group, isGroup := old.node.(*ast.GenDecl)
	if lone, ok := d.node.(*ast.GenDecl); ok && isGroup && len(lone.Specs) == 1 && lone.Tok == group.Tok {
		for _, spec := range group.Specs {
			if slices.Equal(specNames(spec), d.Names) {
				return Edit{At: f.span(spec), From: from, Piece: from.span(lone.Specs[0])}
			}
		}
	}
	return Edit{At: old.Code(), From: from, Piece: d.Code()}
}
