package workspace

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// chapterCode lists the files of the chapters' packages, without their tests.
func (w *Workspace) chapterCode() ([]string, error) {
	names, err := fs.Glob(os.DirFS(w.Dir), "chapters/*/*.go")
	return slices.DeleteFunc(names, func(name string) bool { return !isChapterCode(name) }), err
}

// Code is the chapters' code as it stood when it was read.
type Code struct {
	book   *Book
	src    map[string][]byte
	parsed map[string]*rewrite.File // without the files that do not parse
}

// ReadCode reads the chapters' code.
func (w *Workspace) ReadCode() (*Code, error) {
	names, err := w.chapterCode()
	if err != nil {
		return nil, err
	}
	for name := range w.Book.solved {
		if err := w.brokenLink(name); err != nil {
			return nil, err
		}
	}
	files := map[string][]byte{}
	for _, name := range names {
		if src, err := w.read(name); err != nil {
			return nil, err
		} else if src != nil { // or else an editor is replacing it
			files[name] = src
		}
	}
	return w.Book.code(files), nil
}

func (b *Book) code(files map[string][]byte) *Code {
	code := &Code{b, files, map[string]*rewrite.File{}}
	for name, src := range files {
		if f, err := rewrite.Parse(name, src); err == nil {
			code.parsed[name] = f
		}
	}
	return code
}

// A Place is where the reader has one of a step's functions.
type Place struct {
	step.Func        // as it is in the workspace; as in the book if it is Missing
	Missing   bool   // deleted or renamed
	Broken    bool   // its step has a syntax error
	Text      string // without the doc comment; empty if it is Missing or Broken
}

// Locate finds one of the book's functions. It goes by name, so the reader may
// move it to another of the chapter's files, or drop its directive.
func (c *Code) Locate(fn step.Func) Place {
	for _, name := range c.candidates(fn.File, fn.Name) {
		f, broken := c.parsed[name], false
		if f == nil {
			// With the reference as its stand-in, a broken function counts as written.
			f, _ = rewrite.Salvage(name, c.src[name], c.book.solved[fn.File], func(id step.ID) bool {
				broken = broken || id == fn.ID
				return true
			})
		}
		if f == nil {
			continue
		}
		if d, ok := f.Find(fn.Name); ok {
			place := Place{Func: fn, Broken: broken}
			place.File, place.Line, place.Blank = name, f.Line(d.Head), d.Blank
			if !broken {
				place.Text = f.Text(d.Code())
			}
			return place
		}
	}
	return Place{Func: fn, Missing: true}
}

// CheckEncoding returns an error if Go cannot read the named file as text.
func (c *Code) CheckEncoding(name string) error { return rewrite.CheckEncoding(name, c.src[name]) }

// candidates lists the files in which the reader may have something that the
// book declares in home: home first, and never its twin for another system.
func (c *Code) candidates(home string, names ...string) []string {
	return slices.DeleteFunc(nearby(home, c.src), func(name string) bool {
		if starter := c.book.starters[name]; name != home && starter != nil {
			_, twin := starter.Find(names...)
			return twin
		}
		return c.src[name] == nil
	})
}

// Reference returns the book's solution to one of its functions.
func (b *Book) Reference(fn step.Func) string {
	d, _ := b.solved[fn.File].Find(fn.Name)
	return b.solved[fn.File].Text(d.Code())
}

// WithReference returns the files that would differ if every function that the
// book declares in a chapter's folder were the book's own. Helpers stay.
func (c *Code) WithReference(dir string) (map[string][]byte, error) {
	edits := map[string][]rewrite.Edit{}
	for home, starter := range c.book.starters {
		if path.Dir(home) != dir {
			continue
		}
		donor := cmp.Or(c.book.solved[home], starter)
		for _, d := range donor.Decls {
			for _, name := range c.candidates(home, d.Names...) {
				f := c.parsed[name]
				if f == nil || d.Body.Start == d.Body.End || name != home && !c.book.builds(home, d) {
					continue
				}
				if have, ok := f.Find(d.Names...); ok && f.Text(have.Code()) != donor.Text(d.Code()) {
					edits[name] = append(edits[name], rewrite.Edit{At: have.Code(), From: donor, Piece: d.Code()})
				}
			}
		}
	}
	files := map[string][]byte{}
	for name := range edits {
		f, err := c.parsed[name].Apply(c.book.imports, edits[name]...)
		if err != nil {
			return nil, err
		}
		files[name] = f.Src
	}
	return files, nil
}

// builds reports whether d, in the book's file called home, is a step's
// function that this system compiles, and not its twin.
func (b *Book) builds(home string, d rewrite.Decl) bool {
	s, _ := b.Step(d.Step) // an unknown step has no functions
	return slices.ContainsFunc(s.Funcs, func(fn step.Func) bool { return fn.File == home })
}
