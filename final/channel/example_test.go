package channel_test

import (
	"errors"
	"fmt"
	"log"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/timer"
)

// run runs body to its end. The runtime has one thread and a clock that jumps ahead,
// so that the examples are quick and their output never varies.
func run(body func(co *future.Co)) {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	if _, err := final.BlockOn(rt, future.Do(body)); err != nil {
		log.Fatal(err)
	}
}

func ExampleBounded() {
	run(func(co *future.Co) {
		tx, rx := channel.Bounded[int](1)
		defer rx.Drop()

		final.Spawn(co, future.Do(func(co *future.Co) {
			defer tx.Close()
			for n := range 3 {
				if _, err := future.Try(co, tx.Send(n)); err != nil {
					return // the receiver has gone
				}
			}
		}))
		for {
			n, err := future.Try(co, rx.Recv())
			if err != nil {
				fmt.Println(err)
				return
			}
			fmt.Println(n)
		}
	})
	// Output:
	// 0
	// 1
	// 2
	// channel: closed
}

// A plain goroutine sends with a nil Scope.
func ExampleUnbounded() {
	tx, rx := channel.Unbounded[string]()
	go func() {
		defer tx.Close()
		if err := tx.TrySend(nil, "from a goroutine"); err != nil {
			log.Print(err)
		}
	}()
	run(func(co *future.Co) { fmt.Println(future.Try(co, rx.Recv())) })
	// Output: from a goroutine <nil>
}

// Waiting for room first means that a timeout cannot take the value with it.
func ExampleSender_Reserve() {
	run(func(co *future.Co) {
		tx, rx := channel.Bounded[string](1)
		defer rx.Drop()
		for _, letter := range []string{"first", "second"} {
			room, err := future.Try(co, timer.TryTimeout(time.Second, tx.Reserve()))
			if err != nil {
				fmt.Println("kept", letter)
				continue
			}
			room.Send(co, letter)
			fmt.Println("sent", letter)
		}
	})
	// Output:
	// sent first
	// kept second
}

func ExampleOneshot() {
	run(func(co *future.Co) {
		reply, answer := channel.Oneshot[int]()
		final.Spawn(co, future.Do(func(co *future.Co) {
			defer reply.Close() // so that a panic does not leave the asker waiting
			if err := reply.Send(co, 6*7); err != nil {
				fmt.Println("the asker has gone")
			}
		}))
		fmt.Println(future.Try(co, answer))
	})
	// Output: 42 <nil>
}

func ExampleBroadcast() {
	run(func(co *future.Co) {
		news := channel.NewBroadcast[string](2)
		slow := news.Subscribe()
		defer slow.Close()
		for _, item := range []string{"a", "b", "c", "d", "e"} {
			if _, err := news.Send(co, item); err != nil {
				return
			}
		}
		news.Close()

		for {
			item, err := future.Try(co, slow.Recv())
			if lag, ok := errors.AsType[*channel.LagError](err); ok {
				fmt.Println("missed", lag.Missed)
			} else if err != nil {
				return
			} else {
				fmt.Println(item)
			}
		}
	})
	// Output:
	// missed 3
	// d
	// e
}

func ExampleWatch() {
	run(func(co *future.Co) {
		level := channel.NewWatch("info")
		watcher := level.Subscribe()
		fmt.Println(watcher.Get())

		for _, name := range []string{"warn", "debug"} {
			if err := level.Set(co, name); err != nil {
				return
			}
		}
		fmt.Println(future.Try(co, watcher.Changed()))
	})
	// Output:
	// info
	// debug <nil>
}

// A worker gives up a long job when nobody waits for the answer any more.
func ExampleOneshotSender_ReceiverGone() {
	run(func(co *future.Co) {
		reply, answer := channel.Oneshot[int]()
		start := timer.Now(co)
		worker := final.Spawn(co, future.Do(func(co *future.Co) {
			defer reply.Close()
			if future.Await(co, future.Select(reply.ReceiverGone(), timer.Sleep(time.Hour))).IsLeft {
				fmt.Println("gave up after", timer.Now(co).Sub(start))
				return
			}
			_ = reply.Send(co, 42)
		}))
		_, err := future.Try(co, timer.TryTimeout(time.Second, answer))
		fmt.Println(err)
		fmt.Println(future.Await(co, worker).Err)
	})
	// Output:
	// context deadline exceeded
	// gave up after 1s
	// <nil>
}
