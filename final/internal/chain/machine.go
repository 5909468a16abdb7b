package chain

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/edo/edo/final/internal/coroutine"
	"github.com/edo/edo/final/internal/source"
)

// A Site is the await at which a state machine has stopped. See machine.At.
type Site struct {
	Caller         uintptr // in a method of the machine
	Function, File string
	Line           int
	Awaited        any
}

func (s *Set) followMachine(site Site, here *coroutine.Spares) int {
	l, known := s.sites[site.Caller]
	if !known {
		caller, _ := runtime.CallersFrames([]uintptr{site.Caller}).Next()
		pkg, _, _ := strings.Cut(source.Function(caller.Function), ".")
		l = link{name: pkg + "." + site.Function, file: path.Join(path.Dir(caller.File), site.File), line: site.Line}
		s.sites[site.Caller] = l
	}
	return s.number(l, s.follow(site.Awaited, here))
}

// oldMachine says what can be said of a machine that has no Awaiting method: which
// of the awaits that its twin lists it is at. It returns "" for any other future.
func oldMachine(future reflect.Value) string {
	const firstAwait = 2 // package machine, which imports this one, has promised it
	m := reflect.Indirect(future)
	if m.Kind() != reflect.Struct || m.NumField() == 0 || m.Field(0).Type().String() != "machine.State" {
		return ""
	}
	if state := m.Field(0); state.CanUint() && state.Uint() >= firstAwait {
		return fmt.Sprintf(", at its await number %d (for the rest, run edo compile again)", state.Uint()-firstAwait+1)
	}
	return ""
}
