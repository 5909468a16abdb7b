//go:build slow

package scene

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/replay"
)

func TestEveryChapterPlaysItsRecordingEveryTime(t *testing.T) {
	recordings, err := filepath.Glob("../../../chapters/*/recorded/replay-*.json")
	require.NoError(t, err)
	require.Len(t, recordings, 7)
	for _, recording := range recordings {
		chapter := filepath.Dir(filepath.Dir(recording))
		t.Run(filepath.Base(chapter), func(t *testing.T) {
			want, err := os.ReadFile(recording)
			require.NoError(t, err)
			r, err := replay.Parse(want)
			require.NoError(t, err)
			assert.True(t, len(r.Events) >= 20 && len(r.Events) <= 60, "%d events: a replay has 20 to 60", len(r.Events))

			demo, file := filepath.Join(t.TempDir(), "demo"), filepath.Join(t.TempDir(), "replay.json")
			// With -race, a race in the scene itself would be blamed on the reader.
			output, err := exec.Command("go", "build", "-race", "-o", demo, chapter+"/demo").CombinedOutput()
			require.NoError(t, err, "%s", output)
			for _, cores := range []string{"1", "2", "2", "8", "8"} {
				cmd := exec.Command(demo, "replay")
				cmd.Env = append(cmd.Environ(), replay.FileEnv+"="+file, "GOMAXPROCS="+cores, "GORACE=atexit_sleep_ms=0")
				output, err := cmd.CombinedOutput()
				require.NoError(t, err, "%s", output)
				got, err := os.ReadFile(file)
				require.NoError(t, err)
				require.Equal(t, string(want), string(got))
			}
		})
	}
}
