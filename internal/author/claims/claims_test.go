package claims

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/replay"
)

const sample = `# A comment.
It begins.
{t} moves up.
	was queue: *[{t}]*
	not queue: *[{t}]*
	thread: [{t} running]
It was first.
	once queue: [{t}]*
{tasks} wait, {n} in all, at {time}.
	queue: *[{tasks}]*
	count queue: {n}
	clock: {time}
It is elsewhere.
	attic: [{t}]
Somebody waits.
	queue: [{somebody}]
`

// run has a, b and c queued, and then a on the thread, with the given sentence.
func run(text string) *replay.Replay {
	a, b, c := replay.Chip{Text: "a"}, replay.Chip{Text: "b"}, replay.Chip{Text: "c"}
	return &replay.Replay{
		Board: []replay.Panel{{Places: []replay.Place{{ID: "queue"}, {ID: "thread"}}}},
		Events: []replay.Event{
			{Text: "It begins.", Changes: map[string]replay.State{"queue": {Chips: []replay.Chip{a, b, c}}}},
			{Text: text, Clock: "1.5 ms", Changes: map[string]replay.State{
				"queue":  {Chips: []replay.Chip{b, c, {Tone: replay.Dim}}},
				"thread": {Chips: []replay.Chip{{Text: "a", Note: "running"}}},
			}},
		},
	}
}

func TestEverySentenceIsHeldAgainstItsBoard(t *testing.T) {
	for _, text := range []string{sample, strings.ReplaceAll(sample, "\n", "\r\n")} {
		rules, err := Parse(text)
		require.NoError(t, err)
		assert.NoError(t, Check(rules, run("a moves up. It was first. `b` and `c` wait, 2 in all, at 1.5 ms.")))
		for sentence, want := range map[string]string{
			"b moves up.":                            "`not queue: *[b]*` fails on \"[b][c]\"",
			"d moves up.":                            "`was queue: *[d]*` fails",
			"`b` and `a` wait, 2 in all, at 1.5 ms.": "`queue: *[a]*` fails",
			"`b` wait, 3 in all, at 1.5 ms.":         "`count queue: 3` fails on \"2\"",
			"`b` wait, 2 in all, at 2 ms.":           "`clock: 2 ms` fails",
			"a moves up. It sings.":                  `no claim is made for "It sings."`,
			"It sings. a moves up.":                  `no claim is made for "It sings. a moves up."`,
			"a moves up. It is elsewhere.":           `no place "attic"`,
			"Somebody waits.":                        "no {somebody}",
		} {
			assert.ErrorContains(t, Check(rules, run(sentence)), want, sentence)
		}
	}
}

func TestAClaimThatCannotBeReadIsAnError(t *testing.T) {
	for text, want := range map[string]string{"\tqueue: [a]": "line 1", "A sentence.\n\tqueue [a]": "line 2"} {
		_, err := Parse(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample, "a moves up. `b` wait, 2 in all, at 1.5 ms.")
	f.Fuzz(func(_ *testing.T, text, sentence string) {
		if rules, err := Parse(text); err == nil {
			_ = Check(rules, run(sentence)) // it must end, and not panic
		}
	})
}
