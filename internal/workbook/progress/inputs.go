package progress

import (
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

// inputs returns, for each chapter's folder, a digest of all that its tests
// depend on: everything but the later chapters. Go's own test cache is no use
// here, because each test reads every chapter to look for blanks.
func (c Checker) inputs() map[string]string {
	var dirs []string
	for _, s := range c.Workspace.Book.Steps {
		dirs = append(dirs, s.Dir())
	}
	dirs = slices.Compact(dirs)

	listings := make([][]byte, len(dirs))
	for _, name := range goFiles(c.Workspace.Dir) {
		src, _ := os.ReadFile(c.Workspace.Path(name)) // as in goFiles
		chapter := max(0, slices.IndexFunc(dirs, func(dir string) bool { return strings.HasPrefix(name, dir+"/") }))
		listings[chapter] = fmt.Appendf(listings[chapter], "%q %x\n", name, sha256.Sum256(src))
	}
	digests := map[string]string{}
	soFar := sha256.New()
	fmt.Fprintln(soFar, c.Workspace.Book.Edition(), c.Flags, runtime.GOOS, runtime.GOARCH)
	for i, dir := range dirs {
		soFar.Write(listings[i])
		digests[dir] = fmt.Sprintf("%x", soFar.Sum(nil))
	}
	return digests
}
