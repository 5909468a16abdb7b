package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"

	"github.com/edo/edo/internal/author/games/chart"
	"github.com/edo/edo/internal/book/game"
	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/explore/sched"
	"github.com/edo/edo/internal/workbook/rewrite"
)

const here = "internal/author/games"

// files are the source of a package, by base name.
type files = map[string][]byte

var packageClause = regexp.MustCompile(`(?m)^package \w+$`)

// sources returns the scene's program: as the chapter is, and with the wrong answer.
func (p plan) sources(root string) (right, faulty files, err error) {
	tree := os.DirFS(root)
	names, _ := fs.Glob(tree, p.chapter+"/*.go") // the patterns are well formed
	answers, _ := fs.Glob(tree, p.chapter+"/testdata/answers/*.go")
	right = files{}
	for _, name := range append(names, here+"/testdata/"+p.name+".go") {
		src, err := lesson.ReadFile(tree, name)
		if err != nil {
			return nil, nil, err
		}
		if !strings.HasSuffix(name, "_test.go") {
			right[path.Base(name)] = packageClause.ReplaceAll(src, []byte("package main"))
		}
	}
	known, err := rewrite.BookImports(tree)
	if err != nil {
		return nil, nil, err
	}
	answer := regexp.MustCompile(`(?ms)^//edo:wrong \S+ ` + p.wrong + ` [^\n]*(.*?)(^//edo:|\z)`)
	for _, name := range answers {
		src, err := lesson.ReadFile(tree, name)
		if err != nil {
			return nil, nil, err
		}
		if found := answer.FindSubmatch(src); found != nil {
			changed, err := rewrite.Graft(right, p.name+".go", append([]byte("package main\n"), found[1]...), known)
			faulty = maps.Clone(right)
			maps.Copy(faulty, changed)
			return right, faulty, err
		}
	}
	return nil, nil, fmt.Errorf("%s has no wrong answer called %s", p.chapter, p.wrong)
}

// chart runs one version of the scene.
func (p plan) chart(root, name string, program files) (game.Version, error) {
	tree := fstest.MapFS{}
	for file, src := range program {
		tree[file] = &fstest.MapFile{Data: src}
	}
	var v game.Version
	var threads []game.Thread
	var listings []chart.Listing
	for _, c := range p.threads {
		thread, listing, err := c.list(tree)
		if err != nil {
			return v, err
		}
		threads, listings = append(threads, thread), append(listings, listing)
	}
	input, _ := json.Marshal(listings) // strings and numbers cannot fail
	output, err := goRun(root, program, input)
	if err == nil {
		err = json.Unmarshal(output, &v)
	}
	v.Name, v.Threads = name, threads
	return v, err
}

// list returns the thread's functions, without their comments, and where each line is.
func (c cast) list(tree fs.FS) (thread game.Thread, listing chart.Listing, err error) {
	thread = game.Thread{Name: c.name, Role: c.role}
	for i, name := range c.funcs {
		decl, err := lesson.Lookup(tree, ".", name)
		if err != nil {
			return thread, nil, err
		}
		if i > 0 {
			thread.Source, listing = append(thread.Source, ""), append(listing, sched.Site{})
		}
		_, code, _ := strings.Cut("\n"+decl.Text, "\nfunc ")
		for n, line := range strings.Split("func "+code, "\n") {
			line, _, commented := strings.Cut(line, "//")
			if line = strings.TrimRight(line, " \t"); commented && line == "" {
				continue
			}
			thread.Source, listing = append(thread.Source, line), append(listing, sched.Site{File: decl.File, Line: decl.Line + n})
		}
	}
	return thread, listing, nil
}

// goRun runs a program as if it were a package of the module, which lets it
// import the module's internal packages.
func goRun(root string, program files, input []byte) ([]byte, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "edo-games-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	replace := map[string]string{}
	for name := range program {
		replace[filepath.Join(root, here, "scene", name)] = filepath.Join(dir, name)
	}
	all := maps.Clone(program)
	all["overlay.json"], _ = json.Marshal(struct{ Replace map[string]string }{replace})
	for name, src := range all {
		if err := os.WriteFile(filepath.Join(dir, name), src, 0o600); err != nil {
			return nil, err
		}
	}
	var complaints bytes.Buffer
	cmd := exec.Command("go", "run", "-overlay", filepath.Join(dir, "overlay.json"), "./"+here+"/scene")
	cmd.Dir, cmd.Stdin, cmd.Stderr = root, bytes.NewReader(input), &complaints
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the scene: %w\n%s", err, &complaints)
	}
	return output, nil
}
