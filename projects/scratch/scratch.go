// Package scratch is the last project: a whole runtime, written from an empty
// file. Its promises are in runtime.go.
package scratch

// New starts a [Runtime] with the given number of workers, which is at least 1.
//
// From stage 2 on, the tests run it under the explorer, which must see every
// wait. So take locks, atomics and goroutines (sync.Go) from internal/kit, and
// use no channels, no timers of package time and no random numbers. Open no
// descriptor, and wait in no system call, before the first Sleep, Readable or
// Writable.
//
//edo:step scratch.1
func New(workers int) Runtime {
	if workers < 1 {
		panic("scratch: a runtime needs at least one worker")
	}
	p := newPool(workers)
	for _, w := range p.workers {
		p.threads.Go(w.loop)
	}
	return p
}
