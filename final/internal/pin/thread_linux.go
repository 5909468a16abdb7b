package pin

import (
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

func currentThread() int { return unix.Gettid() }

// Start runs main on a thread of its own, which has the given name and is
// bound to one of the CPUs that the process may use. The thread ends with main.
func (w *Worker) Start(name string, main func()) error {
	pinned := make(chan error)
	go func() {
		runtime.LockOSThread()
		if unix.Gettid() == os.Getpid() {
			// The first thread's name and affinity are taken to be those of the whole
			// process. Occupy it, so that a second try lands elsewhere.
			defer runtime.UnlockOSThread()
			pinned <- w.Start(name, main)
			return
		}
		w.thread.Store(int64(currentThread()))
		defer w.thread.Store(0)
		err := bind(w.cx.Worker, name)
		pinned <- err
		if err == nil {
			main()
		}
	}()
	return <-pinned
}

// bind names the calling thread, and keeps it on one CPU.
func bind(worker int, name string) error {
	var allowed, one unix.CPUSet
	if err := unix.SchedGetaffinity(os.Getpid(), &allowed); err != nil {
		return os.NewSyscallError("sched_getaffinity", err)
	}
	var cpus []int
	for cpu := 0; len(cpus) < allowed.Count(); cpu++ {
		if allowed.IsSet(cpu) {
			cpus = append(cpus, cpu)
		}
	}
	one.Set(cpus[worker%len(cpus)])
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		return os.NewSyscallError("sched_setaffinity", err)
	}
	comm := append([]byte(name), 0) // the kernel keeps the first 15 bytes
	_, _, errno := unix.RawSyscall(unix.SYS_PRCTL, unix.PR_SET_NAME, uintptr(unsafe.Pointer(&comm[0])), 0)
	if errno != 0 {
		return os.NewSyscallError("prctl", errno)
	}
	return nil
}
