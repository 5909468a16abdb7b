//go:build edo

package batch

// An Of is nothing in a compiled program. There a constructor is inlined and its future is
// built in place in a state machine, with no allocation at all.
type Of[T any] struct{}

// New is new(T).
func (*Of[T]) New() *T { return new(T) }
