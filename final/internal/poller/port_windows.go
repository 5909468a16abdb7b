package poller

import (
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var getQueuedCompletionStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetQueuedCompletionStatusEx")

// A completion is an OVERLAPPED_ENTRY: the news that the kernel has finished with a request.
type completion struct {
	_       uintptr
	request *windows.Overlapped // nil for an interrupt
	_       uintptr
	_       uint32
}

// dequeue takes completions from port into buf, oldest first. It waits for the first
// for at most timeout.
func dequeue(port windows.Handle, buf []completion, timeout time.Duration) ([]completion, error) {
	var n uint32
	ok, _, errno := syscall.SyscallN(getQueuedCompletionStatusEx.Addr(), uintptr(port), uintptr(unsafe.Pointer(&buf[0])), uintptr(len(buf)),
		uintptr(unsafe.Pointer(&n)), uintptr(uint32(milliseconds(timeout))), 0)
	switch {
	case uint32(ok) != 0:
		return buf[:n], nil
	case errno == windows.WAIT_TIMEOUT:
		return nil, nil
	}
	return nil, os.NewSyscallError("GetQueuedCompletionStatusEx", errno)
}
