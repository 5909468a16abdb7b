package main

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/booktest"
	"github.com/edo/edo/internal/workbook/rewrite"
)

func TestWorkspacesUpgradeAndPass(t *testing.T) {
	p := today(t)
	eachRelease(t, func(t *testing.T, r release) {
		readers, err := fs.ReadDir(r.frozen(t, "written"), ".")
		require.NoError(t, err)
		for _, entry := range readers {
			t.Run(entry.Name(), func(t *testing.T) { testWorkspace(t, p, r, entry.Name()) })
		}
	})
}

func testWorkspace(t *testing.T, p product, r release, name string) {
	dir, work := booktest.Dir(t), t.TempDir()
	require.NoError(t, os.CopyFS(dir, r.frozen(t, "start")))
	require.NoError(t, os.CopyFS(work, r.frozen(t, "written/"+name)))
	blank := declarations(t, dir)
	for name, text := range booktest.Tree(t, work) {
		booktest.Write(t, dir, name, text)
	}
	written := declarations(t, dir)
	require.NotEqual(t, blank, written)

	t.Log(succeed(t, dir, p.edo, "upgrade"))
	upgraded := declarations(t, dir)
	for key, code := range written {
		if code != blank[key] {
			assert.Equal(t, code, upgraded[key], "the upgrade changed the reader's %s", key)
		}
	}
	assert.Empty(t, emptyFolders(t, dir), "the upgrade left empty folders")

	var want verdict
	text, err := fs.ReadFile(r.frozen(t, "verdicts"), name+".json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &want))
	require.NotEmpty(t, want.Steps)
	got, err := p.check(dir, want.Tag)
	require.NoError(t, err)
	for _, s := range want.Steps {
		if !slices.Contains(got.Steps, s) {
			t.Fatalf("step %s was %q with the release, and is not after the upgrade:\n%s", s.ID, s.Status, p.explain(dir, want.Tag))
		}
	}
	if name == "reference" { // the others have replaced some of its code for poll(2)
		succeed(t, dir, "go", "build", "-tags=edo_poll", "./chapters/04-reactor")
	}
	testOnWindows(t, dir)
}

// testOnWindows checks what a reader finds who takes an upgraded workspace to
// Windows: chapter 4 compiles, and its twins are there to be written.
func testOnWindows(t *testing.T, dir string) {
	vet := exec.Command("go", "vet", "-trimpath", "./chapters/04-reactor")
	vet.Dir, vet.Env = dir, append(os.Environ(), "GOOS=windows")
	_, err := output(vet)
	require.NoError(t, err)
	for _, twin := range []string{"wsapoll.go", "socket_windows.go"} {
		funcs, err := step.Funcs(twin, []byte(booktest.Read(t, dir, "chapters/04-reactor/"+twin)))
		require.NoError(t, err)
		require.NotEmpty(t, funcs)
		for _, fn := range funcs {
			assert.True(t, fn.Blank, "%s: %s", twin, fn.Name)
		}
	}
}

// declarations returns the code in the chapters' packages, by file and name.
// Of a function it gives the body, since an upgrade may change a signature.
func declarations(t *testing.T, dir string) map[string]string {
	names, err := fs.Glob(os.DirFS(dir), "chapters/*/*.go")
	require.NoError(t, err)
	code := map[string]string{}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := rewrite.Parse(name, []byte(booktest.Read(t, dir, name)))
		require.NoError(t, err)
		for _, d := range file.Decls {
			part := d.Body
			if part.Start == part.End {
				part = d.Head
			}
			code[name+": "+strings.Join(d.Names, ", ")] = file.Text(part)
		}
	}
	return code
}

func emptyFolders(t *testing.T, dir string) (empty []string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case name == ".edo":
			return fs.SkipDir
		}
		inside, err := os.ReadDir(filepath.Join(dir, name))
		if len(inside) == 0 {
			empty = append(empty, name)
		}
		return err
	}))
	return empty
}
