//go:build !windows

package reactor

//edo:wrong 4.10 eintr-is-a-failure "gave EINTR as a result"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		switch {
		case errors.Is(err, unix.EAGAIN):
			s.readiness.Clear(direction, tick)
			s.rearm(direction)
		default:
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
	}
}
