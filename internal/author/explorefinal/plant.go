package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A plant is a bug that an explore test must find. A package lists its own in
// testdata/plants.json.
type plant struct {
	Name     string
	File     string // from the package's folder
	Old, New string
	Test     string
}

func checkPlants(t tree, args []string, out io.Writer) error {
	var results []error
	for _, dir := range t.packages {
		table := filepath.Join(dir, "testdata", "plants.json")
		text, err := os.ReadFile(table)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var plants []plant
		if err == nil {
			err = json.Unmarshal(text, &plants)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", table, err)
		}
		for _, p := range plants {
			report, err := p.check(t, dir, args)
			if err != nil {
				err = fmt.Errorf("%s: %q: %w\n%s", table, p.Name, err, report)
			} else {
				fmt.Fprintf(out, "found  %s  (%s)\n", p.Name, p.Test)
				if slices.Contains(args, "-v") {
					fmt.Fprintln(out, report)
				}
			}
			results = append(results, err)
		}
	}
	if len(results) == 0 {
		return errors.New("no package with explore tests lists a bug in testdata/plants.json")
	}
	return errors.Join(results...)
}

// check plants the bug and runs its test. It returns what go test printed.
func (p plant) check(t tree, dir string, args []string) (string, error) {
	path := filepath.Join(dir, p.File)
	if n := bytes.Count(t.files[path], []byte(p.Old)); n != 1 {
		return "", fmt.Errorf("the old text is in %s %d times, and must be there once", p.File, n)
	}
	files := maps.Clone(t.files)
	files[path] = bytes.Replace(files[path], []byte(p.Old), []byte(p.New), 1)

	var report strings.Builder
	// A planted bug may leave dead code, so vet is turned off.
	err := goTest(files, append([]string{dir, "-vet=off", "-run=^" + p.Test + "$"}, args...), &report)
	switch {
	case err == nil:
		err = fmt.Errorf("%s did not find the bug", p.Test)
	case strings.Contains(report.String(), "--- FAIL: "+p.Test+" "):
		err = nil
	default:
		err = fmt.Errorf("%s stopped before it could fail: %w", p.Test, err)
	}
	return report.String(), err
}
