package tracefile

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/finaltools/tracefile/tracetest"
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

func read(t *testing.T, text string) *Trace {
	tr, err := Read(strings.NewReader(text))
	require.NoError(t, err)
	return tr
}

// picture words what is on the board after event i.
func picture(r *replay.Replay, i int) (things []string) {
	states := r.At(i)
	for _, panel := range r.Board {
		for _, place := range panel.Places {
			var words []string
			for _, chip := range states[place.ID].Chips {
				words = append(words, cmp.Or(chip.Text, "…"), chip.Tag, chip.Note)
			}
			if words = strings.Fields(strings.Join(append(words, states[place.ID].Note), " ")); len(words) > 0 {
				things = append(things, strings.TrimSpace(panel.Title+" "+place.Label)+": "+strings.Join(words, " "))
			}
		}
	}
	return things
}

func TestATaskIsWhereTheEventsPutIt(t *testing.T) {
	r := read(t, trace(theft...)).From(1)
	var got []string
	for i, e := range r.Events {
		got = append(got, fmt.Sprint(e.Who, ": ", e.Text, " ", picture(r, i)))
	}
	assert.Equal(t, []string{
		"outside: `a #1` is spawned. [idle: a #1 new]",
		"outside: `a #1` goes to worker 1's LIFO slot. [worker 1 LIFO slot: a #1]",
		"worker 1: `a #1` is pushed out of worker 1's LIFO slot, to worker 1's ring. [worker 1 ring: a #1]",
		"worker 0: `a #1` is stolen from worker 1's ring, and moves to worker 0's ring. [worker 0 ring: a #1]",
		"worker 0: `a #1` is taken from worker 0's ring, and polled with a budget of 128. [worker 0 thread: a #1]",
		"worker 0: `a #1` answers `Pending` with 127 of its budget left, and waits for a timer. [idle: a #1 timer]",
		"worker 0: The worker parks. [idle: a #1 timer worker 0 thread: asleep]",
		"outside: `a #1` is cancelled. [done: a #1 cancelled worker 0 thread: asleep]",
	}, got)
	assert.Equal(t, "1.500 ms", r.Events[0].Clock)
}

func TestASentenceSaysOnlyWhatItsEventRecords(t *testing.T) {
	for event, want := range map[string]string{
		on(1, "wake", "i", `"task":1,"cause":"self"`):                          "`a #1` wakes itself.",
		on(3, "wake", "i", `"task":1,"cause":"outside"`):                       "`a #1` is woken. The trace does not say by whom.",
		on(1, "wake", "i", `"task":1,"cause":"task","by":7`):                   "`a #1` is woken. The trace does not say by whom.",
		on(1, "poll", "E", `"task":1,"outcome":"from a later edo"`):            "The poll of `a #1` ends.",
		on(1, "done", "i", `"task":1,"outcome":"panicked"`):                    "`a #1` ends with a panic.",
		on(1, "park", "E", ``):                                                 "The worker resumes.",
		on(1, "timer", "i", ``):                                                "The driver finds a timer due, for a waiter that is not a task of this trace.",
		on(1, "span", "b", `"task":1,"attrs":{"key":"k","db":"0"}`):            "`a #1` enters the span `?`, with `db=0 key=k`.",
		on(3, "span", "e", `"task":1,"outcome":"canceled"`):                    "The span `?` of `a #1` is cancelled.",
		on(1, "rescue", "i", `"task":1,"from":"lifo","to":"from a later edo"`): "The monitor moves `a #1` from worker 0's LIFO slot, which has stalled, to a queue.",
	} {
		assert.Equal(t, want, read(t, trace(theft[0], event)).From(2).Events[0].Text)
	}
}

func TestRuntimesOfOneNameAreToldApart(t *testing.T) {
	text := trace(on(1, "spawn", "i", `"task":1,"runtime":2`), on(1, "queue", "i", `"task":1,"to":"global"`))
	r := read(t, strings.Replace(text, `"workers":2}`, `"workers":1,"name":"edo"},{"pid":2,"workers":1,"name":"edo"}`, 1)).From(2)
	assert.Equal(t, "worker 0 · edo 1: `task #1` goes to the global queue in `edo 2`.", r.Events[0].Who+": "+r.Events[0].Text)
	assert.Equal(t, []string{"global queue · edo 2: task #1"}, picture(r, 0))
}

