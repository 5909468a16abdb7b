package stopping_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/explore/sched"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/step"
)

// race tries every order in which the scenario's threads can move, with up to
// two preemptions.
func race(t *testing.T, stage string, scenario func(s *explore.Scenario)) {
	t.Helper()
	explore.Explorable(t, append(futureMethods(t), stage)...)
	explore.Check(t, explore.Options{Preemptions: 2}, scenario)
}

// futureMethods names every Poll and Drop in the package. They are called through
// interfaces, which Explorable does not follow.
func futureMethods(t *testing.T) (names []string) {
	files, err := filepath.Glob("*.go")
	require.NoError(t, err)
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && (fn.Name.Name == "Poll" || fn.Name.Name == "Drop") {
				names = append(names, step.Name(fn))
			}
		}
	}
	return names
}

// mustSynchronize checks that call uses some lock or atomic. The explorer never
// splits plain code, so it would not see that they are all missing.
func mustSynchronize(s *explore.Scenario, name string, call func()) {
	before := sched.Current().Steps
	if call(); sched.Current().Steps == before {
		s.Rejectf("%s takes no lock and uses no atomic, though other threads may be using the same fields.", name)
	}
}

// mustNotGrow fails with the message if each call of round keeps some memory.
func mustNotGrow(t *testing.T, message string, round func()) {
	t.Helper()
	const rounds, noise = 3000, 4 // less than a pointer a round
	heapAfterRounds := func() int {
		for range rounds {
			round()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	first, second, third := heapAfterRounds(), heapAfterRounds(), heapAfterRounds()
	runtime.KeepAlive(round)
	if min(second-first, third-second) > rounds*noise {
		t.Fatalf("%s\nMemory grows by about %d bytes each time.", message, (third-first)/(2*rounds))
	}
}

// A parcel is a value that must be received or dropped, once.
type parcel struct {
	receipts, drops int
	onDrop          func()
}

func (p *parcel) Drop() {
	if p == nil {
		panic("DropValue was given a zero value, which nobody sent and no task made")
	}
	p.drops++
	if p.onDrop != nil {
		p.onDrop()
	}
}

// checkFate is for the moment when nothing holds p any more.
func (p *parcel) checkFate(s *explore.Scenario) {
	switch n := p.receipts + p.drops; {
	case n == 0:
		s.Failf("A value was lost: it was neither received nor dropped.")
	case n > 1:
		s.Failf("A value must be received or dropped exactly once. Times received: %d. Times dropped: %d.", p.receipts, p.drops)
	}
}

// A waiter polls one future as a task would, but only when the test says so.
type waiter[T any] struct {
	future future.Future[T]
	waker  *probe.Waker // of the latest poll; each poll has a new one
	value  T
	ready  bool
}

// start polls f for the first time.
func start[T any](f future.Future[T]) *waiter[T] {
	w := &waiter[T]{future: f}
	w.poll()
	return w
}

func (w *waiter[T]) poll() {
	var cx *future.Context
	cx, w.waker = probe.NewContext()
	w.value, w.ready = w.future.Poll(cx).Get()
}

func (w *waiter[T]) woken() bool { return w.waker.Wakes() > 0 }

// finished polls again for as long as there are wakes, within reason, and
// reports whether the future is Ready.
func (w *waiter[T]) finished() bool {
	for i := 0; i < 10 && !w.ready && w.woken(); i++ {
		w.poll()
	}
	return w.ready
}

func (w *waiter[T]) drop() { future.Drop(w.future) }

// mustWait checks that the future is Pending, and is not spinning.
func (w *waiter[T]) mustWait(t *testing.T, name string) {
	t.Helper()
	require.False(t, w.finished(), "%s must wait, but it is Ready.", name)
	require.False(t, w.woken(), "%s wakes its task after every poll, though nothing has happened. That is spinning.", name)
}

// A hook is a waker that runs a function from the test.
type hook struct{ run func() }

func (h *hook) Wake() { h.run() }

func ready[T any](v T) future.Future[T] {
	return future.Func[T](func(*future.Context) future.Poll[T] { return future.Ready(v) })
}

// asleep returns a future that is Pending, with no wake, until its Finish.
func asleep[T any](t *testing.T, name string, v T) *probe.Script[T] {
	script := probe.NewScript(t, name, probe.Never, v)
	script.Silent = true
	return script
}
