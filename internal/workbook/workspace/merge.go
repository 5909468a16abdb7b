package workspace

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// A merge brings the chapters' code up to date a declaration at a time. It
// compares three versions of each: the recorded one, the reader's and the book's.
type merge struct {
	*Workspace
	edited map[string]*rewrite.File // the files that hold the reader's work
	notes  []string
}

func (m *merge) note(format string, args ...any) {
	m.notes = append(m.notes, fmt.Sprintf(format, args...))
}

// file returns what the named file should hold, or nil if there should be none.
func (m *merge) file(name string) ([]byte, error) {
	f, starter := m.edited[name], m.Book.starters[name]
	var edits []rewrite.Edit
	if f == nil {
		f = starter
		for _, d := range f.Decls {
			if m.livesElsewhere(name, d) {
				edits = append(edits, f.Delete(d))
			}
		}
		if len(edits) > 0 && len(edits) == len(f.Decls) {
			return nil, nil // the reader has renamed the file
		}
	} else {
		for _, d := range f.Decls {
			edits = append(edits, m.decl(f, d)...)
		}
		if starter != nil {
			edits = append(edits, restore(f, starter, func(d rewrite.Decl) bool { return m.livesElsewhere(name, d) })...)
			// Older books had no twins for Windows, so their files did not make way for one.
			if starter.Mentions("!windows") && !f.Mentions("windows") {
				edits = append(edits, f.Exclude("windows"))
			}
		}
	}
	if len(edits) == 0 {
		return f.Src, nil
	}
	f, err := f.Apply(m.Book.imports, edits...)
	if err != nil {
		return nil, err
	}
	return f.Src, nil
}

// restore returns the edits that give f the declarations of starter that it
// lacks, each below the one that it follows there.
func restore(f, starter *rewrite.File, elsewhere func(rewrite.Decl) bool) []rewrite.Edit {
	var edits []rewrite.Edit
	var prev *rewrite.Decl
	for _, d := range starter.Decls {
		switch have, ok := f.Find(d.Names...); {
		case ok:
			prev = &have
		case len(d.Names) == 0 && strings.Contains(string(rewrite.Plain(f.Src)), starter.Text(d.Code())), elsewhere(d):
		case prev != nil:
			edits = append(edits, f.InsertAfter(*prev, starter, d))
		default:
			edits = append(edits, f.Append(starter, d))
		}
	}
	return edits
}

// livesElsewhere reports whether the book's d, which belongs in the named
// file, stays in another that the reader has edited.
func (m *merge) livesElsewhere(name string, d rewrite.Decl) bool {
	for other, f := range m.edited {
		if other == name || path.Dir(other) != path.Dir(name) {
			continue
		}
		if have, ok := f.Find(d.Names...); ok {
			from, _ := m.counterpart(other, have)
			if _, recorded := m.recorded(other, have); recorded && from.Name == name && !m.follows(f, have, name) {
				return true
			}
		}
	}
	return false
}

// follows reports whether d can leave f for the file to which the book has
// moved it, because it holds nothing of the reader's.
func (m *merge) follows(f *rewrite.File, d rewrite.Decl, to string) bool {
	old, wasHere := m.record.Files[f.Name].Decls[d.Names[0]]
	return to != f.Name && wasHere && f.Text(d.Doc) == old.Doc && untouched(f, d, old) && (d.Blank || !old.Step)
}

func untouched(f *rewrite.File, d rewrite.Decl, old declRecord) bool {
	return digest(f.Text(suppliedPart(d, old.Step))) == old.Code
}

// nearby lists the named file, and then the others of names that are beside it.
func nearby[V any](name string, files map[string]V) []string {
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(other string) bool {
		return other == name || path.Dir(other) != path.Dir(name)
	})
	return append([]string{name}, others...)
}

// origins lists the files of the book from which the named file may have got d:
// itself, any that the reader has taken d out of, and then the rest. So a function
// that the reader has moved is not taken for its twin.
func origins[V any](m *merge, name string, d rewrite.Decl, files map[string]V) []string {
	var left, rest []string
	for _, other := range nearby(name, files) {
		if other == name || m.hasLeft(other, d) {
			left = append(left, other)
		} else {
			rest = append(rest, other)
		}
	}
	return append(left, rest...)
}

