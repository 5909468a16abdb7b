package main

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestCompiledTwinsPassTheirTests(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		dir := t.TempDir()
		require.NoError(t, os.CopyFS(dir, r.frozen(t, "twins")))
		for _, name := range []string{"go.mod", "go.sum"} {
			booktest.Write(t, dir, name, booktest.Read(t, root(t), name))
		}
		require.NoError(t, os.CopyFS(dir+"/final", os.DirFS(root(t)+"/final")))
		programs, err := fs.Glob(r.frozen(t, "twins"), "*")
		require.NoError(t, err)
		args := []string{"test", "-tags=edo"}
		for _, folder := range programs {
			args = append(args, "./"+folder+"/...")
		}
		out := succeed(t, dir, "go", args...)
		assert.Contains(t, out, "ok  \t"+module)
		t.Log(out)
	})
}
