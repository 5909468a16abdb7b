package console

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/socket"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
	"github.com/edo/edo/internal/kit/wine"
)

const path = "console.sock"

// A program is a real runtime that serves a console at path.
type program struct {
	*testing.T
	rt  *final.Runtime
	rec *trace.Recorder
}

// inEmptyFolder makes room for a socket at path.
func inEmptyFolder(t *testing.T) {
	if wine.Running() {
		require.ErrorIs(t, Print(t.Context(), io.Discard, path, "id"), errors.ErrUnsupported)
		t.Skip("Wine has no Unix sockets")
	}
	t.Chdir(t.TempDir())
}

func newProgram(t *testing.T, config final.Config) program {
	inEmptyFolder(t)
	config.Trace = trace.NewRecorder(0)
	rt, err := final.New(config)
	require.NoError(t, err)
	require.NoError(t, config.Trace.ServeConsole(path))
	t.Cleanup(func() {
		assert.NoError(t, rt.Close())
		assert.NoError(t, config.Trace.Close())
	})
	return program{t, rt, config.Trace}
}

// spawn starts a task that runs body, and then sleeps for good.
func (p program) spawn(name string, body func(co *future.Co), attrs ...slog.Attr) *final.JoinHandle[struct{}] {
	return final.Spawn(p.rt, trace.Span(name, future.Async(func(co *future.Co) struct{} {
		body(co)
		return future.Await(co, timer.Sleep(time.Hour))
	}), attrs...))
}

func (p program) fetch(q query) (report, error) { return fetch(p.Context(), path, q) }

// until returns the named task, once it satisfies is.
func (p program) until(name string, is func(task) bool) (found task) {
	p.Helper()
	require.Eventually(p, func() bool {
		r, _ := p.fetch(query{})
		return slices.ContainsFunc(r.Tasks, func(t task) bool { found = t; return t.Name == name && is(t) })
	}, time.Minute, 5*time.Millisecond)
	return found
}

func (p program) snapshot() string {
	var out bytes.Buffer
	require.NoError(p, Print(p.Context(), &out, path, "id"))
	return out.String()
}

func (p program) dump() string {
	var out bytes.Buffer
	require.NoError(p, PrintDump(p.Context(), &out, path))
	return out.String()
}

func idle(t task) bool   { return t.State == "idle" }
func asleep(t task) bool { return slices.Equal(t.Waits, []string{"timer"}) }
func warned(t task) bool { return t.Warnings != nil }

type pollFunc = future.Func[struct{}]

func TestATaskThatBlocksItsWorkerIsWarnedOfDuringAndAfter(t *testing.T) {
	p := newProgram(t, final.Config{Workers: 1})
	release := make(chan struct{})
	final.Spawn(p.rt, trace.Span("stuck", future.Async(func(*future.Co) struct{} { return <-release })))
	during := p.until("stuck", warned)
	screen := p.snapshot()
	close(release)
	assert.Equal(t, []any{"running", []string{"blocks"}}, []any{during.State, during.Warnings})
	assert.Regexp(t, `edo-0 +task 1 `, screen)
	assert.Contains(t, screen, "warning: task 1 (stuck) blocked its worker for ")

	after := p.until("stuck", func(t task) bool { return t.State == "ended" })
	assert.Equal(t, []string{"blocks"}, after.Warnings)
}

func TestABlockingJobOrALongWaitIsNotWarnedOf(t *testing.T) {
	p := newProgram(t, final.Config{})
	release := make(chan struct{})
	defer close(release)
	job := final.SpawnBlocking(p.rt, func() struct{} { return <-release })
	final.Spawn(p.rt, trace.Span("waiter", job))

	assert.Empty(t, p.until("console."+t.Name(), func(t task) bool { return t.LongestPoll > 150*time.Millisecond }).Warnings)
	assert.Empty(t, p.until("waiter", func(t task) bool { return t.Idle > 150*time.Millisecond }).Warnings)
}

func TestATaskThatMostlyWakesItselfIsWarnedOf(t *testing.T) {
	p := newProgram(t, final.Config{})
	p.spawn("yields", func(co *future.Co) {
		for range 200 {
			future.Await(co, future.Yield())
		}
	})
	polls := 0
	p.spawn("bare", func(co *future.Co) {
		future.Await(co, pollFunc(func(cx *future.Context) future.Poll[struct{}] {
			if polls++; polls > 200 {
				return future.Ready(struct{}{})
			}
			cx.Waker().Wake()
			return future.Pending[struct{}]()
		}))
	})
	assert.Contains(t, p.until("yields", asleep).Warnings, "spins")
	assert.Contains(t, p.until("bare", asleep).Warnings, "spins")
	assert.Contains(t, p.snapshot(), "(yields) mostly wakes itself: 200 of 200 wakes")
}

