package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// followOneRead prints each thing that happens to a Read, as it happens.
func followOneRead() {
	r, l := listen()
	defer r.Close()
	defer l.Close()
	client := dial(l)
	defer client.Close()
	speak := func(text string) {
		_, err := io.WriteString(client, text)
		check(err)
	}

	// We join a conversation that has begun, so the socket was Readable when
	// the reactor last heard.
	accepted := reactor.BlockOn(waker.NewExecutor(r), l.Accept())
	check(accepted.Err)
	conn, buffer := accepted.Value, make([]byte, 64)
	defer conn.Close()
	speak("!")
	check(reactor.BlockOn(waker.NewExecutor(r), conn.Read(buffer)).Err)

	fmt.Println("One read, from the queue and back")
	start := time.Now()
	say := func(who, what string) {
		fmt.Printf("%6d ms  %-9s %s\n", time.Since(start).Milliseconds(), who, what)
	}
	speakSoon := sync.OnceFunc(func() {
		time.AfterFunc(200*time.Millisecond, func() {
			say("client", `sends "hello"`)
			speak("hello")
		})
	})
	e := waker.NewExecutor(watchedParker{r, func() {
		say("executor", "the queue is empty: parks on the reactor")
		speakSoon()
	}})
	scheduler := watchedScheduler{e, func() { say("waker", "puts the task in the queue") }}

	read := conn.Read(buffer)
	handle := waker.Spawn(scheduler, nil, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
		say("executor", "takes the task from the queue, and polls it")
		poll := read.Poll(cx)
		if result, ready := poll.Get(); ready {
			check(result.Err)
			say("task", fmt.Sprintf("Ready: %q", buffer[:result.Value]))
		} else {
			say("task", "Pending")
		}
		return poll
	}))
	r.Park(0) // uses up the spawn's Unpark, which is not part of the story
	r.Narrate(func(news string) { say("kernel", news) })
	reactor.RunUntil(e, handle.Sent)
}

// A watchedScheduler calls its before function whenever a task is woken.
type watchedScheduler struct {
	waker.Scheduler
	before func()
}

func (s watchedScheduler) Schedule(t *waker.Task, from *future.Context) {
	s.before()
	s.Scheduler.Schedule(t, from)
}

// A watchedParker calls its before function whenever the executor parks.
type watchedParker struct {
	waker.Parker
	before func()
}

func (p watchedParker) Park(timeout time.Duration) {
	p.before()
	p.Parker.Park(timeout)
}