func TestTheFrozenSamplesAreToldInFull(t *testing.T) {
	for name, title := range map[string]string{"format-1.json": "Events 1 to", "format-1-dropped.json": "had no room"} {
		text, err := os.ReadFile("../../../final/trace/testdata/" + name)
		require.NoError(t, err)
		whole := read(t, string(text)).From(1)
		assert.Contains(t, whole.Title, title)
		assert.Len(t, whole.Events, bytes.Count(text, []byte(`"ph":`))-bytes.Count(text, []byte(`"ph":"M"`)))
		_, err = replay.Parse(whole.JSON())
		require.NoError(t, err)

		assert.Equal(t, picture(whole, 59), picture(read(t, string(text)).From(60), 0), "a later start must show the same board")
		assert.Equal(t, whole, read(t, "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n")).From(1))
	}
}

func TestTheEventsMayComeBeforeTheMetadata(t *testing.T) {
	metadata, events, _ := strings.Cut(strings.Trim(trace(theft...), "{}"), `,"traceEvents"`)
	assert.Equal(t, read(t, trace(theft...)).From(1), read(t, `{"traceEvents"`+events+","+metadata+"}").From(1))
}

// crowd returns a trace in which so many tasks wait in the global queue, and then come the events.
func crowd(t *testing.T, tasks int, then ...string) *Trace {
	var events []string
	for id := 1; id <= tasks; id++ {
		events = append(events, on(3, "spawn", "i", fmt.Sprintf(`"task":%d,"runtime":1,"name":"t"`, id)), on(3, "queue", "i", fmt.Sprintf(`"task":%d,"to":"global"`, id)))
	}
	return read(t, trace(append(events, then...)...))
}

func TestANamedTaskIsDrawnAtItsPlaceInALongQueue(t *testing.T) {
	r := crowd(t, 20, on(1, "wake", "i", `"task":7,"cause":"task","by":15`), on(1, "park", "B", "")).From(40)
	const front = "global queue: t #1 t #2 t #3 t #4 t #5 t #6 "
	assert.Equal(t, front+"… t #20 20 in all", picture(r, 0)[0])
	assert.Equal(t, front+"t #7 … t #15 … 20 in all", picture(r, 1)[0])
	assert.Equal(t, front+"… 20 in all", picture(r, 2)[0])
}

func TestAWrittenPageSaysItsLimitAndKeepsTheFilesNumbers(t *testing.T) {
	r := crowd(t, 1005).From(3)
	assert.Equal(t, "Events 3 to 2002 of 2010. To move through all of them, run `edo trace` without `-o`.", r.Title)
	assert.Equal(t, []int{3, 2002}, []int{r.Events[0].Number, r.Events[pageSize-1].Number})
}

func TestANameCannotActOnItsSentence(t *testing.T) {
	r := read(t, trace(on(3, "spawn", "i", `"task":1,"runtime":1,"name":"\u0060\n\u0001\u202e`+strings.Repeat("江", 99)+`"`))).From(1)
	assert.Equal(t, "`"+`\x60\n\x01\u202e`+strings.Repeat("江", maxName-4)+"… #1` is spawned.", r.Events[0].Text)
}

func TestATaskIsFoundByItsNameTagSiteAttributesOrSpans(t *testing.T) {
	events := []string{
		on(3, "spawn", "i", `"task":1,"runtime":1,"name":"Client","site":"kv/server.go:63","attrs":{"addr":"[::1]:4000"}`),
		on(3, "spawn", "i", `"task":12,"runtime":1,"name":"client"`),
	}
	for key := range 2 * maxFacts {
		events = append(events, on(1, "span", "b", fmt.Sprintf(`"task":12,"attrs":{"key":"k%d"}`, key)))
	}
	tr := read(t, trace(events...))
	for query, want := range map[string]string{"": "1 12 ", "CLIENT": "1 12 ", "#12": "12 ", "server.go": "1 ", "client [::1]:4000": "1 ", "k39": "12 ", "k39 4000": ""} {
		var got string
		for _, task := range tr.find(query).Tasks {
			got += task.Key + " "
		}
		assert.Equal(t, want, got, query)
	}
	assert.Equal(t, []string{"addr=[::1]:4000", "spawned at kv/server.go:63"}, tr.find("4000").Tasks[0].Facts)
	facts := tr.find("k39").Tasks[0].Facts
	assert.Contains(t, facts[0], "key=k39")
	assert.Equal(t, []string{"and 20 more"}, facts[maxFacts:])

	many := crowd(t, 99).find("t")
	assert.Equal(t, []int{maxFound, 99}, []int{len(many.Tasks), many.Total})
}

