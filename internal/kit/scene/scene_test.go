package scene

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/replay"
)

// plays are scenes that this binary plays when it is given their name.
var plays = map[string]func(*Recorder){
	"a good run": func(r *Recorder) {
		where := "queue"
		r.Draw(func(p Picture) {
			p.Put(where, replay.Chip{Text: "a"})
			p.Note("clock", "unchanged")
		})
		r.Say("main", "queued")
		time.Sleep(time.Hour + 250*time.Microsecond)
		where = "thread"
		r.Say("executor", "polled %d time", 1)
		r.Still()
		r.Say("executor", "nothing")
		r.Still()
	},
	"broken rules": func(r *Recorder) {
		broken := false
		r.Always(func() {
			if broken {
				r.Flag("A rule.")
			}
		})
		r.Say("main", "one")
		broken = true
		r.Say("main", "two")
		r.Say("main", "three")
		r.Fail("Rule %d.", 2)
		r.Say("main", "four")
	},
	"panicked: oops":  then(func(*Recorder) { go panic("oops"); time.Sleep(time.Second) }),
	"Deadlock":        then(func(*Recorder) { select {} }),
	"never finished":  then(func(*Recorder) { var mu sync.Mutex; mu.Lock(); defer mu.Unlock(); mu.Lock() }),
	"was not locked":  then(func(*Recorder) { new(sync.Mutex).Unlock() }),
	"called os.Exit":  then(func(*Recorder) { os.Exit(0) }),
	"(exit status 3)": then(func(*Recorder) { os.Exit(3) }),
	"still going after 300 events": then(func(r *Recorder) {
		for {
			r.Say("main", "again")
		}
	}),
}

// then returns a scene of one event, after which it calls fail.
func then(fail func(*Recorder)) func(*Recorder) {
	return func(r *Recorder) {
		r.Say("main", "so far")
		fail(r)
	}
}

func TestMain(m *testing.M) {
	if play := plays[os.Args[len(os.Args)-1]]; play != nil {
		Scene{Board: []replay.Panel{{Places: []replay.Place{{ID: "queue"}, {ID: "thread"}, {ID: "clock"}}}}, Play: play}.Main()
	}
	os.Exit(m.Run())
}

func play(t *testing.T, name string) (r *replay.Replay, status int) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "replay.json")
	cmd := exec.Command(os.Args[0], name)
	cmd.Env = append(cmd.Environ(), replay.FileEnv+"="+file, harness.HangLimitEnv+"=400ms", "GORACE=atexit_sleep_ms=0")
	output, _ := cmd.CombinedOutput()
	text, err := os.ReadFile(file)
	require.NoError(t, err, "%s", output)
	r, err = replay.Parse(text)
	require.NoError(t, err)
	return r, cmd.ProcessState.ExitCode()
}

func TestEachEventHoldsWhatChangedByAVirtualClock(t *testing.T) {
	r, status := play(t, "a good run")
	assert.Zero(t, status)
	a := replay.State{Chips: []replay.Chip{{Text: "a"}}}
	assert.Equal(t, []replay.Event{
		{Clock: "0 ms", Who: "main", Text: "queued", Changes: map[string]replay.State{"queue": a, "clock": {Note: "unchanged"}}},
		{Clock: "3600000.2 ms", Who: "executor", Text: "polled 1 time", Changes: map[string]replay.State{"queue": {}, "thread": a}},
		{Clock: "3600000.2 ms", Who: "executor", Text: "nothing"},
	}, r.Events)
	assert.Equal(t, 1, r.Still)
}

func TestAFaultIsToldOnceAtItsEvent(t *testing.T) {
	r, status := play(t, "broken rules")
	assert.Equal(t, 1, status)
	var faults []string
	for _, e := range r.Events {
		faults = append(faults, e.Fault)
	}
	assert.Equal(t, []string{"", "A rule.", "This may come from event 2. Rule 2."}, faults)
}

func TestASceneThatGoesWrongKeepsWhatLedThere(t *testing.T) {
	for _, want := range []string{"panicked: oops", "Deadlock", "never finished", "was not locked", "called os.Exit", "(exit status 3)", "still going after 300 events"} {
		t.Run(want, func(t *testing.T) {
			r, status := play(t, want)
			assert.Equal(t, 1, status)
			assert.Equal(t, "so far", r.Events[0].Text)
			require.Equal(t, len(r.Events)-1, r.FirstFault())
			assert.Contains(t, r.Events[r.FirstFault()].Fault, want)
			assert.NotContains(t, r.Events[r.FirstFault()].Fault, "test")
		})
	}
}

func TestList(t *testing.T) {
	assert.Equal(t, "nothing", List(nil))
	assert.Equal(t, "`a`", List([]string{"a"}))
	assert.Equal(t, "`a`, `b` and `c`", List([]string{"a", "b", "c"}))
}
