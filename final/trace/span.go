package trace

import (
	"log/slog"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/task"
)

// Span returns f with a name and attributes, which apply whenever f is polled: across
// its awaits, and on any worker. A task that is spawned on a span takes its
// name. Tasks that f spawns inherit nothing. Dropping the span drops f.
func Span[T any](name string, f future.Future[T], attrs ...slog.Attr) future.Future[T] {
	return &span[T]{inner: f, frame: frame{name: name, attrs: attrs}}
}

type span[T any] struct {
	frame
	inner    future.Future[T]
	observer observe.Span
}

// A frame is a span in the stack of those that are being polled. Context.Span is
// the top. Each poll builds the stack again, so nothing has to follow a task.
type frame struct {
	name  string
	attrs []slog.Attr
	outer *frame
}

func (s *span[T]) Poll(cx *future.Context) future.Poll[T] {
	in := task.Of(cx)
	s.outer, _ = in.Span.(*frame)
	in.Span = &s.frame
	defer func() { in.Span = s.outer }()

	s.observer.Enter(in, s)
	poll := s.inner.Poll(cx)
	if _, ready := poll.Get(); ready {
		s.observer.Finish(in)
	}
	return poll
}

func (s *span[T]) Drop() {
	defer s.observer.Drop()
	future.Drop(s.inner)
}

// Label implements observe.Namer.
func (f *frame) Label() observe.Label {
	label := observe.Label{Name: f.name}
	if len(f.attrs) > 0 {
		label.Attrs = map[string]string{}
	}
	for _, attr := range f.attrs {
		label.Attrs[attr.Key] = attr.Value.Resolve().String()
	}
	return label
}

// Logger returns base with the attributes of the spans that s is in, outermost
// first, and with their names as the attribute "span": "client/get".
//
// A body that is being dropped is in no span, so make the logger before a defer
// needs it. Outside any span, Logger returns base.
func Logger(s future.Scope, base *slog.Logger) *slog.Logger {
	top, _ := task.Of(s).Span.(*frame)
	if top == nil {
		return base
	}
	path, attrs := top.flatten()
	return slog.New(base.Handler().WithAttrs(append([]slog.Attr{slog.String("span", path)}, attrs...)))
}

func (f *frame) flatten() (path string, attrs []slog.Attr) {
	if f.outer != nil {
		path, attrs = f.outer.flatten()
		path += "/"
	}
	return path + f.name, append(attrs, f.attrs...)
}
