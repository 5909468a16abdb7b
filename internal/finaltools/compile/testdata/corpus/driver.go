// Corpus prints all that can be observed of each body: run to its end, dropped at
// each await in turn, and with each awaited leaf panicking in turn. The two back
// ends must print the same.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
)

var (
	cases   = map[string]func() future.Future[int]{}
	effects []string
	fuel    int  // bounds the loops that a goto makes
	whole   bool // the run is not cut short
	fuse    int  // the leaf poll that panics, counting down
)

const aWhile = time.Minute

// maxPolls bounds how many drops and panics are tried on one body.
const maxPolls = 24

func main() {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		report := func(how string, n, dropAt, panicAt int) (polls int) {
			polls = observe(cases[name], dropAt, panicAt)
			fmt.Fprintf(out, "%s %s %d: %s\n", name, how, n, strings.Join(effects, "; "))
			return polls
		}
		for n := range min(report("whole", 0, -1, -1), maxPolls) {
			report("drop", n, n, -1)
			report("panic", n, -1, n+1)
		}
	}
}

func observe(start func() future.Future[int], dropAt, panicAt int) (polls int) {
	effects, fuel, fuse, whole = nil, 4, panicAt, dropAt < 0 && panicAt < 0
	task := futuretest.New(start())
	guarded(func() {
		for ; polls != dropAt; polls++ {
			if v, ready := task.Poll(); ready {
				polls++
				note("result", v)
				return
			}
			note("pending")
			task.Advance(time.Second)
		}
	})
	for range 2 {
		note("drop")
		guarded(task.Drop)
	}
	return polls
}

// guarded calls fn on a goroutine of its own, and notes how it ends.
func guarded(fn func()) {
	done := make(chan struct{})
	go func() {
		returned := false
		defer func() {
			if p := recover(); !returned {
				note("escaped", describe(p))
			}
			close(done)
		}()
		fn()
		returned = true
	}()
	<-done
}

// describe leaves out the stack that some panics carry.
func describe(p any) string {
	first, _, _ := strings.Cut(fmt.Sprint(p), "\n")
	return first
}

func note(what ...any) { effects = append(effects, strings.TrimSpace(fmt.Sprintln(what...))) }

func seen[T any](v T) T {
	note("seen", v)
	return v
}

func burn() bool {
	fuel--
	return fuel > 0
}

// rescue is a deferred function that recovers, and that the compiler cannot see.
func rescue(result *int) {
	if p := recover(); p != nil {
		note("rescued", describe(p))
		*result += 1000
	}
}

func rescueAny[T any](v T) { note("rescued", v, describe(recover())) }

// A leaf is pending once, and then ready.
type leaf[T any] struct {
	value  T
	polled bool
}

func wait[T any](v T) future.Future[T] { return &leaf[T]{value: v} }

func (l *leaf[T]) Poll(*future.Context) future.Poll[T] {
	spendFuse()
	if l.polled = !l.polled; l.polled {
		return future.Pending[T]()
	}
	return future.Ready(l.value)
}

func (l *leaf[T]) Drop() { note("dropped", l.value) }

func spendFuse() {
	if fuse--; fuse == 0 {
		panic("leaf")
	}
}

var errOdd = errors.New("odd")

func failIfOdd(v int) (int, error) { return v, []error{nil, errOdd}[v&1] }

// noted notes f's value, and makes an int of it.
func noted[T any](f future.Future[T]) future.Future[int] {
	if same, ok := f.(future.Future[int]); ok {
		return same
	}
	return future.Map(f, func(v T) int { return len(fmt.Sprint(seen(v))) })
}

func attempt[T any](v T, err error) future.Future[future.Result[T]] {
	return wait(future.Result[T]{Value: v, Err: err})
}
