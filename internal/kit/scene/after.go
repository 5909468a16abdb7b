package scene

import future "github.com/edo/edo/chapters/01-future"

// After returns f, with a call of tell after each of its polls.
func After[T any](f future.Future[T], tell func(cx *future.Context, v T, ready bool)) future.Future[T] {
	return future.Func[T](func(cx *future.Context) future.Poll[T] {
		answer := f.Poll(cx)
		v, ready := answer.Get()
		tell(cx, v, ready)
		return answer
	})
}
