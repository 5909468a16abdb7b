package budget

import (
	"testing"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/sync"
)

// withBudget returns a Context with the given number of units, its counter and
// its waker.
func withBudget(units int) (*future.Context, *int, *probe.Waker) {
	cx, w := probe.NewContext()
	return remaining.With(cx, &units), &units, w
}

// unlimited returns a Context with no budget, and a waker that does nothing.
func unlimited() *future.Context { return future.NewContext(future.NoWaker{}) }

func isReady[T any](p future.Poll[T]) bool {
	_, ready := p.Get()
	return ready
}

// idle returns a future that is Pending, and quiet, until its Finish is called.
func idle[T any](t *testing.T, name string, value T) *probe.Script[T] {
	script := probe.NewScript(t, name, probe.Never, value)
	script.Silent = true
	return script
}

// lucky returns an operation that is Ready whenever it is tried.
func lucky() future.Future[struct{}] {
	return future.Func[struct{}](func(*future.Context) future.Poll[struct{}] { return future.Ready(struct{}{}) })
}

// race tries every order in which the scenario's threads can move, with up to
// two preemptions.
func race(t *testing.T, step string, scenario func(s *explore.Scenario)) {
	t.Helper()
	explore.Explorable(t, step)
	explore.Check(t, explore.Options{Preemptions: 2}, scenario)
}

// checkLocking checks that call waits its turn for mu, and releases it. The
// explorer never splits plain code, so it would not see a lock that is missing.
func checkLocking(s *explore.Scenario, name string, mu *sync.Mutex, call func()) {
	s.OnDeadlock(name + " never returns.")
	mu.Lock()
	waited := true
	s.Go("caller", func() {
		call()
		waited = false
	})
	if s.Settle(); !waited {
		s.Failf("%s went ahead while another thread held mu.\nThe fields that mu guards may only be touched with it locked.", name)
	}
	mu.Unlock()
	if s.Wait(); !mu.TryLock() {
		s.Failf("%s returned with mu still locked.\nThe next thread to want it would wait for ever.", name)
	}
	mu.Unlock()
}

// A witness is a waker that counts its wakes, and notes where the last came from.
type witness struct {
	wakes  int
	from   *future.Context
	onWake func() // may be nil
}

func (w *witness) Wake() { w.WakeFrom(nil) }

func (w *witness) WakeFrom(from *future.Context) {
	w.wakes, w.from = w.wakes+1, from
	if w.onWake != nil {
		w.onWake()
	}
}
