package stopping

import (
	"maps"
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/sync"
)

// A group is the tasks that one owner has spawned and that have not ended. Only
// the owner calls spawn, abortAll and empty. Each task removes itself.
type group struct {
	scheduler waker.Scheduler
	owner     waker.Slot

	mu      sync.Mutex
	members map[*member]struct{} // guarded by mu
}

// A member joins before its task starts, because the task may end, on another
// thread, before Spawn has returned the handle.
type member struct {
	handle *JoinHandle[struct{}] // used only by the owner
}

func newGroup(s waker.Scheduler) *group {
	return &group{scheduler: s, members: map[*member]struct{}{}}
}

func (g *group) spawn(from *future.Context, f future.Future[struct{}]) {
	m := new(member)
	g.mu.Lock()
	g.members[m] = struct{}{}
	g.mu.Unlock()
	m.handle = Spawn(g.scheduler, from, finally(f, func() { g.remove(m) }))
}

func (g *group) remove(m *member) {
	g.mu.Lock()
	delete(g.members, m)
	last := len(g.members) == 0
	g.mu.Unlock()
	if last {
		g.owner.Wake(nil)
	}
}

// abortAll aborts the members, and returns how many there were.
func (g *group) abortAll() int {
	g.mu.Lock()
	members := slices.Collect(maps.Keys(g.members))
	g.mu.Unlock()
	for _, m := range members {
		m.handle.Abort()
	}
	return len(members)
}

// empty returns a future that is Ready when no member is left.
func (g *group) empty() future.Future[struct{}] {
	return future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		g.owner.Register(cx.Waker())
		g.mu.Lock()
		defer g.mu.Unlock()
		if len(g.members) > 0 {
			return future.Pending[struct{}]()
		}
		return future.Ready(struct{}{})
	})
}
