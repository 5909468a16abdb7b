package ledger

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong hunts.6 a-longer-limit "gets one note"
func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, 5*Slow, loan)); late == nil {
			return value
		}
		executor.Await(co, l.note("slow: "+what))
		return executor.Await(co, work)
	})
}

//edo:wrong hunts.6 a-timeout-on-the-note "gets one note"
func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, Slow, loan)); late == nil {
			return value
		}
		executor.Await(co, budget.Timeout(l.rt.Timers, Slow, l.note("slow: "+what)))
		return executor.Await(co, work)
	})
}

//edo:wrong hunts.6 a-note-without-the-lock "two operations at once"
func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, Slow, loan)); late == nil {
			return value
		}
		executor.Await(co, l.journal.Append("# slow: "+what))
		return executor.Await(co, work)
	})
}

//edo:wrong hunts.6 blocks-until-the-note-is-written "in Ledger.note"
func (l *Ledger) note(text string) future.Future[struct{}] {
	budget.Spawn(l.rt, nil, l.journal.Append("# "+text)).Wait()
	return budget.Yield()
}

//edo:right hunts.6 spawns-the-note
func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, Slow, loan)); late == nil {
			return value
		}
		budget.Spawn(l.rt, co.Context(), l.note("slow: "+what))
		return executor.Await(co, work)
	})
}
