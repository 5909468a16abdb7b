package vet

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	_ "golang.org/x/sys/unix" // final/ needs it, and analysistest downloads nothing
	"golang.org/x/tools/go/analysis/analysistest"
)

// check runs the analyzer on packages of testdata, against the real runtime.
func check(t *testing.T, names ...string) {
	root, err := filepath.Abs("../../..")
	require.NoError(t, err)
	for i, name := range names {
		names[i] = "./internal/finaltools/vet/testdata/" + name
	}
	analysistest.Run(t, root, Analyzer, names...)
}

// They share one run because nearly all its time goes to loading the standard library.
func TestChecks(t *testing.T) {
	check(t, unawaited, unchecked, unreleased, reused, blocking, mutex, escape, drop, "allow", "helpers")
}
