package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

// sitePages is the folder of the pages that belong to no chapter.
const sitePages = "site/pages"

// Record runs the {{run}} and {{replay}} directives, and writes what they give.
// With check it only compares. Besides chapters and steps, it takes "site", and
// "copies" for the figures that are repeated in other files.
// It runs one program at a time, so that the demos do not slow each other.
func (t *Tool) Record(ctx context.Context, args []string, check bool) error {
	chapters := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "site" || arg == "copies" })
	targets, err := t.targets(chapters)
	if err != nil {
		return err
	}
	if len(chapters) == 0 && len(args) > 0 {
		targets = nil
	}
	if len(args) == 0 || slices.Contains(args, "site") {
		targets = append(targets, target{dir: sitePages, whole: true})
	}
	r := &recorder{Tool: t, report: &report{out: t.Out}, ctx: ctx, check: check}
	for _, target := range targets {
		if err := r.recordFolder(target); err != nil {
			r.fault("%v", err)
		}
	}
	if len(args) == 0 && exists(t.Root, "README.md") || slices.Contains(args, "copies") {
		for _, c := range factCopies {
			if err := c.refresh(t.Root, check); err != nil {
				r.fault("%v", err)
			}
		}
	}
	if r.faults > 0 {
		return ErrFaults
	}
	return nil
}

func exists(dir, file string) bool {
	_, err := os.Stat(filepath.Join(dir, file))
	return err == nil
}

type recorder struct {
	*Tool
	*report
	ctx   context.Context
	check bool
}

func (r *recorder) recordFolder(target target) error {
	root := os.DirFS(r.Root)
	pages, err := lesson.Pages(root)
	if err != nil {
		return err
	}
	varies, err := readVaries(root, target.dir)
	if err != nil {
		return err
	}
	used := map[string]string{} // the directive of each file
	for _, page := range pages {
		if page.Dir() != target.dir {
			continue
		}
		outline, _, err := readPage(root, page)
		if err != nil {
			return err
		}
		for _, d := range outline.Directives {
			file := path.Join(target.dir, d.Recording())
			if d.Name != "run" && d.Name != "replay" || !target.has(d.Step) || used[file] == d.String() {
				continue
			}
			if used[file] != "" {
				r.fault("%s:%d: %s has the same name as %s", page.Source, d.Line, d, used[file])
				continue
			}
			used[file] = d.String()
			if err := r.record(page, d, file, varies[file]); r.ctx.Err() != nil {
				return r.ctx.Err()
			} else if err != nil {
				r.fault("%s:%d: %s: %v", page.Source, d.Line, d, err)
			}
		}
	}
	r.say("%s: %d runs", target.dir, len(used))
	files, err := fs.Glob(root, target.dir+"/recorded/*")
	for _, file := range files {
		switch {
		case used[file] != "" || file == path.Join(target.dir, variesFile) || !target.whole:
		case r.check:
			r.fault("%s is on no page", file)
		default:
			r.say("removed %s, which is on no page", file)
			err = errors.Join(err, os.Remove(filepath.Join(r.Root, file)))
		}
	}
	return err
}

func readPage(root fs.FS, page lesson.Page) (lesson.Outline, string, error) {
	text, err := lesson.ReadFile(root, page.Source)
	if err != nil {
		return lesson.Outline{}, "", err
	}
	outline, err := lesson.Parse(page.Source, text)
	return outline, string(text), err
}

// record keeps a recording that differs from the new run only in what may vary, so
// that a change of wording elsewhere does not replace figures from a quiet machine.
func (r *recorder) record(page lesson.Page, d lesson.Directive, file string, varies []pattern) error {
	old, missing := lesson.ReadFile(os.DirFS(r.Root), file)
	if r.check && missing != nil {
		return fmt.Errorf("%s has not been recorded", file)
	}
	text, err := r.perform(page, d)
	if err != nil {
		return err
	}
	if err := unmatched(file, text, varies); err != nil {
		return err
	}
	err = sameRun(file, string(old), text, slices.Concat(varies, testTimes))
	if err != nil && !r.check {
		place := filepath.Join(r.Root, file)
		err = errors.Join(os.MkdirAll(filepath.Dir(place), 0o777), os.WriteFile(place, []byte(text), 0o666))
	}
	return err
}

