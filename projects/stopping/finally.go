package stopping

import future "github.com/edo/edo/chapters/01-future"

// finally returns f with a cleanup, which runs once, after f has finished or been
// dropped. Unlike a defer in an async body, it runs even if f was never polled.
func finally[T any](f future.Future[T], cleanup func()) future.Future[T] {
	return &finallyFuture[T]{f, cleanup}
}

type finallyFuture[T any] struct {
	inner   future.Future[T]
	cleanup func() // nil once it has run
}

func (f *finallyFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	answer := f.inner.Poll(cx)
	if _, ready := answer.Get(); ready {
		f.Drop()
	}
	return answer
}

func (f *finallyFuture[T]) Drop() {
	if cleanup := f.cleanup; cleanup != nil {
		f.cleanup = nil
		future.Drop(f.inner)
		cleanup()
	}
}
