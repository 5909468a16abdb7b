package future

import "github.com/edo/edo/final/internal/task"

// Join returns a future for the values of all of fs, in order. They run
// concurrently within one task, and a wake polls every one that is unfinished:
// for many futures, or for parallelism, use a final.JoinSet. For futures of
// different types, use [All]. It panics if a future is nil.
//
// Dropping it drops the unfinished futures and the values gathered so far.
func Join[T any](fs ...Future[T]) Future[[]T] {
	return &join[T]{group: newGroup(fs).mustHaveAll(), gathered: newGathered[T](len(fs))}
}

type join[T any] struct {
	group    group[T]
	gathered gathered[T]
}

func (j *join[T]) Poll(cx *Context) Poll[[]T] {
	j.gathered.mustBeOpen()
	j.group.poll(cx, j.gathered.add)
	if !j.gathered.full() {
		return Pending[[]T]()
	}
	return Ready(j.gathered.take())
}

func (j *join[T]) Drop() {
	defer j.gathered.drop()
	j.group.Drop()
}

// TryJoin is [Join] for futures that can fail. The first error ends it: the
// other futures, and the values gathered so far, are dropped. Dropping it does
// the same.
func TryJoin[T any](fs ...Future[Result[T]]) Future[Result[[]T]] {
	return &tryJoin[T]{group: newGroup(fs).mustHaveAll(), gathered: newGathered[T](len(fs))}
}

type tryJoin[T any] struct {
	group    group[Result[T]]
	gathered gathered[T]
}

func (j *tryJoin[T]) Poll(cx *Context) Poll[Result[[]T]] {
	j.gathered.mustBeOpen()
	var err error
	j.group.poll(cx, func(i int, r Result[T]) bool {
		err = r.Err
		return err != nil || j.gathered.add(i, r.Value)
	})
	switch {
	case err != nil:
		return stopWith(j.Drop, Result[[]T]{Err: err})
	case j.gathered.full():
		return Ready(Result[[]T]{Value: j.gathered.take()})
	}
	return Pending[Result[[]T]]()
}

func (j *tryJoin[T]) Drop() {
	defer j.gathered.drop()
	j.group.Drop()
}

// gathered holds the values that a join has so far.
type gathered[T any] struct {
	values []T
	filled []int // indices into values
}

func newGathered[T any](n int) gathered[T] {
	return gathered[T]{values: make([]T, n), filled: make([]int, 0, n)}
}

func (g *gathered[T]) add(i int, v T) (full bool) {
	g.values[i] = v
	g.filled = append(g.filled, i)
	return g.full()
}

func (g *gathered[T]) mustBeOpen() {
	if g.values == nil {
		panic(finished)
	}
}

func (g *gathered[T]) full() bool { return len(g.filled) == len(g.values) }

func (g *gathered[T]) take() []T {
	values := g.values
	*g = gathered[T]{}
	return values
}

func (g *gathered[T]) drop() {
	filled := g.filled
	values := g.take()
	task.DropEach(filled, func(i int) { task.DropValue(values[i]) })
}
