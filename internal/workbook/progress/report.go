// Package progress finds out how far a reader is, by running their tests.
package progress

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/workspace"
)

// A Status is the verdict on a step.
type Status string

// The verdicts.
const (
	Pass Status = "pass" // its tests ran and passed
	Fail Status = "fail" // it is written, and they failed or did not compile
	Todo Status = "todo" // it is still to be written, or waits for an earlier step
)

// A Result is what is known of one step, or of one stage of a project.
type Result struct {
	Step   step.Step         // as in the book; of a stage, only the ID
	Places []workspace.Place // where the reader has its functions
	Status Status
	Output string // why its tests did not pass
	// Elsewhere is set if its own tests pass, and what fails is something else in its folder.
	Elsewhere bool
	// CompileError is set on each step that was reached in a chapter that does not compile.
	CompileError string
	// Stray is set on the current step if that error is in no step's function.
	Stray Position

	Needs   int      // the last chapter that a stage's project runs on
	Folders []string // a stage's own, if it has any

	saved      time.Time // when the reader last worked in the chapter or project
	unreadable bool      // the compile error is that a file is not text, which is no step's doing
	blocked    bool      // the project imports a chapter that is not written
	reached    bool      // the stage was current when its project last compiled
}

// Dir returns the folder of the chapter or project.
func (r Result) Dir() string { return workspace.DirOf(r.Step) }

// Packages returns the pattern for go test, from the workspace's root.
func (r Result) Packages() string {
	if r.Step.ID.Project != "" {
		return r.Dir() + "/..."
	}
	return r.Dir()
}

// Written reports whether the reader has written all of the step's functions.
func (r Result) Written() bool {
	return !slices.ContainsFunc(r.Places, func(p workspace.Place) bool { return p.Blank || p.Missing })
}

// A Report has a result for every step, in the book's order, and then for every
// stage of the projects that the reader has begun.
type Report []Result

// Survey reports what can be told without running anything. Every step is Todo.
func Survey(w *workspace.Workspace) (Report, error) {
	code, err := w.ReadCode()
	if err != nil {
		return nil, err
	}
	report := make(Report, len(w.Book.Steps))
	for i, s := range w.Book.Steps {
		report[i] = Result{Step: s, Status: Todo}
		for _, fn := range s.Funcs {
			report[i].Places = append(report[i].Places, code.Locate(fn))
		}
	}
	begun, err := w.Begun()
	if err != nil || len(begun) == 0 {
		return report, err
	}
	for _, p := range begun {
		report = append(report, surveyProject(w, p, report.Steps())...)
	}
	for _, chapter := range report.Chapters() {
		chapter[0].saved = lastSave(w, chapter[0].Dir())
	}
	return report, nil
}

// Chapters splits the report by chapter and project. The parts share its results.
func (r Report) Chapters() []Report {
	var chapters []Report
	start := 0
	for i := range r {
		if i+1 == len(r) || r[i+1].Dir() != r[i].Dir() {
			chapters, start = append(chapters, r[start:i+1]), i+1
		}
	}
	return chapters
}

// Passed counts the steps that pass.
func (r Report) Passed() (n int) {
	for _, result := range r {
		if result.Status == Pass {
			n++
		}
	}
	return n
}

func (r Report) passAll() {
	for i := range r {
		r[i].Status = Pass
	}
}

// Done reports whether everything passes.
func (r Report) Done() bool { return r.Passed() == len(r) }

// Current returns the step or stage that needs the reader next, unless all pass.
func (r Report) Current() (Result, bool) {
	if stages := r.Focus(); stages != nil {
		r = slices.Concat(r.Through(stages[0].Needs), stages)
	}
	return r.First()
}

// First is Current, in the report's order and wherever the reader is working.
func (r Report) First() (Result, bool) {
	for _, chapter := range r.Chapters() {
		i := slices.IndexFunc(chapter, func(r Result) bool { return r.Status != Pass })
		if i < 0 {
			continue
		}
		if message := chapter[i].CompileError; message != "" {
			return chapter.suspect(message), true
		}
		return chapter[i], true
	}
	return Result{}, false
}

// Untested reports whether a step that could have been tested was not.
func (r Report) Untested() bool {
	untested := func(r Report) bool {
		return slices.ContainsFunc(r[:r.ready()], func(r Result) bool { return r.Status == Todo })
	}
	return untested(r.Steps()) || slices.ContainsFunc(r.Projects(), func(stages Report) bool {
		return untested(stages) && (stages.independent() || stages.status() == Todo)
	})
}

// ready counts the steps that can be tested: those before the first unwritten one.
func (r Report) ready() int {
	if i := slices.IndexFunc(r, func(r Result) bool { return !r.Written() || r.blocked }); i >= 0 {
		return i
	}
	return len(r)
}

// status is the verdict on a whole project.
func (r Report) status() Status {
	switch {
	case r.Done():
		return Pass
	case slices.ContainsFunc(r, func(r Result) bool { return r.Status == Fail }):
		return Fail
	}
	return Todo
}

// JSON returns the report as `edo check --json` prints it.
func (r Report) JSON() []byte { return r.encode("") }

// Unchecked is the JSON for the book when a check could not be made. No step keeps an older verdict.
func Unchecked(w *workspace.Workspace, why error) []byte {
	report, _ := Survey(w) // if this fails too, there are no steps to show
	return report.encode(why.Error())
}

func (r Report) encode(failure string) []byte {
	type entry struct {
		ID           string `json:"id"`
		Status       Status `json:"status"`
		CompileError string `json:"compile_error,omitempty"`
		BlockedBy    string `json:"blocked_by,omitempty"`
	}
	type project struct {
		Name   string  `json:"name"`
		Status Status  `json:"status"`
		Stages []entry `json:"stages"`
	}
	suspects := r.suspects()
	entries := func(r Report) []entry {
		list := make([]entry, len(r))
		for i, result := range r {
			list[i] = entry{ID: result.Step.ID.String(), Status: result.Status}
			if suspect, broken := suspects[result.Dir()]; suspect.Step.ID == result.Step.ID {
				list[i].CompileError = suspect.CompileError
			} else if broken && result.Status == Fail {
				list[i].BlockedBy = suspect.Step.ID.String()
			}
		}
		return list
	}
	projects := []project{}
	for _, stages := range r.Projects() {
		projects = append(projects, project{stages[0].Step.ID.Project, stages.status(), entries(stages)})
	}
	text, _ := json.Marshal(struct { // strings always encode
		Steps    []entry   `json:"steps"`
		Projects []project `json:"projects"`
		Error    string    `json:"error,omitempty"`
	}{entries(r.Steps()), projects, failure})
	return append(text, '\n')
}
