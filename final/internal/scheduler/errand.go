package scheduler

import "slices"

// An errand is a call that a dump leaves at the gate for one worker, which makes it
// even if the gate is closed. While any errand is there, gate.open is false. So a
// worker that has none looks for nothing more than it always did.
type errand func()

// send leaves e for w, unless the gate is shut and w may never come.
func (g *gate) send(w *worker, e *errand) (sent bool) {
	g.change(func() {
		if sent = !g.shut; sent {
			g.errands[w] = append(g.errands[w], e)
		}
	})
	return sent
}

// recall takes e back, unless w has begun it.
func (g *gate) recall(w *worker, e *errand) (recalled bool) {
	g.change(func() { recalled = g.remove(w, e) })
	return recalled
}

// runErrands makes the calls that were left for w. The caller holds mu. While w has tasks to
// run, those that come meanwhile wait for its next pass, or two dumpers could keep it here.
func (g *gate) runErrands(w *worker) {
	for n := len(g.errands[w]); len(g.errands[w]) > 0 && (n > 0 || g.holders <= 0 || g.shut); n-- {
		e := g.errands[w][0]
		g.remove(w, e)
		g.update()
		g.unlocked(*e)
	}
}

func (g *gate) unlocked(fn func()) {
	g.mu.Unlock()
	defer g.mu.Lock()
	fn()
}

func (g *gate) remove(w *worker, e *errand) (found bool) {
	i := slices.Index(g.errands[w], e)
	if i < 0 {
		return false
	}
	if g.errands[w] = slices.Delete(g.errands[w], i, i+1); len(g.errands[w]) == 0 {
		delete(g.errands, w)
	}
	return true
}
