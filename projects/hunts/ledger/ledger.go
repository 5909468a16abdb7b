// Package ledger keeps the balances of accounts, and writes every change to a journal.
package ledger

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// Slow is how long a payment may take before the journal gets a note about it.
const Slow = time.Second

// A Journal is a file on another machine. It allows one operation at a time.
type Journal interface {
	Append(line string) future.Future[struct{}]
	// Sum adds up every payment in the journal, which can take a while.
	Sum() future.Future[int]
}

// A Ledger may be used by any number of tasks.
type Ledger struct {
	rt *budget.Runtime

	mu       budget.Mutex // guards the fields below
	journal  Journal
	balances map[string]int
}

// New returns a ledger whose journal is empty.
func New(rt *budget.Runtime, journal Journal) *Ledger {
	return &Ledger{rt: rt, journal: journal, balances: map[string]int{}}
}

// locked returns a future that runs body with the ledger to itself.
func locked[T any](l *Ledger, body func(co *executor.Co) T) future.Future[T] {
	return executor.Async(func(co *executor.Co) T {
		executor.Await(co, l.mu.Lock())
		defer func() { l.mu.Unlock(co.Context()) }()
		return body(co)
	})
}

// Pay adds amount to an account, and gives the new balance.
func (l *Ledger) Pay(account string, amount int) future.Future[int] {
	line := fmt.Sprintf("%s %+d", account, amount)
	return l.watched(line, locked(l, func(co *executor.Co) int {
		executor.Await(co, l.journal.Append(line))
		l.balances[account] += amount
		return l.balances[account]
	}))
}

// watched gives work's value, and leaves a note if work is slow.
func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, Slow, loan)); late == nil {
			return value
		}
		return executor.Await(co, future.Join(work, l.note("slow: "+what))).Left
	})
}

// Audit reports whether the balances agree with the journal. No payment is made
// while it looks.
func (l *Ledger) Audit() future.Future[bool] {
	return locked(l, func(co *executor.Co) bool {
		rest := executor.Await(co, l.journal.Sum())
		for _, balance := range l.balances {
			rest -= balance
		}
		return rest == 0
	})
}

// note writes a line that is for people, and changes no balance.
func (l *Ledger) note(text string) future.Future[struct{}] {
	return locked(l, func(co *executor.Co) struct{} {
		return executor.Await(co, l.journal.Append("# "+text))
	})
}
