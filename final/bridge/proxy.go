package bridge

import (
	"sync"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/clock"
	"github.com/edo/edo/final/internal/task"
)

// An operation is a send or a receive on a Go channel.
type operation interface {
	try() (done bool)             // does it if it can without blocking, and if it is not done yet
	block(cancel <-chan struct{}) // does it, or gives up when cancel is closed
}

// A proxy is a goroutine that blocks on a task's behalf, since a Go channel can
// wake nothing else. While it runs, nothing else may touch the operation.
type proxy struct {
	op     operation
	post   clock.Post
	cancel chan struct{} // nil unless the goroutine has been started and not stopped
	exited sync.WaitGroup

	mu       sync.Mutex
	waker    future.Waker
	finished bool
}

// poll reports whether op is done. If not, the task will be woken.
func (p *proxy) poll(cx *future.Context, op operation) (done bool) {
	if !cx.Charge() {
		return false
	}
	p.post.Leave()
	if !p.stillBlocked(cx.Waker()) {
		p.halt()
		if p.op = op; p.tryOrStart(cx.Waker()) {
			return true
		}
	}
	p.post.Take(task.Of(cx).Clock, p)
	cx.Refund()
	return false
}

// Look implements clock.Lookout. Only halting the goroutine shows what it has done.
func (p *proxy) Look() (woke bool) {
	waker := p.waker
	p.halt()
	if woke = p.tryOrStart(waker); woke {
		waker.Wake()
	}
	return woke
}

// stillBlocked also makes waker the one to wake.
func (p *proxy) stillBlocked(waker future.Waker) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waker = waker
	return p.cancel != nil && !p.finished
}

func (p *proxy) tryOrStart(waker future.Waker) (done bool) {
	if p.op.try() {
		return true
	}
	p.cancel, p.waker, p.finished = make(chan struct{}), waker, false
	p.exited.Go(func() {
		p.op.block(p.cancel)
		p.mu.Lock()
		waker := p.waker
		p.finished = true
		p.mu.Unlock()
		waker.Wake()
	})
	return false
}

func (p *proxy) stop() {
	p.post.Leave()
	p.halt()
}

// halt waits for the goroutine, which has nothing left to block on. After that the
// channel is left alone, and the outcome is known.
func (p *proxy) halt() {
	if p.cancel != nil {
		p.stillBlocked(future.Waker{}) // nobody is to be woken
		close(p.cancel)
		p.exited.Wait()
		p.cancel = nil
	}
}
