package mutex

import (
	"sync"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/internal/finaltools/vet/testdata/helpers"
)

var (
	mu, other sync.Mutex
	f         future.Func[int]
)

type table struct{ sync.RWMutex }

func (t *table) enter() { t.Lock() }
func (t *table) leave() { t.Unlock() }
func (t *table) count() { t.Lock(); t.Unlock() }

func wait(co *future.Co)  { future.Await(co, f) }
func spawn(co *future.Co) { final.Spawn(co, f) }

func straight(co *future.Co) {
	mu.Lock()
	other.Lock()
	other.Unlock()
	future.Await(co, f) // want "future.Await waits while the sync mutex from mu.Lock on line 27 is held.*use lock.Mutex"
	future.Await(co, f)
	mu.Unlock()
}

func deferred(co *future.Co, t *table, f future.Future[future.Result[int]]) (int, error) {
	t.RLock()
	defer t.RUnlock()
	return future.Try(co, f) // want "from t.RLock"
}

func deferredLiteral(co *future.Co, l sync.Locker) {
	l.Lock()
	defer func() { l.Unlock() }()
	wait(co) // want "wait waits"
}

func oneBranch(co *future.Co, c bool) {
	mu.Lock()
	if c {
		mu.Unlock()
	}
	helpers.Pause(co) // want "helpers.Pause waits"
}

func nextTurn(co *future.Co) {
	for {
		wait(co) // want "from mu.Lock"
		mu.Lock()
	}
}

func tried(co *future.Co) {
	if !mu.TryLock() {
		wait(co)
		return
	}
	pause := func() { wait(co) }
	pause() // want "from mu.TryLock"
	mu.Unlock()
}

func lockedByHelper(co *future.Co, t, u *table) {
	t.enter()
	u.count()
	wait(co) // want "from t.enter"
	t.leave()
	wait(co)
}

func released(co *future.Co, c bool) {
	mu.Lock()
	if c {
		mu.Unlock()
		wait(co)
		return
	}
	for c {
		mu.Unlock()
		wait(co)
		mu.Lock()
	}
	spawn(co)
	final.Spawn(co, future.Async(func(co *future.Co) int { wait(co); return 1 }))
	mu.Unlock()
	wait(co)
}

func scoped(co *future.Co) {
	func() {
		mu.Lock()
		defer mu.Unlock()
	}()
	wait(co)
}

func sameCondition(co *future.Co, c bool) {
	if c {
		mu.Lock()
	}
	if !c {
		wait(co)
	}
	if c {
		mu.Unlock()
	}
	wait(co)
}

func flag(co *future.Co, c bool) {
	mu.Lock()
	held := true
	if c {
		mu.Unlock()
		held = false
	}
	if held {
		mu.Unlock()
	}
	wait(co)
}

func releasedElsewhere(co *future.Co, t *table, release func(*sync.Mutex)) {
	t.Lock()
	t.leave()
	wait(co)

	alias := &mu
	mu.Lock()
	alias.Unlock()
	wait(co)

	mu.Lock()
	release(&mu)
	wait(co)

	mu.Lock()
	go func() { mu.Unlock() }()
	wait(co)
}

func panics(co *future.Co, c bool) {
	mu.Lock()
	if c {
		panic("no")
	} else {
		mu.Unlock()
	}
	wait(co)
}

func async(co *future.Co, m *lock.Mutex) {
	defer future.Await(co, m.Lock()).Unlock(co)
	wait(co)
}

func locksEveryShard(co *future.Co, shards []sync.Mutex) {
	for i := range shards {
		shards[i].Lock()
	}
	for i := range shards {
		shards[i].Unlock()
	}
	wait(co)
}
