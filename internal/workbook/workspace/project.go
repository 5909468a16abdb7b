package workspace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// Project returns the project of that name.
func (b *Book) Project(name string) (*project.Project, error) {
	if read := b.projects[name]; read != nil {
		return read()
	}
	return nil, fmt.Errorf("there is no project %q: the projects are %s", name, strings.Join(b.Projects, ", "))
}

// DirOf returns the folder of a step's chapter, or of a stage's project.
func DirOf(s step.Step) string {
	if s.ID.Project != "" {
		return "projects/" + s.ID.Project
	}
	return s.Dir()
}

// A projectRecord is a record for one project. It has a file of its own, because
// an edo that knows no projects deletes each file of the workspace's record that
// its book lacks.
type projectRecord struct {
	Edition  string                `json:"edition"` // empty until every file has been written
	Supplied map[string]string     `json:"supplied,omitempty"`
	Starter  map[string]fileRecord `json:"starter,omitempty"`
}

func projectRecordFile(name string) string { return stateDir + "/projects/" + name + ".json" }

func projectEdition(p *project.Project) string {
	return digest(editionOf(p.Supplied) + editionOf(p.Starter))
}

// recordOf reads a project's record. A damaged one says nothing of what was
// supplied, so an upgrade is due, and keeps a copy of all that it replaces.
func (w *Workspace) recordOf(p *project.Project) (r projectRecord) {
	text, err := w.read(projectRecordFile(p.Name))
	if err != nil || json.Unmarshal(rewrite.Plain(text), &r) != nil {
		return projectRecord{Edition: "unknown"}
	}
	maps.DeleteFunc(r.Supplied, func(name, _ string) bool { return !fs.ValidPath(name) || !strings.HasPrefix(name, p.Dir()+"/") })
	return r
}

func (w *Workspace) writeRecordOf(p *project.Project) error {
	r := projectRecord{projectEdition(p), map[string]string{}, map[string]fileRecord{}}
	for name, src := range p.Supplied {
		r.Supplied[name] = digest(src)
	}
	for name, src := range p.Starter {
		f, err := rewrite.Parse(name, src)
		if err != nil {
			return err
		}
		r.Starter[name] = fileRecord{digest(src), contracts(f)}
	}
	return w.writeJSON(projectRecordFile(p.Name), r)
}

// HasBegun reports whether the named project is in the workspace. A reader
// gives one up by moving its folder away.
func (w *Workspace) HasBegun(name string) bool {
	_, noRecord := os.Stat(w.Path(projectRecordFile(name)))
	_, noFolder := os.Stat(w.Path("projects/" + name))
	return noRecord == nil && noFolder == nil
}

// Begun returns the projects in the workspace, in the book's order.
func (w *Workspace) Begun() ([]*project.Project, error) {
	var begun []*project.Project
	for _, name := range w.Book.Projects {
		if !w.HasBegun(name) {
			continue
		}
		p, err := w.Book.Project(name)
		if err != nil {
			return nil, err
		}
		begun = append(begun, p)
	}
	return begun, nil
}

func (w *Workspace) outdated(p *project.Project) bool {
	return w.recordOf(p).Edition != projectEdition(p)
}

// Begin adds a project, or finishes adding it. It replaces no file. Once it has
// finished it adds none either, because the reader may have renamed the starter's.
func (w *Workspace) Begin(p *project.Project) (Receipt, error) {
	if w.HasBegun(p.Name) && w.recordOf(p).Edition != "" {
		return Receipt{}, nil
	}
	files := maps.Clone(p.Supplied)
	maps.Copy(files, p.Starter)
	receipt, err := w.transact("project", func() (changes []change, notes []string, err error) {
		for _, name := range slices.Sorted(maps.Keys(files)) {
			switch there, err := w.read(name); {
			case err != nil:
				return nil, nil, err
			case there == nil:
				changes = append(changes, change{name: name, after: files[name]})
			case digest(there) == digest(files[name]):
			case p.Supplied[name] != nil:
				return nil, nil, fmt.Errorf("%s is in the way of the book's file of that name: move it, and try again", name)
			default:
				notes = append(notes, name+" was there already, and was left as it is.")
			}
		}
		return changes, notes, w.writeJSON(projectRecordFile(p.Name), projectRecord{})
	})
	if err != nil {
		return receipt, err
	}
	return receipt, w.writeRecordOf(p)
}

// A Part is some folders of a project or, if it names none, the whole project.
type Part struct {
	Project *project.Project
	Folders []string
}

