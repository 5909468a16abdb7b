package task

import (
	"errors"
	"reflect"
)

// ErrDropped is the panic that unwinds an async body that has been dropped.
var ErrDropped = errors.New("future: this Async was dropped, and is unwinding")

// PolledLate is the panic of a future that has ended, after the future's name.
const PolledLate = "polled after it was ready or dropped; a Select, Choose or Timeout drops what it is given, " +
	"so to wait for a future again, lend it with future.Borrow"

type dropper interface{ Drop() }

// A PollDropper is a future that costs less to drop if the caller is in a poll,
// and says so: it is an Async, or may hold one. With a nil context, DropIn is Drop.
type PollDropper interface{ DropIn(cx *Context) }

// DropIn drops a future from the poll that has cx or, with nil, from anywhere.
func DropIn[F any](cx *Context, future F) {
	switch f := any(future).(type) {
	case PollDropper:
		f.DropIn(cx)
	case dropper:
		f.Drop()
	}
}

// DropValue calls v's Drop method, if it has one and is not a nil pointer. If v is
// a slice, as the result of a join is, it drops the elements.
func DropValue[T any](v T) {
	boxed := any(v)
	value := reflect.ValueOf(boxed)
	switch d, ok := boxed.(dropper); {
	case value.Kind() == reflect.Pointer && value.IsNil():
	case ok:
		d.Drop()
	case value.Kind() == reflect.Slice && holdsDroppers(value.Type()):
		elements := make([]any, value.Len())
		for i := range elements {
			elements[i] = value.Index(i).Interface()
		}
		DropEach(elements, DropValue[any])
	}
}

// holdsDroppers looks through slices of slices, but not through named ones: those
// can contain themselves.
func holdsDroppers(slice reflect.Type) bool {
	element := slice.Elem()
	if element.Kind() == reflect.Slice && element.Name() == "" {
		return holdsDroppers(element)
	}
	return element.Implements(reflect.TypeFor[dropper]())
}

// DropEach drops every item, even if dropping one of them panics.
func DropEach[T any](items []T, drop func(T)) {
	defer func() {
		if len(items) > 0 {
			DropEach(items, drop)
		}
	}()
	for len(items) > 0 {
		item := items[0]
		items = items[1:]
		drop(item)
	}
}
