package main

import (
	"io"
	"net"
	"strconv"
	"strings"
	"time"

	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

var socketsScene = scene.Scene{
	Name:    "sockets",
	Title:   "Two tasks read from two real sockets. Each leaves its waker with the reactor, which wakes only the one whose bytes have come.",
	Board:   []replay.Panel{tasks.Panel, socketPanel("a"), socketPanel("b")},
	Untimed: true,
	Play:    playSockets,
}

func socketPanel(name string) replay.Panel {
	return replay.Panel{Title: "Socket " + name, Places: []replay.Place{
		{ID: name + " kernel", Label: "kernel"}, {ID: name + " bit", Label: "readiness"}, {ID: name + " slot", Label: "slot"},
	}}
}

// A line is both ends of one connection.
type line struct {
	name   string
	client net.Conn
	conn   *reactor.Conn
	unread string
}

// A speech is something that a client sends once the executor has parked.
type speech struct {
	on   *line
	text string
}

// A prompter is the reactor, with a client that sends something whenever the
// executor parks.
type prompter struct {
	*reactor.Reactor
	r       *scene.Recorder
	cast    *tasks.Cast
	script  []speech
	awaited *line // has received bytes that the kernel has not reported yet
}

func playSockets(r *scene.Recorder) {
	sockets, l := listen()
	a, b := &line{name: "a"}, &line{name: "b"}
	p := &prompter{Reactor: sockets, r: r, script: []speech{{b, "hi"}, {a, "bye"}, {b, "bye"}}}
	p.cast = tasks.New(r, p)
	for _, line := range []*line{a, b} {
		line.client = dial(l)
		accepted := reactor.BlockOn(waker.NewExecutor(sockets), l.Accept())
		check(accepted.Err)
		line.conn = accepted.Value
		r.Draw(func(picture scene.Picture) { line.draw(picture, p.cast) })
	}
	sockets.Narrate(p.hear)
	p.cast.Spawn("task a", func(co *executor.Co) { a.readUntilBye(co, r) })
	p.cast.Spawn("task b", func(co *executor.Co) { b.readUntilBye(co, r) })
	reactor.RunUntil(p.cast.Executor, p.cast.Finished)
}

func (l *line) readUntilBye(co *executor.Co, r *scene.Recorder) {
	who, buffer := "task "+l.name, make([]byte, 64)
	for heard := ""; heard != "bye"; {
		n, err := executor.Try(co, scene.OnPending(l.conn.Read(buffer), func() {
			r.Say(who, "Socket %s is not marked `Readable`, so `Read` goes no further. The task's waker stays in the socket's slot.", l.name)
		}))
		check(err)
		heard, l.unread = string(buffer[:n]), ""
		r.Say(who, "The mark is there, so `Read` makes the system call, and gets `%q`. Only `EAGAIN` takes the mark away.", heard)
	}
}

func (l *line) draw(p scene.Picture, cast *tasks.Cast) {
	if l.unread != "" {
		p.Put(l.name+" kernel", replay.Chip{Key: "bytes", Text: strconv.Quote(l.unread)})
	}
	ready, reader := l.conn.Peek()
	if ready&reactor.Readable != 0 {
		p.Put(l.name+" bit", replay.Chip{Key: l.name + " bit", Text: "Readable", Tone: replay.Good})
	}
	p.Put(l.name+" slot", cast.Wakers(reader)...)
}

func (p *prompter) Park(timeout time.Duration) {
	p.Reactor.Park(0) // uses up old Unparks, which are not part of the story
	if timeout == 0 {
		return
	}
	if len(p.script) == 0 {
		panic("the clients have said everything, and a task is still waiting")
	}
	p.cast.Asleep = true
	p.r.Say("executor", "The queue is empty, so the executor parks on the reactor: one wait in the kernel, for every socket.")

	next := p.script[0]
	p.script, p.awaited, next.on.unread = p.script[1:], next.on, next.text
	_, err := io.WriteString(next.on.client, next.text)
	check(err)
	p.r.Say("client", "A client sends `%q`. The bytes wait in the kernel's buffer for socket %s.", next.text, next.on.name)
	p.r.Still()
	for p.awaited != nil { // a signal may cut a wait short
		p.Reactor.Park(timeout)
	}
	p.cast.Asleep = false
}

// hear turns the reactor's narration into events.
func (p *prompter) hear(news string) {
	switch {
	case strings.HasPrefix(news, "EAGAIN"):
		p.r.Say("kernel", "The task reads again, and the kernel answers `EAGAIN`: nothing more. The `Readable` mark is cleared.")
	case p.awaited != nil && strings.Contains(news, "Readable"):
		p.r.Say("kernel", "The wait ends with an event for socket %s, which the reactor will mark `Readable`.", p.awaited.name)
		p.awaited = nil
	}
}
