// Package tracefile turns a trace that final/trace wrote into a replay.
// docs/tracing.md gives the format.
package tracefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
)

// The limits, which docs/commands.md states.
const (
	MaxBytes   = 256 << 20
	maxWorkers = 256  // in all of a file's runtimes
	Window     = 2000 // events in one replay
)

// ErrTooLarge is the error for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is larger than %d MB: record fewer events, or open it in Perfetto", MaxBytes>>20)

type header struct {
	Version  int
	Dropped  uint64
	Runtimes []runtime
}

type runtime struct {
	PID, Workers int
	Name         string
}

type event struct {
	Cat, Ph, Name string
	TS            float64
	PID, TID      int
	Args          struct {
		Task, By, Runtime              int
		Name, Cause, From, To, Outcome string
		FromWorker, ToWorker           int
		Budget, BudgetLeft             *int
		Waits                          []string
	}
}

// Read returns a replay of up to Window events, starting with the one numbered
// from, and how many the trace has in all. Events are numbered from 1.
func Read(file io.Reader, from int) (r *replay.Replay, total int, err error) {
	text, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, 0, err
	} else if len(text) > MaxBytes {
		return nil, 0, ErrTooLarge
	}
	text = bytes.TrimPrefix(text, []byte("\ufeff"))
	head, err := readHeader(text)
	if err != nil {
		return nil, 0, err
	}

	b, r := newBoard(head.Runtimes), &replay.Replay{Name: "trace"}
	err = eachEvent(text, func(e *event) error {
		tell := tellers[e.Cat+" "+e.Ph]
		if tell == nil {
			return nil // a track's name, or an event that was added to the format later
		}
		if total++; total >= from && total-from >= Window {
			return nil
		}
		m, err := b.moment(e)
		if err == nil {
			if sentence := tell(m); total >= from {
				r.Events = append(r.Events, replay.Event{Clock: fmt.Sprintf("%.3f ms", e.TS/1000), Who: m.who, Text: sentence, Changes: b.changes()})
			}
			err = m.fault
		}
		return err
	})
	switch {
	case err != nil:
		return nil, 0, err
	case total == 0:
		return nil, 0, errors.New("the trace has no events")
	case len(r.Events) == 0:
		return nil, 0, fmt.Errorf("there is no event %d: the trace has %d", from, total)
	}
	r.Board, r.Still = b.panels(), len(r.Events)/2
	r.Title = fmt.Sprintf("Events %d to %d of %d.", from, from+len(r.Events)-1, total)
	if head.Dropped > 0 {
		r.Title += fmt.Sprintf(" The run had %d more, for which the recorder had no room.", head.Dropped)
	}
	return r, total, nil
}

// readHeader also checks the syntax of the whole file.
func readHeader(text []byte) (header, error) {
	var file struct {
		Metadata struct {
			Edo struct {
				Version  int
				Dropped  uint64
				Runtimes json.RawMessage
			}
		}
	}
	err := json.Unmarshal(text, &file)
	edo := file.Metadata.Edo
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return header{}, errors.New("it is empty: a program writes its trace only when it ends")
	case broken && strings.HasPrefix(syntax.Error(), "unexpected end"):
		return header{}, errors.New("it is cut short: was the program killed while it wrote the trace?")
	case broken:
		return header{}, fmt.Errorf("it is not JSON: on line %d, %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	case edo.Version > 1:
		return header{}, fmt.Errorf("it is a trace of format %d, and this edo reads format 1", edo.Version)
	case err != nil || edo.Version != 1:
		return header{}, errors.New("it is JSON, but not a trace from final/trace: it has no valid metadata.edo")
	}

	head := header{Version: edo.Version, Dropped: edo.Dropped}
	workers, seen := 0, map[int]bool{}
	err = eachElement(json.NewDecoder(bytes.NewReader(edo.Runtimes)), "runtimes", func(rt *runtime) error {
		if rt.Workers < 1 || seen[rt.PID] {
			return errors.New("a runtime needs a pid of its own, and at least one worker")
		} else if rt.Workers > maxWorkers-workers {
			return fmt.Errorf("the viewer can show %d workers at most", maxWorkers)
		}
		workers, seen[rt.PID], head.Runtimes = workers+rt.Workers, true, append(head.Runtimes, *rt)
		return nil
	})
	return head, err
}

// eachEvent decodes one event at a time, so that only the text is held.
func eachEvent(text []byte, visit func(*event) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err := decoder.Token() // the brace, which readHeader has seen
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); key == "traceEvents" {
			return eachElement(decoder, "traceEvents", visit)
		} else if err == nil {
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return err
}

// eachElement reads the array that is next in decoder.
func eachElement[T any](decoder *json.Decoder, name string, visit func(*T) error) error {
	if open, _ := decoder.Token(); open != json.Delim('[') {
		return errors.New("its " + name + " is not a list")
	}
	for i := 0; decoder.More(); i++ {
		var element T
		err := decoder.Decode(&element)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = errors.New(strings.TrimSpace(strings.ToLower(wrong.Field) + " has the wrong type"))
		} else if err == nil {
			err = visit(&element)
		}
		if err != nil {
			return fmt.Errorf("at %s: %w", name+"["+strconv.Itoa(i)+"]", err)
		}
	}
	return nil
}
