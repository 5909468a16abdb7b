package main

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"shadows": shadows, "closures": closures, "iterations": iterations, "captures": captures,
		"locals": locals, "generics": generics, "nested": nested, "namedResult": namedResult, "hidden": hidden,
	})
}

func shadows() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		x, m, cx, result, ready, state := 1, 2, 3, 4, 5, 6
		{
			x := x + 1
			future.Await(co, wait(x))
			x, y := x+1, x
			len, strings, point := x, y, 3
			note(len, strings, point)
		}
		note(x, len("abc"), strings.ToUpper("a"), point{})
		n, err := future.Try(co, attempt(1, nil))
		k, err := n+1, fmt.Errorf("%v", err)
		future.Await(co, wait(0))
		for range 2 {
			var fresh [2]int
			var text string
			future.Await(co, wait(0))
			fresh[0]++
			text += "x"
			note(fresh, text)
		}
		note(err)
		return x + m + cx + result + ready + state + k
	})
}

// The names that the generated code needs are all taken here.
func hidden() future.Future[int] {
	machine, utf8 := 1, 2
	return future.Async(func(co *future.Co) int {
		time := future.Await(co, wait(time.Second))
		for _, r := range "a" {
			future.Await(co, wait(r))
		}
		if future, true := time, 3; future > 0 {
			switch int := any(true).(type) {
			case uint:
				return len(fmt.Sprint(int))
			}
			return machine + utf8 + true
		}
		return 0
	})
}

func closures() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		var text strings.Builder
		n, array := 0, [2]int{}
		count, view := func() int { n++; return n }, array[:]
		future.Await(co, wait(count()))
		n = 10
		text.WriteString("a")
		view[0] = 5
		gone := 1
		p := &gone
		if burn() {
			gone++
			future.Await(co, wait(count()))
		}
		text.WriteString("b")
		note(text.String(), array, *p, 100/n)
		return count()
	})
}

func iterations() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		var later []func() int
		for i, first := 0, new(int); i < 5; i++ {
			later = append(later, func() int { i += 100; return i + *first })
			if future.Await(co, wait(i)) == 1 {
				i++
				continue
			}
			half := 100/(i+1) + 100/func() int { return i + 1 }()
			note(half)
		}
		for i, v := range []string{"a", "bc"} {
			twice := i * 2
			future.Await(co, wait(v))
			later = append(later, func() int { return i + len(v) + twice })
			twice++
		}
		for _, f := range later {
			note(f(), f())
		}
		return 0
	})
}

func captures() (f future.Future[int]) {
	settled, changed, big, part := 1, 2, [100]int{5}, point{}
	settled++
	var children []future.Future[int]
	shared := 0
	for i := 0; i < 2; i++ {
		shared++
		children = append(children, future.Async(func(co *future.Co) int {
			future.Await(co, wait(i))
			return i*10 + shared
		}))
	}
	defer func() { changed, part.x = changed+10, 7 }()
	return future.Async(func(co *future.Co) int {
		note(future.Await(co, future.Join(children...)), f != nil)
		changed++
		return settled + 100/changed + big[0] + part.x
	})
}

func locals() future.Future[int] {
	const (
		first = iota + 1
		second
	)
	const huge = second << 100
	return future.Async(func(co *future.Co) int {
		type pair struct{ a, b int }
		note(second)
		const second = huge >> 99
		future.Await(co, wait(first))
		p := pair{first, second}
		if burn() {
			const first = 1.5
			note(fmt.Sprintf("%T %v", p, p), first)
			future.Await(co, wait(first))
		}
		return second + first
	})
}

type stack[E any] struct{ items []E }

func (s *stack[T]) push(v T) future.Future[T] {
	return future.Async(func(co *future.Co) T {
		var last T
		s.items = append(s.items, future.Await(co, wait(v)))
		for _, last = range s.items {
			future.Await(co, wait(last))
		}
		return last
	})
}

func total[M ~map[K]V, S ~[]V, K comparable, V ~int | ~float64, P *V](m M, s S, p P) future.Future[V] {
	return future.Async(func(co *future.Co) V {
		for _, v := range m {
			*p += future.Await(co, wait(v))
		}
		for _, v := range s {
			var zero V
			*p += future.Await(co, wait(v)) + zero
		}
		return *p
	})
}

func generics() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		var s stack[string]
		note(future.Await(co, s.push("a")), future.Await(co, s.push("b")))
		return int(future.Await(co, total(map[string]float64{"a": 1.5}, []float64{2.5}, new(float64))))
	})
}

func nested() future.Future[int] {
	return future.Async(func(outer *future.Co) int {
		sum, began := 0, timer.Now(outer)
		var kept []future.Future[int]
		for i := range 2 {
			step := i + 1
			kept = append(kept, future.Async(func(co *future.Co) int {
				sum += future.Await(co, future.Async(func(co *future.Co) int {
					future.Await(co, timer.Sleep(time.Second))
					return step + int(timer.Now(outer).Sub(began).Seconds())
				}))
				return i
			}))
			future.Await(outer, wait(i))
			step *= 10
		}
		note(future.Await(outer, future.Race(kept...)))
		return sum
	})
}

func namedResult() future.Future[int] {
	var peek func() int
	unread := future.Async(func(co *future.Co) (n int) {
		n = future.Await(co, wait(1))
		return 2
	})
	blank := future.Async(func(co *future.Co) (_ int) {
		future.Await(co, wait(1))
		return
	})
	watched := future.Async(func(co *future.Co) (n int) {
		peek = func() int { return n }
		return future.Await(co, wait(5))
	})
	hiddenResult := future.Async(func(co *future.Co) (n int) {
		outer := peek
		peek = func() int { return n + outer() }
		if n := 7; n > 0 {
			return n
		}
		return 0
	})
	return future.Async(func(co *future.Co) (n int) {
		var _ fmt.Stringer = time.Second
		n = future.Await(co, unread) + future.Await(co, blank) + future.Await(co, watched) + future.Await(co, hiddenResult)
		if n += peek(); n > 0 {
			return
		}
		return -1
	})
}
