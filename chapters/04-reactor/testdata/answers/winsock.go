//go:build windows

package reactor

//edo:wrong 4.1 winsock-receiver-blocks "blocking descriptor"
func openBell() (bell, error) {
	fd, handle, err := winsock.Pair()
	if err != nil {
		return bell{}, err
	}
	return bell{fd: fd, handle: handle}, winsock.SetNonblock(handle, true)
}

//edo:wrong 4.1 winsock-sender-blocks "blocking descriptor"
func openBell() (bell, error) {
	fd, handle, err := winsock.Pair()
	if err != nil {
		return bell{}, err
	}
	return bell{fd: fd, handle: handle}, winsock.SetNonblock(fd, true)
}

//edo:wrong 4.1 winsock-hides-the-error "did not return the error"
func openBell() (bell, error) {
	fd, handle, _ := winsock.Pair()
	_ = winsock.SetNonblock(fd, true)
	_ = winsock.SetNonblock(handle, true)
	return bell{fd: fd, handle: handle}, nil
}

//edo:wrong 4.1 winsock-rings-the-wrong-end "not readable after ring"
func (b bell) ring() {
	_, _ = winsock.Send(b.fd, []byte{1})
}

//edo:wrong 4.10 winsock-waits-for-eagain "No Winsock call gives"
func pollIO[T any](cx *future.Context, s *source, direction Ready, call func(fd int) (T, error)) future.Poll[future.Result[T]] {
	for {
		tick, ready := s.readiness.Poll(cx, direction).Get()
		if !ready {
			return future.Pending[future.Result[T]]()
		}
		v, err := attempt(s, call)
		if !errors.Is(err, syscall.EAGAIN) {
			return future.Ready(future.Result[T]{Value: v, Err: err})
		}
		s.readiness.Clear(direction, tick)
		s.rearm(direction)
	}
}
