package chart

import (
	"cmp"
	"fmt"
	"log"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/edo/edo/internal/book/game"
	"github.com/edo/edo/internal/kit/explore/sched"
)

// A play is one run of a scene. In a move, a thread does one operation, and goes
// on until it is about to do the next. A call to code that is not in its listing
// counts as one operation, so such code should hold a lock throughout.
//
// The run's thread 0 only waits, so the scene's thread i is the run's i+1.
type play struct {
	run      *sched.Run
	scene    Scene
	listings []Listing
	moves    []int // still to be made
	mover    int
	started  int // threads that have been sent to their first operation

	at    [][]int
	ready sched.Set
	view  game.View
	text  string // of the latest move
}

// play makes the moves, and stops.
func (c *charter) play(moves []int) *play {
	p := &play{listings: c.listings, moves: moves, mover: -1, at: make([][]int, len(c.listings))}
	p.run = &sched.Run{Pick: p.pick, MaxSteps: 100, Story: new(sched.Story)}
	p.run.Execute(&c.pool, "scene", func() {
		p.run.Aside(func() { p.scene = c.setUp(Stage{p.run}) })
		for i, body := range p.scene.Threads {
			p.run.Go(fmt.Sprint("thread ", i), body)
		}
		p.run.Rest(func() bool { return true })
	})
	if failure := p.run.Failure; failure.Fault != sched.Failed { // which is how pick stops a run
		log.Fatalf("after the moves %v: %s %s", moves, failure.Fault, failure.Message)
	}
	return p
}

func (p *play) pick(point sched.Point) int {
	if p.mover >= 0 && !p.arrived() {
		return p.mover + 1
	}
	if p.started < len(p.at) {
		p.mover = p.started
		p.started++
		return p.mover + 1
	}
	p.ready = point.Ready
	p.look()
	if len(p.moves) == 0 {
		p.run.End(sched.Failed, "")
		return 0
	}
	p.mover, p.moves = p.moves[0], p.moves[1:]
	return p.mover + 1
}

// arrived reports whether the mover's move is over, and if so notes where it is.
// Unless the mover has returned, pick is running on its stack.
func (p *play) arrived() bool {
	if p.run.Threads[p.mover+1].Done() {
		p.at[p.mover] = nil
		return true
	}
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack[:])])
	var lines []int
	var before, direct, inKit bool
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if line := slices.Index(p.listings[p.mover], sched.Site{File: path.Base(frame.File), Line: frame.Line}); line >= 0 {
			lines, direct = append(lines, line), direct || inKit
		}
		before = before || strings.HasSuffix(frame.Function, "sched.(*Run).Before")
		inKit = strings.Contains(frame.Function, "/internal/kit/")
	}
	if !before || !direct && slices.Equal(lines, p.at[p.mover]) {
		return false
	}
	p.at[p.mover] = lines
	return true
}

// look takes the view, and describes the move that led to it.
func (p *play) look() {
	old := p.view
	over := !slices.ContainsFunc(p.at, func(lines []int) bool { return lines != nil })
	p.run.Aside(func() { p.view = p.scene.Look(over) })

	var did, notes []string
	for _, event := range p.run.Story.Events {
		switch {
		case event.Kind == sched.Noted:
			notes = append(notes, event.Text)
		case event.Kind != sched.Preempted && event.Text != "Lock" && event.Text != "Unlock":
			did = append(did, event.Text)
		}
	}
	p.run.Story.Events = nil
	what := cmp.Or(strings.Join(did, ". "), change(old, p.view), p.scene.Idle)
	p.text = strings.ReplaceAll(strings.Join(append([]string{what}, notes...), ". "), "->", "→")
}

// change describes the first cell that differs, for a move that was made under a lock.
func change(from, to game.View) string {
	cells := slices.Concat(to.Rows...)
	for i, old := range slices.Concat(from.Rows...) {
		if old.Value != cells[i].Value {
			return fmt.Sprintf("%s: %s -> %s", old.Name, old.Value, cells[i].Value)
		}
	}
	return ""
}
