package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
)

// Files lists the files under a folder of the workspace, but for hidden ones. Like
// the go command, and unlike fs.WalkDir, it follows symbolic links.
func (w *Workspace) Files(dir string) (names []string, err error) {
	var walk func(name string, above []fs.FileInfo)
	walk = func(name string, above []fs.FileInfo) {
		info, failure := os.Stat(w.Path(name))
		switch {
		case failure != nil:
		case info.Mode().Type()&^fs.ModeIrregular == 0: // a file that OneDrive manages may be irregular
			names = append(names, name)
		case info.IsDir() && !slices.ContainsFunc(above, func(dir fs.FileInfo) bool { return os.SameFile(dir, info) }):
			var entries []fs.DirEntry
			entries, failure = os.ReadDir(w.Path(name))
			for _, entry := range entries {
				if !strings.HasPrefix(entry.Name(), ".") {
					walk(path.Join(name, entry.Name()), append(above, info))
				}
			}
		}
		if !errors.Is(failure, fs.ErrNotExist) { // an editor may be replacing it
			err = errors.Join(err, failure)
		}
	}
	walk(dir, nil)
	return names, err
}

// brokenLink returns an error if name is not there because a link leads nowhere, as
// when a drive is not mounted. Such a file is out of reach, and not deleted.
func (w *Workspace) brokenLink(name string) error {
	for ; name != "."; name = path.Dir(name) {
		if _, err := os.Stat(w.Path(name)); err == nil {
			break
		} else if target, err := os.Readlink(w.Path(name)); err == nil {
			return fmt.Errorf("%s is a link to %s, which is not there", w.Path(name), target)
		}
	}
	return nil
}
