package edo_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"

	// The test downloads nothing, so what final/ and its tests need must be here already.
	_ "go.uber.org/goleak"
	_ "golang.org/x/net/nettest"
	_ "golang.org/x/sys/cpu"
	_ "pgregory.net/rapid"
)

const module = "github.com/edo/edo"

// TestLibraryUserGetsNoneOfTheCommandsDependencies follows docs/runtime.md, in a module
// that imports every package of final/.
func TestLibraryUserGetsNoneOfTheCommandsDependencies(t *testing.T) {
	goCommand := func(dir string, args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir, cmd.Stderr = dir, t.Output()
		cmd.Env = append(os.Environ(), "GOWORK=off", "GOPROXY=off")
		out, err := cmd.Output()
		require.NoError(t, err)
		return string(out)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(name)
		require.NoError(t, err)
		return data
	}
	source := "package app\n"
	for path := range strings.FieldsSeq(goCommand(".", "list", "./final/...")) {
		if !strings.Contains(path, "/internal/") {
			source += fmt.Sprintf("import _ %q\n", path)
		}
	}
	clone, err := os.Getwd()
	require.NoError(t, err)
	app := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(app, "app.go"), []byte(source), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(app, "go.sum"), read("go.sum"), 0o644)) // in place of the checksum database
	goCommand(app, "mod", "init", "example.com/app")
	goCommand(app, "mod", "edit", "-replace", module+"="+clone)
	goCommand(app, "mod", "tidy")

	mod, err := modfile.Parse("go.mod", read(filepath.Join(app, "go.mod")), nil)
	require.NoError(t, err)
	var required []string
	for _, r := range mod.Require {
		required = append(required, r.Mod.Path)
	}
	assert.ElementsMatch(t, []string{module, "golang.org/x/sys"}, required)

	allowed := []string{
		"golang.org/x/sys", "golang.org/x/net", "github.com/stretchr/testify", "go.yaml.in/yaml/v3", "go.uber.org/goleak", "pgregory.net/rapid",
	}
	for line := range strings.Lines(string(read(filepath.Join(app, "go.sum")))) {
		assert.Contains(t, allowed, strings.Fields(line)[0], "go.sum has what the tests of final/ import")
	}
}
