package socket

import (
	"slices"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/sys"
	"github.com/edo/edo/final/internal/task"
)

// fallbackDelay is how long a dial waits for an answer before it tries one more address.
const fallbackDelay = 300 * time.Millisecond

// connectAny returns a future for the first connection that is made to one of peers.
func (k *kind) connectAny(peers []sys.Sockaddr) future.Future[dialed] {
	if len(peers) == 1 {
		return k.connect(peers[0])
	}
	return &race{
		kind:     k,
		attempts: []attempt{{k.connect(peers[0]), family(peers[0]), true}},
		untried:  peers[1:],
		family:   family(peers[0]),
		delay:    clock.After(fallbackDelay),
	}
}

// A race connects to several addresses. A failure is followed by an address of the
// same family. Silence is followed by one of the other family, because the usual cause
// is a network that does not carry this one. A slow attempt goes on, and may still win.
type race struct {
	kind     *kind
	attempts []attempt
	untried  []sys.Sockaddr
	delay    clock.Alarm
	family   int   // of the address that was tried when the delay began
	err      error // of the first address
}

type attempt struct {
	conn   future.Future[dialed]
	family int
	first  bool
}

func (r *race) Poll(cx *future.Context) future.Poll[dialed] {
	for in := task.Of(cx); ; {
		if conn := r.pollAttempts(cx); conn != nil {
			r.Drop()
			return future.Ready(future.Ok(conn))
		}
		if len(r.attempts) == 0 {
			r.Drop()
			return future.Ready(future.Fail[*Conn](r.err))
		}
		if len(r.untried) == 0 || in.Clock == nil || !r.delay.Poll(in.Clock, in.Base()) {
			return future.Pending[dialed]()
		}
		r.family = r.try(func(sa sys.Sockaddr) bool { return family(sa) != r.family })
		r.delay.Reset(fallbackDelay)
	}
}

// pollAttempts returns the winner, or nil. It replaces each attempt that has failed.
func (r *race) pollAttempts(cx *future.Context) *Conn {
	for i := 0; i < len(r.attempts); {
		a := r.attempts[i]
		result, ready := a.conn.Poll(cx).Get()
		if !ready {
			i++
			continue
		}
		r.attempts = slices.Delete(r.attempts, i, i+1)
		if result.Err == nil {
			return result.Value
		}
		if a.first {
			r.err = result.Err
		}
		if len(r.untried) > 0 {
			r.try(func(sa sys.Sockaddr) bool { return family(sa) == a.family })
		}
	}
	return nil
}

// try begins on the first untried address that is preferred, or else on the first of
// all. It returns that address's family.
func (r *race) try(preferred func(sys.Sockaddr) bool) int {
	i := max(0, slices.IndexFunc(r.untried, preferred))
	peer := r.untried[i]
	r.untried = slices.Delete(r.untried, i, i+1)
	r.attempts = append(r.attempts, attempt{conn: r.kind.connect(peer), family: family(peer)})
	return family(peer)
}

func (r *race) Drop() {
	r.delay.Stop()
	for _, a := range r.attempts {
		future.Drop(a.conn)
	}
	r.attempts = nil
}
