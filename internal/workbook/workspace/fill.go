package workspace

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// Solve puts the reference into the picked steps.
func (w *Workspace) Solve(pick func(step.ID) bool) (Receipt, error) {
	return w.fill("solve", w.Book.solved, pick)
}

// Reset makes the picked steps blank again.
func (w *Workspace) Reset(pick func(step.ID) bool) (Receipt, error) {
	return w.fill("reset", w.Book.starters, pick)
}

func (w *Workspace) fill(command string, donors map[string]*rewrite.File, pick func(step.ID) bool) (Receipt, error) {
	return w.transact(command, func() ([]change, []string, error) {
		code, err := w.ReadCode()
		if err != nil {
			return nil, nil, err
		}
		before := maps.Clone(code.src)
		var notes []string
		for _, home := range slices.Sorted(maps.Keys(w.Book.solved)) {
			for _, d := range donors[home].Decls {
				if !d.IsStep() || !pick(d.Step) {
					continue
				}
				note, err := code.put(donors[home], d, pick)
				if err != nil {
					return nil, nil, err
				}
				if note != "" {
					notes = append(notes, note)
				}
			}
		}
		var changes []change
		for _, name := range slices.Sorted(maps.Keys(code.src)) {
			pristine := sameText(before[name], w.Book.files[name])
			changes = append(changes, change{name: name, before: before[name], after: code.src[name], pristine: pristine})
		}
		return changes, notes, nil
	})
}

// put replaces the reader's version of donor's d, wherever that is.
func (c *Code) put(donor *rewrite.File, d rewrite.Decl, pick func(step.ID) bool) (note string, err error) {
	place := c.Locate(step.Func{ID: d.Step, Name: d.Names[0], File: donor.Name})
	if place.File != donor.Name && !c.book.builds(donor.Name, d) {
		return "", nil // what the reader moved is for the system that they are on
	}
	if !c.book.builds(donor.Name, d) && !place.Blank && place.Text != "" && place.Text != c.book.Reference(place.Func) {
		return "", nil // they wrote this twin on another system, and may go back to it
	}
	f := c.parsed[place.File]
	if f == nil {
		if f, err = c.rescue(place.File, c.book.starters[donor.Name], pick); err != nil {
			return "", err
		}
		if len(c.src[f.Name]) > 0 {
			note = fmt.Sprintf("%s did not parse. Whatever else was broken in it is now commented out.", f.Name)
		}
	}

	var edits []rewrite.Edit
	if old, ok := f.Find(d.Names...); ok {
		if old.Step != d.Step {
			doc := withoutDirective(f.Text(old.Doc))
			if doc != "" {
				doc += "//\n"
			}
			edits = append(edits, rewrite.Edit{At: old.Doc, Text: doc + step.Directive + d.Step.String() + "\n"})
		}
		// The signature comes too: the body needs its names for the parameters.
		edits = append(edits, rewrite.Edit{At: old.Code(), From: donor, Piece: d.Code()})
	} else {
		edits = restore(f, donor, func(other rewrite.Decl) bool { return other.Head != d.Head })
	}
	if f, err = f.Apply(c.book.imports, edits...); err != nil {
		return "", err
	}
	c.src[f.Name], c.parsed[f.Name] = f.Src, f
	return note, nil
}

// rescue makes a file that parses from one that is broken or gone, with all
// of starter's declarations that the chapter would otherwise lack.
func (c *Code) rescue(name string, starter *rewrite.File, discard func(step.ID) bool) (*rewrite.File, error) {
	elsewhere := func(d rewrite.Decl) bool {
		return slices.ContainsFunc(c.candidates(starter.Name, d.Names...), func(other string) bool {
			if c.parsed[other] == nil {
				return other != name && other == starter.Name
			}
			_, ok := c.parsed[other].Find(d.Names...)
			return ok
		})
	}
	if len(bytes.TrimSpace(c.src[name])) == 0 {
		var edits []rewrite.Edit
		for _, d := range starter.Decls {
			if elsewhere(d) {
				edits = append(edits, starter.Delete(d))
			}
		}
		return starter.Apply(c.book.imports, edits...)
	}
	// A repair would destroy the text that is in the other encoding.
	if err := rewrite.CheckEncoding(name, c.src[name]); err != nil {
		return nil, err
	}
	f, err := rewrite.Salvage(name, c.src[name], starter, discard)
	if err != nil {
		return nil, fmt.Errorf("%s is too broken to repair; move it away and try again: %w", name, err)
	}
	return f.Apply(c.book.imports, restore(f, starter, elsewhere)...)
}
