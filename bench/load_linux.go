package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/netip"
	"time"

	"golang.org/x/sys/unix"
)

var request = bytes.Repeat([]byte("edo "), 16)

// A load is many clients on one thread and one epoll instance, so that it leaves
// the server as much of the machine as it can. Each has one request out at a time.
type load struct {
	epoll   int
	clients []client
}

type client struct {
	fd, left, received int
	sent               time.Time
}

func connect(server netip.AddrPort, clients int) (*load, error) {
	epoll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	l := &load{epoll: epoll}
	for range clients {
		if err := l.add(&unix.SockaddrInet4{Addr: server.Addr().As4(), Port: int(server.Port())}); err != nil {
			l.close()
			return nil, fmt.Errorf("connecting: %w", err)
		}
	}
	return l, nil
}

func (l *load) add(server unix.Sockaddr) error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	event := unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(len(l.clients))}
	l.clients = append(l.clients, client{fd: fd})
	return errors.Join(
		unix.SetsockoptInt(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1),
		unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1}), // leaves no port in TIME_WAIT
		unix.Connect(fd, server),
		unix.EpollCtl(l.epoll, unix.EPOLL_CTL_ADD, fd, &event))
}

func (l *load) close() {
	for _, c := range l.clients {
		unix.Close(c.fd)
	}
	unix.Close(l.epoll)
}

// run has each client make the given number of requests, and returns how long each reply took.
func (l *load) run(requests int) ([]time.Duration, error) {
	for i := range l.clients {
		l.clients[i].left = requests
		if err := l.clients[i].send(); err != nil {
			return nil, err
		}
	}
	delays := make([]time.Duration, 0, requests*len(l.clients))
	events, buf := make([]unix.EpollEvent, 1024), make([]byte, 2*len(request))
	for len(delays) < cap(delays) {
		n, err := unix.EpollWait(l.epoll, events, -1)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return nil, err
		}
		for _, event := range events[:max(n, 0)] {
			c := &l.clients[event.Fd]
			whole, err := c.receive(buf)
			if whole {
				delays = append(delays, time.Since(c.sent))
				err = c.send()
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return delays, nil
}

func (c *client) send() error {
	if c.left == 0 {
		return nil
	}
	c.left, c.received, c.sent = c.left-1, 0, time.Now()
	_, err := unix.Write(c.fd, request)
	return err
}

func (c *client) receive(buf []byte) (whole bool, err error) {
	n, err := unix.Read(c.fd, buf)
	switch {
	case err != nil:
		return false, fmt.Errorf("reading a reply: %w", err)
	case n == 0:
		return false, errors.New("the server hung up")
	case !bytes.HasPrefix(request[c.received:], buf[:n]):
		return false, fmt.Errorf("the server sent %q, which is not the request", buf[:n])
	}
	c.received += n
	return c.received == len(request), nil
}