func TestForcedOrOccasionalYieldsAreNotWarnedOf(t *testing.T) {
	p := newProgram(t, final.Config{Workers: 1, Budget: 4})
	p.spawn("forced", func(co *future.Co) {
		for range 1000 {
			future.Await(co, timer.Sleep(0))
		}
	})
	p.spawn("brief", func(co *future.Co) { future.Await(co, future.Yield()) })
	p.spawn("mixed", func(co *future.Co) {
		for range 200 {
			future.Await(co, future.Yield())
			future.Await(co, final.Spawn(co, timer.Sleep(0)))
			future.Await(co, final.Spawn(co, timer.Sleep(0)))
		}
	})
	for _, name := range []string{"forced", "brief", "mixed"} {
		assert.NotContains(t, p.until(name, asleep).Warnings, "spins", name)
	}
	assert.Greater(t, p.until("forced", asleep).ForcedYields, uint64(200))
	assert.EqualValues(t, 200, p.until("mixed", asleep).SelfWakes)
}

func TestATaskThatTookNoWakerIsWarnedOf(t *testing.T) {
	p := newProgram(t, final.Config{})
	p.spawn("forgets", func(co *future.Co) {
		future.Await(co, timer.Sleep(time.Millisecond)) // what an earlier poll did is no excuse
		future.Await(co, pollFunc(func(*future.Context) future.Poll[struct{}] { return future.Pending[struct{}]() }))
	})
	p.until("forgets", func(t task) bool { return slices.Contains(t.Warnings, "lost") })
	assert.Contains(t, p.snapshot(), "(forgets) is pending with no waker taken")
}

