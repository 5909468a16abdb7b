package workspace

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/rewrite"
)

//go:embed readme.txt
var readme []byte

// A Book is what workspaces are made from, and solved with.
type Book struct {
	Source    fs.FS
	Module    string
	GoVersion string      // the oldest that builds it, as in go1.26.0
	Steps     []step.Step // those that this system builds
	Projects  []string    // their names, in order
	Tags      []string

	files    map[string][]byte        // all of a new workspace
	solved   map[string]*rewrite.File // the files with steps, for every system
	starters map[string]*rewrite.File // every chapter's package, without its tests
	imports  rewrite.Imports
	edition  string                                      // a digest of files
	projects map[string]func() (*project.Project, error) // each is read when it is first needed
}

// ReadBook reads the book in source, which is laid out as the repository is.
// The build tags choose between twin files.
func ReadBook(source fs.FS, tags ...string) (*Book, error) {
	b := &Book{
		Source:   source,
		Projects: project.Names(source),
		Tags:     tags,
		projects: map[string]func() (*project.Project, error){},
		files:    map[string][]byte{"README.md": readme},
		solved:   map[string]*rewrite.File{},
		starters: map[string]*rewrite.File{},
	}
	for _, name := range b.Projects {
		b.projects[name] = sync.OnceValues(func() (*project.Project, error) { return project.Read(source, name, tags...) })
	}
	var err error
	if b.Steps, err = step.Scan(source, tags...); err != nil {
		return nil, err
	}
	if b.imports, err = rewrite.BookImports(source); err != nil {
		return nil, err
	}
	if err := b.readModule(); err != nil {
		return nil, err
	}
	for _, root := range []string{"chapters", "internal"} {
		err := fs.WalkDir(source, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !isSupplied(name) {
				return err
			}
			return b.add(name)
		})
		if err != nil {
			return nil, err
		}
	}
	b.edition = editionOf(b.files)
	return b, nil
}

func editionOf(files map[string][]byte) string {
	var listing []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		listing = fmt.Appendln(listing, name, digest(files[name]))
	}
	return digest(listing)
}

// isSupplied reports whether a workspace gets this file of the repository.
func isSupplied(name string) bool {
	parts := strings.Split(name, "/")
	if len(parts) < 3 {
		return false
	}
	if parts[0] == "internal" {
		return parts[1] == "kit" && !slices.Contains(parts, "testdata") && !isTest(name)
	}
	return !slices.Contains([]string{"lesson.md", "hints.md", "figures", "recorded"}, parts[2]) &&
		!strings.Contains(name, "/testdata/answers/")
}

func isTest(name string) bool { return strings.HasSuffix(name, "_test.go") }

// isChapterCode reports whether name is part of a chapter's own package.
func isChapterCode(name string) bool {
	matched, _ := path.Match("chapters/*/[^._]*.go", name) // the pattern is well formed
	return matched && !isTest(name)
}

func (b *Book) add(name string) error {
	src, err := fs.ReadFile(b.Source, name)
	if err != nil {
		return err
	}
	b.files[name] = src
	if !isChapterCode(name) {
		return nil
	}
	if b.files[name], err = rewrite.Blank(name, src, func(step.ID) bool { return true }); err != nil {
		return err
	}
	if !bytes.Equal(b.files[name], src) {
		if b.solved[name], err = rewrite.Parse(name, src); err != nil {
			return err
		}
	}
	b.starters[name], err = rewrite.Parse(name, b.files[name])
	return err
}

// Step returns the step with the given ID.
func (b *Book) Step(id step.ID) (step.Step, error) {
	var last step.Step
	for _, s := range b.Steps {
		if s.ID == id {
			return s, nil
		}
		if s.ID.Chapter <= id.Chapter {
			last = s
		}
	}
	if last.ID.Chapter == id.Chapter {
		return step.Step{}, fmt.Errorf("there is no step %s: chapter %d ends at %s", id, id.Chapter, last.ID)
	}
	return step.Step{}, fmt.Errorf("there is no step %s: the book ends at %s", id, last.ID)
}

// digest identifies text, whatever line endings it was saved with.
func digest[Text string | []byte](text Text) string {
	sum := sha256.Sum256(rewrite.Plain([]byte(text)))
	return fmt.Sprintf("%x", sum[:8])
}
