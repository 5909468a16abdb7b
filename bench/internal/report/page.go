package report

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A Section is the generated part of a Markdown file: the lines between
// <!-- Name --> and <!-- end -->.
type Section struct{ File, Name string }

// Read returns the section's text. File is a path from root.
func (s Section) Read(root string) (string, error) {
	_, text, _, err := s.split(root)
	return text, err
}

// With returns the whole file, with text in place of the section's.
func (s Section) With(root, text string) (string, error) {
	before, _, after, err := s.split(root)
	return before + text + after, err
}

func (s Section) split(root string) (before, text, after string, err error) {
	page, err := read(root, s.File)
	if err != nil {
		return "", "", "", err
	}
	begin, end := "<!-- "+s.Name+" -->", "<!-- end -->"
	before, rest, _ := strings.Cut(page, begin+"\n")
	text, after, found := strings.Cut(rest, end)
	if !found {
		return "", "", "", fmt.Errorf("%s has no line %s followed by %s", s.File, begin, end)
	}
	return before + begin + "\n", text, end + after, nil
}

// Files holds the text of generated files, by their path from the repository's root.
type Files map[string]string

// Write writes the files under root.
func (f Files) Write(root string) (err error) {
	for name, text := range f {
		err = errors.Join(err, os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
	}
	return err
}

// Stale returns the names of the files that are missing from root, or differ there.
func (f Files) Stale(root string) (names []string) {
	for name, text := range f {
		if old, err := read(root, name); err != nil || old != text {
			names = append(names, name)
		}
	}
	return names
}

func read(root, name string) (string, error) {
	text, err := os.ReadFile(filepath.Join(root, name))
	return strings.ReplaceAll(string(text), "\r\n", "\n"), err
}
