package timer

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/probe"
)

// slowReply returns a future of 7 that is Pending until its Finish is called.
func slowReply(t *testing.T) *probe.Script[int] {
	reply := probe.NewScript(t, "The inner future", probe.Never, 7)
	reply.Silent = true
	return reply
}

func TestStep5_09_AValueInTimeWins(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r, reply := newRig(t), slowReply(t)
		f := Timeout(r.Driver, 30*ms, reply)
		cx, w := probe.NewContext()
		require.False(t, isReady(f.Poll(cx)), "Neither the inner future nor the limit is Ready, so the timeout must be Pending.")
		require.Zero(t, w.Wakes(), "The timeout woke its own task. Waking is its children's job.")
		require.Zero(t, reply.Drops(), "The inner future was dropped while it still had time.")

		r.pass(10 * ms)
		reply.Finish()
		require.Equal(t, 1, w.Wakes(), "The inner future must be polled with cx, so that it can wake the task.")
		got, ready := f.Poll(cx).Get()
		require.True(t, ready, "The inner future is Ready, and the timeout is not.")
		require.Equal(t, future.Result[int]{Value: 7}, got, "A value that comes in time is the result, with no error.")
		require.Empty(t, r.waiting(), "The inner future won, and the limit's timer is still in the store. Drop the loser.")
	})
}

func TestStep5_09_TheLimitEndsTheWait(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r, reply := newRig(t), slowReply(t)
		got := finish(r, "The timeout", Timeout(r.Driver, 30*ms, reply))

		require.ErrorIs(t, got.Err, context.DeadlineExceeded, "The inner future never finished, so the result must be this error.")
		require.Equal(t, 30*ms, r.elapsed(), "A timeout of 30ms ended at the wrong time.")
		require.True(t, reply.Drops() > 0, "The limit won, and the inner future was not dropped. It would keep whatever it holds. Drop the loser.")
	})
}

func TestStep5_09_PollsDoNotPutTheLimitOff(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		f := Timeout(r.Driver, 30*ms, slowReply(t))
		for range 3 {
			require.False(t, isReady(f.Poll(newContext())), "A timeout of 30ms ended early, at %v.", r.elapsed())
			r.pass(10 * ms)
		}
		require.True(t, isReady(f.Poll(newContext())), "30ms have passed since the first poll. The polls in between must not start the limit again.")
	})
}

func TestStep5_09_AValueBeatsALimitThatIsUpToo(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r, reply := newRig(t), slowReply(t)
		f := Timeout(r.Driver, 30*ms, reply)
		f.Poll(newContext())
		reply.Finish()
		r.pass(time.Second)

		got, _ := f.Poll(newContext()).Get()
		require.Equal(t, future.Result[int]{Value: 7}, got, "The value came in time, but the task was polled late, and a finished job was thrown away.\nPoll the inner future first.")
	})
}

func TestStep5_09_DropGivesUpOnBoth(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r, reply := newRig(t), slowReply(t)
		f := Timeout(r.Driver, 30*ms, reply)
		f.Poll(newContext())
		f.Drop()
		require.True(t, reply.Drops() > 0, "The timeout was dropped, and its inner future was not. A Drop must go all the way down the tree.")
		require.Empty(t, r.waiting(), "The timeout was dropped, and its limit's timer is still in the store.")
	})
}

func TestStep5_09_TimeoutsNest(t *testing.T) {
	harness.RunVirtual(t, func(t *testing.T) {
		r := newRig(t)
		got := finish(r, "The outer timeout", Timeout(r.Driver, 10*ms, Timeout(r.Driver, time.Minute, r.Sleep(time.Hour))))
		require.ErrorIs(t, got.Err, context.DeadlineExceeded, "The outer limit is the nearest, and must win.")
		require.Empty(t, r.waiting(), "A timeout around a timeout around a sleep has expired, and left timers in the store.")
	})
}
