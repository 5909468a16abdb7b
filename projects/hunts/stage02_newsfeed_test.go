package hunts_test

import (
	"errors"
	"io"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/projects/hunts/newsfeed"
)

// A wire is a connection whose other end is the test.
type wire struct {
	r       *rig
	arrived []byte
	closed  bool
	reader  waker.Slot
	pings   []time.Duration

	shown []string
	ended time.Duration
	err   error
}

// listen starts a client on a new wire.
func (r *rig) listen() *wire {
	w := &wire{r: r}
	r.at(0, func(co *executor.Co) {
		w.err = executor.Await(co, newsfeed.New(r.Runtime, w).Listen(func(headline string) {
			r.notef("the client shows %q", headline)
			w.shown = append(w.shown, headline)
		}))
		w.ended = r.now()
		r.notef("Listen ends: %v", w.err)
	})
	return w
}

func (w *wire) deliver(when time.Duration, data string, last bool) {
	w.r.at(when, func(co *executor.Co) {
		w.r.notef("the network delivers %q", data)
		w.arrived, w.closed = append(w.arrived, data...), last
		w.reader.Wake(co.Context())
	})
}

func (w *wire) Read(buffer []byte) future.Future[future.Result[int]] {
	return future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		switch {
		case len(w.arrived) > 0:
			n := copy(buffer, w.arrived)
			w.arrived = w.arrived[n:]
			return future.Ready(future.Result[int]{Value: n})
		case w.closed:
			return future.Ready(future.Result[int]{Err: io.EOF})
		}
		w.reader.Register(cx.Waker())
		return future.Pending[future.Result[int]]()
	})
}

func (w *wire) Write(data []byte) future.Future[future.Result[int]] {
	return future.Func[future.Result[int]](func(*future.Context) future.Poll[future.Result[int]] {
		w.r.notef("the client pings")
		w.pings = append(w.pings, w.r.now())
		return future.Ready(future.Result[int]{Value: len(data)})
	})
}

func TestHunts_02_EveryHeadlineIsShownAsItWasSent(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		headlines := []string{"Rain before noon", "The new bridge is open to all", "Tea is cheap this year", "Trains are late again"}
		var stream string
		for _, headline := range headlines {
			stream += string(rune(len(headline))) + headline
		}
		stream += "\x00" // the answer to a ping
		for _, pause := range []time.Duration{time.Second, 7 * time.Second, 12 * time.Second} {
			for cut := 1; cut < len(stream); cut++ {
				r := newRig(t)
				w := r.listen()
				w.deliver(0, stream[:cut], false)
				w.deliver(pause, stream[cut:], true)
				r.runUntil(pause + time.Second)

				if !slices.Equal(w.shown, headlines) {
					r.failf("The headlines that were shown are not those that the server sent.\n  sent:  %q\n  shown: %q", headlines, w.shown)
				}
				require.ErrorIs(t, w.err, io.EOF, "Listen ends with the connection's error")
			}
		}
	})
}

func TestHunts_02_ASilentServerIsPingedAndThenGivenUp(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		for _, lastWords := range []string{"\x02Hi", "\x02Hi\x0cRain"} {
			r := newRig(t)
			w := r.listen()
			w.deliver(time.Second, lastWords, false)
			r.runUntil(30 * time.Second)

			if want := []time.Duration{6 * time.Second, 11 * time.Second, 16 * time.Second}; !slices.Equal(w.pings, want) {
				r.failf("No whole message came after 1s, so pings were due at %v. They were sent at %v.", want, w.pings)
			}
			if !errors.Is(w.err, newsfeed.ErrSilent) || w.ended != 21*time.Second {
				r.failf("Three pings went unanswered, so Listen should have ended with ErrSilent at 21s.")
			}
		}
	})
}
