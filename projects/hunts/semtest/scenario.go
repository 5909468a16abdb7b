// Package semtest is a test for semaphores, which the explorer runs.
package semtest

import (
	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/probe"
)

// Scenario fails, under some schedule with at most one preemption, if the
// semaphores that newSemaphore makes break a promise of Semaphore. If they keep
// the promises, it passes under every schedule. It may make any number of them.
//
//edo:step hunts.8
func Scenario(s *explore.Scenario, newSemaphore func(permits int) Semaphore) {
	twoWantOnePermit(s, newSemaphore(1))
	aReleaseRacesAPoll(s, newSemaphore(1))
	twoReleasesRace(s, newSemaphore(2))
	aWaiterMoves(s, newSemaphore(1))
	aWaiterLeaves(s, newSemaphore(1))
}

// try polls f once, with a new waker.
func try(f future.Future[struct{}]) (ready bool, w *probe.Waker) {
	cx, w := probe.NewContext()
	_, ready = f.Poll(cx).Get()
	return ready, w
}

func mustTake(s *explore.Scenario, sem Semaphore) {
	if ready, _ := try(sem.Acquire()); !ready {
		s.Failf("a permit is lost")
	}
}

func twoWantOnePermit(s *explore.Scenario, sem Semaphore) {
	var first, second bool
	s.Go("first", func() { first, _ = try(sem.Acquire()) })
	s.Go("second", func() { second, _ = try(sem.Acquire()) })
	s.Wait()
	if first && second {
		s.Failf("two tasks hold one permit")
	}
}

func aReleaseRacesAPoll(s *explore.Scenario, sem Semaphore) {
	mustTake(s, sem)
	var ready bool
	var w *probe.Waker
	s.Go("waiter", func() { ready, w = try(sem.Acquire()) })
	s.Go("holder", sem.Release)
	s.Wait()
	if !ready && w.Wakes() == 0 {
		s.Failf("a task sleeps beside a permit")
	}
}

func twoReleasesRace(s *explore.Scenario, sem Semaphore) {
	mustTake(s, sem)
	mustTake(s, sem)
	s.Go("one holder", sem.Release)
	s.Go("the other holder", sem.Release)
	s.Wait()
	mustTake(s, sem)
	mustTake(s, sem)
}

func aWaiterMoves(s *explore.Scenario, sem Semaphore) {
	mustTake(s, sem)
	waiter := sem.Acquire()
	try(waiter)
	_, latest := try(waiter)
	sem.Release()
	if latest.Wakes() == 0 {
		s.Failf("the waker of the latest poll was not woken")
	}
}

func aWaiterLeaves(s *explore.Scenario, sem Semaphore) {
	mustTake(s, sem)
	waiter := sem.Acquire()
	try(waiter)
	sem.Release()
	future.Drop(waiter)
	mustTake(s, sem)
}
