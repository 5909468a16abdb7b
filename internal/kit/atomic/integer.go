package atomic

import (
	"sync/atomic"
	"unsafe"

	"github.com/edo/edo/internal/kit/explore/sched"
)

type (
	// An Int32 is an atomic int32. The zero value is 0.
	Int32 struct{ integer[int32] }
	// An Int64 is an atomic int64. The zero value is 0.
	Int64 struct{ integer[int64] }
	// A Uint32 is an atomic uint32. The zero value is 0.
	Uint32 struct{ integer[uint32] }
	// A Uint64 is an atomic uint64. The zero value is 0.
	Uint64 struct{ integer[uint64] }
	// A Uintptr is an atomic uintptr. The zero value is 0.
	Uintptr struct{ integer[uintptr] }

	// Value is the standard one. The explorer does not switch threads at it.
	Value = atomic.Value
)

type number interface {
	int32 | int64 | uint32 | uint64 | uintptr
}

// An integer keeps its value in the top bits of a word, so that a 32-bit integer
// overflows there just as it would by itself.
type integer[T number] struct{ v atomic.Uint64 }

func pack[T number](value T) uint64 { return uint64(value) << (64 - 8*unsafe.Sizeof(value)) }

func unpack[T number](word uint64) T { return T(word >> (64 - 8*unsafe.Sizeof(T(0)))) }

func (x *integer[T]) cell() cell[T] {
	return cell[T]{
		at:   unsafe.Pointer(x),
		peek: func() T { return unpack[T](x.v.Load()) },
		poke: func(value T) { x.v.Store(pack(value)) },
	}
}

// Load returns the value.
func (x *integer[T]) Load() T {
	if r := sched.Current(); r != nil {
		return x.cell().load(r)
	}
	return unpack[T](x.v.Load())
}

// Store sets the value.
func (x *integer[T]) Store(value T) {
	if r := sched.Current(); r != nil {
		x.cell().store(r, value)
		return
	}
	x.v.Store(pack(value))
}

// Swap sets the value and returns the old one.
func (x *integer[T]) Swap(value T) (old T) {
	if r := sched.Current(); r != nil {
		return x.cell().swap(r, value)
	}
	return unpack[T](x.v.Swap(pack(value)))
}

// CompareAndSwap sets the value if it is old, and reports whether it did.
func (x *integer[T]) CompareAndSwap(old, value T) (swapped bool) {
	if r := sched.Current(); r != nil {
		return x.cell().compareAndSwap(r, old, value)
	}
	return x.v.CompareAndSwap(pack(old), pack(value))
}

// Add adds delta and returns the new value.
func (x *integer[T]) Add(delta T) (sum T) {
	if r := sched.Current(); r != nil {
		return x.cell().update(r, sched.Update, "Add", func(old T) T { return old + delta }) + delta
	}
	return unpack[T](x.v.Add(pack(delta)))
}

// And clears the bits that are not in mask, and returns the old value.
func (x *integer[T]) And(mask T) (old T) {
	if r := sched.Current(); r != nil {
		return x.cell().update(r, sched.Update, "And", func(old T) T { return old & mask })
	}
	return unpack[T](x.v.And(pack(mask)))
}

// Or sets the bits that are in mask, and returns the old value.
func (x *integer[T]) Or(mask T) (old T) {
	if r := sched.Current(); r != nil {
		return x.cell().update(r, sched.Update, "Or", func(old T) T { return old | mask })
	}
	return unpack[T](x.v.Or(pack(mask)))
}
