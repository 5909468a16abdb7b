package reactor

import (
	"slices"

	future "github.com/edo/edo/chapters/01-future"
)

// This file is for the project "stopping", which makes connections of its own.
// No step uses it.

// AdoptSocket makes a Conn of the socket fd, and has r watch it. From this call
// on, only the Conn's Close may close fd. If AdoptSocket fails, it closes fd.
func (r *Reactor) AdoptSocket(fd int) (*Conn, error) {
	s, err := r.watch(fd)
	if err != nil {
		return nil, err
	}
	return &Conn{source: s}, nil
}

// PollWhenWritable is pollIO in the Writable direction. When c is marked as
// writable, it gives c's descriptor to call. If call returns unix.EAGAIN (on
// Windows, winsock.WSAEWOULDBLOCK), it waits for the next mark. Any other error,
// or nil, is its answer. call must not use c, not even to close it.
func (c *Conn) PollWhenWritable(cx *future.Context, call func(fd int) error) future.Poll[error] {
	result, ready := pollIO(cx, c.source, Writable, func(fd int) (struct{}, error) {
		return struct{}{}, call(fd)
	}).Get()
	if !ready {
		return future.Pending[error]()
	}
	return future.Ready(result.Err)
}

// RaiseFalseAlarm marks every socket as readable and writable, whatever the
// kernel says. It is for tests: a mark only means that a call is worth trying,
// so correct code is not harmed.
func (r *Reactor) RaiseFalseAlarm() {
	r.mu.Lock()
	places := slices.Clone(r.table.places)
	r.mu.Unlock()
	for _, p := range places {
		if p.readiness != nil {
			p.readiness.Set(Readable | Writable)
		}
	}
}