// Of returns those of files that are in the part.
func (part Part) Of(files map[string][]byte) map[string][]byte {
	files = maps.Clone(files)
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return !part.holds(name) })
	return files
}

func (part Part) holds(name string) bool {
	return len(part.Folders) == 0 ||
		slices.ContainsFunc(part.Folders, func(folder string) bool { return strings.HasPrefix(name, folder+"/") })
}

// ReadPart returns the reader's code in a part, and the names of their own tests.
func (w *Workspace) ReadPart(part Part) (code map[string][]byte, tests []string, err error) {
	p := part.Project
	code, supplied := map[string][]byte{}, w.recordOf(p).Supplied
	names, err := w.Files(p.Dir())
	if err != nil {
		return nil, nil, err
	}
	for _, name := range names {
		ignoredByGo := strings.Contains(name, "/_") || strings.Contains(name, "/testdata/")
		books := p.Supplied[name] != nil || supplied[name] != "" && p.Reference[name] == nil
		switch {
		case ignoredByGo || books || path.Ext(name) != ".go" || !part.holds(name):
		case isTest(name):
			tests = append(tests, name)
		default:
			if code[name], err = w.read(name); err != nil {
				return nil, nil, err
			}
		}
	}
	return code, tests, nil
}

// SolvePart makes the reference the only code in a part of a project that has been begun.
func (w *Workspace) SolvePart(part Part) (Receipt, error) {
	return w.fillPart("solve", part, part.Project.Reference)
}

// ResetPart is SolvePart, with the starter.
func (w *Workspace) ResetPart(part Part) (Receipt, error) {
	return w.fillPart("reset", part, part.Project.Starter)
}

func (w *Workspace) fillPart(command string, part Part, donor map[string][]byte) (Receipt, error) {
	return w.transact(command, func() (changes []change, notes []string, err error) {
		code, tests, err := w.ReadPart(part)
		changes = replaceFolders(code, part.Of(donor), func(name string) bool { return isBooks(part.Project, name, code[name]) })
		if len(changes) > 0 {
			for _, name := range tests {
				notes = append(notes, name+" is your own test, and stays. If it does not compile without your code, move it away.")
			}
		}
		return changes, notes, err
	})
}

// isBooks reports whether src is a project's starter or its reference.
func isBooks(p *project.Project, name string, src []byte) bool {
	return sameText(src, p.Starter[name]) || sameText(src, p.Reference[name])
}

// projectOf returns the name of the project that a file is in, if any.
func projectOf(file string) string {
	inside, _ := strings.CutPrefix(file, "projects/")
	name, _, _ := strings.Cut(inside, "/")
	return name
}

func foldersOf(files map[string][]byte) []string {
	folders := map[string]bool{}
	for name := range files {
		folders[path.Dir(name)] = true
	}
	return slices.Sorted(maps.Keys(folders))
}

// replaceFolders is replaceAll, but if one file of a folder needs a copy, they all get
// one. A restore then knows all that was in the package.
func replaceFolders(before, after map[string][]byte, pristine func(name string) bool) []change {
	changes := replaceAll(before, after, pristine)
	for _, folder := range foldersOf(before) {
		if !slices.ContainsFunc(changes, func(c change) bool { return path.Dir(c.name) == folder && c.before != nil && !c.pristine }) {
			continue
		}
		for name, src := range directlyIn(folder, before) {
			if i := slices.IndexFunc(changes, func(c change) bool { return c.name == name }); i >= 0 {
				changes[i].pristine = false
			} else {
				changes = append(changes, change{name: name, before: src, after: src, alwaysKeep: true})
			}
		}
	}
	return inOrder(changes)
}

// replaceAll returns the changes that turn one set of files into another.
func replaceAll(before, after map[string][]byte, pristine func(name string) bool) (changes []change) {
	for _, name := range Names(before, after) {
		c := change{name: name, before: before[name], after: after[name], pristine: pristine(name)}
		if !c.cosmetic() {
			changes = append(changes, c)
		}
	}
	return inOrder(changes)
}

// inOrder sorts changes by name. On most disks of Windows and macOS, names that differ only
// in case are one file, so the change that removes it comes before the one that makes it.
func inOrder(changes []change) []change {
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Or(strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)), cmp.Compare(len(a.after), len(b.after)))
	})
	return changes
}

// Names returns the sorted names that either map has.
func Names[A, B any](a map[string]A, b map[string]B) []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(names)
	return slices.Compact(names)
}
