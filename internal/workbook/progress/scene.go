package progress

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/edo/edo/internal/job"
	"github.com/edo/edo/internal/kit/replay"
)

// PlayScene runs the replay of the demo of the chapter in dir, on the reader's
// code. A scene that goes wrong still gives what happened until then; one that
// gives nothing is an error, which holds what the demo printed.
func (c Checker) PlayScene(ctx context.Context, dir string) (*replay.Replay, error) {
	scratch, err := os.MkdirTemp("", "edo-replay-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	file := filepath.Join(scratch, "replay.json")

	cmd := c.goCommand(ctx, c.Workspace.Dir, "run", "./"+dir+"/demo", "replay")
	cmd.Env = append(cmd.Env, replay.FileEnv+"="+file)
	cmd.WaitDelay = waitDelay
	var complaints FirstBytes
	cmd.Stderr = &complaints
	runErr := job.Run(cmd)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if errors.Is(runErr, exec.ErrNotFound) {
		return nil, errors.New("the demo needs the go command, which is not on your PATH")
	}
	text, err := os.ReadFile(file)
	if err != nil {
		said, _, _ := strings.Cut(string(complaints), "\nexit status ")
		return nil, errors.New("the demo wrote no replay.\n\n" + strings.TrimSpace(said))
	}
	return replay.Parse(text)
}

// FirstBytes keeps the start of what is written, which is where a crash is explained.
type FirstBytes []byte

func (b *FirstBytes) Write(p []byte) (int, error) {
	const most = 4 << 10
	*b = append(*b, p[:min(len(p), most-len(*b))]...)
	return len(p), nil
}
