package scratch

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/rawsock"
	"github.com/edo/edo/internal/kit/sync"
)

// A second whole runtime. It shares nothing with the first but the interface:
// one queue, one lock, and a thread of its own that waits in the kernel.

//edo:right scratch.1 one-queue-and-a-driver-thread
func New(workers int) Runtime {
	h := &hub{jobs: map[*job]bool{}}
	h.hasWork.L = &h.mu
	for range workers {
		h.crew.Go(h.work)
	}
	return h
}

// A hub's lock guards its queue and the phase of every job, so a worker's last
// look and its sleep are one action.
type hub struct {
	sentry
	crew    sync.WaitGroup
	closing sync.Once

	mu      sync.Mutex
	hasWork sync.Cond
	line    []*job
	jobs    map[*job]bool
	shut    bool
}

type phase int

const (
	jobIdle phase = iota
	jobInLine
	jobPolling
	jobPollAgain
	jobOver
)

type job struct {
	hub   *hub
	body  future.Future[struct{}]
	phase phase
}

func (h *hub) Spawn(_ *future.Context, f future.Future[struct{}]) {
	h.mu.Lock()
	if h.shut {
		h.mu.Unlock()
		future.Drop(f)
		return
	}
	j := &job{hub: h, body: f}
	h.jobs[j] = true
	h.enqueue(j)
	h.mu.Unlock()
}

func (h *hub) enqueue(j *job) {
	j.phase = jobInLine
	h.line = append(h.line, j)
	h.hasWork.Signal()
}

func (j *job) Wake() {
	j.hub.mu.Lock()
	defer j.hub.mu.Unlock()
	switch j.phase {
	case jobIdle:
		j.hub.enqueue(j)
	case jobPolling:
		j.phase = jobPollAgain
	}
}

var allowance future.Key[*int]

func (h *hub) work() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for !h.shut {
		if len(h.line) == 0 {
			h.hasWork.Wait()
			continue
		}
		j := h.line[0]
		h.line[0], h.line = nil, h.line[1:]
		j.phase = jobPolling
		h.mu.Unlock()
		units := 32
		_, ready := j.body.Poll(allowance.With(future.NewContext(j), &units)).Get()
		h.mu.Lock()
		switch {
		case ready:
			j.phase, j.body = jobOver, nil
			delete(h.jobs, j)
		case j.phase == jobPollAgain:
			h.enqueue(j)
		default:
			j.phase = jobIdle
		}
	}
}

func (h *hub) Close() {
	h.closing.Do(func() {
		h.mu.Lock()
		h.shut = true
		h.hasWork.Broadcast()
		h.mu.Unlock()
		h.crew.Wait()
		for j := range h.jobs { // with shut set and no workers, nothing changes the map
			future.Drop(j.body)
		}
		h.dismiss()
	})
}

// A sentry is the thread that waits in poll(2). It starts with the first errand.
type sentry struct {
	thread sync.WaitGroup

	guard     sync.Mutex
	errands   map[*errand]bool // nil until the thread starts
	pipe      [2]int
	dismissed bool
}

// An errand is a wait for a time, if event is 0, or else for a descriptor.
type errand struct {
	sentry *sentry
	at     time.Time
	fd     int
	event  int16
	waker  future.Waker
	over   bool
	err    error
}

func (s *sentry) Spend(cx *future.Context) bool {
	units, ok := allowance.From(cx)
	if !ok {
		return true
	}
	if *units--; *units < 0 {
		cx.Waker().Wake()
	}
	return *units >= 0
}

func (s *sentry) Sleep(d time.Duration) future.Future[struct{}] {
	return nap{&errand{sentry: s, at: time.Now().Add(d), over: d <= 0}}
}

func (s *sentry) Readable(fd int) future.Future[error] { return s.errandFor(fd, rawsock.POLLIN) }
func (s *sentry) Writable(fd int) future.Future[error] { return s.errandFor(fd, rawsock.POLLOUT) }

