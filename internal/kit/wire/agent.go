// Package wire judges a server from outside, as its clients see it.
//
// [Start] runs the reader's main in another copy of the test binary, and a
// [Client] talks to it over TCP. Beside main runs one goroutine, the agent. It
// tells the test whether the server is busy, how much memory it holds, and
// where its tasks are.
//
// No verdict rests on the wall clock. A wait fails once the server has spent
// about two seconds computing or idle. Time spent waiting for a core is not counted.
package wire

import (
	"encoding/json"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/edo/edo/internal/kit/ctrlc"
	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/inherit"
)

const serverEnv = "EDO_SERVER"

// The agent's pipes. The questions end when the test's process does.
const (
	questionsEnv = "EDO_QUESTIONS"
	answersEnv   = "EDO_ANSWERS"
)

// Main is the whole of a server project's TestMain. It runs the tests, or, in a
// process made by [Start], the reader's main.
func Main(m *testing.M, main func()) {
	if os.Getenv(serverEnv) == "" {
		m.Run()
		return
	}
	debug.SetMaxStack(64 << 20) // endless recursion overflows at once
	go agent()
	main()
	os.Exit(0)
}

// A question asks the agent for a pulse, and says what to do first.
type question struct {
	Collect   bool // run the garbage collector
	Dump      bool
	FewFiles  bool // lower the limit on descriptors to FewDescriptors
	Interrupt bool // press Ctrl-C
}

// A pulse is the state of the server at one moment.
type pulse struct {
	Idle      bool // every goroutine but the agent waits, or is in a system call
	CPU       time.Duration
	Heap      int
	Allocated int // since the start
	Dump      string
	Err       string // why the agent could not do what the question said
}

func agent() {
	questions := json.NewDecoder(inherit.Take(questionsEnv))
	answers := json.NewEncoder(inherit.Take(answersEnv))
	for {
		var q question
		if questions.Decode(&q) != nil || answers.Encode(answer(q)) != nil {
			os.Exit(1) // a server never outlives its test
		}
	}
}

func answer(q question) pulse {
	var err error
	if q.Collect {
		runtime.GC()
	}
	if q.FewFiles {
		time.Sleep(time.Millisecond) // Go opens descriptors for its first timer, and crashes if it cannot
		err = limitDescriptors()
	}
	if q.Interrupt {
		err = ctrlc.Press()
	}
	samples := []metrics.Sample{
		{Name: "/sched/goroutines/running:goroutines"},
		{Name: "/sched/goroutines/runnable:goroutines"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples)
	value := func(i int) int { return int(samples[i].Value.Uint64()) }
	p := pulse{Idle: value(0)+value(1) <= 1, CPU: demo.CPUTime(), Heap: value(2), Allocated: value(3)}
	if err != nil {
		p.Err = err.Error()
	}
	if q.Dump {
		buffer := make([]byte, 64<<10+runtime.NumGoroutine()*4<<10)
		p.Dump = string(buffer[:runtime.Stack(buffer, true)])
	}
	return p
}
