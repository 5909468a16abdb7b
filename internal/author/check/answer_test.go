package check

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

const twoAnswers = `package sums

import "reflect"

//edo:wrong 1.1 no-sign "say \"minus\""
func Abs(n int) int { return helper(n) }
func helper(n int) int { return n }

//edo:right 1.2 another_way
func Distance(a, b int) int { return 0 }
`

func TestEachDirectiveStartsAnAnswer(t *testing.T) {
	answers, err := parseAnswers("a.go", []byte(twoAnswers))
	require.NoError(t, err)
	const header = "package sums\n\nimport \"reflect\"\n\n\n"
	require.Equal(t, []answer{
		{
			id: step.ID{Chapter: 1, Number: 1}, name: "no-sign", wrong: true, message: `say "minus"`, place: "a.go:5",
			source: header + "func Abs(n int) int { return helper(n) }\nfunc helper(n int) int { return n }\n\n",
		},
		{
			id: step.ID{Chapter: 1, Number: 2}, name: "another_way", place: "a.go:9",
			source: header + "func Distance(a, b int) int { return 0 }\n",
		},
	}, answers)

	fromWindows, err := parseAnswers("a.go", []byte("\ufeff"+strings.ReplaceAll(twoAnswers, "\n", "\r\n")))
	require.NoError(t, err)
	require.Equal(t, answers, fromWindows)
}

func TestBadAnswerFiles(t *testing.T) {
	const usage = "a.go:2: write //edo:wrong STEP NAME"
	for text, want := range map[string]string{
		"func F() {}":                    "has no //edo:wrong",
		"func F() {}\n//edo:right 1.1 a": "a.go:2: this declaration is in no answer",
		"//edo:right 1.1 a\nfunc F( {}":  "a.go:3",
		"//edo:wrong 1.1 a":              usage,
		`//edo:wrong 1.1 a " "`:          usage,
		"//edo:wrong 1.1 a unquoted":     usage,
		`//edo:right 1.1 a "message"`:    usage,
		"//edo:right one a":              usage,
		"// edo:right 1.1 a":             usage,
	} {
		_, err := parseAnswers("a.go", []byte("package sums\n"+text+"\n"))
		require.ErrorContains(t, err, want, text)
	}
}

func FuzzParseAnswers(f *testing.F) {
	f.Add(twoAnswers)
	f.Fuzz(func(t *testing.T, text string) {
		answers, _ := parseAnswers("a.go", []byte(text))
		for _, a := range answers {
			require.NotEmpty(t, a.name)
			require.Equal(t, a.wrong, a.message != "")
		}
	})
}
