package main

import (
	"io"
	"slices"
	"time"

	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

// What the scene waits for is in the kernel already, or nearly. So it can give up
// after a few short waits, and one that a signal cuts short does no harm.
const (
	tries   = 5
	oneWait = 20 * time.Millisecond
)

var socketsScene = scene.Scene{
	Name:    "sockets",
	Title:   "Two tasks read from two real sockets. The reactor must wake only the one whose bytes have come.",
	Board:   []replay.Panel{tasks.Panel, socketPanel("a"), socketPanel("b")},
	Untimed: true,
	Play:    playSockets,
}

func socketPanel(name string) replay.Panel {
	return replay.Panel{Title: "Socket " + name, Places: []replay.Place{
		{ID: name + " kernel", Label: "kernel"}, {ID: name + " bit", Label: "readiness"}, {ID: name + " slot", Label: "slot"},
	}}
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
	lines   []*line
	script  []speech
	awaited *line // has received bytes that the kernel has not reported yet
}

func playSockets(r *scene.Recorder) {
	r.Say("main", "The scene opens a reactor and a listener. Two clients will connect.")
	sockets, err := reactor.New()
	must(r, err, "Opening the reactor", "step 4.1")
	listener, err := sockets.Listen("127.0.0.1:0")
	must(r, err, "Listening", "steps 4.2 and 4.7")

	a, b := &line{r: r, name: "a"}, &line{r: r, name: "b"}
	p := &prompter{Reactor: sockets, r: r, lines: []*line{a, b}, script: []speech{{b, "hi"}, {a, "bye"}, {b, "bye"}}}
	cast := tasks.New(r, p)
	cast.Steps = "step 4.9"
	for _, l := range p.lines {
		l.accept(sockets, listener)
		r.Draw(func(picture scene.Picture) { l.draw(picture, cast) })
	}
	if a.conn.PeekToken() == b.conn.PeekToken() {
		r.Say("main", "Both clients are accepted, and their sockets have the same token.")
		r.Fail("A token must name one socket, or their events cannot be told apart (step 4.7).")
	}
	sockets.Park(0) // takes the news that the sockets are writable, which is not part of the story
	sockets.PeekPoller(p.sayWaited, func(direction reactor.Ready) {
		for _, l := range p.lines {
			l.sayWouldBlock(direction)
		}
	})
	for _, l := range p.lines {
		l.task = cast.Spawn("task "+l.name, l.readUntilBye)
		r.Always(l.checkWake)
	}
	cast.Run(reactor.RunUntil)
	if a.waiting() && b.waiting() {
		r.Say("main", "Both tasks are done, and their wakers are still in the slots. That does no harm: a wake does nothing to a task that is done.")
	}
}

func must(r *scene.Recorder, err error, what, steps string) {
	if err != nil {
		r.Say("main", "%s fails.", what)
		r.Fail("The error is %q. If your system has sockets to spare, look at %s.", err.Error(), steps)
	}
}

func (p *prompter) Park(timeout time.Duration) {
	if timeout == 0 || len(p.script) == 0 {
		p.Reactor.Park(timeout)
		return
	}
	l, text := p.script[0].on, p.script[0].text
	p.script = p.script[1:]
	_, err := io.WriteString(l.client, text)
	check(err)
	for l.unread() == "" { // loopback is not always instant
	}
	p.r.Say("client", "A client sends `%q`. The bytes wait in the kernel's buffer for socket %s.", text, l.name)
	p.r.Still()

	p.awaited = l
	for try := 0; try < tries && p.awaited != nil; try++ {
		p.Reactor.Park(min(timeout, oneWait))
	}
	switch {
	case p.awaited != nil:
		p.r.Say("kernel", "The wait ends, with no event that says that socket %s is `Readable`.", l.name)
		p.r.Fail("Its bytes are waiting, and no task will hear of them. See how a socket is watched (steps 4.2 to 4.4), and watched again after `EAGAIN` (step 4.10).")
	case !l.marked():
		p.r.Say("reactor", "`Park` returns, and socket %s is not marked `Readable`.", l.name)
		p.r.Fail("Every event must reach its socket's `Readiness`, and be recorded there (steps 4.5, 4.7 and 4.8).")
	case l.task.State() == "idle":
		p.r.Say("reactor", "`Park` returns. Socket %s is marked `Readable`, but `task %[1]s` is still idle.", l.name)
		p.r.Fail("An event must wake the task that waits in its direction (step 4.5).")
	}
}

func (p *prompter) sayWaited(events []reactor.Event) {
	for _, event := range events {
		i := slices.IndexFunc(p.lines, func(l *line) bool { return l.conn.PeekToken() == event.Token })
		switch {
		case i < 0:
			p.r.Say("kernel", "The wait gives an event that is for neither socket.")
			p.r.Flag("An event must carry the token of a socket that has news. The bell is not one (steps 4.2 and 4.4).")
		case p.lines[i] == p.awaited && event.Ready&reactor.Readable != 0:
			p.r.Say("kernel", "The wait ends with an event: socket %s is `Readable`.", p.awaited.name)
			p.awaited = nil
		case p.lines[i] != p.awaited:
			p.r.Say("kernel", "The wait gives an event for socket %s, to which nothing new has happened.", p.lines[i].name)
			p.r.Fail("A socket is reported only when it has news. Otherwise the executor can never sleep (steps 4.2 and 4.4).")
		}
	}
}
