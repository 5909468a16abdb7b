package final

import (
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// Spawn starts f as a task of its own, on the runtime to which s belongs. The task
// runs whether or not the handle is awaited, and outlives the task that spawned it.
func Spawn[T any](s future.Scope, f future.Future[T]) *JoinHandle[T] {
	cx := task.Of(s)
	h := &JoinHandle[T]{future: f}
	spawner(cx).Spawn(&h.task, h.root(), cx)
	return h
}

// SpawnBlocking runs fn on the blocking pool, where it may block or compute for as
// long as it likes. Abort stops only a job that has not yet started.
func SpawnBlocking[T any](s future.Scope, fn func() T) *JoinHandle[T] {
	cx := task.Of(s)
	h := &JoinHandle[T]{future: job[T](fn)}
	spawner(cx).SpawnBlocking(&h.task, h.body(), cx)
	return h
}

func spawner(cx *task.Context) task.Spawner {
	if cx.Spawner == nil {
		panic("edo: cannot spawn without a runtime, as under futuretest")
	}
	return cx.Spawner
}

type job[T any] func() T

func (fn job[T]) Poll(*future.Context) future.Poll[T] { return future.Ready(fn()) }

// A JoinHandle is a future for the result of a task: its value, or [ErrCanceled],
// or a *[PanicError]. By then the task's future has finished or been dropped.
//
// It may be awaited once, on any runtime. Dropping it detaches the task.
type JoinHandle[T any] struct {
	task   task.Task
	value  T                // not last, where even an empty struct would take a word
	future future.Future[T] // nil once ready or dropped
}

// Poll implements [future.Future].
func (h *JoinHandle[T]) Poll(cx *future.Context) future.Poll[future.Result[T]] {
	if h.task.Detached() {
		panic("edo: JoinHandle " + task.PolledLate)
	}
	if !cx.Charge() {
		return future.Pending[future.Result[T]]()
	}
	if !h.task.Join(task.Of(cx).Waker) {
		task.Of(cx).Wait(observe.OnTask)
		return future.Pending[future.Result[T]]()
	}
	return future.Ready(h.take())
}

// Drop detaches the task. It keeps running, and Abort still works; its value will be
// dropped, and a panic will go to [Config.OnPanic].
func (h *JoinHandle[T]) Drop() { h.task.Detach() }

// Abort asks for the task to be dropped in place of its next poll, and does not
// wait for that. If a poll in progress finishes the task, the handle gives its value.
// Abort is safe from any goroutine at any time.
func (h *JoinHandle[T]) Abort() { h.task.Abort() }

// Done reports whether the task has ended. It is safe from any goroutine.
func (h *JoinHandle[T]) Done() bool { return h.task.Done() }

func (h *JoinHandle[T]) take() future.Result[T] {
	switch canceled, p := h.task.Take(); {
	case p != nil:
		return future.Result[T]{Err: (*PanicError)(p)}
	case canceled:
		return future.Result[T]{Err: ErrCanceled}
	}
	return future.Result[T]{Value: h.body().takeValue()}
}

// body is the same memory as a JoinHandle, with the methods that the task needs.
type body[T any] JoinHandle[T]

func (h *JoinHandle[T]) body() *body[T] { return (*body[T])(h) }

// root returns what the task is to poll.
func (h *JoinHandle[T]) root() task.Body {
	if f, ok := h.future.(task.Rooter); ok {
		return f.Root(h.body())
	}
	return h.body()
}

// Poll writes nothing until the end: the task beside it may be on another core.
func (b *body[T]) Poll(cx *task.Context) bool {
	value, ready := b.future.Poll((*future.Context)(&cx.Public)).Get()
	if ready {
		b.value, b.future = value, nil
	}
	return ready
}

func (b *body[T]) Drop(*task.Context) {
	f := b.future
	b.future = nil
	future.Drop(f)
}

func (b *body[T]) Discard() { task.DropValue(b.takeValue()) }

// Label implements observe.Namer: a task that is spawned on a span takes its name.
func (b *body[T]) Label() (label observe.Label) {
	if span, ok := b.future.(observe.Namer); ok {
		label = span.Label()
	}
	return label
}

func (b *body[T]) takeValue() (value T) {
	value, b.value = b.value, value
	return value
}
