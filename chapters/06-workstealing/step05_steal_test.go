package workstealing

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/harness"
)

// A watchedQueue counts the thieves that visit it.
type watchedQueue struct {
	lockedQueue
	visits int
}

func (q *watchedQueue) stealHalf() []*waker.Task {
	q.visits++
	return q.lockedQueue.stealHalf()
}

func TestStep6_05_FindsTheOnlyTaskWhereverItIs(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, idle := stopped(4)
		for round := range 64 {
			thief, victim := round%4, round/4%4
			if thief != victim {
				fill(s.workers[victim].local, "A")
				require.Equal(t, "A", spell(s.workers[thief].steal()), "Worker %d had a task, and worker %d did not come back with it. Wherever the search starts, it must go all the way around.", victim, thief)
				require.Empty(t, drain(s.workers[thief].local), "The task that steal returns must not be in a queue as well, or it would run twice.")
			}
		}
		require.Empty(t, idle.calls, "The thief took one task and will run it. There is nothing to wake another worker for.")
	})
}

func TestStep6_05_KeepsTheRestAndTellsTheOthers(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		for _, c := range halves[3:] {
			s, idle := stopped(2)
			thief := s.workers[0]
			fill(s.workers[1].local, c.queue)
			queuedAtNotify := 0
			idle.onNotify = func() { queuedAtNotify = thief.local.len() }
			got := spell(thief.steal())
			require.Contains(t, c.loot, got, "steal must return one of the tasks that it took.")
			require.Equal(t, strings.Replace(c.loot, got, "", 1), drain(thief.local), "The thief took %s and returned %s. The rest belong in its own queue, in order.", c.loot, got)
			require.True(t, len(idle.calls) > 0, "While the thief held the stolen tasks they were in no queue, and a worker may have gone to sleep because it saw none. Nobody was notified.")
			require.Equal(t, len(c.loot)-1, queuedAtNotify, "The thief notified before the other stolen tasks were in its queue, where other workers can find them.")
		}
	})
}

func TestStep6_05_VisitsEachOtherWorkerOnce(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("No worker has a task, so steal must give up after visiting each worker once, and return nil. A scheduler may have only one worker.")
		for _, workers := range []int{4, 1} {
			s, _ := stopped(workers)
			queues := make([]watchedQueue, workers)
			for i, w := range s.workers {
				w.local = &queues[i]
			}
			require.Nil(t, s.workers[0].steal(), "No worker had a task.")
			require.Zero(t, queues[0].visits, "The worker tried to steal from itself.")
			for i := range queues {
				require.LessOrEqual(t, queues[i].visits, 1, "Worker %d was visited more than once in one search.", i)
			}
		}
	})
}

func TestStep6_05_RobsOneVictimPickedAtRandom(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := stopped(4)
		robbed := map[int]bool{}
		for tick := range 100 {
			s.workers[0].tick = tick
			for _, w := range s.workers[1:] {
				fill(w.local, "A")
			}
			s.workers[0].steal()
			victims := 0
			for i, w := range s.workers[1:] {
				if drain(w.local) == "" {
					robbed[i+1] = true
					victims++
				}
			}
			require.Equal(t, 1, victims, "Three workers had a task each. The thief must stop at the first that gives anything.")
		}
		require.True(t, len(robbed) == 3, "In 100 searches, some worker was never the first victim. If thieves all start in one place, they all queue for one lock.")
	})
}

// A contestedQueue has a task until a thief comes: its owner always gets there first.
type contestedQueue struct{ lockedQueue }

func (*contestedQueue) len() int { return 1 }

func TestStep6_05_AVictimMayGiveNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		const why = "A victim's len was 1, and then its stealHalf gave nothing, since its owner had taken the task.\nOnly the result of stealHalf can be trusted. If that is empty, go on to the next worker."
		harness.IfStuck(why)
		s, _ := stopped(3)
		s.workers[1].local = new(contestedQueue)
		for tick := range 20 {
			s.workers[0].tick = tick
			fill(s.workers[2].local, "A")
			require.Equal(t, "A", spell(s.workers[0].steal()), why)
		}
	})
}

func TestStep6_05_LeavesTheSlotAlone(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s, _ := stopped(2)
		s.workers[1].lifo = task('A')
		require.Equal(t, ".", spell(s.workers[0].steal()), "The thief took the task in another worker's LIFO slot. No lock guards that field, so only its own worker may touch it.")
	})
}
