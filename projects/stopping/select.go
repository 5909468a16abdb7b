package stopping

import (
	"math/rand/v2"

	future "github.com/edo/edo/chapters/01-future"
)

// Select returns the future of whichever of left and right finishes first. By
// the time it is Ready, the other has been dropped. Dropping it drops both.
//
// No value is lost: a future that has answered Ready is the winner. No side is
// starved: wherever a program calls Select again and again with two futures that
// are both ready, each side wins at least one time in ten.
//
//edo:step stopping.1
func Select[L, R any](left future.Future[L], right future.Future[R]) future.Future[Either[L, R]] {
	return &selectFuture[L, R]{left, right}
}

type selectFuture[L, R any] struct {
	left  future.Future[L]
	right future.Future[R]
}

func (f *selectFuture[L, R]) Poll(cx *future.Context) future.Poll[Either[L, R]] {
	// A loop makes a new Select each time, so there is nowhere to remember whose
	// turn it is. Chance needs no memory.
	leftFirst := rand.N(2) == 0
	for _, isLeft := range [...]bool{leftFirst, !leftFirst} {
		if winner, ready := f.pollSide(cx, isLeft); ready {
			f.Drop()
			return future.Ready(winner)
		}
	}
	return future.Pending[Either[L, R]]()
}

func (f *selectFuture[L, R]) pollSide(cx *future.Context, isLeft bool) (v Either[L, R], ready bool) {
	v.IsLeft = isLeft
	if isLeft {
		v.Left, ready = f.left.Poll(cx).Get()
	} else {
		v.Right, ready = f.right.Poll(cx).Get()
	}
	return v, ready
}

func (f *selectFuture[L, R]) Drop() {
	future.Drop(f.left)
	future.Drop(f.right)
}

// Borrow lends f. The loan gives f's answers, but dropping it leaves f alive,
// with its progress. The lender must still finish f or drop it.
//
//edo:step stopping.1
func Borrow[T any](f future.Future[T]) future.Future[T] {
	return future.Func[T](f.Poll)
}
