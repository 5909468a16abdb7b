package check

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
)

// pollTag selects the poll(2) twins of the epoll steps.
const pollTag = "edo_poll"

// A chapter is a target with a scratch copy of the module to experiment in.
type chapter struct {
	target
	*report
	ctx      context.Context
	verbose  bool
	wine     string // runs the tests, if they are built for Windows
	solved   tree
	project  *project.Project // nil unless the target is one
	scratch  string
	variants []*variant // this system's, and then the twin if there is one
}

// A variant is the chapter as one set of build tags compiles it.
type variant struct {
	*chapter
	tags  []string
	steps []step.Step
	own   []step.Step // the chosen steps that no earlier variant has too
	tests []string    // in the order in which they run
}

// withChapter locks the chapter's scratch folder while it does its work. The
// folder's path never changes, since Go's build cache depends on it.
func (t *Tool) withChapter(ctx context.Context, target target, r *report, work func(*chapter) error) error {
	c := &chapter{target: target, report: r, ctx: ctx, verbose: t.Verbose, wine: t.wine, scratch: filepath.Join(t.Scratch, path.Base(target.dir))}
	if err := os.MkdirAll(c.scratch, 0o777); err != nil {
		return err
	}
	lock, err := openLock(c.scratch)
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := acquire(ctx, lock); err != nil {
		return err
	}
	if c.solved, err = readTree(os.DirFS(t.Root), c.dir); err != nil {
		return err
	}
	if c.isProject() {
		if c.project, err = project.Read(c.solved, path.Base(c.dir)); err != nil {
			return err
		}
	}
	if err := c.addVariant(); err != nil {
		return err
	}
	if !c.isProject() && !slices.Equal(c.solved.built(c.dir, nil), c.solved.built(c.dir, []string{pollTag})) {
		if err := c.addVariant(pollTag); err != nil {
			return err
		}
	}
	for _, id := range c.only {
		if _, err := c.variants[0].step(id); err != nil {
			return err
		}
	}
	return work(c)
}

func openLock(dir string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, "lock"), os.O_RDWR|os.O_CREATE, 0o666)
}

// acquire waits for any other run on the chapter. It polls, so that Ctrl-C works.
func acquire(ctx context.Context, lock *os.File) error {
	for ctx.Err() == nil {
		if busy, err := tryLock(lock); !busy {
			return err
		}
		time.Sleep(200 * time.Millisecond)
	}
	return ctx.Err()
}

func (c *chapter) addVariant(tags ...string) error {
	all, err := step.Scan(c.solved, tags...)
	if err != nil {
		return err
	}
	v := &variant{chapter: c, tags: tags}
	for _, s := range all {
		if s.Dir() != c.dir {
			continue
		}
		v.steps = append(v.steps, s)
		if c.has(s.ID) && slices.ContainsFunc(s.Funcs, v.owns) {
			v.own = append(v.own, s)
		}
	}
	if c.project != nil {
		for _, stage := range c.project.Stages {
			v.steps = append(v.steps, step.Step{ID: stage.ID})
		}
		v.own = slices.DeleteFunc(slices.Clone(v.steps), func(s step.Step) bool { return !c.has(s.ID) })
	}
	for _, name := range c.solved.built(c.dir, tags) {
		v.tests = append(v.tests, step.Tests(c.solved.text(name))...)
	}
	c.variants = append(c.variants, v)
	return nil
}

// owns reports whether v is the first variant that builds f.
func (v *variant) owns(f step.Func) bool {
	return v.tags == nil || !slices.Contains(v.solved.built(v.dir, nil), f.File)
}

func (v *variant) step(id step.ID) (step.Step, error) {
	if i := slices.IndexFunc(v.steps, func(s step.Step) bool { return s.ID == id }); i >= 0 {
		return v.steps[i], nil
	}
	return step.Step{}, fmt.Errorf("there is no step %s in %s", id, v.dir)
}

// label names a step in a report.
func (v *variant) label(id step.ID) string {
	if v.tags != nil {
		return fmt.Sprintf("%s (%s)", id, pollTag)
	}
	return id.String()
}

// module is the root of the scratch copy.
func (c *chapter) module() string { return filepath.Join(c.scratch, "module") }
