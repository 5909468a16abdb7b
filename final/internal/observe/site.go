package observe

import (
	"regexp"
	"runtime"
	"sync"

	"github.com/edo/edo/final/internal/source"
)

// A site is a place in the program that spawns tasks.
type site struct {
	function string // main.serve
	line     string // echo/main.go:61
}

var (
	sites sync.Map // from a stack, since looking one up is slow

	core = regexp.MustCompile(`/edo/final(/internal/(observe|scheduler))?\.`)
)

// spawnSite returns the nearest caller that is outside the runtime's core.
func spawnSite() site {
	var stack [3]uintptr
	runtime.Callers(6, stack[:]) // each frame costs time, so skip those that every spawn has
	if known, ok := sites.Load(stack); ok {
		return known.(site)
	}
	found := resolve(stack)
	sites.Store(stack, found)
	return found
}

func resolve(stack [3]uintptr) site {
	frames := runtime.CallersFrames(stack[:])
	frame, more := frames.Next()
	for more && core.MatchString(frame.Function) {
		frame, more = frames.Next()
	}
	return site{function: source.Function(frame.Function), line: source.Place(frame.File, frame.Line)}
}
