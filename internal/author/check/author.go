// Package check checks the book's tests, and records its output.
// docs/adding-a-step.md says what each check demands.
package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
)

// A Tool works on the checkout at Root.
type Tool struct {
	Root    string
	Scratch string // where copies of the chapters are kept between runs
	Out     io.Writer
	Verbose bool

	wine string // see UseWine
}

// ErrFaults means that a check found faults, and has printed them.
var ErrFaults = errors.New("there are faults")

// A target is a chapter or a project, or some of its steps.
type target struct {
	dir   string // "chapters/03-waker"
	only  []step.ID
	whole bool
}

func (t target) has(id step.ID) bool { return t.whole || slices.Contains(t.only, id) }

func (t target) isProject() bool { return path.Dir(t.dir) == "projects" }

func chapterNumber(dir string) int {
	digits, _, _ := strings.Cut(path.Base(dir), "-")
	n, _ := strconv.Atoi(digits)
	return n
}

// targets reads arguments such as 3, 03-waker, 3.2, chat and chat.2. None means the whole book.
func (t *Tool) targets(args []string) ([]target, error) {
	dirs, err := fs.Glob(os.DirFS(t.Root), "chapters/[0-9][0-9]-*")
	if err != nil {
		return nil, err
	}
	for _, name := range project.Names(os.DirFS(t.Root)) {
		dirs = append(dirs, "projects/"+name)
	}
	var all []target
	for _, dir := range dirs {
		all = append(all, target{dir: dir, whole: len(args) == 0})
	}
	for _, arg := range args {
		id, err := step.ParseID(arg)
		isStep := err == nil
		if !isStep {
			id.Chapter, id.Project = chapterNumber(arg), path.Base(arg)
		}
		i := slices.IndexFunc(all, func(t target) bool {
			if t.isProject() {
				return path.Base(t.dir) == id.Project
			}
			return chapterNumber(t.dir) == id.Chapter
		})
		switch {
		case i < 0:
			return nil, fmt.Errorf("%q is neither a chapter, such as 3, nor a step, such as 3.2, nor a project or its stage", arg)
		case isStep:
			all[i].only = append(all[i].only, id)
		default:
			all[i].whole = true
		}
	}
	return slices.DeleteFunc(all, func(t target) bool { return !t.whole && t.only == nil }), nil
}

// A report is what one chapter's check has to say.
type report struct {
	out    io.Writer
	faults int
}

func (r *report) say(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

func (r *report) fault(format string, args ...any) {
	r.faults++
	r.say("FAIL "+format, args...)
}

// quoted sets a program's output under a line of a report.
func quoted(output string) string {
	const most = 50
	lines := strings.Split(strings.TrimRight(output, "\n"), "\n")
	if len(lines) > most {
		lines = append(lines[:most/2:most/2], append([]string{"..."}, lines[len(lines)-most/2:]...)...)
	}
	return "\n  | " + strings.Join(lines, "\n  | ")
}

// eachChapter runs a check on the chosen chapters, with one core for each.
func (t *Tool) eachChapter(ctx context.Context, args []string, check func(*chapter) error) error {
	targets, err := t.targets(args)
	if err != nil {
		return err
	}
	var mu sync.Mutex
	inParallel(targets, func(target target) {
		var held bytes.Buffer
		r := &report{out: &held}
		if len(targets) == 1 {
			r.out = t.Out
		}
		if err := t.withChapter(ctx, target, r, check); err != nil {
			r.fault("%s: %v", target.dir, err)
		}
		mu.Lock()
		defer mu.Unlock()
		_, _ = held.WriteTo(t.Out)
		if r.faults > 0 {
			err = ErrFaults
		}
	})
	return err
}

func inParallel[T any](jobs []T, do func(T)) {
	var workers sync.WaitGroup
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, job := range jobs {
		cores <- struct{}{}
		workers.Go(func() {
			defer func() { <-cores }()
			do(job)
		})
	}
	workers.Wait()
}
