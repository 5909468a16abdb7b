package main

import (
	"encoding/binary"
	"maps"
	"slices"
	"unsafe"

	"github.com/edo/edo/final/future"
)

// Each line marked "refused" must get a warning with those words, and no other may.

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"awaitsInDefer": awaitsInDefer, "mixed": mixed, "others": others,
	})
}

// An await during the unwinding drops its argument and goes on unwinding.
func awaitsInDefer() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		defer func() {
			recover()
			future.Await(co, defers()) // refused: in a deferred call
		}()
		return future.Await(co, panicsInDefers())
	})
}

func helper(co *future.Co, n int) int { return future.Await(co, wait(n)) }

// Machines and coroutines nest, either way round.
func mixed() future.Future[int] {
	return future.Async(func(co *future.Co) (n int) {
		defer rescue(&n)
		for i := range 2 {
			future.Await(co, wait(i))
			n += future.Await(co, future.Async(func(co *future.Co) int {
				defer func() { panic(describe(recover())) }()
				x := helper(co, i) // refused: passed to helper, which may suspend
				return future.Await(co, future.Async(func(co *future.Co) int {
					defer note("innermost")
					return future.Await(co, wait(x+i))
				}))
			}))
		}
		return n
	})
}

func named(co *future.Co) int { return future.Await(co, wait(1)) }

func passes(co *future.Co) int { return named(co) }

func (s *stack[_]) anonymous() future.Future[int] {
	return future.Async(func(*future.Co) int {
		return len(s.items) // refused: the receiver has _ for a type parameter
	})
}

func generic[T any]() future.Future[int] {
	type box struct{ v T }
	return future.Async(func(*future.Co) int {
		return len([]box{}) // refused: it is local to a generic function
	})
}

func others() future.Future[int] {
	type point struct{}
	body := named
	async := future.Async[int] // refused: used as a value
	all := []future.Future[int]{
		async(named),
		future.Async(body),                      // refused: neither a function literal
		future.Async(passes),                    // refused: in passes, co is passed to named
		future.Async(struct{ tally }{}.byValue), // refused: byValue is promoted
		future.Async(func(co *future.Co) int {
			const size = 1
			type sized [size]int
			v := sized{} // refused: it is local, and uses the local size
			return future.Await(co, wait(1)) + v[0]
		}),
		new(stack[int]).anonymous(),
		generic[int](),
		future.Async(func(co *future.Co) int {
			for v := range slices.Values([]int{1}) {
				future.Await(co, wait(v)) // refused: range over a function
			}
			return 0
		}),
		future.Async(func(co *future.Co) int {
			defer future.Await(co, wait(1)) // refused: in a deferred call
			return 0
		}),
		future.Async(func(co *future.Co) int {
			return func() int { return future.Await(co, wait(1)) }() // refused: in a function literal
		}),
		future.Async(func(co *future.Co) int {
			return int(unsafe.Sizeof(future.Await(co, wait(1)))) // refused: in a constant expression
		}),
		future.Async(func(co *future.Co) int {
			alias := co // refused: kept as a *future.Co
			return future.Await(alias, wait(1))
		}),
		future.Async(func(co *future.Co) int {
			note(point{}) // refused: it is local, and something else has its name
			return 0
		}),
		future.Async(func(co *future.Co) int {
			order := binary.LittleEndian // it is dead by the await, so its type needs no name
			return future.Await(co, wait(len(order.String())))
		}),
		future.Async(func(co *future.Co) int {
			order := binary.LittleEndian // refused: binary.littleEndian, cannot be named
			future.Await(co, wait(1))
			return len(order.String())
		}),
	}
	return future.Map(future.Join(all...), slices.Max)
}

// onCoroutine hides a body from the compiler.
var onCoroutine = future.Do // refused: used as a value
