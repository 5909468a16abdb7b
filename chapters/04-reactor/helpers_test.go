package reactor

import (
	"errors"
	"strings"
	"testing"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

const both = Readable | Writable

var directions = []Ready{Readable, Writable}

func newBell(t *testing.T) bell {
	t.Helper()
	b, err := openBell()
	require.NoError(t, err, "openBell failed.")
	return b
}

func newPoller(t *testing.T) *poller {
	p, err := openPoller()
	require.NoError(t, err)
	t.Cleanup(p.close)
	return p
}

func newReactor(t *testing.T) *Reactor {
	r, err := New()
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r
}

// newConn returns a Conn on a real reactor, and the descriptor of its other end.
func newConn(t *testing.T) (r *Reactor, c *Conn, peer int) {
	r = newReactor(t)
	ours, peer := socktest.Pair(t)
	s, err := r.watch(ours)
	require.NoError(t, err)
	return r, &Conn{source: s}, peer
}

// finish polls f, which has all that it needs, until it is Ready. Between polls
// it parks on r until f's waker is woken, as an executor would.
func finish[T any](t *testing.T, r *Reactor, name string, f future.Future[future.Result[T]]) (T, error) {
	t.Helper()
	defer harness.IfStuck("")
	harness.IfStuck(name + " never finished, though its socket was ready. Is it waiting in the right direction?")
	for range 100 {
		cx, w := probe.NewContext()
		if result, ready := f.Poll(cx).Get(); ready {
			refuseEAGAIN(t, result.Err)
			return result.Value, result.Err
		}
		for w.Wakes() == 0 {
			r.Park(waker.Forever)
		}
	}
	t.Fatalf("%s is still Pending after 100 wakes, though its socket is ready.", name)
	panic("unreachable")
}

// settle polls f, which cannot finish yet, until the kernel has no
// more events for it, and returns the waker that it is left waiting on. The test
// fails with ifReady if f finishes.
func settle[T any](t *testing.T, r *Reactor, f future.Future[future.Result[T]], ifReady string) *probe.Waker {
	t.Helper()
	for range 100 {
		cx, w := probe.NewContext()
		if result, ready := f.Poll(cx).Get(); ready {
			refuseEAGAIN(t, result.Err)
			t.Fatalf("%s\n  it gave: %v, error %v", ifReady, result.Value, result.Err)
		}
		if r.Park(0); w.Wakes() == 0 {
			return w
		}
	}
	t.Fatal("The future is woken again and again while nothing happens on its socket. That is spinning, which the reactor should prevent.")
	return nil
}

// refuseEAGAIN fails the test if a future's result is EAGAIN in any form, and
// says how that got past pollIO.
func refuseEAGAIN(t *testing.T, err error) {
	t.Helper()
	fault := socktest.Local("The result is EAGAIN, which is not a failure: the future must wait.\n  its error: %v\n%s")
	switch {
	case err == rawsock.EAGAIN: //nolint:errorlint // a wrapped one has another cause
		t.Fatalf(fault, err, socktest.Local("pollIO turns EAGAIN into waiting, but only if the system call is made inside the call that it is given."))
	case errors.Is(err, rawsock.EAGAIN):
		t.Fatalf(fault, err, socktest.Local("This step wraps the error, and your pollIO (step 4.10) does not recognise a wrapped EAGAIN. Does it compare with == or a switch?\nEither use errors.Is there, for EINTR too, or give pollIO the kernel's error unchanged."))
	case err != nil && strings.Contains(err.Error(), rawsock.EAGAIN.Error()):
		t.Fatalf(fault, err, "This step keeps only the error's text, so pollIO cannot recognise it. Give pollIO the kernel's error unchanged.")
	}
}

// A fakePoller stands in for the kernel, and records what it is asked.
type fakePoller struct {
	events []Event // what wait returns
	err    error   // what wait and add return
	onWait func()

	timeouts   []time.Duration
	rearmed    []Ready
	interrupts int
}

func (p *fakePoller) wait(timeout time.Duration) ([]Event, error) {
	p.timeouts = append(p.timeouts, timeout)
	if p.onWait != nil {
		p.onWait()
	}
	return p.events, p.err
}

func (p *fakePoller) add(int, Token) error         { return p.err }
func (p *fakePoller) remove(int) error             { return nil }
func (p *fakePoller) rearm(_ int, direction Ready) { p.rearmed = append(p.rearmed, direction) }
func (p *fakePoller) interrupt()                   { p.interrupts++ }
func (p *fakePoller) close()                       {}

// A hook is a waker that runs a function from the test.
type hook struct{ run func() }

func (h *hook) Wake() { h.run() }

// bits names the directions in which r is ready.
func bits(r *Readiness) string {
	ready, _ := unpack(r.word.Load())
	return named(ready)
}

func tickOf(r *Readiness) uint64 {
	_, tick := unpack(r.word.Load())
	return tick
}
