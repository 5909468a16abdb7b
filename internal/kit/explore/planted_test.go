package explore_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/sync"
)

var two = explore.Options{Preemptions: 2}

// Each scenario is right until it is given its bug.
func TestPlantedBugs(t *testing.T) {
	for _, c := range []struct {
		name        string
		scenario    func(s *explore.Scenario, bug bool)
		preemptions int
		says        string
	}{
		{"check then register", lostWake, 1, "the wake was lost"},
		{"early unpark", earlyUnpark, 0, "deadlock: the executor sleeps while there is work"},
		{"read after release", stealRace, 1, "want each task once"},
		{"ABBA", lockOrder, 1, "a waits for a lock that b holds"},
		{"no second look", lastSearcher, 1, "work is stranded"},
		{"if for a loop", stolenSignal, 0, "took from an empty queue"},
		{"read lock twice", readTwice, 1, "waits for a lock's readers to leave"},
	} {
		t.Run(c.name, func(t *testing.T) {
			passed := explore.Check(t, two, func(s *explore.Scenario) { c.scenario(s, false) })
			buggy := func(s *explore.Scenario) { c.scenario(s, true) }
			f := explore.Search(two, buggy).Failure
			require.NotNil(t, f)
			t.Logf("%d schedules pass without the bug. With it:\n%s", passed.Schedules, f)
			assert.Contains(t, f.String(), c.says)
			assert.Equal(t, c.preemptions, f.Preemptions)
			assert.Equal(t, f, explore.Replay(two, f.Schedule, buggy))
		})
	}
}

func lostWake(s *explore.Scenario, bug bool) {
	var ready, registered, woken atomic.Bool
	pending := false
	s.Go("task", func() {
		if !bug {
			registered.Store(true)
		}
		pending = !ready.Load()
		if bug {
			registered.Store(true)
		}
	})
	s.Go("sender", func() {
		ready.Store(true)
		woken.Store(registered.Load())
	})
	s.Wait()
	if pending && !woken.Load() {
		s.Failf("the wake was lost")
	}
}

func earlyUnpark(s *explore.Scenario, bug bool) {
	var mu sync.Mutex
	cond := sync.Cond{L: &mu}
	token := false
	s.OnDeadlock("the executor sleeps while there is work")
	s.Go("executor", func() {
		mu.Lock()
		defer mu.Unlock()
		if bug || !token {
			cond.Wait()
		}
	})
	s.Go("waker", func() {
		mu.Lock()
		token = true
		mu.Unlock()
		cond.Signal()
	})
}

// A ring's slots are plain memory, so only a switch just after the
// CompareAndSwap can show a thief that reads its slot too late.
type ring struct {
	head, tail atomic.Uint32
	slots      [2]atomic.Int32
	plain      [2]int
}

func (r *ring) push(task int) bool {
	tail := r.tail.Load()
	if tail-r.head.Load() == 2 {
		return false
	}
	r.slots[tail%2].Store(int32(task))
	r.plain[tail%2] = task
	r.tail.Store(tail + 1)
	return true
}

func (r *ring) take(late bool) (task int, ok bool) {
	for {
		head := r.head.Load()
		if head == r.tail.Load() {
			return 0, false
		}
		task = int(r.slots[head%2].Load())
		if r.head.CompareAndSwap(head, head+1) {
			if late {
				task = r.plain[head%2]
			}
			return task, true
		}
	}
}

func stealRace(s *explore.Scenario, bug bool) {
	var r ring
	var pushed, taken []int
	push := func(task int) {
		if r.push(task) {
			pushed = append(pushed, task)
		}
	}
	take := func(late bool) {
		if task, ok := r.take(late); ok {
			taken = append(taken, task)
		}
	}
	push(1)
	push(2)
	s.Go("owner", func() { push(3); take(false); push(4) })
	s.Go("thief 1", func() { take(bug); take(bug) })
	s.Go("thief 2", func() { take(bug) })
	s.Wait()
	take(false)
	take(false)
	if slices.Sort(taken); !slices.Equal(taken, pushed) {
		s.Failf("pushed %v and took %v; want each task once", pushed, taken)
	}
}

func lockOrder(s *explore.Scenario, bug bool) {
	both := func(first, second *sync.Mutex) func() {
		return func() {
			first.Lock()
			defer first.Unlock()
			second.Lock()
			defer second.Unlock()
		}
	}
	var x, y sync.Mutex
	// Even daemons may not end stuck at a lock.
	s.Daemon("a", both(&x, &y))
	if bug {
		s.Daemon("b", both(&y, &x))
	} else {
		s.Daemon("b", both(&x, &y))
	}
}

func lastSearcher(s *explore.Scenario, bug bool) {
	var work, searching atomic.Int32
	var unpark sync.WaitGroup
	unpark.Add(1)
	searching.Store(1)
	s.Daemon("worker", func() {
		if work.Swap(0) > 0 {
			return
		}
		searching.Add(-1)
		if bug || work.Load() == 0 {
			unpark.Wait()
		}
		work.Store(0)
	})
	s.Go("spawner", func() {
		work.Add(1)
		if searching.Load() == 0 {
			unpark.Done()
		}
	})
	s.Wait()
	if work.Load() > 0 {
		s.Failf("work is stranded")
	}
}

func stolenSignal(s *explore.Scenario, bug bool) {
	cond := sync.NewCond(new(sync.Mutex))
	queued := 0
	consume := func() {
		cond.L.Lock()
		defer cond.L.Unlock()
		for queued == 0 {
			if cond.Wait(); bug {
				break
			}
		}
		if queued--; queued < 0 {
			s.Failf("took from an empty queue")
		}
	}
	s.Daemon("consumer 1", consume)
	s.Daemon("consumer 2", consume)
	s.Go("producer", func() {
		cond.L.Lock()
		queued++
		cond.L.Unlock()
		cond.Broadcast()
	})
}

func readTwice(s *explore.Scenario, bug bool) {
	var mu sync.RWMutex
	writing := false
	s.Go("reader", func() {
		mu.RLock()
		defer mu.RUnlock()
		if bug {
			mu.RLock()
			defer mu.RUnlock()
		}
		require.False(s, writing)
	})
	s.Go("writer", func() {
		mu.Lock()
		writing = true
		sync.Gosched()
		writing = false
		mu.Unlock()
	})
}

func BenchmarkRingSteal(b *testing.B) {
	for b.Loop() {
		result := explore.Check(b, two, func(s *explore.Scenario) { stealRace(s, false) })
		b.ReportMetric(float64(result.Schedules), "schedules")
	}
}
