// Package publish puts the built site in a folder, or on the reader's loopback.
package publish

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// manifest lists the files that Write has put in a folder, as sha256sum would.
// Only a file that is listed, and unchanged, is ever replaced or removed.
const manifest = ".edo-site"

func entry(name string, data []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
}

// Write puts the site's files in dir and removes those that an older site left.
// If any other file is in the way, it writes nothing.
func Write(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	listed, err := root.ReadFile(manifest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	old := slices.Collect(strings.Lines(string(listed)))

	names := slices.Sorted(maps.Keys(files))
	var fresh []string
	for _, name := range names {
		fresh = append(fresh, entry(name, files[name]))
		there, err := root.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("in %s: %w", dir, err)
		}
		if have := entry(name, there); have != fresh[len(fresh)-1] && !slices.Contains(old, have) {
			return fmt.Errorf("%s is not a file that edo wrote, so nothing was written: move it, or choose another folder",
				filepath.Join(dir, name))
		}
	}

	// Until the write is complete, the manifest lists the files of both sites, in
	// case the write is interrupted.
	if err := writeFile(root, manifest, []byte(strings.Join(slices.Concat(old, fresh), ""))); err != nil {
		return err
	}
	for _, name := range names {
		if err := writeFile(root, name, files[name]); err != nil {
			return err
		}
	}
	for _, line := range old {
		_, name, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "  ")
		if _, wanted := files[name]; wanted {
			continue
		}
		if there, err := root.ReadFile(name); err == nil && entry(name, there) == line {
			if err := root.Remove(name); err != nil {
				return err
			}
		}
	}
	return writeFile(root, manifest, []byte(strings.Join(fresh, "")))
}

func writeFile(root *os.Root, name string, data []byte) error {
	const staged = manifest + ".tmp"
	if err := errors.Join(root.MkdirAll(path.Dir(name), 0o777), root.WriteFile(staged, data, 0o666)); err != nil {
		return err
	}
	return root.Rename(staged, name)
}
