package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/author/check"
)

func execute(args string) (string, error) {
	var out strings.Builder
	cmd := command(&check.Tool{Out: &out})
	cmd.SetArgs(strings.Fields(args))
	err := cmd.Execute()
	return out.String(), err
}

func TestItFindsTheCheckoutFromAFolderInside(t *testing.T) {
	out, err := execute("lesson 1")
	require.NoError(t, err)
	require.Contains(t, out, "TODO step 1.1")
}

func TestMistakesAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"blanks 99":         `"99" is neither a chapter`,
		"answers -v 99":     `"99" is neither a chapter`,
		"mutate 99":         `"99" is neither a chapter`,
		"record --check 99": `"99" is neither a chapter`,
		"lesson":            "accepts 1 arg",
		"polish":            "unknown command",
	} {
		_, err := execute(args)
		require.ErrorContains(t, err, want, args)
	}
	t.Chdir(t.TempDir())
	_, err := execute("blanks")
	require.ErrorContains(t, err, "run this in a checkout")
}
