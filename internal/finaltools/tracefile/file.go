// Package tracefile turns a trace that final/trace wrote into replays.
// docs/tracing.md gives the format.
//
// Read goes through the file once, and keeps a small record of each event. A replay
// of any part is then made by applying the records before it to an empty board.
package tracefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// The limits, which docs/commands.md states.
const (
	MaxBytes   = 256 << 20
	maxWorkers = 256 // in all of a file's runtimes
)

// ErrTooLarge is the error for a file of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is larger than %d MB: record fewer events, or open it in Perfetto", MaxBytes>>20)

var errNotATrace = errors.New("it is JSON, but not a trace from final/trace: it has no valid metadata.edo")

type runtime struct {
	PID, Workers int
	Name         string
}

type event struct {
	Cat, Ph, Name string
	TS            float64
	PID, TID      int
	Args          struct {
		Task, By, Runtime                    int
		Name, Site, Cause, From, To, Outcome string
		FromWorker, ToWorker                 int
		Budget, BudgetLeft                   *int
		Waits                                []string
		Attrs                                map[string]string
	}
}

// Read reads a whole trace, and checks every event.
func Read(file io.Reader) (*Trace, error) {
	const byteOrderMark = "\ufeff"
	source := &meter{file: file}
	text := bufio.NewReaderSize(source, 64<<10)
	if start, _ := text.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = text.Discard(len(start)) // it is in the buffer
	}
	decoder := json.NewDecoder(text)
	t, err := readObject(decoder)
	if err == nil {
		err = expectEnd(decoder)
	}

	syntax, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case source.size > MaxBytes:
		return nil, ErrTooLarge
	case errors.Is(err, io.EOF) && decoder.InputOffset() == 0:
		return nil, errors.New("it is empty: a program writes its trace only when it ends")
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		broken && syntax.Error() == "unexpected end of JSON input": // Go 1.27 says it so
		return nil, errors.New("it is cut short: was the program killed while it wrote the trace?")
	case broken:
		unread, _ := io.ReadAll(io.MultiReader(decoder.Buffered(), io.LimitReader(text, int64(text.Buffered())))) // both are in memory
		line := 1 + source.lines - bytes.Count(bytes.TrimLeft(unread, ", \t\r\n"), []byte("\n"))
		return nil, fmt.Errorf("it is not JSON: near line %d, %w", line, syntax)
	case err != nil:
		return nil, err
	case len(t.records) == 0:
		return nil, errors.New("the trace has no events")
	}
	return t, nil
}

// A meter counts what is read through it, and stops after MaxBytes.
type meter struct {
	file        io.Reader
	size, lines int
}

func (m *meter) Read(p []byte) (int, error) {
	if m.size > MaxBytes {
		return 0, ErrTooLarge
	}
	n, err := m.file.Read(p)
	m.size, m.lines = m.size+n, m.lines+bytes.Count(p[:n], []byte("\n"))
	return n, err
}

func expectEnd(decoder *json.Decoder) error {
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return errors.New("there is more text after the end of the trace")
	}
	return nil
}

// readObject decodes one event at a time, so that the text is never held.
func readObject(decoder *json.Decoder) (t *Trace, err error) {
	if open, err := decoder.Token(); err != nil {
		return nil, err
	} else if open != json.Delim('{') {
		return nil, errNotATrace
	}
	var early json.RawMessage // the events, if another tool has put them before the metadata
	for decoder.More() {
		var key json.Token
		switch key, err = decoder.Token(); {
		case err != nil:
		case key == "metadata" && t == nil:
			t, err = readMetadata(decoder)
		case key == "traceEvents" && t == nil:
			err = decoder.Decode(&early)
		case key == "traceEvents":
			err = eachElement(decoder, "traceEvents", t.add)
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return nil, err
		}
	}
	switch _, err = decoder.Token(); {
	case err == nil && t == nil:
		err = errNotATrace
	case err == nil && early != nil:
		err = eachElement(json.NewDecoder(bytes.NewReader(early)), "traceEvents", t.add)
	}
	return t, err
}

func readMetadata(decoder *json.Decoder) (*Trace, error) {
	var metadata struct {
		Edo struct {
			Version  int
			Dropped  uint64
			Runtimes json.RawMessage
		}
	}
	err := decoder.Decode(&metadata)
	edo := metadata.Edo
	switch _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); {
	case err != nil && !mistyped:
		return nil, err
	case edo.Version > 1:
		return nil, fmt.Errorf("it is a trace of format %d, and this edo reads format 1", edo.Version)
	case mistyped || edo.Version != 1:
		return nil, errNotATrace
	case edo.Runtimes == nil:
		return nil, errors.New("its runtimes is not a list")
	}

	var runtimes []runtime
	workers, seen := 0, map[int]bool{}
	err = eachElement(json.NewDecoder(bytes.NewReader(edo.Runtimes)), "runtimes", func(rt *runtime) error {
		if rt.Workers < 1 || seen[rt.PID] {
			return errors.New("a runtime needs a pid of its own, and at least one worker")
		} else if rt.Workers > maxWorkers-workers {
			return fmt.Errorf("the viewer can show %d workers at most", maxWorkers)
		}
		workers, seen[rt.PID], runtimes = workers+rt.Workers, true, append(runtimes, *rt)
		return nil
	})
	return newTrace(runtimes, edo.Dropped), err
}

// eachElement reads the array that is next in decoder.
func eachElement[T any](decoder *json.Decoder, name string, visit func(*T) error) error {
	if open, err := decoder.Token(); err != nil {
		return err
	} else if open != json.Delim('[') {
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
			return fmt.Errorf("at %s[%d]: %w", name, i, err)
		}
	}
	_, err := decoder.Token()
	return err
}
