package future

// Do is [Async] for a body with no result.
func Do(body func(co *Co)) Future[struct{}] {
	return Async(func(co *Co) struct{} {
		body(co)
		return struct{}{}
	})
}

// TryAsync is [Async] for a body that can fail. Await it with [Try].
func TryAsync[T any](body func(co *Co) (T, error)) Future[Result[T]] {
	return Async(func(co *Co) Result[T] { return ResultOf(body(co)) })
}
