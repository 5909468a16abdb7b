package main

import (
	"errors"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/edo/edo/final/future"
)

func init() {
	maps.Copy(cases, map[string]func() future.Future[int]{
		"ifs": ifs, "labels": labels, "gotos": gotos, "ranges": ranges, "mapRanges": mapRanges,
		"switches": switches, "typeSwitches": typeSwitches, "selects": selects, "order": order,
		"headers": headers, "noAwait": noAwait, "forever": forever, "onePass": onePass,
	})
}

func noAwait() future.Future[int] {
	return future.Async(func(*future.Co) int { return seen(1) })
}

func ifs() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for i := range 4 {
			if x := future.Await(co, wait(i)); x == 0 {
				note("zero")
			} else if y := x * 2; future.Await(co, wait(y)) == 2 {
				note(x, y, future.Await(co, wait("one")))
			} else if x == 2 {
				continue
			} else {
				return future.Await(co, wait(x+y))
			}
			if nan := math.NaN(); nan < 1 {
				future.Await(co, wait("never"))
			}
		}
		panic("unreachable")
	})
}

func forever() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for {
			if future.Await(co, wait(burn())) {
				continue
			}
			switch {
			case true:
				return 1
			default:
				panic(2)
			}
		}
	})
}

func onePass() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for i := 0; ; i++ {
			defer func() { note(i) }()
			return future.Await(co, wait(i))
		}
	})
}

func labels() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		n := 0
	loop:
		for i := 0; future.Await(co, wait(i)) < 4; i += future.Await(co, wait(1)) {
		kept:
			for j := range 3 {
				for range 2 {
					switch n++; {
					case i == 0:
						continue loop
					case i == 3:
						break loop
					case j == 0:
						continue kept
					case j == 1:
						break
					default:
						break kept
					}
				}
			}
			note(i, n)
		}
		for v := range slices.Values([]int{1, 2, 3}) {
			if v == 2 {
				return n
			}
		}
		return -1
	})
}

func gotos() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		var all []*int
		goto middle
	again:
		{
			var x int
			x += future.Await(co, wait(len(all)))
			all = append(all, &x)
		}
	middle:
		if burn() {
			goto again
		}
		for _, p := range all {
			if *p == 2 {
				goto done
			}
			note(*p)
		}
		future.Await(co, wait("skipped"))
	done:
		return len(all)
	})
}

type word string

func ranges() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		array, slice := [2]int{1, 2}, []int{3, 4}
		for i, v := range array { // a copy
			array[1] = 9
			note(i, future.Await(co, wait(v)))
		}
		for i, v := range &array {
			array[1] = 8
			note(i, future.Await(co, wait(v)))
		}
		for i, v := range slice {
			slice[1], slice = 7, append(slice, i)
			i += 10
			note(i, future.Await(co, wait(v)))
		}
		var none *[1]int
		for i := range *none {
			future.Await(co, wait(i))
		}
		for i, r := range word("é\xffz") {
			note(i, future.Await(co, wait(r)))
		}
		var small uint8
		for small = range 2 {
			future.Await(co, wait(small))
		}
		limit := 2
		for range limit {
			limit = future.Await(co, wait(5))
		}
		var at int
		for at, slice[at] = range []int{5, 6} {
			future.Await(co, wait(at))
		}
		c := make(chan int, 2)
		c <- 1
		c <- 2
		close(c)
		for v := range c {
			future.Await(co, wait(v))
		}
		for _, v := range future.Await(co, wait(slice)) {
			note(v)
		}
		return int(small) + at
	})
}

func mapRanges() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		m, visits := map[int]string{1: "old", 2: "old", 3: "old"}, 0
		for k, v := range m { // whichever comes first, one other is left and has changed
			future.Await(co, wait(v))
			if visits++; visits == 1 {
				delete(m, k%3+1)
				m[(k+1)%3+1] = "new"
			}
		}
		for _, v := range map[float64]error{math.NaN(): nil} {
			note(future.Await(co, wait(v)))
		}
		for range map[int]int(nil) {
			future.Await(co, wait("never"))
		}
		return visits
	})
}

type point struct{ x, y int }

