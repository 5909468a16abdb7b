package observe

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel32  = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel32.NewProc("QueryPerformanceCounter")
	frequency = sync.OnceValue(func() int64 { return query(kernel32.NewProc("QueryPerformanceFrequency")) })
)

// stopwatch reads the performance counter. Package time's clock moves in steps of 0.5 to
// 16 ms here, so by it most polls would take no time.
func stopwatch() time.Duration {
	ticks, perSecond := query(counter), frequency()
	const second = int64(time.Second)
	return time.Duration(ticks/perSecond*second + ticks%perSecond*second/perSecond)
}

func query(proc *windows.LazyProc) (n int64) {
	_, _, _ = syscall.SyscallN(proc.Addr(), uintptr(unsafe.Pointer(&n))) // it cannot fail
	return n
}
