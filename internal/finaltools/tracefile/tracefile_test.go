package tracefile

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/replay"
)

// trace returns a file with one runtime of two workers.
func trace(events ...string) string {
	return `{"metadata":{"edo":{"version":1,"runtimes":[{"pid":1,"workers":2}]}},"traceEvents":[` + strings.Join(events, ",\n") + "]}"
}

func on(tid int, cat, ph, args string) string {
	return fmt.Sprintf(`{"cat":%q,"ph":%q,"ts":1500,"pid":1,"tid":%d,"args":{%s}}`, cat, ph, tid, args)
}

var theft = []string{
	on(3, "spawn", "i", `"task":1,"runtime":1,"name":"a"`),
	on(3, "queue", "i", `"task":1,"to":"lifo","toWorker":1`),
	on(2, "queue", "i", `"task":1,"from":"lifo","fromWorker":1,"to":"ring","toWorker":1`),
	on(1, "steal", "i", `"task":1,"from":"ring","fromWorker":1,"to":"ring","toWorker":0`),
	on(1, "from a later edo", "i", `"task":9`),
	on(1, "poll", "B", `"task":1,"from":"ring","fromWorker":0,"budget":128`),
	on(1, "poll", "E", `"task":1,"outcome":"pending","waits":["timer","new"],"budgetLeft":127`),
	on(1, "park", "B", ``),
	on(3, "done", "i", `"task":1,"outcome":"canceled"`),
}

func read(t *testing.T, text string, from int) *replay.Replay {
	r, _, err := Read(strings.NewReader(text), from)
	require.NoError(t, err)
	return r
}

// picture words what is on the board after event i.
func picture(r *replay.Replay, i int) (things []string) {
	states := r.At(i)
	for _, panel := range r.Board {
		for _, place := range panel.Places {
			for _, chip := range states[place.ID].Chips {
				things = append(things, strings.TrimSpace(panel.Title+" "+place.Label+": "+chip.Text+" "+chip.Note))
			}
			if note := states[place.ID].Note; note != "" {
				things = append(things, panel.Title+" "+place.Label+": "+note)
			}
		}
	}
	return things
}

func TestATaskIsWhereTheEventsPutIt(t *testing.T) {
	r := read(t, trace(theft...), 1)
	var got []string
	for i, e := range r.Events {
		got = append(got, fmt.Sprint(e.Who, ": ", e.Text, " ", picture(r, i)))
	}
	assert.Equal(t, []string{
		"outside: `a #1` is spawned from outside any task. [shared idle: a #1 new]",
		"outside: `a #1` goes to worker 1's LIFO slot. [worker 1 LIFO slot: a #1]",
		"worker 1: `a #1` is pushed out of worker 1's LIFO slot, to worker 1's ring. [worker 1 ring: a #1]",
		"worker 0: `a #1` is stolen from worker 1's ring, and moves to worker 0's ring. [worker 0 ring: a #1]",
		"worker 0: `a #1` is taken from worker 0's ring, and polled with a budget of 128. [worker 0 thread: a #1]",
		"worker 0: `a #1` answers `Pending` with 127 of its budget left, and waits for a timer. [shared idle: a #1 timer]",
		"worker 0: The worker finds nothing to run, and parks. [worker 0 thread: asleep shared idle: a #1 timer]",
		"outside: `a #1` is cancelled, and its future is dropped. [worker 0 thread: asleep shared done: a #1 canceled]",
	}, got)
	assert.Equal(t, "1.500 ms", r.Events[0].Clock)
}

func TestTheFrozenSamplesAreToldInFull(t *testing.T) {
	for name, title := range map[string]string{"format-1.json": "Events 1 to", "format-1-dropped.json": "had no room"} {
		text, err := os.ReadFile("../../../final/trace/testdata/" + name)
		require.NoError(t, err)
		whole := read(t, string(text), 1)
		assert.Contains(t, whole.Title, title)
		assert.Len(t, whole.Events, bytes.Count(text, []byte(`"ph":`))-bytes.Count(text, []byte(`"ph":"M"`)))
		_, err = replay.Parse(whole.JSON())
		require.NoError(t, err)

		assert.Equal(t, picture(whole, 59), picture(read(t, string(text), 60), 0), "a later start must show the same board")
		assert.Equal(t, whole, read(t, "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n"), 1))
	}
}

