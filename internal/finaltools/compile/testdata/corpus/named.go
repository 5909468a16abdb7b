package main

import (
	"fmt"
	"maps"

	"github.com/edo/edo/final/future"
)

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{"methods": methods, "localTypes": localTypes})
}

type tally struct{ n int }

func (t *tally) byPointer(co *future.Co) (n int) {
	defer rescue(&n)
	if t.n++; t.n < 2 {
		future.Await(co, future.Async(t.byPointer))
	}
	return future.Await(co, future.Async(func(co *future.Co) int { return future.Await(co, wait(t.n)) }))
}

func (t tally) byValue(co *future.Co) int {
	t.n += future.Await(co, wait(10))
	return t.n
}

func (tally) unnamed(co *future.Co) { future.Await(co, wait(1)) }

func (s *stack[T]) top(co *future.Co) (T, error) {
	return future.Await(co, wait(s.items[len(s.items)-1])), errOdd
}

func zeroOf[T any](co *future.Co) (zero T) { return future.Await(co, wait(zero)) }

func methods() future.Future[int] {
	var outer tally
	early := future.Async(outer.byValue) // the receiver is copied now
	outer.n = 5
	return future.Async(func(co *future.Co) int {
		var t tally
		p := &t
		note(future.Await(co, future.Join(future.Async(t.byPointer), future.Async(p.byValue), early, fromAnotherFile(p))), t)
		future.Await(co, future.Do(future.Await(co, wait(t)).unnamed))
		note(future.Try(co, future.TryAsync((&stack[string]{[]string{"a"}}).top)))
		return future.Await(co, future.Async(zeroOf[int])) + future.Await(co, future.Async(named))
	})
}

func localTypes() future.Future[int] {
	type (
		cell struct{ n int }
		row  struct {
			cell
			next []row
		}
	)
	first := row{cell: cell{1}}
	inner := future.Async(func(co *future.Co) row { return future.Await(co, wait(row{cell{2}, []row{first}})) })
	return future.Async(func(co *future.Co) int {
		type own struct{ row }
		kept := own{future.Await(co, inner)}
		future.Await(co, wait(1))
		note(fmt.Sprintf("%T %T %+v", kept, first, kept.next))
		return kept.n
	})
}
