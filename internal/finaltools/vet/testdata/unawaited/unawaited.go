package unawaited

import (
	"fmt"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/internal/finaltools/vet/testdata/helpers"
)

type own struct{}

func (*own) Poll(*future.Context) future.Poll[int] { return future.Ready(1) }
func (o *own) with(int) *own                       { return o }
func newOwn() *own                                 { return &own{} }

func discarded(co *future.Co, tx *channel.Sender[int], f *file.File, mu *lock.Mutex) {
	timer.Sleep(1)  // want "the future from timer.Sleep is never awaited, so it does nothing; pass it to future.Await"
	mu.Lock()       // want "from mu.Lock is never awaited"
	_ = tx.Send(1)  // want "from tx.Send is never awaited"
	newOwn()        // want "from newOwn is never awaited"
	helpers.Lazy()  // want "from helpers.Lazy is never awaited"
	defer f.Close() // want "await it before returning"
	go tx.Send(1)   // want "use final.Spawn in place of go"

	future.Async(func(*future.Co) int { return 1 }) // want "from future.Async is never awaited"

	future.Await(co, future.Async(func(*future.Co) *own { return newOwn() })) // want "from future.Await is never awaited"

	if tx.Send(1) != nil { // want "from tx.Send is never awaited"
		return
	}
}

func inVariables(co *future.Co, tx *channel.Sender[int], c bool) {
	if err := tx.Send(1); err != nil { // want "is put in err and never awaited"
		fmt.Println(err)
	}
	reset := timer.Sleep(1) // want "is put in reset"
	reset.Reset(2)
	var blanked = timer.Sleep(1) // want "is put in blanked"
	_ = blanked

	replaced := timer.Sleep(1) // want "is put in replaced"
	if c {
		replaced = timer.Sleep(2)
	} else {
		replaced = timer.Sleep(3)
	}
	future.Await(co, replaced)
	replaced = timer.Sleep(4) // want "is put in replaced"
}

func start(s future.Scope) future.Future[future.Result[int]] { return helpers.Start(s) }
func last[T any](all []T) T                                  { return all[len(all)-1] }

func running(co *future.Co, all []*own) {
	final.Spawn(co, newOwn())
	_ = final.SpawnBlocking(co, func() int { return 1 })
	helpers.Start(co)
	start(co)
	last(all)
	all[0].with(1)
	future.Drop(newOwn())
	tx, _ := channel.Oneshot[int]()
	tx.Close()
}

func used(co *future.Co, c bool, kept *struct{ f *own }) (result *own) {
	sometimes := timer.Sleep(1)
	if c {
		sometimes = timer.Sleep(2)
	}
	future.Await(co, sometimes)

	next := timer.Sleep(1)
	for range 3 {
		future.Await(co, next)
		next = timer.Sleep(1)
	}

	var wrapped future.Future[int] = newOwn()
	wrapped = future.Borrow(wrapped)
	future.Await(co, wrapped)

	var captured, pointed *timer.Timer
	defer func() { captured.Drop() }()
	defer drop(&pointed)
	captured, pointed = timer.Sleep(1), timer.Sleep(1)

	dropped := timer.Sleep(1)
	dropped.Drop()
	kept.f = newOwn()
	result = newOwn()
	return
}

func drop(t **timer.Timer) { (*t).Drop() }

func branches(co *future.Co, c bool) {
	future.Case(newOwn())       // want "the branch from future.Case is never passed on, so its future is never polled; pass it to future.Choose or future.All"
	future.Case(newOwn()).If(c) // want "the branch from future.Case is never passed on"

	forgotten := future.Case(newOwn()).If(c) // want "is put in forgotten and never passed on"
	passed, guarded, listed := future.Case(newOwn()), future.Case(newOwn()), future.Case(newOwn())
	passed.If(c)
	forgotten.If(c)
	switch winner := future.Await(co, future.Choose(passed, guarded.If(c))); winner {
	case forgotten:
		fmt.Println(forgotten.Value, winner == forgotten)
	}
	future.Await(co, future.All([]future.AnyBranch{listed}...))

	future.Do(func(*future.Co) {}) // want "from future.Do is never awaited"
}
