//go:build darwin || freebsd

// Package bsd is all that the kqueue back end needs of a BSD kernel, under the names
// that x/sys/unix gives it. It is a package so that tests on Linux can put a stand-in
// in its place.
package bsd

import "golang.org/x/sys/unix"

type Kevent_t = unix.Kevent_t

const (
	EVFILT_READ  = unix.EVFILT_READ
	EVFILT_WRITE = unix.EVFILT_WRITE
	EVFILT_USER  = unix.EVFILT_USER
	EV_ADD       = unix.EV_ADD
	EV_DELETE    = unix.EV_DELETE
	EV_CLEAR     = unix.EV_CLEAR
	EV_EOF       = unix.EV_EOF
	NOTE_TRIGGER = unix.NOTE_TRIGGER
)

func SetKevent(k *Kevent_t, fd, filter, flags int) { unix.SetKevent(k, fd, filter, flags) }

func Kqueue() (int, error) { return unix.Kqueue() }

func Kevent(kq int, changes, events []Kevent_t, timeout *unix.Timespec) (int, error) {
	return unix.Kevent(kq, changes, events, timeout)
}

func Close(kq int) { unix.Close(kq) }
