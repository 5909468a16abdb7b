package lesson

import (
	"fmt"
	"io/fs"
	"path"

	"github.com/edo/edo/internal/kit/replay"
)

// ReadReplay reads the recording of a replay directive on a page in dir.
func ReadReplay(root fs.FS, dir string, d Directive) (*replay.Replay, error) {
	file := path.Join(dir, d.Recording())
	text, err := ReadFile(root, file)
	if err != nil {
		return nil, fmt.Errorf("%s is not recorded: there is no %s", d, file)
	}
	r, err := replay.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return r, nil
}
