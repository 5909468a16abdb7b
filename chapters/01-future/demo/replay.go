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
	Title: "`Spin` polls a tree of futures. A poll goes down from the root, and the answers come back up.",
	Board: []replay.Panel{{Title: "The tree", Wide: true, Places: []replay.Place{{ID: "tree", Shape: replay.Tree}}}},
	Play:  playTree,
}

func playTree(r *scene.Recorder) {
	spin := &node{r: r, name: "Spin", step: "1.4", note: "the caller", tone: replay.Hot}
	join := spin.child("Join", "1.6", future.Pair[int, int]{Left: 7, Right: 11})
	then := join.child("Then", "1.5", 7)
	first, second, right := then.child("Add(1, 2)", "1.3", 3), then.child("?", "1.3", 7), join.child("Add(5, 6)", "1.3", 11)
	second.note, second.tone = "not made", replay.Dim
	r.Draw(func(p scene.Picture) { p.Put("tree", spin.chip()) })
	overlapped := false
	r.Always(func() { overlapped = overlapped || right.waiting() && (first.waiting() || second.waiting()) })

	next := func(x int) future.Future[int] {
		again := second.tone != replay.Dim
		*second = node{r: r, parent: then, step: second.step, want: fmt.Sprint(x + 4), name: fmt.Sprintf("Add(%d, 4)", x), note: "new"}
		r.Say("Then", "`Then` gives %d to its function, which makes the second future: `%s`.", x, second.name)
		if again {
			r.Flag("The function is called once. Here the second future is made again, and starts from nothing (step 1.5).")
		} else if first.note != fmt.Sprint("Ready ", x) {
			r.Flag("The function must get the value of the first future, when that has finished (step 1.5).")
		}
		return watch(second, future.Add(x, 4, beat))
	}
	root := watch(join, future.Join(
		watch(then, future.Then(watch(first, future.Add(1, 2, beat)), next)),
		watch(right, future.Add(5, 6, beat)),
	))
	r.Say("main", "The tree is built, and nothing has run. Each `Add` should take %s, counted from its first poll.", scene.Milliseconds(beat))
	checkTools(r)

	value := future.Spin(future.Func[future.Pair[int, int]](func(cx *future.Context) future.Poll[future.Pair[int, int]] {
		if join.polls > 0 {
			if time.Since(join.left) > 0 {
				r.Say("Spin", "`Spin` lets time pass before it polls again.")
				r.Flag("`Spin` never pauses (step 1.4).")
			}
			time.Sleep(beat)
		}
		return root.Poll(cx)
	}))
	spin.note, spin.tone = fmt.Sprint(value), replay.Good
	if overlapped {
		r.Say("Spin", "`Spin` returns %v. Two waits overlapped, on one goroutine, and it only ever polled the root.", value)
	} else {
		r.Say("Spin", "`Spin` returns %v. No two waits overlapped.", value)
	}
	if join.note != fmt.Sprint("Ready ", value) {
		r.Flag("`Spin` must poll until the root is `Ready`, and return that value (step 1.4).")
	}
}

// checkTools ends the scene if it cannot trust what it watches the tree with.
func checkTools(r *scene.Recorder) {
	v, ready := future.Ready(1).Get()
	if _, wrongly := future.Pending[int]().Get(); v != 1 || !ready || wrongly {
		r.Fail("No answer can be read yet: `Get` does not give back what `Ready` or `Pending` made (step 1.1).")
	}
	waker := new(tattler)
	if future.NewContext(waker).Waker() != waker || waker.woken {
		r.Fail("No wake can be followed yet: a `Context` must give back its waker, without calling it (step 1.2).")
	}
}
