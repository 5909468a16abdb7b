package sys

import (
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// DuplicateHandle returns another handle for what h stands for. No child process
// inherits it. Its error is named.
func DuplicateHandle(h uintptr) (copied windows.Handle, err error) {
	self := windows.CurrentProcess()
	err = windows.DuplicateHandle(self, windows.Handle(h), self, &copied, 0, false, windows.DUPLICATE_SAME_ACCESS)
	return copied, Named("duplicatehandle", err)
}

// CancelIO makes every read and write of f that has to wait fail with
// ERROR_OPERATION_ABORTED, until stop is called. Meanwhile f may be closed.
//
// Windows cancels only the calls that have begun, and a goroutine may be just about to
// make one. So this asks again and again. That is also why os.File's Close, which asks
// at most once, can wait for ever.
func CancelIO(f *os.File) (stop func()) {
	var h windows.Handle
	if raw, err := f.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { h, _ = DuplicateHandle(fd) })
	}
	if h == 0 { // f is closed
		return func() {}
	}
	_ = windows.CancelIoEx(h, nil) // it fails if no call is waiting
	stopped := make(chan struct{})
	go func() {
		for {
			select {
			case <-stopped:
				return
			case <-time.After(time.Millisecond):
				_ = windows.CancelIoEx(h, nil)
			}
		}
	}()
	return func() {
		stopped <- struct{}{}
		_ = windows.CloseHandle(h)
	}
}
