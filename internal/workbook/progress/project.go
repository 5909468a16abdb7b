package progress

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/project"
	"github.com/edo/edo/internal/workbook/workspace"
)

// surveyProject is Survey for one project. Like the harness, it finds the blank
// functions by their directives.
func surveyProject(w *workspace.Workspace, p *project.Project, steps Report) Report {
	root := os.DirFS(w.Dir)
	marked, _ := step.ScanProject(root, p.Name, w.Book.Tags...) // the compiler reports what does not parse
	imports := step.Needs(root, p.Name)
	needed := steps.Through(imports)

	stages := make(Report, len(p.Stages))
	for i, stage := range p.Stages {
		stages[i] = Result{
			Step: step.Step{ID: stage.ID}, Status: Todo, Needs: max(p.Needs, imports), Folders: p.FoldersOf(stage.ID),
			blocked: needed.ready() < len(needed),
		}
		for _, s := range marked {
			for _, fn := range s.Funcs {
				if fn.ID == stage.ID {
					stages[i].Places = append(stages[i].Places, workspace.Place{Func: fn})
				}
			}
		}
	}
	if at := w.Reached()[p.Name]; len(stages) > 0 {
		stages[max(0, min(at, len(stages)-1))].reached = true
	}
	return stages
}

// lastSave returns when the code under dir was last saved. Tests do not count,
// because an upgrade writes them.
func lastSave(w *workspace.Workspace, dir string) (last time.Time) {
	for _, name := range goFiles(w, dir) {
		if info, err := os.Stat(w.Path(name)); err == nil && !strings.HasSuffix(name, "_test.go") && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// Steps returns the part of the report that is about the chapters.
func (r Report) Steps() Report {
	return r.until(func(r Result) bool { return r.Step.ID.Project != "" })
}

// Through returns the steps up to the end of a chapter.
func (r Report) Through(chapter int) Report {
	return r.Steps().until(func(r Result) bool { return r.Step.ID.Chapter > chapter })
}

// before returns the steps of the earlier chapters that a step or stage runs on.
func (r Report) before(result Result) Report {
	return r.Through(max(result.Step.ID.Chapter-1, result.Needs))
}

func (r Report) until(stop func(Result) bool) Report {
	if i := slices.IndexFunc(r, stop); i >= 0 {
		return r[:i]
	}
	return r
}

// Projects returns the stages of each project that has been begun.
func (r Report) Projects() []Report { return r[len(r.Steps()):].Chapters() }

// latestFirst is Projects, from the one that the reader worked in last.
func (r Report) latestFirst() []Report {
	projects := r.Projects()
	slices.SortStableFunc(projects, func(a, b Report) int { return b[0].saved.Compare(a[0].saved) })
	return projects
}

// Focus returns the stages of the project that the reader is working on, or nil.
// It is the unfinished one that they worked in last, unless they have since
// gone on with chapters that it does not need.
func (r Report) Focus() Report {
	steps := r.Steps()
	for _, stages := range r.latestFirst() {
		if stages.Done() {
			continue
		}
		later := steps[len(r.Through(stages[0].Needs)):]
		if !steps.Done() && slices.ContainsFunc(later, func(r Result) bool { return r.saved.After(stages[0].saved) }) {
			return nil
		}
		return stages
	}
	return nil
}

// independent reports whether a project's stages are separate programs.
func (r Report) independent() bool { return len(r[0].Folders) > 0 }

// suspectStage is suspect for a project: the stage whose folder the error is in,
// or else the one that the reader had reached when the project last compiled.
func (r Report) suspectStage(message string) Result {
	for _, stage := range r {
		if slices.ContainsFunc(stage.Folders, func(folder string) bool { return strings.Contains(message, folder+"/") }) {
			return stage
		}
	}
	return r[max(slices.IndexFunc(r, func(r Result) bool { return r.reached }), 0)]
}
