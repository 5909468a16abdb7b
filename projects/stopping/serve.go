package stopping

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

// Serve returns a future that accepts connections, and runs s.Handle's future for
// each as a task of its own, with a budget. It closes each connection once, when
// that future has finished or has been dropped. It keeps nothing for a connection
// that has ended.
//
// When s.Stop is canceled or Accept fails, it closes the listener at once. The
// tasks get s.Grace from that moment to finish, and the rest are aborted. Serve
// is Ready as soon as every connection is closed. It gives the number of tasks
// that ran out of time, and Accept's error, if any.
//
// Serve is itself polled with a budget. A listener that always has another
// connection keeps neither other tasks from running, nor Serve from stopping.
//
// Dropping it closes the listener and aborts every task. Whether it finishes or
// is dropped, it leaves no timer behind, and never cancels s.Stop.
//
//edo:step stopping.6
func Serve[C Conn](s Server[C]) future.Future[future.Result[int]] {
	tasks := newGroup(s.Scheduler)
	serve := executor.Async(func(co *executor.Co) future.Result[int] {
		err := acceptUntilStopped(co, s, tasks)
		s.Listener.Close()
		executor.Await(co, Select(tasks.empty(), s.Timers.Sleep(s.Grace)))
		late := tasks.abortAll()
		executor.Await(co, tasks.empty())
		return future.Result[int]{Value: late, Err: err}
	})
	return finally(serve, func() {
		s.Listener.Close()
		tasks.abortAll()
	})
}

func acceptUntilStopped[C Conn](co *executor.Co, s Server[C], tasks *group) error {
	for {
		next := executor.Await(co, Select(s.Stop.Canceled(), budget.Charge(s.Listener.Accept())))
		if next.IsLeft || next.Right.Err != nil {
			return next.Right.Err
		}
		conn := next.Right.Value
		tasks.spawn(co.Context(), finally(s.Handle(conn), conn.Close))
	}
}
