package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing/fstest"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// The archive holds a new workspace in start/. For each reader, written/NAME/ holds
// the files that they changed, and verdicts/NAME.json what the release said of them.
type verdict struct {
	Tag   string       `json:"tag"`
	Steps []stepStatus `json:"steps"`
}

type stepStatus struct {
	ID     string `json:"id"`
	Status string `json:"status"`
}

// A reader solves the book up to their last answer, with the reference where
// they have none. One without answers solves it all.
type reader struct {
	name    string
	tag     string // chooses the poller
	answers []answer
}

const (
	helperFile = "chapters/01-future/my_tools.go"
	helperCode = `package future

import (
	"` + module + `/internal/kit/atomic"
	"` + module + `/internal/kit/sync"
)

var (
	myLock  sync.Mutex
	myCount atomic.Int64
)

// myTally is a reader's own helper.
func myTally() int64 {
	myLock.Lock()
	defer myLock.Unlock()
	return myCount.Add(1)
}
`
)

// readers shares the right answers among as few readers as can hold them. Every
// other one is on poll(2), and the last stops at a step that they got wrong.
func readers(answers []answer) []*reader {
	var all []*reader
	for _, a := range answers {
		for i := 0; a.right && (builds(a.file, "") || builds(a.file, "edo_poll")); i++ {
			if i == len(all) {
				all = append(all, &reader{name: fmt.Sprint("other-ways-", i+1), tag: []string{"", "edo_poll"}[i%2]})
			}
			if r := all[i]; builds(a.file, r.tag) && !slices.ContainsFunc(r.answers, a.clashes) {
				r.answers = append(r.answers, a)
				break
			}
		}
	}
	last := all[len(all)-1]
	if i := slices.IndexFunc(answers, func(a answer) bool {
		return !a.right && a.id.Compare(last.lastStep()) > 0 && builds(a.file, last.tag)
	}); i >= 0 {
		last.name, last.answers = "half-done", append(last.answers, answers[i])
	}
	return append(all, &reader{name: "reference"})
}

func (r *reader) lastStep() step.ID { return r.answers[len(r.answers)-1].id }

func (p product) freezeWorkspaces(frozen fstest.MapFS) error {
	start := filepath.Join(p.scratch, "start")
	if _, err := run(p.scratch, p.edo, "start", start); err != nil {
		return err
	}
	if err := freeze(frozen, "start/", start); err != nil {
		return err
	}
	answers, err := p.answers()
	if err != nil {
		return err
	}
	for _, r := range readers(answers) {
		log.Printf("Checking the workspace %s, which has %d answers", r.name, len(r.answers))
		dir := filepath.Join(p.scratch, r.name)
		if err := os.CopyFS(dir, os.DirFS(start)); err != nil {
			return err
		}
		if err := p.solve(dir, r); err != nil {
			return err
		}
		if err := freeze(frozen, "written/"+r.name+"/", dir); err != nil {
			return err
		}
		v, err := p.check(dir, r.tag)
		if err != nil {
			return err
		}
		for _, s := range v.Steps {
			wrong := slices.ContainsFunc(r.answers, func(a answer) bool { return !a.right && a.id.String() == s.ID })
			if wrong != (s.Status == "fail") {
				return fmt.Errorf("in the workspace %s, step %s is %q:\n%s", r.name, s.ID, s.Status, p.explain(dir, r.tag))
			}
		}
		text, _ := json.Marshal(v) // it holds only strings
		frozen["verdicts/"+r.name+".json"] = &fstest.MapFile{Data: text}
	}
	return nil
}

func (p product) solve(dir string, r *reader) error {
	extent := "--all"
	if r.answers != nil {
		extent = "--through=" + r.lastStep().String()
	}
	if _, err := run(dir, p.edo, "solve", extent); err != nil {
		return err
	}
	known, err := rewrite.BookImports(os.DirFS(p.root))
	if err != nil {
		return err
	}
	for _, a := range r.answers {
		if err := a.writeInto(dir, r.tag, known); err != nil {
			return fmt.Errorf("%s, step %s: %w", a.file, a.id, err)
		}
	}
	return os.WriteFile(filepath.Join(dir, helperFile), []byte(helperCode), 0o666)
}

// freeze stores the files under dir that differ from a new workspace's.
func freeze(frozen fstest.MapFS, prefix, dir string) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		if blank := frozen["start/"+name]; blank == nil || !bytes.Equal(blank.Data, data) {
			frozen[prefix+name] = &fstest.MapFile{Data: data}
		}
		return err
	})
}

func (p product) check(dir, tag string) (verdict, error) {
	v := verdict{Tag: tag}
	out, err := output(p.checkCommand(dir, tag, "--json")) // it also fails if a step does not pass
	if unreadable := json.Unmarshal([]byte(out), &v); unreadable != nil {
		return v, errors.Join(err, unreadable)
	}
	return v, nil
}

// explain returns what a reader is told about the first step that does not pass.
func (p product) explain(dir, tag string) string {
	out, _ := p.checkCommand(dir, tag).CombinedOutput()
	return string(out)
}

func (p product) checkCommand(dir, tag string, flags ...string) *exec.Cmd {
	cmd := exec.Command(p.edo, append([]string{"check"}, flags...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOFLAGS=-tags="+tag)
	return cmd
}
