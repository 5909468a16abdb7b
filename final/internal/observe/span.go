package observe

import "log/slog"

// A Frame is a span in the stack of those that are being polled. Each poll builds the
// stack again, so nothing has to follow a task from one worker to another.
type Frame struct {
	Name  string
	Attrs []slog.Attr
	Outer *Frame
}

// Label implements Namer.
func (f *Frame) Label() Label {
	label := Label{Name: f.Name}
	if len(f.Attrs) > 0 {
		label.Attrs = map[string]string{}
	}
	for _, attr := range f.Attrs {
		label.Attrs[attr.Key] = attr.Value.Resolve().String()
	}
	return label
}

// A Span follows one future from its first poll to its end. The zero Span has not
// been polled by a watched task. Its methods are for the future's owner.
type Span struct {
	label   *Label
	runtime *Runtime // where it began
	task    uint64
	depth   int // how many spans the task was in at Enter
}

// Enter begins a poll of the span on th, which is nil if tracing is off.
func (s *Span) Enter(th *Thread, frame *Frame) {
	if th == nil || th.polled == nil {
		return
	}
	r := th.polled
	if s.label == nil {
		label := frame.Label()
		label.ID = r.runtime.recorder.lastID.Add(1)
		s.label, s.runtime, s.task = &label, r.runtime, r.label.ID
		s.runtime.At(th).emit(Event{Kind: SpanBegin, Task: s.task, Label: s.label})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.depth = len(r.status.Spans)
	r.status.Spans = append(r.status.Spans, s.label)
}

// Finish follows an Enter whose poll was ready.
func (s *Span) Finish(th *Thread) {
	if th != nil && th.polled != nil {
		r := th.polled
		r.mu.Lock()
		r.status.Spans = r.status.Spans[:s.depth]
		r.mu.Unlock()
	}
	s.end(th, Ready)
}

// Drop ends a span that has begun, and has not finished.
func (s *Span) Drop() { s.end(nil, Canceled) }

func (s *Span) end(th *Thread, outcome Outcome) {
	if s.label != nil {
		s.runtime.At(th).emit(Event{Kind: SpanEnd, Task: s.task, Label: s.label, Outcome: outcome})
		s.label = nil
	}
}