func TestATaskThatWaitsProperlySaysOnWhatAndIsNotWarnedOf(t *testing.T) {
	p := newProgram(t, final.Config{})
	listener, err := socket.Listen(p.rt, "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	_, empty := channel.Bounded[int](1)
	full, _ := channel.Bounded[int](1)
	var (
		mu     lock.Mutex
		notify lock.Notify
		set    final.JoinSet[struct{}]
	)
	for waits, body := range map[string]func(co *future.Co){
		"timer": func(co *future.Co) { // the second poll finds the timer already set
			future.Await(co, future.Join[struct{}](timer.Sleep(time.Hour), future.Yield()))
		},
		"read":    func(co *future.Co) { future.Await(co, listener.Accept()) },
		"receive": func(co *future.Co) { future.Await(co, empty.Recv()) },
		"send":    func(co *future.Co) { future.Await(co, full.Send(1)); future.Await(co, full.Send(2)) },
		"lock":    func(co *future.Co) { future.Await(co, mu.Lock()); future.Await(co, mu.Lock()) },
		"notify":  func(co *future.Co) { future.Await(co, notify.Notified()) },
		"task":    func(co *future.Co) { set.Spawn(co, timer.Sleep(time.Hour)); future.Await(co, set.Next()) },
		"timer, task": func(co *future.Co) {
			future.Await(co, timer.Timeout(time.Hour, final.Spawn(co, timer.Sleep(time.Hour))))
		},
		"waker": func(co *future.Co) {
			future.Await(co, pollFunc(func(cx *future.Context) future.Poll[struct{}] {
				_ = cx.Waker()
				return future.Pending[struct{}]()
			}))
		},
	} {
		p.spawn(waits, body)
		found := p.until(waits, idle)
		assert.Equal(t, waits, found.waits())
		assert.NotContains(t, found.Warnings, "lost")
	}
}

func TestTimeIsChargedToTheRightState(t *testing.T) {
	p := newProgram(t, final.Config{CurrentThread: true}) // nothing runs before BlockOn
	const enough = 10 * time.Millisecond
	p.spawn("late", func(*future.Co) { time.Sleep(enough) })
	queued := p.until("late", func(t task) bool { return t.Scheduled > enough })
	assert.Equal(t, []any{"queued", time.Duration(0)}, []any{queued.State, queued.Busy + queued.Idle})

	_, err := final.BlockOn(p.rt, future.Yield())
	require.NoError(t, err)
	first := p.until("late", asleep)
	second := p.until("late", func(t task) bool { return t.Idle > first.Idle })
	assert.GreaterOrEqual(t, first.Busy, enough)
	assert.Equal(t, []any{first.Busy, first.Scheduled, uint64(1)}, []any{second.Busy, second.Scheduled, second.Polls})
}

func TestAReportHasTheFirstOfManyTasksInEachOrder(t *testing.T) {
	p := newProgram(t, final.Config{CurrentThread: true})
	const tasks = 2500
	for i := range tasks {
		final.Spawn(p.rt, trace.Span(string(rune('a'+i%26)), timer.Sleep(time.Hour)))
	}
	p.spawn("last", func(co *future.Co) { future.Await(co, future.Yield()) })
	_, err := final.BlockOn(p.rt, timer.Sleep(time.Millisecond))
	require.NoError(t, err)

	orders := map[string]func(a, b task) int{
		"id":    func(a, b task) int { return cmp.Compare(a.ID, b.ID) },
		"name":  func(a, b task) int { return cmp.Compare(a.Name, b.Name) },
		"state": func(a, b task) int { return cmp.Compare(b.State, a.State) },
		"polls": func(a, b task) int { return cmp.Compare(b.Polls, a.Polls) },
		"busy":  func(a, b task) int { return cmp.Compare(b.Busy, a.Busy) },
		"idle":  func(a, b task) int { return cmp.Compare(b.Idle, a.Idle) },
		"sched": func(a, b task) int { return cmp.Compare(b.Scheduled, a.Scheduled) },
	}
	for _, sort := range Sorts {
		r, err := p.fetch(query{Sort: sort})
		require.NoError(t, err)
		assert.Len(t, r.Tasks, 1000)
		assert.True(t, slices.IsSortedFunc(r.Tasks, orders[sort]), sort)
	}
	r, err := p.fetch(query{Sort: "id", Reverse: true, Focus: 1})
	require.NoError(t, err)
	assert.Equal(t, []any{"last", "a", tasks + 1}, []any{r.Tasks[0].Name, r.Focus.Name, r.AllTasks})
	assert.Contains(t, p.snapshot(), "tasks that are not shown: 1501")
}

// A viewer drives the live view without a terminal.
type viewer struct{ model }

func newViewer(p program, width, height int) *viewer {
	v := &viewer{model{path: path, fetch: p.fetch, query: query{Sort: "id"}, width: width, height: height}}
	v.tick()
	return v
}

func (v *viewer) update(msg tea.Msg) tea.Cmd {
	next, cmd := v.Update(msg)
	v.model = next.(model)
	return cmd
}

// send also carries out the fetch that msg starts, if any.
func (v *viewer) send(msg tea.Msg) string {
	if cmd := v.update(msg); cmd != nil {
		v.update(cmd())
	}
	return v.View().Content
}

func (v *viewer) tick() string         { return v.send(due{v.asked}) }
func (v *viewer) key(code rune) string { return v.send(tea.KeyPressMsg{Code: code}) }

func TestKeysSelectSortAndShowDetails(t *testing.T) {
	p := newProgram(t, final.Config{Workers: 8})
	p.spawn("zebra", func(*future.Co) {})
	p.until("zebra", asleep)
	ant := p.spawn("ant", func(co *future.Co) {
		future.Await(co, trace.Span("past", future.Yield()))
		future.Await(co, trace.Span("dig", timer.Sleep(time.Hour), slog.Int("depth", 3)))
	})
	p.until("ant", asleep)

	v := newViewer(p, 100, 24)
	assert.Regexp(t, `›.* zebra `, v.tick())
	assert.Regexp(t, `›.* ant `, v.key(tea.KeyDown))
	assert.Regexp(t, `›.* ant `, v.tick())
	assert.Regexp(t, `(?s)NAME▴.* ant .* zebra `, v.key(tea.KeyRight))
	assert.Regexp(t, `(?s)NAME▾.* zebra .* ant `, v.key('r'))
	assert.NotContains(t, v.tick(), "edo-7")
	assert.Contains(t, v.key('w'), "edo-7")
	v.key(tea.KeyEscape)

	v.key(tea.KeyEnd)
	details := v.key(tea.KeyEnter)
	assert.Regexp(t, `(?s)Task \d+: ant.*console/console_test.go:.*Last woken by +self\nSpans +ant\n +dig depth=3\n`, details)

	v.key(tea.KeySpace)
	ant.Abort()
	require.Eventually(t, ant.Done, time.Minute, time.Millisecond)
	assert.Regexp(t, `(?s)paused.*State +idle`, v.tick())
	assert.Regexp(t, `State +ended`, v.key(tea.KeySpace))
	assert.NotContains(t, v.key(tea.KeyEscape), " ant ")

	require.NoError(t, p.rec.Close())
	assert.Regexp(t, `(?s)disconnected.* zebra `, v.tick())
	require.NoError(t, p.rec.ServeConsole(path))
	assert.NotContains(t, v.tick(), "disconnected")
	assert.IsType(t, tea.QuitMsg{}, v.update(tea.KeyPressMsg{Code: 'q'})())
}

func TestTheDumpIsPrintedScrolledAndShownInATasksDetails(t *testing.T) {
	p := newProgram(t, final.Config{CurrentThread: true, PinWorkers: goruntime.GOOS == "linux"})
	for i := range 10 {
		p.spawn(fmt.Sprint("owl ", i), func(*future.Co) {})
	}
	_, err := final.BlockOn(p.rt, timer.Sleep(time.Millisecond))
	require.NoError(t, err)
	const chain = `trace.Span "owl %d"\n +console\.\S*spawn  console/console_test.go:\d+\n +timer.Timer\n`
	assert.Regexp(t, `(?s)^edo: 10 tasks waiting.*`+fmt.Sprintf(chain, 9), p.dump())

	v := newViewer(p, 120, 24)
	v.key(tea.KeyDown)
	assert.Regexp(t, `Awaits +`+fmt.Sprintf(chain, 1), v.key(tea.KeyEnter))
	v.key(tea.KeyEscape)
	assert.Regexp(t, `(?s)`+fmt.Sprintf(chain, 0)+`.*lines 1 to 20 of 51`, v.key('d'))
	assert.Regexp(t, fmt.Sprintf(chain, 9)+`lines 32 to 51 of 51`, v.key(tea.KeyEnd))

	require.NoError(t, p.rt.Close())
	assert.Contains(t, v.tick(), "no runtime is running")
	assert.Contains(t, v.key('d'), "WORKER")
}

func TestAProgramFromBeforeDumpsStillShowsItsTasks(t *testing.T) {
	p := newProgram(t, final.Config{})
	v := newViewer(p, 120, 24)
	v.fetch = func(q query) (report, error) {
		q.Dump = false // it does not know the field
		return p.fetch(q)
	}
	assert.Contains(t, v.key('d'), "has no task dump")
	assert.Contains(t, v.key(tea.KeyEscape), "WORKER")
}

func TestTheProgramsTextStaysTextAndFitsAnyScreen(t *testing.T) {
	const hostile = "\x1b[2J\x1b]0;title\a\u009b31m\x9b\r\n\t\u202e江戸"
	p := newProgram(t, final.Config{Workers: 1, ThreadName: hostile})
	p.spawn(hostile, func(co *future.Co) {
		future.Await(co, pollFunc(func(*future.Context) future.Poll[struct{}] { return future.Pending[struct{}]() }))
	}, slog.String(hostile, strings.Repeat(hostile, 1000)))
	p.until(strings.ToValidUTF8(hostile, "\ufffd"), warned)

	check := func(screen string) {
		assert.False(t, strings.ContainsFunc(screen, func(r rune) bool {
			return r != '\n' && unicode.IsControl(r) || r == '\u202e'
		}), "%q", screen)
	}
	check(p.snapshot())
	check(p.dump())
	assert.Contains(t, p.snapshot(), `\x1b[2J\x1b]0;title\a\u009b31m`)
	for _, size := range [][2]int{{200, 50}, {80, 24}, {20, 5}, {1, 1}} {
		v := newViewer(p, size[0], size[1])
		for _, code := range []rune{tea.KeyPgDown, tea.KeyEnter, tea.KeyEscape, 'w', tea.KeyEscape, 'd', tea.KeyEnd} {
			screen := v.key(code)
			check(screen)
			lines := strings.Split(screen, "\n")
			assert.Len(t, lines, size[1])
			for _, line := range lines {
				assert.LessOrEqual(t, ansi.StringWidth(line), size[0])
			}
		}
	}
}

func TestAWrongSocketIsExplained(t *testing.T) {
	inEmptyFolder(t)
	assert.ErrorContains(t, Print(t.Context(), io.Discard, path, "id"), "no program is listening at "+path)

	listener, err := net.Listen("unix", path)
	require.NoError(t, err)
	defer listener.Close()
	for reply, want := range map[string]string{
		"":                         "sent no report",
		"-ERR unknown command\r\n": "sent no report",
		"{}":                       "sent no report",
		`{"Protocol":2,"Tasks":5}`: "another version",
	} {
		go func() {
			if conn, err := listener.Accept(); err == nil {
				defer conn.Close()
				_, _ = conn.Read(make([]byte, 1024))
				_, _ = io.WriteString(conn, reply)
			}
		}()
		assert.ErrorContains(t, Print(t.Context(), io.Discard, path, "id"), want)
	}
}
