package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

// readSlowly sleeps for a second, and then prints all that recv gives.
func readSlowly[F future.Future[future.Result[int]]](co *future.Co, name string, recv func() F) {
	future.Await(co, timer.Sleep(time.Second))
	fmt.Printf("%-10s", name)
	for {
		n, err := future.Try(co, recv())
		if lag, ok := errors.AsType[*channel.LagError](err); ok {
			fmt.Printf(" (missed %d)", lag.Missed)
		} else if err != nil {
			fmt.Println()
			return
		} else {
			fmt.Print(" ", n)
		}
	}
}

// slow sends 1 to 5, as fast as it can, on three kinds of channel.
func slow(co *future.Co) {
	tx, rx := channel.Bounded[int](2)
	news, latest := channel.NewBroadcast[int](2), channel.NewWatch(0)
	sub, watcher := news.Subscribe(), latest.Subscribe()
	count := func(send func(co *future.Co, n int), end func()) {
		final.Spawn(co, future.Do(func(co *future.Co) {
			defer end()
			for n := 1; n <= 5; n++ {
				send(co, n)
			}
		}))
	}
	count(func(co *future.Co, n int) { _ = future.Await(co, tx.Send(n)) }, tx.Close)
	count(func(co *future.Co, n int) { _, _ = news.Send(co, n) }, news.Close)
	count(func(co *future.Co, n int) { _ = latest.Set(co, n) }, latest.Close)

	readSlowly(co, "queue", rx.Recv)
	readSlowly(co, "broadcast", sub.Recv)
	readSlowly(co, "watch", watcher.Changed)
}

// A deposit asks the bank to add to the balance, and to reply with the new balance.
type deposit struct {
	amount int
	reply  *channel.OneshotSender[int]
}

// Drop tells the asker if the request is thrown away.
func (d deposit) Drop() { d.reply.Close() }

// bank owns the balance. Nothing else can reach it, so it needs no lock.
func bank(requests *channel.Receiver[deposit]) future.Future[struct{}] {
	return future.OnDrop(future.Do(func(co *future.Co) {
		balance := 0
		for {
			d, err := future.Try(co, requests.Recv())
			if err != nil {
				return
			}
			balance += d.amount
			_ = d.reply.Send(co, balance) // it does not matter if the asker has gone
		}
	}), requests.Drop)
}

func actor(co *future.Co) {
	counter, requests := channel.Bounded[deposit](16)
	task := final.Spawn(co, bank(requests))
	for _, amount := range []int{10, 20, 30} {
		reply, answer := channel.Oneshot[int]()
		_ = future.Await(co, counter.Send(deposit{amount, reply})) // if it fails, so does answer
		if amount == 30 {
			task.Abort() // with the request still in the queue
		}
		fmt.Println(future.Try(co, answer))
	}
}

func stuck(co *future.Co) {
	var m lock.Mutex
	holder := future.Await(co, m.Lock())

	first := m.Lock()
	future.Await(co, timer.Timeout(time.Second, future.Borrow(first))).Drop() // the result, not first
	holder.Unlock(co)

	guard, err := future.Try(co, timer.Timeout(time.Hour, m.Lock()))
	fmt.Println("with first still queued:", err)
	guard.Unlock(co)
	first.Drop()
	guard, err = future.Try(co, timer.Timeout(time.Hour, m.Lock()))
	fmt.Println("with first dropped:", err)
	guard.Unlock(co)
}
