package main

import (
	"fmt"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	workstealing "github.com/edo/edo/chapters/06-workstealing"
	"github.com/edo/edo/internal/kit/demo"
)

const messages, bystanders = 10_000, 100

func pingPong() {
	heading(fmt.Sprint("Ping-pong among ", bystanders, " busy tasks"), "messages", "polls waited", "time")
	rally("without the slot", true)
	rally("with the slot", false)
}

// rally has two tasks pass a message back and forth, and counts the polls of other
// tasks that come between. With one worker, that count never varies.
func rally(label string, noLIFO bool) {
	s := workstealing.NewStealing(workstealing.Config{Workers: 1, Driver: waker.NewCondParker(), NoLIFO: noLIFO})
	waited, over := 0, false
	_, took := measure(s, func(b *batch, cx *future.Context) {
		for range bystanders {
			b.spawn(cx, func(*future.Context) bool {
				waited++
				return !over
			})
		}
		ping, pong := waker.NewChannel[int](1), waker.NewChannel[int](1)
		waker.Spawn(s, cx, executor.Async(func(co *executor.Co) struct{} {
			for range messages / 2 {
				executor.Await(co, pong.Send(executor.Await(co, ping.Recv())))
			}
			return struct{}{}
		}))
		waker.Spawn(s, cx, executor.Async(func(co *executor.Co) struct{} {
			for i := range messages / 2 {
				executor.Await(co, ping.Send(i))
				executor.Await(co, pong.Recv())
			}
			over = true
			return struct{}{}
		}))
	})
	row(label, demo.Count(messages), fmt.Sprintf("%.0f each", float64(waited)/messages), milliseconds(took))
}
