package rawsock

import (
	"errors"
	"slices"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/edo/edo/internal/kit/winsock"
)

// A PollFd is one entry of the list that Poll takes.
type PollFd = winsock.PollFd

// The flags of a PollFd, and the errors of a call that was interrupted or would have had to wait.
const (
	POLLIN   = winsock.POLLIN
	POLLOUT  = winsock.POLLOUT
	POLLERR  = winsock.POLLERR
	POLLHUP  = winsock.POLLHUP
	POLLNVAL = winsock.POLLNVAL
	EINTR    = windows.WSAEINTR
	EAGAIN   = winsock.WSAEWOULDBLOCK
)

// These are Winsock's calls.
var (
	Close       = winsock.Close
	Pair        = winsock.Pair
	Peek        = winsock.Peek
	Read        = winsock.Recv
	SetNonblock = winsock.SetNonblock
	Socket      = winsock.Socket
	Write       = winsock.Send
)

// Handle returns fd as package syscall takes it.
func Handle(fd int) syscall.Handle { return syscall.Handle(fd) }

// Entry returns the PollFd that asks about the given events of fd.
func Entry(fd int, events int16) PollFd { return PollFd{Fd: windows.Handle(fd), Events: events} }

// hangUpPause is how often, in milliseconds, an idle Poll tells a writer that its
// peer has finished sending.
const hangUpPause = 10

// Poll is winsock.Poll, with two of its differences from poll(2) made harmless.
//
// WSAPoll reports POLLHUP at once, asked or not, when a peer has only finished
// sending. A writer that waits for that peer to read would spin. So if there is no
// other news, Poll first waits a little for the other entries.
//
// And WSAPoll can fail if another thread has just closed one of the sockets. Poll
// then reports nothing, and its caller makes a new list.
func Poll(entries []PollFd, milliseconds int) (int, error) {
	n, err := winsock.Poll(entries, milliseconds)
	if n > 0 && milliseconds != 0 {
		others := slices.DeleteFunc(slices.Clone(entries), func(e PollFd) bool { return e.Events == POLLOUT && e.Revents == POLLHUP })
		if len(others) > 0 && len(others)+n == len(entries) {
			if milliseconds < 0 || milliseconds > hangUpPause {
				milliseconds = hangUpPause
			}
			_, _ = winsock.Poll(others, milliseconds) // the next call repeats any error
			n, err = winsock.Poll(entries, 0)
		}
	}
	if errors.Is(err, windows.WSAENOTSOCK) {
		for i := range entries {
			entries[i].Revents = 0
		}
		return 0, nil
	}
	return n, err
}

// backlog is SOMAXCONN_HINT(65535). Plain SOMAXCONN gives only 200 on a desktop.
const backlog = -65535

// reuseAddress has nothing to do: Windows gives a restarted server its port.
// There, SO_REUSEADDR would let a second server take a port that is in use.
func reuseAddress(int) error { return nil }
