package progress

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
)

// goFiles lists the files under dir that the go command builds from. One that
// cannot be listed is left out, which is a change like any other.
func goFiles(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case path.Ext(name) == ".go" || name == "go.mod" || name == "go.sum":
			names = append(names, name)
		}
		return nil
	})
	return names
}

// A unit is a chapter or a project. Any other file counts as the first chapter's.
type unit struct {
	dir     string
	listing []byte       // its files' names and digests
	imports map[int]bool // the units that its files name
}

// inputs returns, for the folder of each chapter and project, a digest of all that
// its tests depend on. Go's own test cache is no use here, because each test reads
// every chapter to look for blanks.
func (c Checker) inputs() map[string]string {
	book := c.Workspace.Book
	var units []unit
	for _, s := range book.Steps {
		if len(units) == 0 || units[len(units)-1].dir != s.Dir() {
			units = append(units, unit{dir: s.Dir(), imports: map[int]bool{}})
		}
	}
	chapters := len(units)
	begun, _ := c.Workspace.Begun() // Survey reports the error
	for _, p := range begun {
		units = append(units, unit{p.Dir(), fmt.Appendln(nil, p.Stages), map[int]bool{}})
	}

	for _, name := range goFiles(c.Workspace.Dir) {
		src, _ := os.ReadFile(c.Workspace.Path(name)) // as in goFiles
		u := &units[max(0, slices.IndexFunc(units, func(u unit) bool { return strings.HasPrefix(name, u.dir+"/") }))]
		u.listing = fmt.Appendf(u.listing, "%q %x\n", name, sha256.Sum256(src))
		for i, other := range units {
			u.imports[i] = u.imports[i] || bytes.Contains(src, []byte(book.Module+"/"+other.dir))
		}
	}

	digests := map[string]string{}
	for i, root := range units {
		sum, seen := sha256.New(), map[int]bool{}
		fmt.Fprintln(sum, book.Edition(), c.Flags, runtime.GOOS, runtime.GOARCH)
		var add func(at int)
		add = func(at int) {
			seen[at] = true
			sum.Write(units[at].listing)
			for next := range units {
				earlier := next == 0 || next < at && at < chapters
				// A chapter's tests use no later chapter, though the kit may name one.
				imported := units[at].imports[next] && max(i, at, next) >= chapters
				if !seen[next] && (earlier || imported) {
					add(next)
				}
			}
		}
		add(i)
		digests[root.dir] = fmt.Sprintf("%x", sum.Sum(nil))
	}
	return digests
}
