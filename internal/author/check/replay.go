package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/replay"
)

// playScene runs the scene of a chapter's demo, and returns its replay.
func (r *recorder) playScene(page lesson.Page, name string) (string, error) {
	if page.Part != lesson.Chapters {
		return "", errors.New("only a lesson has a replay")
	}
	dir, err := os.MkdirTemp("", "edo-replay-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "replay.json")
	result, err := run(r.ctx, r.Root, []string{replay.FileEnv + "=" + file}, "go", "run", "./"+page.Dir()+"/demo", "replay")
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(file)
	if !result.passed || err != nil {
		return "", errors.New("the demo does not play a scene to its end:" + quoted(result.output))
	}
	played, err := replay.Parse(text)
	if err == nil && played.Name != name {
		err = fmt.Errorf("the demo's scene is called %s", played.Name)
	}
	return string(text), err
}

// describeReplay gives a replay's title and sentences.
func describeReplay(root fs.FS, dir string, d lesson.Directive) (string, error) {
	r, err := lesson.ReadReplay(root, dir, d)
	if err != nil {
		return "", err
	}
	text := "[Replay: " + r.Title + "]\n"
	for i, event := range r.Events {
		text += fmt.Sprintf("\n%d. %s", i+1, event.Text)
	}
	return text, nil
}
