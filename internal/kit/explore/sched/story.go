package sched

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
	"unsafe"
)

// A Story is the record of a run.
type Story struct {
	Events []Event
	Prints func() string // if set, returns what the code has printed since the last call

	formats  map[unsafe.Pointer]func(any) string
	pointers map[any]int
}

// An Event is one thing that a thread did, or that happened to it.
type Event struct {
	Kind   EventKind
	Thread string
	Text   string
	Site   Site
	Setup  bool // no second thread had been started
	Alone  bool // every other thread had returned, or was a parked daemon
}

// An EventKind says what an Event describes.
type EventKind uint8

const (
	Did       EventKind = iota // an operation
	Saw                        // an operation that changed nothing
	Noted                      // the scenario's own words
	Printed                    // a line that the code printed
	Preempted                  // the thread lost its turn, though it could have gone on
	Stuck                      // where the thread stands in a deadlock
)

// A Site is a line of source. The zero Site is unknown.
type Site struct {
	File string
	Line int
}

// Note adds the caller's own words to the story, if the run keeps one.
func (r *Run) Note(text string) { r.tell(Noted, text) }

func (r *Run) tell(kind EventKind, text string) {
	if r.Story != nil && !r.over {
		r.tellPrints()
		r.addEvent(kind, text)
	}
}

// tellPrints must be called before the running thread changes, so that each
// line goes to the thread that printed it.
func (r *Run) tellPrints() {
	if r.Story == nil || r.Story.Prints == nil || r.over {
		return
	}
	for line := range strings.Lines(r.Story.Prints()) {
		r.addEvent(Printed, strings.TrimRight(line, "\r\n"))
	}
}

func (r *Run) addEvent(kind EventKind, text string) {
	event := Event{kind, r.running.Name, text, callSite(), len(r.Threads) == 1, true}
	for _, t := range r.Threads {
		event.Alone = event.Alone && (t.done || t == r.running || t.Daemon && t.Parked())
	}
	r.Story.Events = append(r.Story.Events, event)
}

func (r *Run) tellStuck() {
	for _, t := range r.Threads {
		if t.done {
			continue
		}
		if why := t.barrier.Why(t); why != "" {
			r.Story.Events = append(r.Story.Events, Event{Kind: Stuck, Thread: t.Name, Text: why, Site: t.site})
		}
	}
}

// SetFormat says how to show the values of the atomic at object.
func (s *Story) SetFormat(object unsafe.Pointer, format func(any) string) {
	if s.formats == nil {
		s.formats = map[unsafe.Pointer]func(any) string{}
	}
	s.formats[object] = format
}

// Show formats a value of the atomic at object. Pointers are numbered as they
// appear, so that a story is the same every time.
func (s *Story) Show(object unsafe.Pointer, value any) string {
	v := reflect.ValueOf(value)
	isPointer := v.Kind() == reflect.Pointer
	switch format := s.formats[object]; {
	case isPointer && v.IsNil():
		return "nil"
	case format != nil:
		return format(value)
	case !isPointer:
		return fmt.Sprint(value)
	}
	if s.pointers == nil {
		s.pointers = map[any]int{}
	}
	if s.pointers[value] == 0 {
		s.pointers[value] = len(s.pointers) + 1
	}
	name, _, _ := strings.Cut(v.Type().Elem().Name(), "[")
	return fmt.Sprintf("%s#%d", name, s.pointers[value])
}

// callSite returns the nearest caller that is explored code.
func callSite() Site {
	var stack [64]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(1, stack[:])])
	self, more := frames.Next()
	kit := path.Dir(path.Dir(path.Dir(self.File)))
	for more {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "sched.(*Run).Execute") {
			break
		}
		if !isPlumbing(frame, kit) {
			return Site{frame.File, frame.Line}
		}
	}
	return Site{}
}

func isPlumbing(frame runtime.Frame, kit string) bool {
	for _, prefix := range []string{"runtime.", "internal/", "iter.", "testing.", "github.com/stretchr/testify/"} {
		if strings.HasPrefix(frame.Function, prefix) {
			return true
		}
	}
	switch strings.TrimPrefix(path.Dir(frame.File), kit) {
	case "/sync", "/atomic", "/explore", "/explore/sched":
		return !strings.HasSuffix(frame.File, "_test.go")
	}
	return false
}