// hasLeft reports whether the named file was supplied with d, and no longer has it.
func (m *merge) hasLeft(name string, d rewrite.Decl) bool {
	if !slices.ContainsFunc(d.Names, func(declared string) bool { return m.record.Files[name].Decls[declared] != declRecord{} }) {
		return false
	}
	if f := m.edited[name]; f != nil {
		_, has := f.Find(d.Names...)
		return !has
	}
	src, _ := m.read(name) // the plan has read it
	return src == nil
}

// counterpart finds the book's version of a declaration in the named file.
func (m *merge) counterpart(name string, d rewrite.Decl) (*rewrite.File, rewrite.Decl) {
	for _, other := range origins(m, name, d, m.Book.starters) {
		if starter := m.Book.starters[other]; starter != nil {
			if found, ok := starter.Find(d.Names...); ok {
				return starter, found
			}
		}
	}
	return nil, rewrite.Decl{}
}

// recorded finds what was supplied for a declaration in the named file.
func (m *merge) recorded(name string, d rewrite.Decl) (declRecord, bool) {
	for _, other := range origins(m, name, d, m.record.Files) {
		for _, declared := range d.Names {
			if old, ok := m.record.Files[other].Decls[declared]; ok {
				return old, true
			}
		}
	}
	return declRecord{}, false
}

// decl returns the edits that bring one of the reader's declarations up to date.
func (m *merge) decl(f *rewrite.File, d rewrite.Decl) []rewrite.Edit {
	from, fresh := m.counterpart(f.Name, d)
	old, recorded := m.recorded(f.Name, d)
	switch {
	case !recorded:
		if from != nil && !m.Unfinished() && f.Text(d.Code()) != from.Text(fresh.Code()) && !d.IsStep() {
			m.note("%s: the book now has a %s of its own. Rename yours, and upgrade again.", f.Name, d.Names[0])
		}
		return nil
	case from == nil && !old.Step:
		return nil // the reader's code may use it
	case from == nil && d.Blank, from != nil && m.follows(f, d, from.Name):
		return []rewrite.Edit{f.Delete(d)}
	case from == nil:
		m.note("%s: %s is no longer part of the book. Your version is kept.", f.Name, d.Names[0])
		return []rewrite.Edit{{At: d.Doc, Text: withoutDirective(f.Text(d.Doc))}}
	}

	var edits []rewrite.Edit
	if doc := from.Text(fresh.Doc); doc != old.Doc {
		edits = append(edits, rewrite.Edit{At: d.Doc, Text: ownLines(f.Text(d.Doc), old.Doc, doc) + doc})
	}
	have, want := suppliedPart(d, old.Step), suppliedPart(fresh, old.Step)
	switch {
	case d.Blank && d.Step != fresh.Step:
		edits = append(edits, rewrite.Edit{At: d.Code(), From: from, Piece: fresh.Code()})
	case digest(from.Text(want)) == old.Code && old.Step == fresh.IsStep(), f.Text(have) == from.Text(want):
	case !untouched(f, d, old):
		m.note("%s: both you and the book have changed %s. Your version is kept.", f.Name, d.Names[0])
	default:
		edits = append(edits, rewrite.Edit{At: have, From: from, Piece: want})
		if old.Step && !d.Blank {
			m.note("%s: %s has a new signature, so you may have to change your code.", f.Name, d.Names[0])
		}
	}
	return edits
}

// ownLines returns the lines that the reader has added to a doc comment.
func ownLines(doc, old, fresh string) string {
	books := slices.Collect(strings.Lines(old + fresh))
	var own string
	for line := range strings.Lines(withoutDirective(doc)) {
		if !slices.Contains(books, line) {
			own += line
		}
	}
	return own
}

func withoutDirective(doc string) string {
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(doc)), func(line string) bool {
		return strings.HasPrefix(line, step.Directive)
	})
	if len(lines) > 0 && lines[len(lines)-1] == "//\n" {
		lines = lines[:len(lines)-1]
	}
	return strings.Join(lines, "")
}
