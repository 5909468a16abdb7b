//go:build slow

package check

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAReplayIsRecordedAndCheckedExactly(t *testing.T) {
	b := newBook(t)
	b.write("../../go.mod", "module github.com/edo/edo\n\ngo 1.26\n")
	b.write("lesson.md", "# Sums\n\n{{replay sum}}\n")
	require.ErrorIs(t, b.Record(t.Context(), []string{"1"}, false), ErrFaults)
	b.said("the demo does not play a scene to its end")

	b.write("demo/main.go", `package main

import "os"

func main() {
	os.WriteFile(os.Getenv("EDO_REPLAY"), []byte(`+"`"+`{"name":"sum","title":"A sum","events":[
{"text":"It is 5."}]}`+"`"+`), 0o666)
}
`)
	require.NoError(t, b.Record(t.Context(), []string{"1"}, false), &b.out)
	require.NoError(t, b.Record(t.Context(), []string{"1"}, true), &b.out)
	require.NoError(t, b.Lesson("1", false))
	b.said("[Replay: A sum]\n\n1. It is 5.")

	b.replace("recorded/replay-sum.json", "It is 5", "It is 6")
	require.ErrorIs(t, b.Record(t.Context(), []string{"1"}, true), ErrFaults)
	b.said("replay-sum.json:2 has", "It is 6", "but a run now gives", "It is 5")

	b.write("lesson.md", "# Sums\n\n{{replay other}}\n")
	require.ErrorIs(t, b.Record(t.Context(), []string{"1"}, false), ErrFaults)
	b.said("the demo's scene is called sum")
}
