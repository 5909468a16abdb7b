package harness

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/edo/edo/internal/kit/blank"
	"github.com/edo/edo/internal/kit/step"
)

// root returns the module's folder. go test runs in the chapter's, which may be
// behind a link, where ".." leads elsewhere. It also records the files that a test
// opens, so a change to any that is read here invalidates the cached result.
func root() string {
	dir, _ := os.Getwd()
	return filepath.Join(dir, "..", "..")
}

var (
	scanning sync.Once
	scanned  []step.Step
)

// stepsFor returns the steps that id's tests can depend on. One test binary is
// for one chapter or project, so one scan is enough.
func stepsFor(id step.ID) []step.Step {
	scanning.Do(func() {
		if id.Project != "" {
			scanned = blank.ScanProject(root(), id.Project)
		} else {
			scanned = blank.Scan(root())
		}
	})
	return scanned
}

// maxHangs bounds the wait for a chapter in which every step hangs.
const maxHangs = 2

// A round is one pass through the chapter's tests; -count makes several.
type round struct {
	mu         sync.Mutex
	seen       []string
	failed     []step.ID
	blankNamed bool
	hangs      int
}

var progress round

// admit ends a test early if running it would tell the reader nothing new.
func admit(t *testing.T, id step.ID) {
	skip, failure := progress.judge(t.Name(), id)
	if skip != "" {
		fmt.Fprintln(t.Output(), skip)
		t.SkipNow()
	}
	if failure != "" {
		fail(t, failure)
	}
	t.Cleanup(func() {
		if t.Failed() {
			progress.noteFailure(id)
		}
	})
}

func (r *round) judge(test string, id step.ID) (skip, failure string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.Contains(r.seen, test) {
		r.seen, r.failed, r.blankNamed, r.hangs = nil, nil, false, 0
	}
	r.seen = append(r.seen, test)

	everyStep := os.Getenv(EveryStepEnv) == "1"
	for _, failed := range r.failed {
		if failed == id || failed.Compare(id) < 0 && (!everyStep || r.hangs >= maxHangs) {
			return fmt.Sprintf("waiting for %s to pass", failed.Label()), ""
		}
	}
	first, found := blank.First(stepsFor(id), id)
	switch {
	case !found:
		return "", ""
	case r.blankNamed:
		return fmt.Sprintf("waiting for %s to be written", first.ID.Label()), ""
	}
	r.blankNamed = true
	opening := first.ID.Title() + " is not written yet."
	switch {
	case first.ID.Project != id.Project:
		opening = fmt.Sprintf("This project runs on your chapter %d. %s", first.ID.Chapter, opening)
	case first.ID.Chapter != id.Chapter:
		opening = fmt.Sprintf("Chapter %d builds on chapter %d. %s", id.Chapter, first.ID.Chapter, opening)
	case first.ID != id:
		opening = fmt.Sprintf("%s builds on the steps before it. %s", id.Title(), opening)
	}
	return "", join(opening+"\n"+blank.Places(first), pointer(first.ID))
}

func (r *round) noteFailure(id step.ID) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed = append(r.failed, id)
}

func (r *round) noteHang() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hangs++
}

// pointer says where to read about a step.
func pointer(id step.ID) string {
	if id.Project != "" {
		return blank.Lesson(id.Project, id)
	}
	for _, s := range stepsFor(id) {
		if s.ID.Chapter == id.Chapter {
			return blank.Lesson(path.Base(s.Dir()), id)
		}
	}
	// The reader has removed the chapter's directives.
	dir, _ := os.Getwd()
	return blank.Lesson(filepath.Base(dir), id)
}

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}
