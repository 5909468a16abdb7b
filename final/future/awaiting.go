package future

// These methods make each future that polls others a dump.Parent.

func (a *async[T]) Awaiting() (string, []any) {
	if !a.co.live {
		return "future.Async", nil
	}
	return "", []any{a.co.coroutine}
}

func (r *root) Awaiting() (string, []any)         { return "", []any{r.handle} }
func (l loan[T]) Awaiting() (string, []any)       { return "", []any{l.Future} }
func (o *onDrop[T]) Awaiting() (string, []any)    { return "", []any{o.inner} }
func (m *mapped[T, U]) Awaiting() (string, []any) { return "", []any{m.inner} }
func (r *running[T]) Awaiting() (string, []any)   { return "", []any{r.inner} }

func (r *race[T]) Awaiting() (string, []any)    { return "future.Race", r.untyped() }
func (j *join[T]) Awaiting() (string, []any)    { return "future.Join", j.group.untyped() }
func (j *tryJoin[T]) Awaiting() (string, []any) { return "future.TryJoin", j.group.untyped() }

func (g *group[T]) untyped() []any {
	children := make([]any, len(g.children))
	for i, child := range g.children {
		children[i] = child
	}
	return children
}
