package observe

import "github.com/edo/edo/final/internal/task"

// A Span follows one future from its first poll to its end. The zero Span has not
// been polled by a watched task. Its methods are for the future's owner.
type Span struct {
	label   *Label
	runtime *Runtime // where it began
	task    uint64
	depth   int // how many spans the task was in at Enter
}

func recordOf(cx *task.Context) *Record {
	w, _ := cx.Task.Body().(*wakerOf)
	return (*Record)(w)
}

// Enter begins a poll of the span.
func (s *Span) Enter(cx *task.Context, namer Namer) {
	r := recordOf(cx)
	if r == nil {
		return
	}
	if s.label == nil {
		label := namer.Label()
		label.ID = r.runtime.recorder.lastID.Add(1)
		s.label, s.runtime, s.task = &label, r.runtime, r.label.ID
		s.runtime.at(cx).emit(Event{Kind: SpanBegin, Task: s.task, Label: s.label})
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.depth = len(r.status.Spans)
	r.status.Spans = append(r.status.Spans, s.label)
}

// Finish follows an Enter whose poll was ready.
func (s *Span) Finish(cx *task.Context) {
	if r := recordOf(cx); r != nil {
		r.mu.Lock()
		r.status.Spans = r.status.Spans[:s.depth]
		r.mu.Unlock()
	}
	s.end(cx, Ready)
}

// Drop ends a span that has begun, and has not finished.
func (s *Span) Drop() { s.end(nil, Canceled) }

func (s *Span) end(cx *task.Context, outcome Outcome) {
	if s.label != nil {
		s.runtime.at(cx).emit(Event{Kind: SpanEnd, Task: s.task, Label: s.label, Outcome: outcome})
		s.label = nil
	}
}
