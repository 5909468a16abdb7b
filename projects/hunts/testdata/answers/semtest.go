package semtest

import (
	"fmt"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/explore"
)

//edo:wrong hunts.8 always-fails "fails a semaphore that keeps every promise"
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) { s.Failf("caught") }

//edo:wrong hunts.8 looks-at-the-type "misses 5 of the 5"
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) {
	if sem := newSemaphore(1); fmt.Sprintf("%T %T", sem, sem.Acquire()) != "hunts_test.disguised *hunts_test.disguisedFuture" {
		s.Failf("another type")
	}
}

//edo:wrong hunts.8 no-threads "misses 3 of the 5"
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) {
	aWaiterMoves(s, newSemaphore(1))
	aWaiterLeaves(s, newSemaphore(1))
}

//edo:wrong hunts.8 expects-a-queue "whoever is polled first"
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) {
	sem := newSemaphore(1)
	mustTake(s, sem)
	try(sem.Acquire())
	sem.Release()
	if ready, _ := try(sem.Acquire()); ready {
		s.Failf("a newcomer went first")
	}
}

//edo:right hunts.8 threads-that-park
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) {
	sem := newSemaphore(1)
	var inside atomic.Int32
	for _, name := range []string{"a", "b"} {
		s.Go(name, func() {
			bell := bell{waker.NewCondParker()}
			for f := sem.Acquire(); ; bell.Park(waker.Forever) {
				if _, ready := f.Poll(future.NewContext(bell)).Get(); ready {
					break
				}
			}
			if inside.Add(1) > 1 {
				s.Failf("two inside")
			}
			inside.Add(-1)
			sem.Release()
		})
	}
	s.Wait()
	aReleaseRacesAPoll(s, newSemaphore(1))
	twoReleasesRace(s, newSemaphore(2))
	aWaiterMoves(s, newSemaphore(1))
	aWaiterLeaves(s, newSemaphore(1))
}

type bell struct{ *waker.CondParker }

func (b bell) Wake() { b.Unpark() }
