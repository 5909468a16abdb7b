package unchecked

import (
	"context"
	"errors"
	"fmt"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/bridge"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

var (
	ctx  context.Context
	rt   *final.Runtime
	f    *file.File
	tx   *channel.Sender[int]
	rx   *channel.Receiver[int]
	errs *channel.Receiver[error]
)

func save() future.Future[error]    { return file.WriteFile("a", nil, 0) }
func count() *final.JoinHandle[int] { return nil }
func use(...any)                    {}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func innerLost(co *future.Co, c chan int, set *final.JoinSet[error]) {
	_, err := future.Try(co, timer.Timeout(1, save())) // want "only the outer of two errors from timer.Timeout is read, so a failure of the work itself looks like success; use timer.Within"
	use(err)
	use(future.Await(co, timer.Timeout(1, f.Sync())).Err) // want "only the outer.*timer.Within"

	limited := timer.Timeout(1, bridge.Send(c, 1))
	if r := future.Await(co, limited); r.Err != nil { // want "two errors from limited is read.*timer.Within"
		return
	}
	_, err = future.Try(co, timer.Timeout(1, tx.Send(1))) // want "only the outer.*timer.TryTimeout"
	use(err)
	got, err := future.Try(co, timer.Timeout(1, rx.Recv())) // want "only the outer.*timer.TryTimeout"
	use(got.Value, err)

	_, err = future.Try(co, final.Spawn(co, save())) // want `only the outer.*check errors.Join\(future.Try\(...\)\)`
	use(err)
	_, err = future.Await(co, set.Next()).Get() // want `two errors from set.Next.*errors.Join\(future.Try`
	use(err)
	use(future.Await(co, final.SpawnBlocking(co, ctx.Err)).Err)           // want "two errors from final.SpawnBlocking"
	_, err = future.Try(co, timer.TryTimeout(1, final.Spawn(co, save()))) // want "only the outer.*errors.Join"
	use(err)
	_, err = future.Try(co, future.TryJoin(final.Spawn(co, save()))) // want "only the outer.*then the one in the value"
	use(err)
	must(future.Try(co, timer.Timeout(1, f.Close()))) // want "only the outer.*timer.Within"
}

func fromOutside() error {
	if _, err := final.BlockOn(rt, save()); err != nil { // want `only the outer.*check errors.Join\(final.BlockOn\(...\)\)`
		return err
	}
	if _, err := bridge.Wait(ctx, final.Spawn(rt, save())); err != nil { // want `only the outer.*errors.Join\(bridge.Wait`
		return err
	}
	final.BlockOn(rt, timer.Sleep(1))    // want "the error from final.BlockOn is never read"
	go final.BlockOn(rt, timer.Sleep(1)) // want "the error from final.BlockOn is never read"

	n, err := final.BlockOn(rt, count()) // want "only the outer of two errors from count"
	use(n.Value, err)
	_, err = final.BlockOn(rt, future.Select(save(), timer.Sleep(1))) // want "only the outer of two errors from future.Select"
	return err
}

func outerLost(co *future.Co) {
	failure, _ := future.Try(co, timer.Timeout(1, save())) // want "only the inner of two errors from timer.Timeout is read, so a timeout, a panic or an abort looks like success; use timer.Within"
	use(failure)
	use(future.Await(co, final.Spawn(co, save())).Value)       // want "only the inner.*errors.Join"
	use(future.Await(co, timer.Timeout(1, f.Read(nil))).Value) // want "only the inner.*timer.TryTimeout"
}

func fetch() (r future.Result[int]) { return r }

func errIgnored(co *future.Co, all []future.Future[future.Result[int]], cx *future.Context) {
	use(future.Await(co, count()).Value + 2) // want "the error from count is never read, so a failure goes unnoticed; check the error that future.Try gives, or assign it to _"
	use(future.Await(co, rx.Recv()).Value)   // want "the error from rx.Recv is never read"
	use(fetch().Value)                       // want "the error from fetch is never read"

	var r = future.Await(co, f.Read(nil)) // want "the error from f.Read is never read"
	copied := (r)
	defer func() { use(copied.Value) }()

	for _, r := range future.Await(co, future.Join(all...)) { // want "the error in each value of future.Join is never read.*future.TryJoin"
		use(r.Value)
	}
	if e := future.Await(co, future.Select(timer.Sleep(1), rx.Recv())); !e.IsLeft { // want "the error in the Right of future.Select"
		use(e.Right.Value)
	}
	use(future.Map(f.Read(nil), func(r future.Result[int]) int { return r.Value })) // want "the error from f.Read"

	if r, ready := rx.Recv().Poll(cx).Get(); ready { // want "is never read"
		use(r.Value)
	}
}

func overwritten(co *future.Co) error {
	_, err := future.Try(co, f.Write(nil)) // want "the error from f.Write is never read"
	err = future.Await(co, f.Close())
	return err
}

func statements(co *future.Co) {
	future.Await(co, save())                   // want "the error from save is never read.*check it, or assign it to _"
	future.Await(co, tx.Send(1))               // want "the error from tx.Send"
	future.Try(co, f.Write(nil))               // want "the error from f.Write"
	future.Await(co, count())                  // want "the error from count"
	future.Await(co, errs.Recv())              // want "the error from errs.Recv"
	future.Await(co, timer.Timeout(1, save())) // want "the error from timer.Timeout is never read.*timer.Within"
	future.Await(co, timer.Within(1, save()))  // want "the error from timer.Within"

	future.Await(co, future.Race(bridge.Done(ctx), save()))                                  // want "the error from future.Race"
	future.Await(co, future.TryAsync(func(*future.Co) (int, error) { return 0, ctx.Err() })) // want "from future.TryAsync"
	future.Await(co, future.Async(func(*future.Co) (err error) { err = ctx.Err(); return })) // want "from future.Async"
}

func branches(co *future.Co, set *final.JoinSet[error]) {
	sent := future.Case(tx.Send(1))                                                  // want "the error from tx.Send is never read.*check the branch's Value"
	got := future.Case(rx.Recv()).If(true)                                           // want "the error from rx.Recv"
	reaped := future.Case(set.Reap())                                                // want `only the outer.*errors.Join\(branch.Value.Get\(\)\)`
	switch future.Await(co, future.Choose(sent, got, reaped, future.Case(save()))) { // want "the error from save"
	case sent:
	case got:
		use(got.Value.Value)
	case reaped:
		use(reaped.Value.Err)
	}
}

func branchesRead(co *future.Co) {
	got, stop, saved := future.Case(rx.Recv()), future.Case(bridge.Done(ctx)), future.Case(save())
	switch future.Await(co, future.Choose(got, stop, saved.If(true), future.Case(rx.Recv()))) {
	case got:
		use(got.Value.Get())
	case saved:
		use(saved.Value)
	}
}

func branchesAsserted(co *future.Co) {
	use(future.Await(co, future.Choose(future.Case(save()))).(*future.Branch[error]).Value)
}

func bothRead(co *future.Co, kept *struct{ r future.Result[error] }) (named error, err error) {
	use(errors.Join(future.Try(co, final.Spawn(co, save()))))
	use(must(future.Try(co, timer.Timeout(1, save()))))
	fmt.Println(future.Try(co, final.Spawn(co, save())))
	if r := future.Await(co, timer.Timeout(1, f.Read(nil))); r.Err == nil && r.Value.Err == nil {
		use(r.Value.Value)
	}
	all := future.Await(co, future.Join(save(), save()))
	for i := range all {
		use(all[i])
	}
	kept.r = future.Await(co, final.Spawn(co, save()))
	named, err = future.Try(co, final.Spawn(co, save()))
	return
}

func readLater(co *future.Co) error {
	var r future.Result[int]
	future.Await(co, future.Do(func(co *future.Co) { r = future.Await(co, count()) }))
	use(r.Value, r.Err)

	var err error
	for range 3 {
		if err != nil {
			break
		}
		err = future.Await(co, save())
	}
	pointed := future.Await(co, count())
	use(&pointed)
	return nil
}

func onPurpose(co *future.Co) {
	_ = future.Await(co, save())
	_, _ = future.Try(co, timer.Timeout(1, save()))
	n, _ := future.Try(co, count())
	m, _ := future.Await(co, count()).Get()
	failure, err := future.Try(co, timer.Timeout(1, save()))
	_ = failure
	use(n, m, err, future.Map(save(), func(error) int { return 1 }), future.Map(save(), func(_ error) int { return 1 }))
	future.Await(co, count()).Drop()
	final.Spawn(co, save())
}

func stopped() future.Future[error] { return bridge.Done(ctx) }

func noFailure(co *future.Co, n *lock.Notify, w *channel.Watcher[int], c *bridge.Receiver[int], answer *channel.OneshotReceiver[int]) {
	future.Await(co, bridge.Done(ctx))
	stop := stopped()
	future.Await(co, future.Select(future.Borrow(stop), timer.Sleep(1)))
	_, err := future.Try(co, timer.Timeout(1, bridge.Done(ctx)))
	use(err)

	future.Await(co, rx.Recv()) // as <-c is in Go
	future.Await(co, answer)
	future.Await(co, future.Select(w.Changed(), c.Recv()))
	failure, _ := future.Try(co, errs.Recv())
	use(failure)

	future.Await(co, timer.Timeout(1, n.Notified())) // a wait of at most so long
	future.Await(co, timer.TryTimeout(1, rx.Recv()))

	_, err = future.Try(co, final.Spawn(co, future.Async(func(*future.Co) error { return nil })))
	use(err)
	future.Await(co, future.Async(func(co *future.Co) error { return future.Await(co, bridge.Done(ctx)) }))
	fetch()
}

func aborted(co *future.Co, set *final.JoinSet[error]) {
	task, other, last := final.Spawn(co, save()), final.Spawn(co, save()), final.Spawn(co, save())
	task.Abort()
	future.Await(co, task)
	other.Abort()
	_, err := future.Try(co, other)
	use(err)
	set.AbortAll()
	for set.Len() > 0 {
		future.Await(co, set.Next())
	}
	defer last.Abort()
	future.Await(co, last) // want "the error from last"
}

func drained(co *future.Co, quiet *final.JoinSet[struct{}], failing *final.JoinSet[error]) {
	future.Await(co, quiet.Drain(1))
	future.Await(co, failing.Drain(1)) // want "the error in each value of failing.Drain"
}

func goChannels(co *future.Co, closed, open chan int) {
	defer close(closed)
	use(future.Await(co, bridge.NewReceiver(closed).Recv()).Value) // want "is never read"
	use(future.Await(co, bridge.NewReceiver(open).Recv()).Value)
	future.Await(co, bridge.NewReceiver(closed).Recv())

	send := bridge.Send(open, 1)
	future.Await(co, timer.Timeout(1, send))
	use(send.Sent())
}

type (
	zeros  struct{}
	broken struct{}
)

func (zeros) Poll(*future.Context) future.Poll[future.Result[int]] { return future.Ready(future.Ok(0)) }
func (broken) Poll(*future.Context) future.Poll[future.Result[int]] {
	return future.Ready(future.Fail[int](ctx.Err()))
}

func byHand(co *future.Co) {
	use(future.Await(co, zeros{}).Value)
	use(future.Await(co, broken{}).Value) // want "the error from broken{} is never read"
}

func pair() (*future.Co, future.Future[error]) { return nil, nil }

func two() (future.Future[error], future.Future[error]) { return nil, nil }

func generic[T any, F future.Future[future.Result[T]]](co *future.Co, f F) T {
	return future.Await(co, f).Value // want "the error from f is never read"
}

func oddForms(co *future.Co, h *final.JoinHandle[int], sem *lock.Semaphore, cases []future.AnyBranch) {
	future.Await(pair())
	future.Await(co, future.Select(two()))
	await, abort, acquire := future.Await[error], h.Abort, sem.TryAcquire
	await(co, save()) // want "the error from save"
	abort()
	acquire(1) // want "the permit from acquire"
	_ = future.Await(co, (*channel.Sender[int]).Send(tx, 1))
	_ = future.Await(co, future.Choose(cases...))
	future.Await(co, future.Race[error]())

	wrapped := save()
	wrapped = future.Race(wrapped, save())
	wrapped = future.OnDrop(wrapped, abort)
	future.Await(co, wrapped) // want "the error from wrapped"
}
