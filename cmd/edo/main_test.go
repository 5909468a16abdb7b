package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/ctrlc"
	"github.com/edo/edo/internal/workbook/booktest"
)

// These tests run the real command on the real book, with no checkout in reach.

func TestMain(m *testing.M) {
	if os.Getenv("EDO_TEST_AS_COMMAND") != "" {
		go func() { // Windows lets only a console's own programs send it Ctrl-C
			if n, _ := os.Stdin.Read(make([]byte, 1)); n > 0 {
				if err := ctrlc.Press(); err != nil {
					panic(err)
				}
			}
		}()
		main()
	}
	os.Exit(m.Run())
}

func command(t *testing.T, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	return commandUntil(t.Context(), t, dir, name, args...)
}

func commandUntil(ctx context.Context, t *testing.T, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	if name == "edo" {
		var err error
		name, err = os.Executable()
		require.NoError(t, err)
	}
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "EDO_TEST_AS_COMMAND=1", "GOPROXY=off", "GOWORK=off")
	return cmd
}

func succeed(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s:\n%s", cmd, out)
	return string(out)
}

func start(t *testing.T) string {
	t.Helper()
	dir := booktest.Dir(t)
	succeed(t, command(t, t.TempDir(), "edo", "start", dir))
	return dir
}

func TestSolveAllGivesTheBooksOwnCode(t *testing.T) {
	dir := start(t)
	succeed(t, command(t, dir, "edo", "solve", "--all"))
	for name, text := range booktest.Tree(t, dir+"/chapters") {
		assert.Equal(t, booktest.Read(t, "../../chapters", name), text, name)
	}
}

// firstScreen reads what edo alone prints at first, and follows its link to the lesson.
func firstScreen(t *testing.T, stdout io.Reader) string {
	t.Helper()
	var screen string
	for lines := bufio.NewScanner(stdout); !strings.Contains(screen, "Ctrl-C") && lines.Scan(); {
		screen += lines.Text() + "\n"
	}
	require.Contains(t, screen, "Next: Step 1.1")

	response, err := http.Get(regexp.MustCompile(`http://\S+#step-1-1`).FindString(screen))
	require.NoError(t, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.Contains(t, string(page), `id="step-1-1"`)
	return screen
}

func TestOneCommandPutsAReaderAtTheFirstStep(t *testing.T) {
	dir := t.TempDir()
	cmd := command(t, dir, "edo", "--port", "0")
	cmd.Stderr = t.Output()
	ctrlc.Isolate(cmd)
	keyboard, err := cmd.StdinPipe()
	require.NoError(t, err)
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	firstScreen(t, stdout)

	_, err = io.WriteString(keyboard, "\x03")
	require.NoError(t, err)
	assert.NoError(t, cmd.Wait())

	out, err := command(t, dir+"/workspace", "go", "test", "./chapters/01-future").CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(out), "Step 1.1 is not written yet")
}
