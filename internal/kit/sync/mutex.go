package sync

import (
	"sync"
	"unsafe"

	"github.com/edo/edo/internal/kit/explore/sched"
)

// A Mutex is a lock that one thread holds at a time. The zero value is unlocked.
type Mutex struct {
	real  sync.Mutex
	model exclusive
}

// Lock waits until m is free and takes it.
func (m *Mutex) Lock() {
	r := sched.Current()
	if r == nil {
		m.real.Lock()
		return
	}
	r.Before(sched.Lock, unsafe.Pointer(m), &m.model)
	m.model.holder = r.Running()
	r.After(unsafe.Pointer(m), sched.Passed, says("Lock"))
}

// TryLock takes m if it is free, and reports whether it did.
func (m *Mutex) TryLock() bool {
	r := sched.Current()
	if r == nil {
		return m.real.TryLock()
	}
	return try(r, unsafe.Pointer(m), "TryLock", &m.model, func() { m.model.holder = r.Running() })
}

// Unlock frees m, which must be locked.
func (m *Mutex) Unlock() {
	r := sched.Current()
	if r == nil {
		m.real.Unlock()
		return
	}
	r.Before(sched.Unlock, unsafe.Pointer(m), nil)
	m.model.release(r, "unlocked a mutex that is not locked")
	r.After(unsafe.Pointer(m), sched.Passed, says("Unlock"))
}

// exclusive is a lock as the explorer sees it. A holder from an earlier run
// does not count, so a schedule that ended early leaves nothing locked.
type exclusive struct{ holder *sched.Thread }

func (e *exclusive) Open() bool      { return !e.holder.In(sched.Current()) }
func (e *exclusive) Contended() bool { return true }

func (e *exclusive) Why(waiter *sched.Thread) string {
	switch {
	case e.holder == waiter:
		return "waits for a lock that it already holds"
	case e.holder.Done():
		return "waits for a lock that " + e.holder.Name + " never unlocked"
	}
	return "waits for a lock that " + e.holder.Name + " holds"
}

func (e *exclusive) release(r *sched.Run, misuse string) {
	if e.Open() {
		r.Fail(sched.Misuse, misuse)
	}
	e.holder = nil
}

// try calls take if the barrier is open, without waiting for it.
func try(r *sched.Run, lock unsafe.Pointer, method string, barrier sched.Barrier, take func()) bool {
	r.Before(sched.Update, lock, nil)
	if !barrier.Open() {
		r.After(lock, sched.Looked, func() string { return method + " fails" })
		return false
	}
	take()
	r.After(lock, sched.Passed, says(method))
	return true
}
