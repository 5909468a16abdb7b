package main

import (
	"net"
	"strconv"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
	"github.com/edo/edo/internal/kit/scene/tasks"
)

// A line is both ends of one connection in the replay, and the task that reads it.
type line struct {
	r      *scene.Recorder
	name   string
	client net.Conn
	conn   *reactor.Conn
	task   *waker.Task

	reading   bool // a Read is being polled
	wasMarked bool // when that poll began
	refusals  int  // EAGAINs in that poll
	wentIdle  bool // the latest poll was Pending
}

func (l *line) unread() string { return string(l.conn.PeekKernel()) }

func (l *line) marked() bool {
	ready, _ := l.conn.Peek()
	return ready&reactor.Readable != 0
}

// waiting reports whether the task's waker is in the socket's slot.
func (l *line) waiting() bool {
	_, reader := l.conn.Peek()
	return reader == l.task
}

// accept connects the client. It needs no wake, so that a lost one is seen later,
// on the board.
func (l *line) accept(sockets *reactor.Reactor, listener *reactor.Listener) {
	l.client = dial(listener)
	accept, cx := listener.Accept(), future.NewContext(future.NoWaker{})
	for range tries {
		if accepted, ready := accept.Poll(cx).Get(); ready {
			must(l.r, accepted.Err, "`Accept`", "steps 4.10 and 4.11")
			l.conn = accepted.Value
			return
		}
		sockets.Park(oneWait)
	}
	l.r.Say("main", "Client %s has connected, but after %d parks on the reactor `Accept` is still `Pending`.", l.name, tries)
	l.r.Fail("The listener's event must come out of the wait (steps 4.2 to 4.4), reach its `Readiness` (steps 4.5 to 4.8), and lead to a system call (steps 4.10 and 4.11).")
}

func (l *line) readUntilBye(co *executor.Co) {
	buffer := make([]byte, 64)
	for heard := ""; heard != "bye"; {
		read := l.conn.Read(buffer)
		executor.Await(co, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
			unread, wasWaiting := l.unread(), l.waiting()
			l.reading, l.wasMarked, l.refusals = true, l.marked(), 0
			answer := read.Poll(cx)
			result, ready := answer.Get()
			if l.reading, l.wentIdle = false, false; ready {
				heard = string(buffer[:min(max(result.Value, 0), len(buffer))])
				l.sayRead(heard, result.Err, unread, wasWaiting)
			} else {
				l.sayPending(unread)
				l.wentIdle = true
			}
			return answer
		}))
	}
}

func (l *line) sayRead(heard string, err error, unread string, wasWaiting bool) {
	who := "task " + l.name
	if err != nil || heard != unread || heard == "" || l.unread() != "" {
		l.r.Say(who, "The kernel had `%q` for socket %s. `Read` gives `%q`, and the error `%v`.", unread, l.name, heard, err)
		l.r.Fail("It must give the bytes that have come, and wait if there are none (steps 4.10 and 4.12).")
	}
	mark, slot := "The `Readable` mark stays.", ""
	if !l.marked() {
		mark = "The socket has no `Readable` mark now."
	}
	if l.waiting() && !wasWaiting {
		slot = " This poll has put the waker back in the slot, in case it had to wait."
	}
	l.r.Say(who, "`Read` takes `%q` from socket %s. %s%s", heard, l.name, mark, slot)
	if !l.marked() {
		l.r.Flag("Only `EAGAIN` takes the mark away. After a success there may be more to read, and no new event will say so (step 4.10).")
	}
}

func (l *line) sayPending(unread string) {
	mark, slot := "is not marked `Readable`, so `Read` answers `Pending`", "is"
	if l.marked() {
		mark = "is marked `Readable`, and yet `Read` answers `Pending`"
	}
	if !l.waiting() {
		slot = "is not"
	}
	l.r.Say("task "+l.name, "Socket %s %s. The task's waker %s in the socket's slot.", l.name, mark, slot)
	switch {
	case l.marked():
		l.r.Flag("A mark means that a call is worth trying, and `EAGAIN` must take it away (steps 4.5, 4.6 and 4.10).")
	case unread != "":
		l.r.Fail("The bytes `%q` had come, and the task does not get them (steps 4.10 and 4.12).", unread)
	case !l.waiting():
		l.r.Flag("The next event will have nobody to wake (steps 4.5 and 4.10).")
	case l.wasMarked && l.refusals == 0:
		l.r.Flag("The mark has gone, and the poller has not been told of an `EAGAIN`. Under poll(2) or WSAPoll it would never report this socket again (step 4.10).")
	case l.task.State() == "notified":
		l.r.Fail("It has also woken its own task, which will spin. Only an event may wake it (step 4.10).")
	}
}

func (l *line) sayWouldBlock(direction reactor.Ready) {
	if !l.reading {
		return
	}
	mark := "is cleared"
	if l.marked() {
		mark = "is still there"
	} else if !l.wasMarked || l.refusals > 0 {
		mark = "was not there"
	}
	if l.unread() != "" || direction != reactor.Readable {
		l.r.Say("kernel", "`pollIO` tells the poller of an `EAGAIN` on socket %s.", l.name)
		l.r.Fail("That must happen only when a read finds nothing, and in the direction of reading (steps 4.10 and 4.12).")
	}
	l.r.Say("kernel", "The kernel has nothing more for socket %s, and `pollIO` tells the poller of that `EAGAIN`. The `Readable` mark %s.", l.name, mark)
	switch l.refusals++; {
	case !l.wasMarked:
		l.r.Flag("Without the mark a system call is useless, and must not be made (steps 4.5 and 4.10).")
	case l.refusals > 1:
		l.r.Fail("This is the second `EAGAIN` with no event in between. The first had to take the mark away, and end the calls (steps 4.6 and 4.10).")
	}
}

func (l *line) checkWake() {
	if l.wentIdle && l.task.State() == "queued" && !l.marked() {
		l.r.Flag("`task %s` is woken, and its socket is not marked `Readable`. An event is recorded first, and wakes only those that it concerns (step 4.5).", l.name)
	}
}

func (l *line) draw(p scene.Picture, cast *tasks.Cast) {
	if unread := l.unread(); unread != "" {
		p.Put(l.name+" kernel", replay.Chip{Key: "bytes", Text: strconv.Quote(unread)})
	}
	if l.marked() {
		p.Put(l.name+" bit", replay.Chip{Key: l.name + " bit", Text: "Readable", Tone: replay.Good})
	}
	_, reader := l.conn.Peek()
	p.Put(l.name+" slot", cast.Wakers(reader)...)
}
