package reactor

import (
	"net"
	"slices"
	"testing"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

// fakeSource returns a source with no socket behind it, after one event.
func fakeSource(event Ready) (*source, *fakePoller) {
	kernel := &fakePoller{}
	s := &source{reactor: &Reactor{poller: kernel}, fd: 40}
	s.readiness.Set(event)
	return s, kernel
}

// answers returns a system call that gives these errors in turn, with 7 for a
// nil one. One call more fails the test with tooMany.
func answers(t *testing.T, tooMany string, errs ...error) func(int) (int, error) {
	return func(int) (int, error) {
		if len(errs) == 0 {
			t.Fatal(tooMany)
		}
		err := errs[0]
		if errs = errs[1:]; err != nil {
			return -1, err
		}
		return 7, nil
	}
}

func TestStep4_10_NoCallUntilTheSocketIsReady(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, direction := range directions {
			s, _ := fakeSource(both &^ direction)
			cx, w := probe.NewContext()
			call := answers(t, "pollIO made the system call though the socket is not "+named(direction)+". The readiness exists to avoid calls that must fail.")
			_, ready := pollIO(cx, s, direction, call).Get()
			require.False(t, ready, "pollIO is Ready though the socket is not.")
			require.Zero(t, w.Wakes(), "pollIO woke its own task, which would spin instead of waiting for an event.")
			s.readiness.Set(direction)
			require.True(t, w.Wakes() > 0, "pollIO returned Pending and nobody holds its waker: an event came, and the task was not woken.")
		}
	})
}

func TestStep4_10_AValueOrAnErrorIsTheResult(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, want := range []future.Result[int]{{Value: 7}, {Err: socktest.ECONNRESET}} {
			s, _ := fakeSource(Readable)
			cx, _ := probe.NewContext()
			call := answers(t, socktest.Local("pollIO made the call again after it had its answer. Only EAGAIN and EINTR need another try."), want.Err)
			result, ready := pollIO(cx, s, Readable, call).Get()
			require.True(t, ready, "The call gave its answer (error: %v), and pollIO returned Pending.", want.Err)
			require.True(t, result == want, "pollIO must give the call's answer as attempt returns it, which is %d and %v. It gave %d and %v.", want.Value, want.Err, result.Value, result.Err)
			require.Equal(t, named(Readable), bits(&s.readiness), socktest.Local("pollIO cleared the readiness with no EAGAIN. There may be more data, and no new edge will announce it."))
		}
	})
}

func TestStep4_10_AClosedSocketIsNotCalled(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := fakeSource(Readable)
		s.closed = true
		cx, _ := probe.NewContext()
		call := answers(t, "pollIO made a call on a closed descriptor, whose number may be another socket's by now. Every call goes through attempt.")
		result, _ := pollIO(cx, s, Readable, call).Get()
		require.ErrorIs(t, result.Err, net.ErrClosed, "A closed socket must give attempt's error.")
	})
}

func TestStep4_10_WouldBlockMeansWait(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, direction := range directions {
			s, kernel := fakeSource(both)
			cx, w := probe.NewContext()
			call := answers(t, socktest.Local("The call said EAGAIN, and pollIO made it again with no new event. Unless the readiness is cleared, it spins."), rawsock.EAGAIN)
			_, ready := pollIO(cx, s, direction, call).Get()
			require.False(t, ready, socktest.Local("pollIO gave EAGAIN as a result. It is not a failure: it means \"not yet\".")+socktest.IfEAGAIN)
			require.Equal(t, named(both&^direction), bits(&s.readiness), socktest.Local("After EAGAIN, the bit of that direction must be clear, and the other untouched."))
			require.True(t, slices.Contains(kernel.rearmed, direction), socktest.Local("pollIO did not call s.rearm, with its own direction, after EAGAIN. On poll(2), the kernel would never be asked about this direction again."))
			require.Zero(t, w.Wakes(), socktest.Local("pollIO woke its own task after EAGAIN, instead of leaving that to the next event."))
			s.readiness.Set(direction)
			require.True(t, w.Wakes() > 0, socktest.Local("After EAGAIN, pollIO returned Pending and nobody holds its waker."))
		}
	})
}

func TestStep4_10_DataThatArrivesDuringTheCallIsRead(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := fakeSource(Readable)
		cx, _ := probe.NewContext()
		calls := 0
		_, ready := pollIO(cx, s, Readable, func(int) (int, error) {
			if calls++; calls > 1 {
				return 7, nil
			}
			s.readiness.Set(Readable) // just after the kernel found nothing
			return -1, rawsock.EAGAIN
		}).Get()
		require.True(t, ready, socktest.Local("Data arrived just after the call said EAGAIN, and pollIO did not read it. No further event will come for that data.\nAn EAGAIN speaks only for the tick from before the call, and only the readiness can say whether the task may wait."))
	})
}

func TestStep4_10_NoDataIsStrandedBetweenThreads(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explore.Explorable(t, "4.10")
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			socket, _ := fakeSource(Readable)
			showWord(s, &socket.readiness)
			var arrived atomic.Bool
			read := func(int) (int, error) {
				if arrived.Load() {
					return 7, nil
				}
				s.Notef("read says %s", socktest.Local("EAGAIN"))
				return -1, rawsock.EAGAIN
			}
			cx, w := probe.NewContext()
			var ready bool
			s.Go("task", func() { _, ready = pollIO(cx, socket, Readable, read).Get() })
			s.Go("reactor", func() {
				arrived.Store(true)
				socket.readiness.Set(Readable)
			})
			s.Wait()
			if !ready && (w.Wakes() == 0 || bits(&socket.readiness) != named(Readable)) {
				s.Failf("data is stuck: it has arrived, but the task is Pending and no later poll will read it")
			}
		})
	})
}

func TestStep4_10_TheSocketCannotCloseDuringTheCall(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := fakeSource(Readable)
		cx, _ := probe.NewContext()
		pollIO(cx, s, Readable, func(int) (int, error) {
			require.False(t, s.mu.TryLock(), "pollIO made the call without s.mu. Another thread could close the socket just before it,\nand a new socket could get its number. Every call goes through attempt.")
			return 7, nil
		})
	})
}
