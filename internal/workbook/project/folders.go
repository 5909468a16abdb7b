package project

import (
	"bytes"
	"path"
	"slices"

	"github.com/edo/edo/internal/kit/step"
)

// FoldersOf lists the subfolders of the reader's code that a stage's tests
// import. There are none in a project whose stages all build one program.
func (p *Project) FoldersOf(id step.ID) []string {
	return slices.DeleteFunc(p.Folders(), func(folder string) bool {
		for name, src := range p.Supplied {
			if folder != p.Dir() && path.Dir(name) == p.Dir() &&
				bytes.Contains(src, []byte("func "+id.TestPrefix())) && bytes.Contains(src, []byte("/"+folder+`"`)) {
				return false
			}
		}
		return true
	})
}
