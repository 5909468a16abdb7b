package wire

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/harness"
)

const (
	maxEvents = 8
	maxQuoted = 64
)

// An exchange is the last few things that the clients did.
type exchange struct {
	events  []string
	omitted int
	open    func() string // describes the check that is under way; nil between checks
}

func (e *exchange) note(who, what string) {
	e.open = nil
	if e.events = append(e.events, who+" "+what); len(e.events) > maxEvents {
		e.events = e.events[1:]
		e.omitted++
	}
}

func (e *exchange) data(who, verb, text string) { e.note(who, verb+" "+quote(text)) }

func (e *exchange) String() string {
	heading := "What happened:"
	if e.omitted > 0 {
		heading = fmt.Sprintf("What happened, after %s earlier events:", demo.Count(e.omitted))
	}
	text := section(heading, strings.Join(e.events, "\n"))
	if e.open != nil {
		text += "\n\n" + e.open()
	}
	return text
}

func quote(text string) string {
	if len(text) <= maxQuoted {
		return strconv.Quote(text)
	}
	return fmt.Sprintf("%q... (%s bytes)", text[:maxQuoted*2/3], demo.Count(len(text)))
}

// section returns "" if there is no body.
func section(heading, body string) string {
	if body == "" {
		return ""
	}
	return heading + "\n  " + strings.ReplaceAll(body, "\n", "\n  ")
}

// Fail ends the test with the cause, the exchange, and what the server printed.
func (s *Server) Fail(cause string) {
	s.t.Helper()
	s.fail(cause, "")
}

func (s *Server) fail(cause, diagnosis string) {
	s.t.Helper()
	// A dying process closes its sockets and the agent's pipes in no fixed order.
	time.Sleep(tick)
	if _, running := s.ask(question{}); !running {
		diagnosis = fmt.Sprintf("The server has ended (%s).", s.cmd.ProcessState)
	}
	s.kill()
	prints, crash := s.output.split()
	if crash != "" {
		cause, diagnosis = "The server crashed. "+explainCrash(crash), ""
	}
	paragraphs := []string{cause, s.exchange.String(), diagnosis, section("The server printed:", prints)}
	s.t.Fatal(strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n"))
}

func explainCrash(crash string) string {
	text := harness.ExplainCrash(crash)
	if strings.HasPrefix(crash, "panic: ") && strings.Contains(crash, "iter.Pull") && !strings.Contains(text, " projects/") {
		text, _, _ = strings.Cut(text, "\n") // the rest shows only who polled the body
		text += "\nThe panic began inside an async body, and Go loses that stack when the panic leaves its coroutine.\n" +
			"To see the line, begin the body with `defer debug.PrintStack()`, and run this test again."
	}
	return text
}

func (s *Server) waiting() string {
	p, _ := s.ask(question{Dump: true})
	return "The server is idle." + stuckPanic(p.Dump) + waits(p.Dump)
}

// dropping matches a panic that a coroutine began itself, as it does to end a body that is dropped.
var dropping = regexp.MustCompile(`^(.*\n){3}.*/02-executor/coroutine\.go:`)

// stuckPanic tells of a panic that Go has not reported, because a deferred call is waiting.
func stuckPanic(dump string) string {
	for stack := range strings.SplitSeq(dump, "\n\n") {
		if _, below, found := strings.Cut(stack, "\npanic("); found && !dropping.MatchString(below) {
			// The dump has no message for the panic, so only the place is kept.
			_, place, _ := strings.Cut(harness.ExplainCrash("panic: ?\n\ngoroutine 1 [running]:\npanic("+below), "\n")
			return "\nIts code has panicked, and a deferred call is now waiting, so Go cannot report the panic. It began:\n" + place
		}
	}
	return ""
}

// waits has nothing to show for futures that are written by hand: they have no stack.
func waits(dump string) string {
	if places := harness.ExplainWaits(dump); places != "" {
		return "\nIts tasks and goroutines wait here:\n" + places
	}
	return ""
}

// spinning takes several dumps, to tell a loop from the calls that it makes.
func (s *Server) spinning(headline string) string {
	var dumps []string
	for size := 0; len(dumps) < 12 && size < 4<<20; {
		p, _ := s.ask(question{Dump: true})
		dumps, size = append(dumps, p.Dump), size+len(p.Dump)
		time.Sleep(time.Millisecond)
	}
	text := headline + "\n" + harness.ExplainLoop(dumps)
	if !strings.Contains(text, " projects/") {
		text += waits(dumps[0])
	}
	return text
}
