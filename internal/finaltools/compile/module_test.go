package compile

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A project is a user's module, outside the checkout.
type project struct {
	*testing.T
	dir string
}

func newProject(t *testing.T) project {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	p := project{t, filepath.Join(t.TempDir(), "my project")}
	ours := p.read(filepath.Join(root, "go.mod"))
	const module = "github.com/edo/edo"
	p.write("go.mod", strings.Replace(ours, module, "example.com/user", 1)+"require "+module+" v0.0.0\nreplace "+module+" => "+strconv.Quote(root)+"\n")
	p.write("go.sum", p.read(filepath.Join(root, "go.sum")))
	t.Setenv("GOWORK", "off")
	return p
}

func (p project) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(p.dir, name)
}

func (p project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(p.path(name))
	require.NoError(p, err)
	return string(text)
}

func (p project) write(name, text string) {
	p.Helper()
	require.NoError(p, os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	require.NoError(p, os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p project) copy(from, to string) {
	require.NoError(p, os.CopyFS(p.path(to), os.DirFS(from)))
}

func (p project) prepare(patterns ...string) (*Plan, error) {
	return Prepare(p.Context(), Request{Dir: p.dir, Patterns: patterns})
}

func (p project) compile(patterns ...string) *Plan {
	p.Helper()
	plan, err := p.prepare(patterns...)
	require.NoError(p, err)
	for _, c := range plan.Changes {
		require.NoError(p, c.Apply())
	}
	return plan
}

func (p project) tryGo(args ...string) (string, error) {
	cmd := exec.CommandContext(p.Context(), "go", args...)
	cmd.Dir = p.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (p project) goCommand(args ...string) string {
	p.Helper()
	out, err := p.tryGo(args...)
	require.NoError(p, err, "go %s:\n%s", args, out[:min(len(out), 4000)])
	return out
}
