package main

import (
	"fmt"
	"slices"
	"strings"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
)

// The three things that happen in a waiting task's first poll.
const (
	check    = "check"    // the task looks for its value
	register = "register" // the task leaves its waker in a slot
	send     = "SEND"     // another thread sets the value and wakes the slot
)

func loseAWake() {
	fmt.Printf("%-32s%12s%11s\n", "A send during a poll", "polls", "the task")
	for _, order := range [][]string{{check, register}, {register, check}} {
		for gap := range len(order) + 1 {
			moves := slices.Insert(slices.Clone(order), gap, send)
			polls, finished := play(moves)
			outcome := "HANGS"
			if finished {
				outcome = "finishes"
			}
			fmt.Printf("  %-30s%12d%11s\n", strings.Join(moves, ", "), polls, outcome)
		}
	}
}

// play runs a task whose first poll goes as moves says. The sender's part is
// played on the same thread, so the order is the same on every run.
func play(moves []string) (polls int, finished bool) {
	var slot waker.Slot
	sent := false
	e := newExecutor()
	handle := waker.Spawn(e, nil, future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		polls++
		seen := false
		for _, move := range moves {
			switch {
			case move == check:
				seen = sent
			case move == register:
				slot.Register(cx.Waker())
			case move == send && !sent:
				sent = true
				slot.Wake(nil)
			}
		}
		if seen {
			return future.Ready(struct{}{})
		}
		return future.Pending[struct{}]()
	}))
	for e.RunNext() {
	}
	// The queue is empty and the sender has gone: BlockOn would park for ever.
	return polls, handle.Sent()
}
