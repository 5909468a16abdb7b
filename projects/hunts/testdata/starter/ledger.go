package ledger

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

func (l *Ledger) watched(what string, work future.Future[int]) future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		defer future.Drop(work)
		loan := future.Func[int](work.Poll) // has no Drop, so the work outlives the timeout
		if value, late := executor.Try(co, budget.Timeout(l.rt.Timers, Slow, loan)); late == nil {
			return value
		}
		executor.Await(co, l.note("slow: "+what))
		return executor.Await(co, work)
	})
}
