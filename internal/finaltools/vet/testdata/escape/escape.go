package escape

import (
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

var (
	global *future.Co
	scopes []future.Scope
)

type leaf struct {
	cx    *future.Context
	waker future.Waker
	wake  func()
	all   map[int]holder
}

type holder struct{ scope future.Scope }

func (l *leaf) keeps(cx *future.Context) future.Poll[*future.Context] {
	l.cx = cx                                       // want "cx is stored in l.cx, but a Context is valid only during its poll; keep cx.Waker.. instead"
	l.all[0] = holder{scope: cx}                    // want "stored in l.all"
	l.wake = func() { cx.Waker().Wake() }           // want "stored in l.wake"
	time.AfterFunc(1, func() { cx.Waker().Wake() }) // want "the function given to time.AfterFunc"
	go cx.Wake(l.waker)                             // want "another goroutine"
	return future.Ready(cx)                         // want "in the future's value"
}

func (l *leaf) keepsTheWaker(cx *future.Context) {
	waker := cx.Waker()
	l.waker, l.wake = waker, cx.Waker().Wake
	time.AfterFunc(1, waker.Wake)
	go cx.Waker().Wake()
}

func (l *leaf) lends(cx *future.Context) {
	l.cx = cx
	defer func() { l.cx = nil }()
}

func bodies() {
	var outer *future.Co
	c := make(chan *future.Co, 1)
	future.Drop(future.Async(func(co *future.Co) *future.Co {
		global = co                 // want "co is stored in global, but a Co is valid only in its own body"
		outer = co                  // want "stored in outer"
		scopes = append(scopes, co) // want "stored in scopes"
		c <- co                     // want "sent on a channel"
		alias := co
		go use(alias)                                             // want "another goroutine"
		go func() { use(co) }()                                   // want "another goroutine"
		final.SpawnBlocking(co, func() int { use(co); return 1 }) // want "given to final.SpawnBlocking"
		final.Spawn(co, future.Async(func(*future.Co) int {
			use(co) // want "used by another async body"
			return 1
		}))
		return co // want "in the body's result"
	}))
	_ = outer
}

func use(*future.Co) {}

func hold(co *future.Co) *holder { return &holder{co} }

func local(co *future.Co, byValue holder, rt *final.Runtime) {
	h := hold(co)
	h.scope = co
	byValue.scope = co
	_ = co
	func() { use(co) }()
	defer use(co)
	task := final.Spawn(co, future.Async(func(co *future.Co) int { use(co); return 1 }))
	go func() { task.Abort() }()
	scopes = append(scopes, rt)
}

func otherBodies(co *future.Co) {
	future.Drop(future.Do(func(*future.Co) { use(co) }))                                     // want "used by another async body"
	future.Drop(future.TryAsync(func(*future.Co) (int, error) { use(co); return 1, nil }))   // want "used by another async body"
	future.Drop(future.TryAsync(func(co *future.Co) (*future.Co, error) { return co, nil })) // want "in the body's result"
	future.Drop(future.Async(func(co *future.Co) future.Result[*future.Co] {
		return future.Ok(co) // want "in the body's result"
	}))
}
