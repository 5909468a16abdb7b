package future_test

import (
	"errors"
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// run waits for f, on a clock that jumps from one timer to the next.
func run[T any](f future.Future[T]) T {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	v, err := final.BlockOn(rt, f)
	if err != nil {
		log.Fatal(err)
	}
	return v
}

// after returns a future that gives v once d has passed.
func after[T any](d time.Duration, v T) future.Future[T] {
	return future.Map(timer.Sleep(d), func(struct{}) T { return v })
}

func ExampleAsync() {
	sum := future.Async(func(co *future.Co) int {
		fmt.Println("started")
		return future.Await(co, after(time.Second, 1)) + future.Await(co, after(time.Second, 2))
	})
	fmt.Println("made")
	fmt.Println(run(sum))
	// Output:
	// made
	// started
	// 3
}

func ExampleFunc() {
	left := 3
	fmt.Println(run(future.Func[string](func(cx *future.Context) future.Poll[string] {
		if left == 0 {
			return future.Ready("lift-off")
		}
		fmt.Println(left)
		left--
		cx.Wake(cx.Waker()) // without a wake, there would be no next poll
		return future.Pending[string]()
	})))
	// Output:
	// 3
	// 2
	// 1
	// lift-off
}

func ExampleJoin() {
	fmt.Println(run(future.Join(after(time.Hour, "slow"), after(time.Second, "quick"))))
	// Output: [slow quick]
}

func ExampleTryJoin() {
	slow := after(time.Hour, future.Ok(1))
	failing := after(time.Second, future.Fail[int](errors.New("no route")))
	fmt.Println(run(future.TryJoin(slow, failing)).Err)
	// Output: no route
}

func ExampleRace() {
	hare := future.Async(func(co *future.Co) string {
		defer fmt.Println("the hare is dropped")
		return future.Await(co, after(time.Hour, "hare"))
	})
	fmt.Println(run(future.Race(hare, after(time.Minute, "tortoise"))))
	// Output:
	// the hare is dropped
	// tortoise
}

func ExampleChoose() {
	run(future.Do(func(co *future.Co) {
		download := after(2500*time.Millisecond, "the file")
		defer future.Drop(download)
		for dots := 0; ; {
			done := future.Case(future.Borrow(download))
			tick := future.Case(timer.Sleep(time.Second)).If(dots == 0)
			late := future.Case(timer.Sleep(time.Minute))
			switch future.Await(co, future.Choose(done, tick, late)) {
			case done:
				fmt.Println("got", done.Value)
				return
			case tick:
				dots++
				fmt.Println("...")
			case late:
				return
			}
		}
	}))
	// Output:
	// ...
	// got the file
}

func ExampleAll() {
	name, age := future.Case(after(time.Hour, "Edo")), future.Case(after(time.Second, 400))
	run(future.All(name, age))
	fmt.Println(name.Value, age.Value)
	// Output: Edo 400
}

func ExampleTryAsync() {
	parsed := future.TryAsync(func(co *future.Co) (int, error) {
		return strconv.Atoi(future.Await(co, after(time.Second, "42")))
	})
	fmt.Println(run(parsed).Get())
	// Output: 42 <nil>
}

// A Select drops its loser, so a loop lends it the future that must go on.
func ExampleBorrow() {
	fmt.Println(run(future.Async(func(co *future.Co) string {
		download := after(2500*time.Millisecond, "done")
		defer future.Drop(download)
		for {
			first := future.Await(co, future.Select(future.Borrow(download), timer.Sleep(time.Second)))
			if first.IsLeft {
				return first.Left
			}
			fmt.Println("still waiting")
		}
	})))
	// Output:
	// still waiting
	// still waiting
	// done
}

func ExampleOnDrop() {
	body := future.Async(func(*future.Co) int {
		defer fmt.Println("the defer ran")
		return 0
	})
	future.Drop(future.OnDrop(body, func() { fmt.Println("the cleanup ran") }))
	// Output: the cleanup ran
}
