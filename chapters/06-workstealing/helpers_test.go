package workstealing

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/sync"
)

// Tests of queues move tasks around and never run them. Those tasks are named A
// to Z, so a queue's contents read as a string. A dot stands for nil.
var alphabet [26]waker.Task

func task(letter rune) *waker.Task { return &alphabet[letter-'A'] }

func spell(tasks ...*waker.Task) string {
	letters := []byte(strings.Repeat(".", len(tasks)))
	for i := range alphabet {
		for at, t := range tasks {
			if t == &alphabet[i] {
				letters[at] = byte('A' + i)
			}
		}
	}
	return string(letters)
}

func sorted(letters string) string { return string(slices.Sorted(slices.Values([]byte(letters)))) }

func fill(q localQueue, letters string) {
	for _, letter := range letters {
		q.push(task(letter))
	}
}

// drain empties a locked queue, and spells what was in it.
func drain(q localQueue) (letters string) {
	for q.len() > 0 {
		letters += spell(q.pop())
	}
	return letters
}

// spawn starts a task whose polls call poll, until that returns true.
func spawn(s waker.Scheduler, from *future.Context, poll func(cx *future.Context) (finished bool)) {
	waker.Spawn(s, from, future.Func[int](func(cx *future.Context) future.Poll[int] {
		if poll(cx) {
			return future.Ready(0)
		}
		return future.Pending[int]()
	}))
}

// A diary is the order in which tasks were polled.
type diary struct{ polls string }

// task returns a poll function that adds its name to the diary, and wakes itself
// until it has been polled the given number of times.
func (d *diary) task(name string, polls int) func(*future.Context) bool {
	return func(cx *future.Context) bool {
		d.polls += name
		if polls--; polls > 0 {
			cx.Wake(cx.Waker())
		}
		return polls <= 0
	}
}

// A fakeParker never sleeps. It records its calls, and lets a test act in them.
type fakeParker struct {
	parks            []time.Duration
	unparks          int
	onPark, onUnpark func()
}

func (p *fakeParker) Park(timeout time.Duration) {
	p.parks = append(p.parks, timeout)
	call(p.onPark)
}

func (p *fakeParker) Unpark() {
	p.unparks++
	call(p.onUnpark)
}

func call(hook func()) {
	if hook != nil {
		hook()
	}
}

func fakeSleeper() (*sleeper, *fakeParker) {
	parker := new(fakeParker)
	return &sleeper{parker: parker}, parker
}

// fakeIdlers writes down what a worker tells it, and lets a test act then.
type fakeIdlers struct {
	calls    []string
	refuse   bool // beginSearch says no
	onNotify func()
	onSleep  func(w *sleeper, hasWork func() bool)
}

func (f *fakeIdlers) notify() {
	f.calls = append(f.calls, "notify")
	call(f.onNotify)
}

func (f *fakeIdlers) beginSearch(w *sleeper) bool {
	f.calls = append(f.calls, "beginSearch")
	w.searching = w.searching || !f.refuse
	return w.searching
}

func (f *fakeIdlers) endSearch(w *sleeper) {
	f.calls = append(f.calls, "endSearch")
	w.searching = false
}

func (f *fakeIdlers) sleep(w *sleeper, hasWork func() bool) {
	f.calls = append(f.calls, "sleep")
	w.searching = false
	f.onSleep(w, hasWork)
}

func lockedQueues(*Stealing) localQueue { return new(lockedQueue) }

// stopped returns a scheduler whose threads have not been started, so that the
// test can act as any of its workers.
func stopped(workers int) (*Stealing, *fakeIdlers) {
	idle := new(fakeIdlers)
	return assemble(Config{Workers: workers, Driver: new(fakeParker)}, idle, lockedQueues), idle
}

func held(mu *sync.Mutex) bool {
	free := mu.TryLock()
	if free {
		mu.Unlock()
	}
	return !free
}

func requireUnlocked(t *testing.T, mu *sync.Mutex, when string) {
	t.Helper()
	require.False(t, held(mu), "The lock is still held %s. Every other worker that needs it would have to wait.", when)
}

func workerName(i int) string { return fmt.Sprint("worker ", i) }

// showSeats makes a story show the states of c's seats by name.
func showSeats(x *explore.Scenario, c *crew) {
	for _, w := range c.members {
		explore.Show(x, &w.parker.(countedParker).inner.(*seat).state, stateName)
	}
}

// hogs is a number of tasks that never return from their first poll. Each keeps
// a worker, so the next can start only if a sleeping worker is woken for it.
type hogs struct{ started int }

func (h *hogs) poll(*future.Context) bool {
	h.started++
	waker.NewCondParker().Park(waker.Forever)
	return true
}

func (h *hogs) mustStart(s *explore.Scenario, want int) {
	s.Wait()
	if h.started != want {
		s.Failf("Work is stranded: %d of %d tasks started. A task sits in a queue while a worker sleeps, and nobody is left to wake it.", h.started, want)
	}
}

// watchUnderLock starts a thread that holds mu for a moment, and fails if what
// mu guards changes size meanwhile.
func watchUnderLock(x *explore.Scenario, mu *sync.Mutex, what string, size func() int) {
	x.Go("lock holder", func() {
		mu.Lock()
		defer mu.Unlock()
		before := size()
		sync.Gosched()
		if size() != before {
			x.Failf("%s changed while another thread held its lock. That is a data race.", what)
		}
	})
}
