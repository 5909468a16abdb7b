package wire

import (
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/edo/edo/internal/kit/ctrlc"
	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/inherit"
	"github.com/stretchr/testify/require"
)

const (
	tick    = 20 * time.Millisecond
	maxHeap = 1 << 30
	// frozenAfter is the one limit by the wall clock. It ends a wait for an agent
	// that cannot run at all.
	frozenAfter = time.Minute
)

// A Server is the reader's program, running. It and its clients are for the
// test's own goroutine. A method with a `cause` parameter ends the test if its
// check fails, and the message opens with that likely cause.
type Server struct {
	t        *testing.T
	patience time.Duration
	addr     netip.AddrPort
	exchange exchange

	cmd                *exec.Cmd
	output             output
	questions, answers *os.File
	decoder            *json.Decoder
	exited             chan struct{} // closed once cmd.ProcessState and output are complete
	interrupted        bool
}

// Start runs the server with -addr 127.0.0.1:0 and the given flags, and waits
// until it listens. The server ends with the test.
func Start(t *testing.T, flags ...string) *Server {
	t.Helper()
	if refusal := refuseImports(os.DirFS(".")); refusal != "" {
		t.Fatal(refusal)
	}
	s := &Server{t: t, patience: harness.WaitOutside() * 2 / 3, exited: make(chan struct{})}
	flags = append([]string{"-addr", "127.0.0.1:0"}, flags...)
	require.NoError(t, s.launch(flags), "cannot start the server's process")
	t.Cleanup(s.stop)

	s.exchange.note("the server", fmt.Sprint("starts with ", flags))
	const cause = `The server must accept these flags, listen, print the line "listening on ADDR", and keep running.`
	s.await(cause, func() bool {
		time.Sleep(tick)
		return s.output.address() != ""
	})
	s.addr, _ = netip.ParseAddrPort(s.output.address()) // an error leaves it zero
	if s.addr.Addr().String() != "127.0.0.1" || s.addr.Port() == 0 {
		s.Fail(fmt.Sprintf("The server says that it listens on %q. It must listen where -addr says, and print the real\n"+
			"address: for port 0 the kernel picks a port, and Listener.Addr knows which.", s.output.address()))
	}
	return s
}

func (s *Server) launch(flags []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	theirQuestions, questions, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirQuestions.Close()
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirAnswers.Close()
	s.questions, s.answers, s.decoder = questions, answers, json.NewDecoder(answers)

	s.cmd = exec.Command(self, flags...)
	s.cmd.Env = append(os.Environ(), serverEnv+"=1", "GOTRACEBACK=single")
	s.cmd.Stdout, s.cmd.Stderr = &s.output, &s.output
	ctrlc.Isolate(s.cmd)
	inherit.Pass(s.cmd, questionsEnv, theirQuestions)
	inherit.Pass(s.cmd, answersEnv, theirAnswers)
	if err := s.cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = s.cmd.Wait() // ProcessState has the outcome
		close(s.exited)
	}()
	return nil
}

func (s *Server) stop() {
	defer func() {
		s.kill()
		s.questions.Close()
		s.answers.Close()
	}()
	if !s.t.Failed() && !s.interrupted {
		s.Settle() // the last thing that the test did may still crash it
	}
}

func (s *Server) kill() {
	_ = s.cmd.Process.Kill() // it may have ended already
	<-s.exited
}

// ask returns false if the server has ended.
func (s *Server) ask(q question) (p pulse, running bool) {
	frozen := time.AfterFunc(frozenAfter, s.kill) // on Windows a pipe has no deadline
	err := json.NewEncoder(s.questions).Encode(q)
	if err == nil {
		err = s.decoder.Decode(&p)
	}
	if !frozen.Stop() {
		s.t.Fatalf("The server's process did not run at all for %v.\n\n%s", frozenAfter, &s.exchange)
	}
	if err != nil {
		<-s.exited
	}
	require.Empty(s.t, p.Err, "the test could not control the server's process")
	return p, err == nil
}

// measure is ask, for a server that must still be running.
func (s *Server) measure(q question) pulse {
	s.t.Helper()
	p, running := s.ask(q)
	if !running {
		s.Fail("The server must keep running until it gets SIGINT.")
	}
	return p
}

// await calls try until it returns true. A call that returns false must have
// taken a tick.
func (s *Server) await(cause string, try func() bool) {
	s.t.Helper()
	var start, idle time.Duration
	for first := true; !try(); first = false {
		p, running := s.ask(question{})
		if !running {
			if !try() { // it may have answered just before it ended
				s.Fail(cause)
			}
			return
		}
		if first {
			start = p.CPU
		}
		if p.Idle {
			idle += tick
		}
		computed := p.CPU - start
		switch {
		case p.Heap > maxHeap:
			s.fail(cause, s.spinning(fmt.Sprintf("The server's memory grew past %d GB.", maxHeap>>30)))
		case computed+idle < s.patience:
		case computed > s.patience/2:
			s.fail(cause, s.spinning("The server keeps running this code. It is in an endless loop, or is far too slow."))
		default:
			s.fail(cause, s.waiting())
		}
	}
}

// Until waits until the condition holds.
func (s *Server) Until(cause string, holds func() bool) {
	s.t.Helper()
	s.await(cause, func() bool {
		s.t.Helper()
		if holds() {
			return true
		}
		time.Sleep(tick)
		return false
	})
}

// Settle gives the server a chance to deal with what it has been sent, so that
// the next bytes reach it in another read. It promises nothing: a right server
// must pass without it.
func (s *Server) Settle() {
	s.t.Helper()
	for range 20 {
		if s.holdsFor(2, question{}, func(p pulse) bool { return p.Idle }) {
			return
		}
	}
}

// ExpectRest waits until the server has stopped using the processor. It reads dumps,
// because a loop of system calls is often Idle.
func (s *Server) ExpectRest(cause string) {
	s.t.Helper()
	s.Until(cause, func() bool {
		s.t.Helper()
		return s.holdsFor(10, question{Dump: true}, func(p pulse) bool { return harness.AtRest(p.Dump) })
	})
}

func (s *Server) holdsFor(pulses int, q question, holds func(pulse) bool) bool {
	s.t.Helper()
	for range pulses {
		time.Sleep(time.Millisecond)
		if !holds(s.measure(q)) {
			return false
		}
	}
	return true
}

// Heap returns how many bytes the server holds after a garbage collection.
func (s *Server) Heap() int {
	s.t.Helper()
	return s.measure(question{Collect: true}).Heap
}

// Allocated returns how many bytes the server has ever allocated, freed or not.
func (s *Server) Allocated() int {
	s.t.Helper()
	return s.measure(question{Collect: true}).Allocated
}

// Interrupt sends SIGINT, as Ctrl-C does.
func (s *Server) Interrupt() {
	s.t.Helper()
	s.Settle()
	s.interrupted = true
	s.exchange.note("the server", "gets SIGINT")
	s.ask(question{Interrupt: true}) // the server may end before it answers
}

// ExpectExit waits until the server has ended with status 0.
func (s *Server) ExpectExit(cause string) {
	s.t.Helper()
	s.await(cause, closes(s.exited))
	if !s.cmd.ProcessState.Success() {
		s.Fail(cause)
	}
}

// closes returns a try, for await, that waits for done.
func closes(done <-chan struct{}) func() bool {
	return func() bool {
		select {
		case <-done:
			return true
		case <-time.After(tick):
			return false
		}
	}
}
