//go:build slow

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
	"github.com/edo/edo/internal/workbook/speed"
)

const book = "github.com/edo/edo"

func exitsWith(t *testing.T, status int, dir string, args ...string) string {
	t.Helper()
	cmd := command(t, dir, "edo", args...)
	out, _ := cmd.CombinedOutput()
	require.Equal(t, status, cmd.ProcessState.ExitCode(), "%s", out)
	return string(out)
}

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
}

func TestBenchMeasuresEverySideAndNamesWhatFails(t *testing.T) {
	dir := start(t)
	assert.Contains(t, exitsWith(t, 2, dir, "bench"), "step 1.1 is not written yet")
	succeed(t, command(t, dir, "edo", "solve", "--all"))
	const file, signature = "chapters/07-budget/mutex.go", "func (m *Mutex) Unlock(from *future.Context) {"
	mutex := booktest.Read(t, dir, file)
	require.Contains(t, mutex, signature)
	// The echo server unlocks too, but only as a connection ends.
	write(t, dir, file, strings.Replace(mutex, signature, signature+"\n\tif os.Args[1] == \"mutex\" { panic(\"planted\") }", 1))
	write(t, dir, file, strings.Replace(booktest.Read(t, dir, file), "package budget\n", "package budget\nimport \"os\"\n", 1))

	cmd := command(t, dir, "edo", "bench", "--json")
	out, _ := cmd.Output()
	require.Equal(t, 1, cmd.ProcessState.ExitCode(), "%s", out)
	var result struct{ Rows []speed.Row }
	require.NoError(t, json.Unmarshal(out, &result))
	require.Len(t, result.Rows, 6)
	for _, row := range result.Rows {
		assert.Positive(t, row.Reference, row.Workload)
		assert.Positive(t, row.Goroutines, row.Workload)
		if row.Workload == "mutex" {
			assert.Contains(t, row.Failure, "panic: planted")
			assert.Contains(t, row.Advice, "7.8")
			continue
		}
		assert.Empty(t, row.Failure)
		assert.Positive(t, row.Yours, row.Workload)
		assert.Equal(t, row.Ratio >= speed.FarBehind, row.Advice != "", row.Workload)
	}
}

func TestAnExportedModuleStandsAlone(t *testing.T) {
	dir, target := start(t), booktest.Dir(t)
	args := []string{"export", target, "--module", "example.com/me/rt"}
	assert.Contains(t, exitsWith(t, 2, dir, args...), "step 1.1 is not written yet")
	succeed(t, command(t, dir, "edo", "solve", "--all"))
	assert.Contains(t, exitsWith(t, 2, dir, "export", target, "--module", "my runtime"), "--module takes a path")

	write(t, dir, "mine/mine.go", "package mine\n\nconst Answer = 42\n")
	write(t, dir, "chapters/03-waker/helper.go", "\ufeffpackage waker\r\n\r\n// See "+book+".\r\nimport (\r\n\""+book+"/mine\"\r\n\""+book+"/internal/kit/sync\"\r\n)\r\n\r\n"+
		"var answer = sync.OnceValue(func() int { return mine.Answer })\r\n")
	write(t, dir, "projects/done/done.go", "package done\n\nimport _ \""+book+"/chapters/07-budget\"\n")
	write(t, dir, "projects/begun/begun.go", "package begun\n\n//edo:step begun.1\nfunc F() { panic(\"TODO step begun.1: write this\") }\n")
	write(t, dir, "projects/tester/tester.go", "package tester\n\nimport _ \""+book+"/internal/kit/explore\"\n")
	said := succeed(t, command(t, dir, "edo", args...))
	assert.Contains(t, said, "projects/begun is left out: stage begun.1 is not written yet.")
	assert.Contains(t, said, "projects/tester is left out: it imports internal/kit/explore")

	files := booktest.Tree(t, target)
	for _, name := range []string{"README.md", "LICENSE", "waker/helper.go", "mine/mine.go", "projects/done/done.go"} {
		assert.Contains(t, files, name)
	}
	for name, text := range files {
		assert.NotRegexp(t, `edo|//edo:|testify`, text, name)
	}
	assert.Contains(t, succeed(t, command(t, target, "go", "run", "-trimpath", "./example")), "together they slept for 600ms\n")
	succeed(t, command(t, target, "go", "mod", "tidy", "-diff"))

	assert.Contains(t, exitsWith(t, 2, dir, args...), "is not empty")
	assert.Equal(t, files, booktest.Tree(t, target))
}
