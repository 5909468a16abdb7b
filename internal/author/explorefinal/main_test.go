package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const fixture = "testdata/runtime"

func TestExploresCodeThatImportsTheStandardPackages(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(fixture, []string{"-v", "-vet=off"}, &out), out.String())
	// Either may start, and be preempted at any of the 6 points round its 3 operations.
	assert.Contains(t, out.String(), " 14 schedules")
}

func TestFindsAPlantedBug(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(fixture, []string{"-plants", "-v"}, &out))
	assert.Contains(t, out.String(), "found  looks, then takes")
	assert.Contains(t, out.String(), "2 got in")
	assert.Contains(t, out.String(), "door.go:17")
}

func TestAPlantCountsOnlyIfItsTestFails(t *testing.T) {
	tree, err := scan(fixture)
	require.NoError(t, err)
	for want, p := range map[string]plant{
		"0 times":                      {Old: "no such text"},
		"did not find the bug":         {Old: "g.inside++", New: "g.inside += 1"},
		"stopped before it could fail": {Old: "g.inside++", New: "g.outside++"},
	} {
		p.File, p.Test = "door.go", "TestExploreOneEnters"
		report, err := p.check(tree, tree.packages[0], nil)
		assert.ErrorContains(t, err, want)
		if p.New == "g.outside++" {
			assert.Contains(t, report, filepath.FromSlash("door/door.go:19:"))
		}
	}
}

func TestNothingToExploreIsAnError(t *testing.T) {
	assert.ErrorContains(t, run(fixture+"/plain", nil, io.Discard), "//go:build explore")
}

func TestSwapTouchesOnlyImports(t *testing.T) {
	const rest = "\r\n)\r\nconst name = \"sync\"\r\n"
	got, err := swapImports("a.go", []byte("\ufeffpackage a\r\nimport (\r\n\"sync\"; at `sync/atomic`"+rest))
	require.NoError(t, err)
	assert.Equal(t, "\ufeffpackage a\r\nimport (\r\n\""+swaps["sync"]+`"; at "`+swaps["sync/atomic"]+`"`+rest, string(got))
}
