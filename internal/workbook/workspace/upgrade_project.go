package workspace

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// planSupplied replaces the book's files of a project.
func (w *Workspace) planSupplied(p *project.Project) (changes []change, notes []string, err error) {
	old := w.recordOf(p)
	for _, name := range Names(p.Supplied, old.Supplied) {
		c := change{name: name, after: p.Supplied[name]}
		if c.before, err = w.read(name); err != nil {
			return nil, nil, err
		}
		if c.cosmetic() || p.Reference[name] != nil { // the latter has become the reader's
			continue
		}
		c.pristine = digest(c.before) == old.Supplied[name] || digest(c.before) == old.Starter[name].Digest
		if c.before != nil && !c.pristine && old.Supplied != nil && old.Supplied[name] == "" {
			aside, note := w.setAside(c)
			changes, notes = append(changes, aside), append(notes, note)
		}
		changes = append(changes, c)
	}
	return changes, notes, nil
}

// planStarter gives the new starter to each folder of a project that holds nothing
// of the reader's. Of any other folder, it only says what has changed.
func (w *Workspace) planStarter(p *project.Project) (changes []change, notes []string, err error) {
	old := w.recordOf(p)
	all, _, err := w.ReadPart(Part{Project: p})
	if err != nil {
		return nil, nil, err
	}
	for _, folder := range p.Folders() {
		code, starter, was := directlyIn(folder, all), directlyIn(folder, p.Starter), directlyIn(folder, old.Starter)
		untouched := !slices.ContainsFunc(slices.Collect(maps.Keys(code)), func(name string) bool {
			return digest(code[name]) != was[name].Digest && (starter[name] == nil || digest(code[name]) != digest(starter[name]))
		})
		same := maps.EqualFunc(was, starter, func(r fileRecord, src []byte) bool { return r.Digest == digest(src) })
		if untouched && (!same || len(code) == 0) {
			changes = append(changes, replaceAll(code, starter, func(string) bool { return true })...)
		}
		if same || old.Starter == nil {
			continue
		}
		changed, err := changedContracts(was, starter)
		switch {
		case err != nil:
			return nil, nil, err
		case untouched:
			notes = append(notes, folder+" has a new starter. It held none of your code.")
		case len(changed) > 0:
			notes = append(notes, fmt.Sprintf("%s: these contracts have changed: %s. Your code is as it was: compare it with %s.html in the book.",
				folder, strings.Join(changed, ", "), p.Name))
		default:
			notes = append(notes, folder+": the starter has changed. Your code is as it was, and a reset gives you the new starter.")
		}
	}
	return changes, notes, nil
}

func directlyIn[V any](folder string, files map[string]V) map[string]V {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name string, _ V) bool { return path.Dir(name) != folder })
	return files
}

// contracts records those declarations of a starter that carry a directive.
func contracts(f *rewrite.File) map[string]declRecord {
	decls := recordDecls(f)
	maps.DeleteFunc(decls, func(_ string, d declRecord) bool { return !strings.Contains(d.Doc, step.Directive) })
	return decls
}

// changedContracts names the declarations that are new, gone or different.
func changedContracts(was map[string]fileRecord, starter map[string][]byte) ([]string, error) {
	before, after := map[string]declRecord{}, map[string]declRecord{}
	for _, file := range was {
		maps.Copy(before, file.Decls)
	}
	for name, src := range starter {
		f, err := rewrite.Parse(name, src)
		if err != nil {
			return nil, err
		}
		maps.Copy(after, contracts(f))
	}
	return slices.DeleteFunc(Names(before, after), func(name string) bool { return before[name] == after[name] }), nil
}
