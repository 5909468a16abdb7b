// Epoll shows the least possible cost: an echo server that is one thread, one loop and no runtime.
// It is fit only for the benchmark's load, whose writes always find room.
package main

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/edo/edo/bench/internal/job"
)

func main() { job.Main(map[string]func(job.Job) job.Result{"echo": serve}) }

func serve(job.Job) job.Result {
	listener := job.Must(unix.Socket(unix.AF_INET, unix.SOCK_STREAM, 0))
	job.Check(unix.Bind(listener, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	job.Check(unix.Listen(listener, unix.SOMAXCONN))
	fmt.Printf("127.0.0.1:%d\n", job.Must(unix.Getsockname(listener)).(*unix.SockaddrInet4).Port)

	epoll := job.Must(unix.EpollCreate1(0))
	watch := func(fd int, events uint32) {
		job.Check(unix.EpollCtl(epoll, unix.EPOLL_CTL_ADD, fd, &unix.EpollEvent{Events: events, Fd: int32(fd)}))
	}
	watch(listener, unix.EPOLLIN)

	events, buf := make([]unix.EpollEvent, 1024), make([]byte, job.Buffer)
	for {
		n, err := unix.EpollWait(epoll, events, -1)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		for _, event := range events[:job.Must(n, err)] {
			if fd := int(event.Fd); fd == listener {
				conn, _, err := unix.Accept4(listener, unix.SOCK_NONBLOCK)
				job.Check(err)
				job.Check(unix.SetsockoptInt(conn, unix.IPPROTO_TCP, unix.TCP_NODELAY, 1))
				watch(conn, unix.EPOLLIN|unix.EPOLLET)
			} else if n := transfer(unix.SYS_RECVFROM, fd, buf); n > 0 {
				transfer(unix.SYS_SENDTO, fd, buf[:n])
			}
		}
	}
}

// transfer is recv or send, the cheapest way: it does not tell Go's scheduler.
func transfer(call uintptr, fd int, buf []byte) int {
	n, _, _ := unix.RawSyscall6(call, uintptr(fd), uintptr(unsafe.Pointer(&buf[0])), uintptr(len(buf)), 0, 0, 0)
	return int(n)
}
