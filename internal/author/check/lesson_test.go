package check

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestALessonShowsStartersAndNoSolutions(t *testing.T) {
	b := newBook(t)
	require.ErrorContains(t, b.Lesson("1", false), "lesson.md:3: {{run problem}}")
	require.ErrorContains(t, b.Lesson("2", false), "there is no lesson 2")

	for _, name := range []string{"problem", "blank-1.2", "wrong-1.2-signed", "demo"} {
		b.write("recorded/"+name+".txt", "$ go\noutput of "+name+"\n")
	}
	require.NoError(t, b.Lesson("1", false))
	for _, secret := range []string{"return -n", "a - b", "Look at the sign", "{{"} {
		require.NotContains(t, b.out.String(), secret)
	}
	b.said(
		"// Abs returns the size of n.",
		`panic("TODO step 1.2: write this")`,
		"go test ./chapters/01-sums -run TestStep1_01",
		"> ```console\n> $ go\n> output of wrong-1.2-signed\n> ```",
		"[Figure: A number line. Zero is in the middle.\nIts labels: minus n | zero]",
	)
}

func TestATrapStaysFoldedUnlessAskedFor(t *testing.T) {
	b := newBook(t)
	b.write("lesson.md", "# Sums\n\n> [!TRAP] The least number\n> It has no opposite.\n>\n> So it overflows.\n\nGo on.\n")
	require.NoError(t, b.Lesson("1", false))
	require.Equal(t, "# Sums\n\n[Folded, for after you have tried: The least number]\n\nGo on.\n", b.out.String())

	require.NoError(t, b.Lesson("1", true))
	b.said("> So it overflows.")
}
