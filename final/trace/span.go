package trace

import (
	"log/slog"
	"strconv"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// Span returns f with a name and attributes, which apply whenever f is polled: across
// its awaits, and on any worker. A task that is spawned on a span takes its
// name. Tasks that f spawns inherit nothing. Dropping the span drops f.
func Span[T any](name string, f future.Future[T], attrs ...slog.Attr) future.Future[T] {
	return &span[T]{inner: f, Frame: observe.Frame{Name: name, Attrs: attrs}}
}

type span[T any] struct {
	observe.Frame
	inner    future.Future[T]
	observer observe.Span
}

func (s *span[T]) Poll(cx *future.Context) future.Poll[T] {
	in := task.Of(cx)
	s.Outer = in.Span
	in.Span = &s.Frame
	defer func() { in.Span = s.Outer }()

	s.observer.Enter(in.Observer, &s.Frame)
	poll := s.inner.Poll(cx)
	if _, ready := poll.Get(); ready {
		s.observer.Finish(in.Observer)
	}
	return poll
}

func (s *span[T]) Awaiting() (string, []any) {
	return "trace.Span " + strconv.Quote(s.Name), []any{s.inner}
}

func (s *span[T]) Drop() {
	defer s.observer.Drop()
	future.Drop(s.inner)
}

// Logger returns base with the attributes of the spans that s is in, outermost
// first, and with their names as the attribute "span": "client/get".
//
// A body that is being dropped is in no span, so make the logger before a defer
// needs it. Outside any span, Logger returns base.
func Logger(s future.Scope, base *slog.Logger) *slog.Logger {
	top := task.Of(s).Span
	if top == nil {
		return base
	}
	path, attrs := flatten(top)
	return slog.New(base.Handler().WithAttrs(append([]slog.Attr{slog.String("span", path)}, attrs...)))
}

func flatten(f *observe.Frame) (path string, attrs []slog.Attr) {
	if f.Outer != nil {
		path, attrs = flatten(f.Outer)
		path += "/"
	}
	return path + f.Name, append(attrs, f.Attrs...)
}
