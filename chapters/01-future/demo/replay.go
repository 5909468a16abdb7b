package main

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/replay"
	"github.com/edo/edo/internal/kit/scene"
)

// beat is each Add's delay. The scene pauses Spin for the same time after each
// poll.
const beat = 10 * time.Millisecond

var treeScene = scene.Scene{
	Name:  "tree",
	Title: "Three polls of a tree of futures. Each goes down from the root, and the answers come back up.",
	Board: []replay.Panel{{Title: "The tree", Wide: true, Places: []replay.Place{{ID: "tree", Shape: replay.Tree}}}},
	Play:  playTree,
}

func playTree(r *scene.Recorder) {
	spin := &node{name: "Spin", note: "the caller", tone: replay.Hot}
	join := spin.child("Join")
	then := join.child("Then")
	first, second, right := then.child("Add(1, 2)"), then.child("?"), join.child("Add(5, 6)")
	second.note, second.tone = "not made", replay.Dim
	r.Draw(func(p scene.Picture) { p.Put("tree", spin.chip()) })

	next := func(x int) future.Future[int] {
		second.name, second.note, second.tone = fmt.Sprintf("Add(%d, 4)", x), "new", ""
		r.Say("Then", "`Then` gives the %d to its function, which makes the second future: `%s`.", x, second.name)
		return watch(r, second, future.Add(x, 4, beat))
	}
	root := watch(r, join, future.Join(
		watch(r, then, future.Then(watch(r, first, future.Add(1, 2, beat)), next)),
		watch(r, right, future.Add(5, 6, beat)),
	))
	r.Say("main", "The tree is built, and nothing has run. Each `Add` takes %s, counted from its first poll.", scene.Milliseconds(beat))
	value := future.Spin(future.Func[future.Pair[int, int]](func(cx *future.Context) future.Poll[future.Pair[int, int]] {
		if join.polls > 0 {
			time.Sleep(beat)
		}
		return root.Poll(cx)
	}))
	spin.note, spin.tone = fmt.Sprint(value), replay.Good
	r.Say("Spin", "`Spin` returns %v. The waits overlapped, on one goroutine, and it only ever polled the root.", value)
}

// A node is what the scene has seen of one future.
type node struct {
	name, note string
	tone       replay.Tone
	polls      int
	parent     *node
	children   []*node
}

func (n *node) child(name string) *node {
	child := &node{name: name, note: "new", parent: n}
	n.children = append(n.children, child)
	return child
}

func (n *node) chip() replay.Chip {
	chip := replay.Chip{Text: n.name, Note: n.note, Tone: n.tone}
	for _, child := range n.children {
		chip.Children = append(chip.Children, child.chip())
	}
	return chip
}

// A tattler is a waker that remembers being woken.
type tattler struct {
	future.Waker
	woken bool
}

func (t *tattler) Wake() {
	t.woken = true
	t.Waker.Wake()
}

// watch returns f with an event on the way into each poll, and one on the way out.
func watch[T any](r *scene.Recorder, n *node, f future.Future[T]) future.Future[T] {
	return future.Func[T](func(cx *future.Context) future.Poll[T] {
		n.polls++
		n.note, n.tone = "in Poll", replay.Hot
		n.sayPolled(r)

		waker := &tattler{Waker: cx.Waker()}
		answer := f.Poll(cx.WithWaker(waker))
		value, ready := answer.Get()
		if ready {
			n.note, n.tone = fmt.Sprint("Ready ", value), replay.Good
		} else {
			n.note, n.tone = "Pending", replay.Blue
		}
		switch leaf := n.children == nil; {
		case ready && leaf:
			r.Say(n.name, "The time is up, and `%s` answers `Ready` with %v.", n.name, value)
		case ready:
			r.Say(n.name, "`%s` has no child left to wait for, and answers `Ready` with %v.", n.name, value)
		case !leaf:
			r.Say(n.name, "`%s` has a child that is not finished, so it answers `Pending` too.", n.name)
		case waker.woken:
			r.Say(n.name, "It is too early. `%s` calls the waker, to ask for another poll, and answers `Pending`.", n.name)
		default:
			r.Say(n.name, "`%s` answers `Pending` without calling the waker, which breaks the first rule.", n.name)
		}
		return answer
	})
}

func (n *node) sayPolled(r *scene.Recorder) {
	parent, elder := n.parent.name, n.parent.children[0]
	switch {
	case n.parent.parent == nil && n.polls == 1:
		r.Say(parent, "`%s` polls the root, `%s`.", parent, n.name)
	case n.parent.parent == nil:
		r.Say(parent, "`%s` polls the root again. Every poll starts from the top.", parent)
	case n != elder && elder.tone == replay.Blue:
		r.Say(parent, "`%s` does not wait for `%s`: in the same poll, it goes on to `%s`.", parent, elder.name, n.name)
	case n != elder && elder.tone == replay.Good && n.polls > 1:
		r.Say(parent, "`%s` skips `%s`, which has finished, and polls `%s`.", parent, elder.name, n.name)
	case n.children == nil && n.polls == 1:
		r.Say(parent, "`%s` polls `%s` for the first time, which starts its clock.", parent, n.name)
		if elder.tone == replay.Good {
			r.Still()
		}
	default:
		r.Say(parent, "`%s` passes the poll down to `%s`.", parent, n.name)
	}
}
