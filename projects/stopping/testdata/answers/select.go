package stopping

import "math/rand/v2"

//edo:wrong stopping.1 left-first "one side is starved"
func (f *selectFuture[L, R]) Poll(cx *future.Context) future.Poll[Either[L, R]] {
	for _, isLeft := range []bool{true, false} {
		if winner, ready := f.pollSide(cx, isLeft); ready {
			f.Drop()
			return future.Ready(winner)
		}
	}
	return future.Pending[Either[L, R]]()
}

//edo:wrong stopping.1 one-counter-for-all "In a loop with two Selects"
func (f *selectFuture[L, R]) Poll(cx *future.Context) future.Poll[Either[L, R]] {
	leftFirst := turns.Add(1)%2 == 0
	for _, isLeft := range []bool{leftFirst, !leftFirst} {
		if winner, ready := f.pollSide(cx, isLeft); ready {
			f.Drop()
			return future.Ready(winner)
		}
	}
	return future.Pending[Either[L, R]]()
}

var turns atomic.Uint32

//edo:wrong stopping.1 poll-both-then-choose "a message is lost"
func (f *selectFuture[L, R]) Poll(cx *future.Context) future.Poll[Either[L, R]] {
	left, leftReady := f.pollSide(cx, true)
	right, rightReady := f.pollSide(cx, false)
	if !leftReady && !rightReady {
		return future.Pending[Either[L, R]]()
	}
	f.Drop()
	if leftReady && (!rightReady || rand.N(2) == 0) {
		return future.Ready(left)
	}
	return future.Ready(right)
}

//edo:wrong stopping.1 loan-is-the-future "the lent future was dropped"
func Borrow[T any](f future.Future[T]) future.Future[T] { return f }
