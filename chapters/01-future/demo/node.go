package main

import (
	"fmt"
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// A node is what the scene has seen of one future.
type node struct {
	r          *scene.Recorder
	name, step string
	want       string // its right value
	parent     *node
	children   []*node

	note        string
	tone        replay.Tone
	polls       int
	inCall      int // the parent's polls, at this node's latest
	began, left time.Time
	waker       *tattler // of the latest poll
}

func (n *node) child(name, step string, want any) *node {
	child := &node{r: n.r, name: name, step: step, want: fmt.Sprint(want), note: "new", parent: n}
	n.children = append(n.children, child)
	return child
}

func (n *node) waiting() bool    { return n.tone == replay.Blue }
func (n *node) unfinished() bool { return n.tone != replay.Good }

// asked reports whether n has been polled in its parent's latest poll.
func (n *node) asked() bool { return n.polls > 0 && n.inCall == n.parent.polls }

func (n *node) chip() replay.Chip {
	chip := replay.Chip{Text: n.name, Note: n.note, Tone: n.tone}
	for _, child := range n.children {
		chip.Children = append(chip.Children, child.chip())
	}
	return chip
}

// A tattler is a waker that remembers being woken. The scene polls again anyway.
type tattler struct{ woken bool }

func (t *tattler) Wake() { t.woken = true }

// watch returns f with an event on the way into each poll, and one on the way out.
func watch[T any](n *node, f future.Future[T]) future.Future[T] {
	return future.Func[T](func(cx *future.Context) future.Poll[T] {
		entered := time.Now()
		n.enter(cx)
		answer := f.Poll(cx.WithWaker(n.waker))
		n.left = time.Now()

		if value, ready := answer.Get(); ready {
			n.sayReady(fmt.Sprint(value))
		} else {
			n.sayPending()
		}
		if n.children == nil && n.left.After(entered) {
			n.r.Flag("`Poll` waited, and meanwhile nothing else could run. It must answer at once (step %s).", n.step)
		}
		if n.waker.woken && (n.children != nil || !n.waiting()) {
			n.r.Flag("`%s` has called the waker. Only an `Add` that answers `Pending` needs to (step %s).", n.name, n.step)
		}
		return answer
	})
}

func (n *node) enter(cx *future.Context) {
	r, parent, elder := n.r, n.parent.name, n.parent.children[0]
	isRoot, wasFinished, wasAsked := n.parent.parent == nil, !n.unfinished(), n.asked()
	if n.polls++; n.polls == 1 {
		n.began = time.Now()
	}
	n.note, n.tone, n.inCall, n.waker = "in Poll", replay.Hot, n.parent.polls, new(tattler)

	switch {
	case wasFinished:
		r.Say(parent, "`%s` polls `%s`, which has finished already.", parent, n.name)
		r.Flag("A future that has answered `Ready` must never be polled again (step %s).", n.parent.step)
	case isRoot && n.polls == 1:
		r.Say(parent, "`%s` polls the root, `%s`.", parent, n.name)
	case isRoot:
		r.Say(parent, "`%s` polls the root again. Every poll starts from the top.", parent)
	case wasAsked:
		r.Say(parent, "`%s` polls `%s` again, without returning in between.", parent, n.name)
		r.Flag("A child gets one poll at most, each time that its parent is polled (step %s).", n.parent.step)
	case n != elder && elder.waiting() && elder.asked():
		r.Say(parent, "`%s` does not wait for `%s`: in the same poll, it goes on to `%s`.", parent, elder.name, n.name)
	case n != elder && !elder.unfinished() && !elder.asked():
		r.Say(parent, "`%s` skips `%s`, which has finished, and polls `%s`.", parent, elder.name, n.name)
	case n.children == nil && n.polls == 1:
		r.Say(parent, "`%s` polls `%s` for the first time.", parent, n.name)
		if !elder.unfinished() {
			r.Still()
		}
	default:
		r.Say(parent, "`%s` passes the poll down to `%s`.", parent, n.name)
	}

	switch {
	case isRoot && (cx == nil || cx.Waker() == nil):
		r.Fail("The poll has no waker. `Spin` must pass a `Context` that carries one (step 1.4).")
	case !isRoot && (cx == nil || cx.Waker() != n.parent.waker):
		r.Fail("`%s` does not get the waker that `%s` got, so its wakes would be lost (step %s).", n.name, parent, n.parent.step)
	}
}

func (n *node) sayReady(value string) {
	n.note, n.tone = "Ready "+value, replay.Good
	switch waited := time.Since(n.began); {
	case n.children == nil:
		n.r.Say(n.name, "%s after its first poll, `%s` answers `Ready` with %s.", scene.Milliseconds(waited), n.name, value)
		if waited < beat {
			n.r.Flag("That is too early: its time is not up (step 1.3).")
		}
	case slices.ContainsFunc(n.children, (*node).unfinished):
		n.r.Say(n.name, "`%s` answers `Ready` with %s, although a child is not finished.", n.name, value)
		n.r.Flag("It must wait for both children (step %s).", n.step)
	default:
		n.r.Say(n.name, "`%s` has no child left to wait for, and answers `Ready` with %s.", n.name, value)
	}
	if value != n.want && !slices.ContainsFunc(n.children, (*node).wrong) {
		n.r.Flag("The value should be %s (step %s).", n.want, n.step)
	}
}

func (n *node) wrong() bool { return n.note != "Ready "+n.want }

func (n *node) sayPending() {
	n.note, n.tone = "Pending", replay.Blue
	if n.children == nil {
		n.sayLeafPending()
		return
	}
	// Join owes a poll to every unfinished child, and Then to the first.
	owed := slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return !c.unfinished() })
	if n.name == "Then" {
		owed = owed[:min(len(owed), 1)]
	}
	switch skipped := slices.IndexFunc(owed, func(c *node) bool { return !c.asked() }); {
	case len(owed) == 0:
		n.r.Say(n.name, "`%s` has no child left to wait for, and yet it answers `Pending`.", n.name)
		n.r.Flag("It must be `Ready` in the poll in which its last child finishes (step %s).", n.step)
	case skipped >= 0:
		n.r.Say(n.name, "`%s` answers `Pending`, and has not polled `%s` this time.", n.name, owed[skipped].name)
		n.r.Flag("A child that is not polled cannot go on, and cannot ask for another poll (step %s).", n.step)
	default:
		n.r.Say(n.name, "`%s` has a child that is not finished, so it answers `Pending` too.", n.name)
	}
}

func (n *node) sayLeafPending() {
	if n.waker.woken {
		n.r.Say(n.name, "`%s` calls the waker, to ask for another poll, and answers `Pending`.", n.name)
	} else {
		n.r.Say(n.name, "`%s` answers `Pending` without calling the waker.", n.name)
		n.r.Flag("Whoever answers `Pending` must arrange for a wake, or may never be polled again (step 1.3).")
	}
	if time.Since(n.began) >= beat {
		n.r.Flag("%s have passed since its first poll, so it should be `Ready` (step 1.3).", scene.Milliseconds(beat))
	}
}
