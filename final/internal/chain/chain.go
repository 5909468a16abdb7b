// Package chain finds the chains of awaits for a dump.
//
// Nothing is noted as a task runs, and a dump polls nothing: a poll could run the
// program's code, or finish a future. Instead a combinator names its children, as a
// dump.Parent. A state machine does too, with the line that its state stands for. A
// coroutine is resumed only to read its own stack, and suspends again.
package chain

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/edo/edo/final/dump"
	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/source"
)

// A Set holds the chains of many tasks. It stores each distinct chain once, under a
// number, so two chains are compared in one step however long they are.
type Set struct {
	chains  []dump.Await
	numbers map[link]int
	tasks   []int // the number of each task's chain

	frames map[string][]link // by stack, since looking one up is slow
	sites  map[uintptr]link  // likewise
	stack  []uintptr         // a buffer
}

// A link is a dump.Await that can be the key of a map.
type link struct {
	name, file string
	line       int
	on         string // the number and the count of each chain that follows
}

// NewSet returns an empty set.
func NewSet() *Set {
	return &Set{numbers: map[link]int{}, frames: map[string][]link{}, sites: map[uintptr]link{}}
}

// Add adds the chain of a task's future, which nobody may poll or drop meanwhile. The
// caller is the worker that owns here or, if that is nil, is locked to no thread.
func (s *Set) Add(future any, here *coroutine.Spares) {
	s.tasks = append(s.tasks, s.follow(future, here))
}

// Groups returns each chain that was added, with the commonest first.
func (s *Set) Groups() []dump.Await {
	groups, _ := s.group(s.tasks)
	slices.SortFunc(groups, compare)
	return groups
}

func compare(a, b dump.Await) int {
	if order := cmp.Or(b.Count-a.Count, cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Name, b.Name)); order != 0 {
		return order
	}
	return slices.CompareFunc(a.On, b.On, compare)
}

// follow returns the number of the chain that begins at future.
func (s *Set) follow(future any, here *coroutine.Spares) int {
	switch f := future.(type) {
	case *coroutine.Coroutine:
		return s.followBody(f, here)
	case Site:
		return s.followMachine(f, here)
	case dump.Parent:
		name, children := awaiting(f)
		var next []int
		for _, child := range children {
			if child != nil {
				next = append(next, s.follow(child, here))
			}
		}
		if name != "" {
			return s.number(link{name: name}, next...)
		} else if len(next) == 1 {
			return next[0]
		}
		return s.number(describe(future), next...)
	}
	return s.number(describe(future))
}

// awaiting does not let a faulty method end a worker.
func awaiting(f dump.Parent) (name string, children []any) {
	defer func() {
		if p := recover(); p != nil {
			name = fmt.Sprintf("%s, whose Awaiting panicked: %v", describe(f).name, p)
		}
	}()
	return f.Awaiting()
}

func (s *Set) followBody(c *coroutine.Coroutine, here *coroutine.Spares) int {
	if !c.Belongs(here) {
		return s.number(link{name: "future.Async, pinned to a worker that is blocked"})
	}
	awaited := c.Visit(func() { s.stack = source.Callers(s.stack) })
	if awaited == nil {
		return s.number(link{name: "future.Async"})
	}
	links := s.resolve(s.stack) // now, since follow uses the buffer too
	chain := s.follow(awaited, here)
	for _, l := range links {
		chain = s.number(l, chain)
	}
	return chain
}

// resolve returns a link for each of the program's frames in stack, innermost first.
func (s *Set) resolve(stack []uintptr) []link {
	key := make([]byte, 0, 256)
	for _, pc := range stack {
		key = binary.AppendUvarint(key, uint64(pc))
	}
	links, known := s.frames[string(key)]
	if !known {
		for _, frame := range source.Program(stack) {
			links = append(links, link{name: source.Function(frame.Function), file: frame.File, line: frame.Line})
		}
		s.frames[string(key)] = links
	}
	return links
}

// describe names a future that does not name itself.
func describe(future any) link {
	v := reflect.ValueOf(future)
	if v.Kind() == reflect.Func && !v.IsNil() { // a future.Func
		fn := runtime.FuncForPC(v.Pointer())
		file, line := fn.FileLine(fn.Entry())
		return link{name: source.Function(fn.Name()), file: file, line: line}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(v.Type().String(), "*"), "[")
	return link{name: name + oldMachine(v)}
}

// number returns the number of the chain that is l, followed by the given ones.
func (s *Set) number(l link, next ...int) int {
	var on []dump.Await
	on, l.on = s.group(next)
	n, known := s.numbers[l]
	if !known {
		n, s.numbers[l] = len(s.chains), len(s.chains)
		s.chains = append(s.chains, dump.Await{Name: l.name, File: l.file, Line: l.line, On: on})
	}
	return n
}

// group counts equal chains, and keeps them in the order in which they first appear.
func (s *Set) group(chains []int) (groups []dump.Await, key string) {
	counts := map[int]int{}
	for _, n := range chains {
		counts[n]++
	}
	var text []byte
	for _, n := range chains {
		if count := counts[n]; count > 0 {
			counts[n] = 0
			groups = append(groups, s.chains[n])
			groups[len(groups)-1].Count = count
			text = binary.AppendUvarint(binary.AppendUvarint(text, uint64(n)), uint64(count))
		}
	}
	return groups, string(text)
}
