package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

// speak sends three fruits and their colours, with a pause after "banana".
func speak(co *future.Co) *channel.Receiver[string] {
	tx, rx := channel.Unbounded[string]()
	final.Spawn(co, future.Do(func(co *future.Co) {
		defer tx.Close()
		for word := range strings.FieldsSeq("apple red banana yellow lime green") {
			_ = future.Await(co, tx.Send(word))
			if word == "banana" {
				future.Await(co, timer.Sleep(1500*time.Millisecond))
			}
		}
	}))
	return rx
}

// sentence reads a fruit and its colour. It gives "" at the end of the words.
func sentence(words *channel.Receiver[string]) future.Future[string] {
	return future.Async(func(co *future.Co) string {
		fruit, _ := future.Try(co, words.Recv()) // if this fails, so does the next
		colour, err := future.Try(co, words.Recv())
		if err != nil {
			return ""
		}
		return fruit + " is " + colour
	})
}

func torn(co *future.Co) {
	words := speak(co)
	for {
		line, err := future.Try(co, timer.Timeout(time.Second, sentence(words)))
		switch {
		case err != nil:
			fmt.Println("(still listening)")
		case line == "":
			return
		default:
			fmt.Println(line)
		}
	}
}

func lent(co *future.Co) {
	words := speak(co)
	next := sentence(words)
	defer func() { future.Drop(next) }() // it is ours, whichever one it is by then
	for {
		line, err := future.Try(co, timer.Timeout(time.Second, future.Borrow(next)))
		switch {
		case err != nil:
			fmt.Println("(still listening)")
		case line == "":
			return
		default:
			fmt.Println(line)
			next = sentence(words)
		}
	}
}

func abort(co *future.Co) {
	query := future.Do(func(co *future.Co) {
		defer fmt.Println("query: defer")
		future.Await(co, timer.Sleep(time.Hour))
		fmt.Println("query: finished")
	})
	task := final.Spawn(co, future.Do(func(co *future.Co) {
		defer fmt.Println("handler: defer")
		future.Await(co, timer.Timeout(time.Minute, query))
		fmt.Println("handler: finished")
	}))
	future.Await(co, timer.Sleep(time.Second))

	task.Abort()
	fmt.Println("main: Abort has returned")
	_, err := future.Try(co, task)
	fmt.Println("main:", err)
}

func unstarted(co *future.Co) {
	slots := lock.NewSemaphore(2)
	for _, covered := range []bool{false, true} {
		before := slots.Available()
		permit, _ := slots.TryAcquire(1)
		work := future.Do(func(co *future.Co) {
			defer permit.Release(co)
			future.Await(co, timer.Sleep(time.Hour))
		})
		if covered {
			work = future.OnDrop(work, permit.Drop)
		}
		task := final.Spawn(co, work)
		task.Abort() // before its first poll
		future.Await(co, task)
		fmt.Printf("OnDrop %v: permit back %v\n", covered, slots.Available() == before)
	}
}