// walk goes through a trace as the page does, and visits each event with the board after it.
func walk(tr *Trace, followed *task, visit func(replay.Event, map[string]replay.State)) {
	for next, last := 1, 1; next <= last; {
		r, states := tr.around(next, followed), map[string]replay.State{}
		for _, e := range r.Events {
			if maps.Copy(states, e.Changes); e.Number >= next {
				visit(e, states)
				next = e.Number + 1
			}
		}
		last = r.Excerpt.Last
	}
}

func TestEveryEventOfARealTraceShowsTheTasksThatItNames(t *testing.T) {
	file, addresses := tracetest.Record(t, 4, 40)
	tr := read(t, string(file))
	found := tr.find(addresses[25] + " client")
	require.NotEmpty(t, found.Tasks)
	key := found.Tasks[0].Key

	tags, seen, own := regexp.MustCompile("#(\\d+)`"), 0, map[int]map[string]replay.State{}
	walk(tr, nil, func(e replay.Event, states map[string]replay.State) {
		seen++
		require.Equal(t, seen, e.Number)
		for _, tag := range tags.FindAllStringSubmatch(e.Text, -1) {
			drawn := 0
			for _, state := range states {
				if slices.ContainsFunc(state.Chips, func(c replay.Chip) bool { return c.Key == tag[1] }) {
					drawn++
				}
			}
			require.True(t, drawn == 1 && slices.Contains(e.About, tag[1]), "event %d: %s", e.Number, e.Text)
			if tag[1] == key {
				own[e.Number] = occupied(states)
			}
		}
	})
	assert.Equal(t, bytes.Count(file, []byte(`"ph":`))-bytes.Count(file, []byte(`"ph":"M"`)), seen)
	assert.Len(t, own, found.Tasks[0].Events)

	id, err := strconv.Atoi(key)
	require.NoError(t, err)
	walk(tr, tr.byID[id], func(e replay.Event, states map[string]replay.State) {
		require.Equal(t, own[e.Number], occupied(states), "following a task must show the same board at event %d", e.Number)
		delete(own, e.Number)
	})
	assert.Empty(t, own, "events that following the task left out")
}

func occupied(states map[string]replay.State) map[string]replay.State {
	states = maps.Clone(states)
	maps.DeleteFunc(states, func(_ string, s replay.State) bool { return s.Chips == nil && s.Note == "" })
	return states
}

var bad = map[string]string{
	" ":          "it is empty",
	"{\n\nhello": "not JSON: near line 3",
	trace(theft[0], theft[1], "{oops}", theft[2]):                       "not JSON: near line 3",
	trace(theft...) + "{}":                                              "more text after the end",
	strings.TrimSuffix(trace(theft...), "]}"):                           "cut short",
	strings.TrimSuffix(trace(theft...), "}"):                            "cut short",
	trace(on(3, "spawn", "i", `"runtime":1`)):                           "tasks are numbered from 1",
	trace(theft[0], on(3, "poll", "B", `"task":1`)):                     "is not a thread of the runtime",
	trace(theft...)[:200]:                                               "cut short",
	`[]`:                                                                "not a trace from final/trace",
	`{"traceEvents":[]}`:                                                "not a trace from final/trace",
	`{"metadata":{"edo":{"version":2}}}`:                                "format 2",
	`{"metadata":{"edo":{"version":1}}}`:                                "its runtimes is not a list",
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
		_, err := Read(strings.NewReader(text))
		assert.ErrorContains(t, err, want, text)
	}
	assert.ErrorContains(t, read(t, trace(theft...)).Check(9), "there is no event 9: the trace has 8")
}

func FuzzRead(f *testing.F) {
	f.Add(trace(theft...), 3)
	for text := range bad {
		f.Add(text, 1)
	}
	f.Fuzz(func(t *testing.T, text string, number int) {
		tr, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		for _, followed := range append([]*task{nil}, tr.tasks...) {
			r := tr.around(number, followed)
			_, err = replay.Parse(r.JSON())
			require.NoError(t, err)
			for _, e := range r.Events {
				require.Zero(t, strings.Count(e.Text, "`")%2, e.Text)
			}
		}
	})
}
