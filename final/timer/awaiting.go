package timer

// Awaiting lets a task dump follow the inner future. It implements dump.Parent.
func (l *Limit[T]) Awaiting() (name string, futures []any) {
	return "timer.Timeout", []any{l.inner}
}

// Awaiting lets a task dump follow the inner future. It implements dump.Parent.
func (l *TryLimit[T]) Awaiting() (name string, futures []any) {
	return "timer.TryTimeout", []any{l.limit.inner}
}