func (s *sentry) errandFor(fd int, event int16) *errand {
	if neverReported(fd) {
		return &errand{sentry: s, over: true, err: errNotOpen}
	}
	return &errand{sentry: s, fd: fd, event: event}
}

// A nap is an errand that cannot fail.
type nap struct{ *errand }

func (n nap) Poll(cx *future.Context) future.Poll[struct{}] {
	if _, ready := n.errand.Poll(cx).Get(); ready {
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

func (e *errand) Poll(cx *future.Context) future.Poll[error] {
	s := e.sentry
	if !s.Spend(cx) {
		return future.Pending[error]()
	}
	s.guard.Lock()
	defer s.guard.Unlock()
	if e.over {
		return future.Ready(e.err)
	}
	if s.errands == nil {
		s.post()
	}
	e.waker = cx.Waker()
	if !s.errands[e] {
		s.errands[e] = true
		s.knock()
	}
	return future.Pending[error]()
}

func (e *errand) Drop() {
	s := e.sentry
	s.guard.Lock()
	defer s.guard.Unlock()
	if s.errands[e] {
		delete(s.errands, e)
		e.waker = nil
		s.knock()
	}
}

func (s *sentry) post() {
	var err error
	if s.pipe[0], s.pipe[1], err = openPipe(); err != nil {
		panic(err)
	}
	for _, fd := range s.pipe {
		rawsock.CloseOnExec(fd)
		_ = rawsock.SetNonblock(fd, true)
	}
	s.errands = map[*errand]bool{}
	s.thread.Go(s.patrol)
}

func (s *sentry) knock() {
	if !s.dismissed {
		_, _ = rawsock.Write(s.pipe[1], []byte{0}) // a full pipe wakes the thread too
	}
}

func (s *sentry) patrol() {
	s.guard.Lock()
	defer s.guard.Unlock()
	for !s.dismissed {
		errands := slices.SortedFunc(maps.Keys(s.errands), func(a, b *errand) int {
			return cmp.Or(cmp.Compare(a.event, b.event), a.at.Compare(b.at))
		})
		s.guard.Unlock()
		fds := s.ask(errands)
		s.guard.Lock()
		wakers := s.collect(errands, fds)
		s.guard.Unlock()
		for _, w := range wakers {
			w.Wake()
		}
		s.guard.Lock()
	}
}

// ask waits for errands, of which the nearest nap is the first.
func (s *sentry) ask(errands []*errand) []rawsock.PollFd {
	timeout := -1
	if len(errands) > 0 && errands[0].event == 0 {
		timeout = int(min(max(time.Until(errands[0].at), 0), time.Hour).Milliseconds()) + 1
	}
	var fds []rawsock.PollFd
	for _, e := range errands {
		if e.event != 0 {
			fds = append(fds, rawsock.Entry(e.fd, e.event))
		}
	}
	fds = append(fds, rawsock.Entry(s.pipe[0], rawsock.POLLIN))
	if _, err := rawsock.Poll(fds, timeout); err != nil && !errors.Is(err, rawsock.EINTR) {
		panic(err)
	}
	_, _ = rawsock.Read(s.pipe[0], make([]byte, 512))
	return fds
}

func (s *sentry) collect(errands []*errand, fds []rawsock.PollFd) (wakers []future.Waker) {
	for _, e := range errands {
		var events int16
		if e.event != 0 {
			events, fds = fds[0].Revents, fds[1:]
		}
		if due := events != 0 || e.event == 0 && time.Until(e.at) <= 0; !due || !s.errands[e] {
			continue
		}
		if events&rawsock.POLLNVAL != 0 {
			e.err = errNotOpen
		}
		wakers = append(wakers, e.waker)
		e.over, e.waker = true, nil
		delete(s.errands, e)
	}
	return wakers
}

func (s *sentry) dismiss() {
	s.guard.Lock()
	posted := s.errands != nil
	if posted {
		s.knock()
	}
	s.dismissed = true
	s.guard.Unlock()
	if posted {
		s.thread.Wait()
		_ = rawsock.Close(s.pipe[0])
		_ = rawsock.Close(s.pipe[1])
	}
}
