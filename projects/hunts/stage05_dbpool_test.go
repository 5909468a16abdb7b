package hunts_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
	"github.com/edo/edo/projects/hunts/dbpool"
)

// A borrower is a task that wants a connection. The test polls it by hand.
type borrower struct {
	request future.Future[*dbpool.Conn]
	waker   *probe.Waker
	conn    *dbpool.Conn
}

func borrow(p *dbpool.Pool) *borrower {
	b := &borrower{request: p.Get()}
	b.poll()
	return b
}

func (b *borrower) poll() {
	var cx *future.Context
	cx, b.waker = probe.NewContext()
	if conn, ready := b.request.Poll(cx).Get(); ready {
		b.conn = conn
		future.Drop(b.request) // as Await does
	}
}

// served polls b if it has been woken, and reports whether it has a connection.
func (b *borrower) served() bool {
	if b.conn == nil && b.waker.Wakes() > 0 {
		b.poll()
	}
	return b.conn != nil
}

func TestHunts_05_TasksTakeTurnsWithAConnection(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		p := dbpool.New(&dbpool.Conn{Name: "db1"})
		line := []*borrower{borrow(p), borrow(p), borrow(p)}
		for len(line) < 6 {
			turn := len(line) - 3
			require.True(t, line[turn].served(), "it is the turn of task %d, which has waited longest, and it has no connection", turn)
			for _, other := range line[turn+1:] {
				require.False(t, other.served(), "the pool has one connection, and two tasks are using it")
			}
			p.Put(nil, line[turn].conn)
			line = append(line, borrow(p))
			require.False(t, line[len(line)-1].served(), "a task that has just come got a connection before those that were waiting")
		}
	})
}

func TestHunts_05_ThePoolKeepsItsSize(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		explorable(t, "dbpool", "Pool.Get", "Pool.Put")
		explore.Check(t, explore.Options{Preemptions: 2}, func(s *explore.Scenario) {
			conn := &dbpool.Conn{Name: "db1"}
			p := dbpool.New(conn)
			borrow(p)
			bob, eve := borrow(p), borrow(p)
			s.Notef("Ann has the only connection. Bob waits, and then Eve")
			s.Go("Ann", func() {
				s.Notef("has finished her query")
				p.Put(nil, conn)
			})
			s.Go("Bob", func() {
				s.Notef("has run out of time")
				future.Drop(bob.request)
			})
			s.Wait()
			if !eve.served() {
				s.Failf("Nobody is using the connection, and Eve still waits for it.")
			}
			if eve.conn != conn {
				s.Failf("Eve got a connection that the pool was not made with.")
			}
			future.Drop(bob.request) // a second Drop is allowed
			if borrow(p).served() {
				s.Failf("The pool has one connection, and two tasks are using it.")
			}
		})
	})
}
