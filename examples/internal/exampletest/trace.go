package exampletest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// CheckTrace tests the -trace flag. Run must run the example with args, to its end.
// The example needs the required arguments in order to start.
func CheckTrace(t *testing.T, run func(args ...string), required ...string) {
	path := filepath.Join(t.TempDir(), "my trace.json")
	run("-trace", path)
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	var file struct{ TraceEvents []struct{ Cat string } }
	require.NoError(t, json.Unmarshal(text, &file))
	assert.Contains(t, file.TraceEvents, struct{ Cat string }{"poll"})

	underAFile := filepath.Join(path, "trace.json")
	_, cause := os.Create(underAFile)
	out, err := Command(t, append(required, "-trace", underAFile)...).CombinedOutput()
	assert.Error(t, err)
	assert.Contains(t, string(out), cause.Error())
}