// perform runs a directive's command, and returns the recording.
func (r *recorder) perform(page lesson.Page, d lesson.Directive) (string, error) {
	if d.Name == "replay" {
		return r.playScene(page, d.Args[0])
	}
	kind, rest := d.Args[0], d.Args[1:]
	if kind == "go" {
		text, _, err := r.transcribe(r.Root, rest...)
		return text, err
	}
	which := page.Dir()
	if d.Step != (step.ID{}) {
		which = d.Step.String()
	} else if page.Part != lesson.Chapters {
		return "", errors.New("only a lesson has a " + kind)
	}
	targets, err := r.targets([]string{which})
	if err != nil {
		return "", err
	}
	if kind == "demo" {
		text, passed, err := r.transcribe(r.Root, append([]string{"run", "./" + which + "/demo"}, rest...)...)
		if err == nil && !passed {
			err = errors.New("the demo fails:" + quoted(text))
		}
		return text, err
	}

	var text string
	err = r.withChapter(r.ctx, targets[0], r.report, func(c *chapter) error {
		files, args, err := c.stage(d)
		if err != nil {
			return err
		}
		if err := files.writeTo(c.module()); err != nil {
			return err
		}
		var passed bool
		text, passed, err = r.transcribe(c.module(), args...)
		if err == nil && passed && kind != "problem" {
			err = errors.New("the tests pass")
		} else if err == nil && kind == "problem" && metABlank.MatchString(text) {
			err = errors.New("the problem needs one of the chapter's steps:" + quoted(text))
		}
		return err
	})
	return text, err
}

// metABlank matches what a program prints when it needs a step that is blank.
var metABlank = regexp.MustCompile(`TODO step \d|Step \S+ is not written yet`)

// stage returns the code that a reader has at a directive, and their command.
func (c *chapter) stage(d lesson.Directive) (files tree, args []string, err error) {
	args = []string{"test", "./" + c.dir}
	if c.project != nil { // a reader works on one stage at a time
		args = append(args, "-run", strings.TrimSuffix(d.Step.TestPrefix(), "_"))
	}
	switch d.Args[0] {
	case "problem":
		files, err = c.solved.blanked(c.dir, func(step.ID) bool { return true })
		return files, []string{"run", "./" + c.dir + "/problem"}, err
	case "blank":
		if c.project != nil {
			return c.starter(), args, nil
		}
		files, err = c.solved.blanked(c.dir, func(id step.ID) bool { return id.Compare(d.Step) >= 0 })
		return files, args, err
	}
	answers, err := c.answers()
	if err != nil {
		return files, nil, err
	}
	i := slices.IndexFunc(answers, func(a answer) bool { return a.wrong && a.id == d.Step && a.name == d.Args[2] })
	if i < 0 {
		return files, nil, fmt.Errorf("step %s has no wrong answer called %s", d.Step, d.Args[2])
	}
	later := func(id step.ID) bool { return c.project == nil && id.Compare(d.Step) > 0 }
	if files, err = c.solved.blanked(c.dir, later); err != nil {
		return files, nil, err
	}
	if answers[i].variant.tags != nil {
		args = slices.Insert(args, 1, "-tags", pollTag)
	}
	files, err = answers[i].graftOnto(files)
	return files, append(args, d.Args[3:]...), err
}

var neverRan = regexp.MustCompile(`(?m)\[(build|setup) failed\]|\A(# \S+\n\S+\.go:\d+|stat |no Go files|package \S+ is not |go \S+: unknown command)`)

// transcribe runs a go command, and returns it with its output.
func (r *recorder) transcribe(dir string, args ...string) (text string, passed bool, err error) {
	result, err := run(r.ctx, dir, []string{"GOFLAGS=" + os.Getenv("GOFLAGS") + " -count=1"}, "go", args...)
	if err != nil {
		return "", false, err
	}
	places, err := run(r.ctx, dir, nil, "go", "env", "GOMODCACHE", "GOROOT")
	if err != nil {
		return "", false, err
	}
	modules, goroot, _ := strings.Cut(strings.TrimSpace(places.output), "\n")
	output := scrub(result.output, dir, modules, goroot)
	if !result.passed && neverRan.MatchString(output) {
		return "", false, errors.New("it does not build:" + quoted(output))
	}
	return "$ go " + strings.Join(args, " ") + "\n" + output, result.passed, nil
}

// scrub removes from a program's output what depends on this machine: its paths,
// and the lines about modules being downloaded.
func scrub(text, module, modules, goroot string) string {
	text = download.ReplaceAllString(text, "")
	slashed := filepath.ToSlash // as Go prints the path of a source file on every system
	text = strings.NewReplacer(slashed(module)+"/", "", slashed(module), ".", slashed(modules), "$GOMODCACHE", slashed(goroot), "$GOROOT").Replace(text)
	temporary := regexp.MustCompile(`(^|[\s"'=(])` + regexp.QuoteMeta(slashed(filepath.Clean(os.TempDir()))) + `/[^\s/:"']+`)
	return trailingSpace.ReplaceAllString(temporary.ReplaceAllString(text, "$1$$TMPDIR"), "")
}

var (
	download      = regexp.MustCompile(`(?m)^go: downloading .*\n`)
	trailingSpace = regexp.MustCompile(`(?m)[ \t]+$`)
)