func switches() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for i := range 4 {
			switch x := i; seen(x) {
			case 0:
				future.Await(co, wait("zero"))
				fallthrough
			default:
				if x == 3 {
					break
				}
				note("default", x)
				fallthrough
			case seen(1), seen(5):
				note("one")
			}
			switch (point{i, 0}) {
			case point{0, 0}, future.Await(co, wait(point{1, 0})):
				note("near")
			case point{seen(2), 0}:
				continue
			}
			switch {
			case future.Await(co, wait(i == 1)):
				note("tagless")
			}
		}
		return 0
	})
}

func typeSwitches() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		for _, v := range []any{1, "two", nil, io.EOF, 2.5, point{}} {
			switch v := future.Await(co, wait(v)).(type) {
			case int:
				v++
				future.Await(co, wait("int"))
				note(v + 1)
			case string, nil:
				note(future.Await(co, wait(v)), v)
			case error:
				defer func() { note(v.Error()) }()
			case point:
				v = point{}
			default:
				break
			}
		}
		return 0
	})
}

func selects() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		c, got := make(chan int, 1), map[int]int{}
		var never chan int
		for i := range 5 {
			if i == 4 {
				close(c)
			}
			from, to := c, c
			if i != 0 {
				to = nil
			}
			select {
			case to <- seen(i + 5):
				future.Await(co, wait("sent"))
			case never <- future.Await(co, wait(i)):
			case v, ok := <-from:
				note(future.Await(co, wait(v)), ok)
			default:
				if i == 2 {
					break
				}
				future.Await(co, wait("idle"))
			}
		}
		select {
		case got[future.Await(co, wait(1))] = <-c:
		}
		return len(got)
	})
}

type truth bool

func both(v int, err error) int { return v + len(err.Error()) }

func order() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		x, xs, c := 1, []int{1, 2, 3}, make(chan int, 2)
		bump := func() int { x *= 10; return 0 }
		note(seen(1) + future.Await(co, wait(seen(2))) + seen(3)*future.Await(co, wait(4)) + seen(5))
		note(x + future.Await(co, wait(bump())))
		x += future.Await(co, wait(bump()))
		note(len(xs), xs[:1], future.Await(co, wait(func() int { xs = append(xs, 4); return 0 }())))
		xs[seen(0)], xs[future.Await(co, wait(1))] = seen(7), future.Await(co, wait(8))
		seen(c2(c)) <- future.Await(co, wait(6))
		note(<-c, future.Await(co, wait(len(c))))
		note(seen(false) && future.Await(co, wait(true)), seen(true) || future.Await(co, wait(true)))
		note(future.Await(co, wait(true)) && !future.Await(co, wait(false)) || seen(true), x > 0 && seen(true), future.Await(co, wait(0)))
		var t truth = x < 0 || future.Await(co, wait(x)) > 0
		note(t, point{seen(1), future.Await(co, wait(2))}, map[int]int{seen(3): future.Await(co, wait(4))})
		note(both(future.Try(co, attempt(1, errors.New("abc")))))
		note(future.Await(co, future.Await(co, wait(future.Future[int](plain(5))))))
		future.Try(co, attempt(0, nil))
		_, _ = (future.Try(co, attempt(0, nil)))
		xs[future.Await(co, wait(2))]++
		return xs[0] + xs[1] + xs[2] + x
	})
}

type c2 chan int

func (c2) String() string { return "channel" }

type plain int

func (p plain) Poll(*future.Context) future.Poll[int] { return future.Ready(int(p)) }

func headers() future.Future[int] {
	return future.Async(func(co *future.Co) int {
	chosen:
		switch v := future.Await(co, wait(1)); v {
		case 1:
			for {
				break chosen
			}
		}
		switch v := future.Await(co, wait[any](1)).(type) {
		case int:
			note(v)
		}
		done := make(chan struct{})
		go func(v int) {
			note(v)
			close(done)
		}(future.Await(co, wait(2)))
		<-done
		var (
			a, b     = future.Await(co, wait(1)), 2.5
			c    any = future.Await(co, wait(a))
			_        = future.Await(co, wait(3))
		)
		note(a, b, c, `a raw
string`)
		return 0
	})
}
