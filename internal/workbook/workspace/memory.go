package workspace

import (
	"encoding/json"
	"os"

	"github.com/edo/edo/internal/kit/step"
)

// Nothing in these files is essential, so a file that cannot be read counts as empty.
// They are in localDir. An older edo had them in stateDir, where git may track them,
// so those are read at most.
const (
	hintsFile   = "hints.json"
	passedFile  = "passed.json"
	reachedFile = "reached.json"

	localDir = stateDir + "/local"
)

func recall[V any](w *Workspace, name string) map[string]V {
	for _, dir := range []string{localDir, stateDir} {
		var memory map[string]V
		if text, err := w.read(dir + "/" + name); err == nil && json.Unmarshal(text, &memory) == nil && memory != nil {
			return memory
		}
	}
	return map[string]V{}
}

func remember[V any](w *Workspace, name, key string, value V) error {
	memory := recall[V](w, name)
	memory[key] = value
	return w.writeJSON(localDir+"/"+name, memory)
}

// ignored keeps all but the records out of git, and itself too: each computer makes its own.
const ignored = "/.gitignore\n/kept/\n/local/\n/tmp/\n/" + hintsFile + "\n/" + passedFile + "\n/" + reachedFile + "\n"

// makeStateDir makes a folder inside stateDir.
func (w *Workspace) makeStateDir(dir string) error {
	if err := os.MkdirAll(w.Path(dir), 0o777); err != nil {
		return err
	}
	name := w.Path(stateDir + "/.gitignore")
	if info, err := os.Stat(name); err == nil && info.Size() > 0 {
		return nil
	}
	return os.WriteFile(name, []byte(ignored), 0o666)
}

// TakeHint marks one more of a step's hints as read, up to the given number, and
// returns how many have been read.
func (w *Workspace) TakeHint(id step.ID, of int) (int, error) {
	n := min(max(recall[int](w, hintsFile)[id.String()], 0)+1, of)
	return n, remember(w, hintsFile, id.String(), n)
}

// Passed returns what SetPassed stored.
func (w *Workspace) Passed() map[string]string { return recall[string](w, passedFile) }

// SetPassed stores a digest of all with which the chapter or project in dir passed.
func (w *Workspace) SetPassed(dir, inputs string) error { return remember(w, passedFile, dir, inputs) }

// Reached returns what SetReached stored.
func (w *Workspace) Reached() map[string]int { return recall[int](w, reachedFile) }

// SetReached stores how many of a project's stages pass before the first that does not.
func (w *Workspace) SetReached(project string, stages int) error {
	return remember(w, reachedFile, project, stages)
}

// Edition identifies the version of the book.
func (b *Book) Edition() string { return b.edition }
