package progress

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/edo/edo/internal/kit/step"
)

// Blame returns the folders of the earlier chapters whose code makes the
// current step fail: the step passes when the reference replaces all of those
// chapters, but not if any one is left out. No test sees every fault, so those
// chapters may pass their own tests.
func (c Checker) Blame(ctx context.Context, report Report) ([]string, error) {
	current, _ := report.Current()
	if current.Status != Fail || current.Elsewhere {
		return nil, nil
	}
	code, err := c.Workspace.ReadCode()
	if err != nil {
		return nil, err
	}
	suspects := map[string]map[string][]byte{}
	for _, chapter := range report.before(current).Chapters() {
		dir := chapter[0].Step.Dir()
		files, err := code.WithReference(dir)
		if err != nil {
			return nil, err
		}
		if len(files) > 0 {
			suspects[dir] = files
		}
	}
	if cured, err := c.passesWith(ctx, current.Step, suspects); !cured {
		return nil, err
	}
	for _, dir := range slices.Sorted(maps.Keys(suspects)) {
		rest := maps.Clone(suspects)
		delete(rest, dir)
		if cured, err := c.passesWith(ctx, current.Step, rest); err != nil {
			return nil, err
		} else if cured {
			suspects = rest
		}
	}
	return slices.Sorted(maps.Keys(suspects)), nil
}

// passesWith tests a failing step with some chapters' files used instead of the
// reader's, which do not change on disk.
func (c Checker) passesWith(ctx context.Context, s step.Step, chapters map[string]map[string][]byte) (bool, error) {
	if len(chapters) == 0 {
		return false, nil
	}
	dir, err := os.MkdirTemp("", "edo-overlay-")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	replace := map[string]string{}
	for _, files := range chapters {
		for name, src := range files {
			replace[name] = filepath.Join(dir, strconv.Itoa(len(replace))+".go")
			if err := os.WriteFile(replace[name], src, 0o600); err != nil {
				return false, err
			}
		}
	}
	overlay := filepath.Join(dir, "overlay.json")
	text, _ := json.Marshal(map[string]map[string]string{"Replace": replace}) // strings always encode
	if err := os.WriteFile(overlay, text, 0o600); err != nil {
		return false, err
	}
	alone := Report{{Step: s, Status: Todo}}
	err = c.test(ctx, alone, 1, "-overlay="+overlay)
	return alone[0].Status == Pass, err
}
