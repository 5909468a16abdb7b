package workspace

import (
	"encoding/json"

	"github.com/edo/edo/internal/kit/step"
)

// Nothing in these files is essential, so a file that cannot be read counts as empty.
const (
	hintsFile   = stateDir + "/hints.json"
	passedFile  = stateDir + "/passed.json"
	reachedFile = stateDir + "/reached.json"
)

func recall[V any](w *Workspace, name string) map[string]V {
	var memory map[string]V
	if text, err := w.read(name); err != nil || json.Unmarshal(text, &memory) != nil || memory == nil {
		return map[string]V{}
	}
	return memory
}

// TakeHint marks one more of a step's hints as read, up to the given number, and
// returns how many have been read.
func (w *Workspace) TakeHint(id step.ID, of int) (int, error) {
	taken := recall[int](w, hintsFile)
	n := min(max(taken[id.String()], 0)+1, of)
	taken[id.String()] = n
	return n, w.writeJSON(hintsFile, taken)
}

// Passed returns what SetPassed stored.
func (w *Workspace) Passed() map[string]string { return recall[string](w, passedFile) }

// SetPassed stores, for the folder of each chapter and project, a digest of the code
// with which it passed.
func (w *Workspace) SetPassed(passed map[string]string) error { return w.writeJSON(passedFile, passed) }

// Reached returns what SetReached stored.
func (w *Workspace) Reached() map[string]int { return recall[int](w, reachedFile) }

// SetReached stores how many of a project's stages pass before the first that does not.
func (w *Workspace) SetReached(project string, stages int) error {
	reached := w.Reached()
	if was, known := reached[project]; known && was == stages {
		return nil
	}
	reached[project] = stages
	return w.writeJSON(reachedFile, reached)
}

// Edition identifies the version of the book.
func (b *Book) Edition() string { return b.edition }
