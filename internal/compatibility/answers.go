package main

import (
	"go/build"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// An answer is a step written another way, from a chapter's testdata/answers.
type answer struct {
	id     step.ID
	name   string
	right  bool
	file   string   // absolute
	source string   // a Go file of its declarations
	names  []string // that it declares
}

var answerStart = regexp.MustCompile(`(?m)^//edo:(wrong|right) +(\S+) +(\S+).*$`)

// answers returns the book's, in step order.
func (p product) answers() ([]answer, error) {
	files, err := fs.Glob(os.DirFS(p.root), "chapters/*/testdata/answers/*.go")
	if err != nil {
		return nil, err
	}
	var all []answer
	for _, file := range files {
		file = filepath.Join(p.root, file)
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		parts := answerStart.Split(string(text), -1)
		for i, directive := range answerStart.FindAllStringSubmatch(string(text), -1) {
			a := answer{name: directive[3], right: directive[1] == "right", file: file, source: parts[0] + parts[i+1]}
			if a.id, err = step.ParseID(directive[2]); err != nil {
				return nil, err
			}
			parsed, err := rewrite.Parse(file, []byte(a.source))
			if err != nil {
				return nil, err
			}
			for _, d := range parsed.Decls {
				a.names = append(a.names, d.Names...)
			}
			all = append(all, a)
		}
	}
	slices.SortStableFunc(all, func(a, b answer) int { return a.id.Compare(b.id) })
	return all, nil
}

// apart has the pairs of answers, earlier step first, that pass alone and fail together.
var apart = map[[2]string]bool{
	{"by-recursion", "wraps-its-errors"}: true, // 4.10 compares with == an error that 4.11 wraps
}

// clashes reports whether a workspace that holds the earlier b cannot also hold a.
func (a answer) clashes(b answer) bool {
	return a.id == b.id || apart[[2]string{b.name, a.name}] || a.id.Chapter == b.id.Chapter &&
		slices.ContainsFunc(a.names, func(name string) bool { return slices.Contains(b.names, name) })
}

// writeInto puts the answer in the workspace at dir.
func (a answer) writeInto(dir, tag string, known rewrite.Imports) error {
	chapter := filepath.Base(path.Join(a.file, "../../.."))
	names, err := fs.Glob(os.DirFS(dir), "chapters/"+chapter+"/*.go")
	if err != nil {
		return err
	}
	files, home := map[string][]byte{}, ""
	for _, name := range names {
		name = filepath.Join(dir, name)
		if strings.HasSuffix(name, "_test.go") || !builds(name, tag) {
			continue
		}
		if files[name], err = os.ReadFile(name); err != nil {
			return err
		}
		if home == "" && strings.Contains(string(files[name]), step.Directive+a.id.String()+"\n") {
			home = name
		}
	}
	changed, err := rewrite.Graft(files, home, []byte(a.source), known)
	for name, source := range changed {
		if err := os.WriteFile(name, source, 0o666); err != nil {
			return err
		}
	}
	return err
}

func builds(file, tag string) bool {
	context := build.Default
	context.BuildTags = []string{tag}
	matched, _ := context.MatchFile(filepath.Split(file)) // go reports a file that cannot be read
	return matched
}
