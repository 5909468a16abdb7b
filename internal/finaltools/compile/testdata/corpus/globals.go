package main

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
)

// Each of the first three runs a body that needs a variable declared after it.
var (
	byVariable = now(future.Async(func(*future.Co) int { return len(first) }))
	byFunction = now(future.Async(func(*future.Co) int { return countSecond() }))
	byMethod   = now(lookUp(table{}))

	first  = map[int]int{1: 1}
	second = map[int]int{1: 1, 2: 2}
	third  = map[int]int{1: 3}
)

// To await a leaf does not make Go initialize what its Poll uses.
var (
	byLeaf = now(future.Async(func(co *future.Co) int { return future.Await(co, &peek{}) }))
	fourth = map[int]int{1: 1}
)

type peek struct{}

func (*peek) Poll(*future.Context) future.Poll[int] { return future.Ready(len(fourth)) }

func init() {
	cases["initialized"] = func() future.Future[int] {
		return future.Async(func(*future.Co) int { return 1000*byLeaf + 100*byVariable + 10*byFunction + byMethod })
	}
}

func now(f future.Future[int]) int {
	v, _ := futuretest.New(f).Poll()
	return v
}

func countSecond() int { return len(second) }

type table struct{}

func (table) get(key int) int { return third[key] }

func lookUp(t table) future.Future[int] {
	return future.Async(func(*future.Co) int { return t.get(1) })
}