func TestALongTraceIsShownAWindowAtATime(t *testing.T) {
	var events []string
	for id := 1; id <= Window+5; id++ {
		events = append(events, on(3, "spawn", "i", fmt.Sprintf(`"task":%d,"runtime":1`, id)))
	}
	r, total, err := Read(strings.NewReader(trace(events...)), 2)
	require.NoError(t, err)
	assert.Equal(t, Window+5, total)
	assert.Equal(t, "Events 2 to 2001 of 2005.", r.Title)
	last := picture(r, Window-1)
	assert.Equal(t, []string{"shared idle: task #2001 new", "shared idle: and 1993 more"}, []string{last[0], last[maxChips]})
}

func TestANameCannotActOnItsSentence(t *testing.T) {
	r := read(t, trace(on(3, "spawn", "i", `"task":1,"runtime":1,"name":"\u0060\n\u001b\u202e`+strings.Repeat("江", 99)+`"`)), 1)
	assert.Equal(t, "`"+`\x60\n\x1b\u202e`+strings.Repeat("江", maxName-4)+"… #1` is spawned from outside any task.", r.Events[0].Text)
}

var bad = map[string]string{
	" ":                                  "it is empty",
	"{\n\nhello":                         "not JSON: on line 3",
	trace(theft...)[:200]:                "cut short",
	`[]`:                                 "not a trace from final/trace",
	`{"traceEvents":[]}`:                 "not a trace from final/trace",
	`{"metadata":{"edo":{"version":2}}}`: "format 2",
	`{"metadata":{"edo":{"version":1}}}`: "its runtimes is not a list",
	strings.Replace(trace(), `"workers":2`, `"workers":99999999999`, 1): "256 workers at most",
	strings.Replace(trace(), `"workers":2`, `"workers":0`, 1):           "at least one worker",
	trace():                                            "no events",
	trace(`{"ts":"soon"}`):                             "at traceEvents[0]: ts has the wrong type",
	trace(theft[1]):                                    "task 1 has not been spawned",
	trace(theft[0], theft[0]):                          "at traceEvents[1]: task 1 is spawned twice",
	trace(on(0, "park", "B", "")):                      "no thread with tid 0",
	trace(on(3, "park", "B", "")):                      "is not a worker",
	trace(`{"cat":"park","ph":"B"}`):                   "no runtime with pid 0",
	trace(on(3, "spawn", "i", `"task":1,"runtime":7`)): "no runtime with pid 7",
	trace(theft[0], on(1, "queue", "i", `"task":1,"to":"ring","toWorker":2`)):  "has no worker 2",
	trace(theft[0], on(1, "queue", "i", `"task":1,"to":"ring","toWorker":-1`)): "no worker -1",
}

func TestABadFileIsExplained(t *testing.T) {
	for text, want := range bad {
		_, _, err := Read(strings.NewReader(text), 1)
		assert.ErrorContains(t, err, want, text)
	}
	_, _, err := Read(strings.NewReader(trace(theft...)), 9)
	assert.ErrorContains(t, err, "there is no event 9: the trace has 8")
}

func FuzzRead(f *testing.F) {
	f.Add(trace(theft...), 3)
	for text := range bad {
		f.Add(text, 1)
	}
	f.Fuzz(func(t *testing.T, text string, from int) {
		r, _, err := Read(strings.NewReader(text), max(from, 1))
		if err != nil {
			return
		}
		_, err = replay.Parse(r.JSON())
		require.NoError(t, err)
		for _, e := range r.Events {
			require.Zero(t, strings.Count(e.Text, "`")%2, e.Text)
		}
	})
}
