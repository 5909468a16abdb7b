package final

import (
	"cmp"
	"fmt"
	"log"
	"runtime"
	"strings"
	"time"

	"github.com/edo/edo/final/internal/observe"
	"github.com/edo/edo/final/internal/scheduler"
	"github.com/edo/edo/final/internal/task"
	"github.com/edo/edo/final/trace"
)

// maxThreads bounds Workers and MaxBlockingThreads. Together they stay below the
// 10,000 threads at which Go ends the process.
const maxThreads = 4096

// Config describes a runtime. The zero value of every field is a good default.
//
// There is no stack size: a goroutine's stack grows as it needs to.
type Config struct {
	// Workers is how many tasks may be polled at once, up to 4096. The default is
	// runtime.GOMAXPROCS(0).
	Workers int

	// CurrentThread selects the flavour in which tasks, I/O and timers all run on
	// one goroutine, and only while a call of BlockOn does. Tasks may then share
	// state without locks, with each other and with the caller between BlockOns.
	CurrentThread bool

	// PinWorkers gives each worker a thread of its own, bound to one CPU. It needs
	// Linux. A task that has started a future.Async then stays on its worker, and
	// a task that polls an Async which was started elsewhere fails.
	PinWorkers bool

	// ThreadName, by default "edo", begins the name of each of the runtime's
	// goroutines: "edo-0", "edo-blocking". Profiles show it as the label "thread".
	// A pinned worker's thread has the first 15 bytes as its name in top -H.
	ThreadName string

	// MaxBlockingThreads is how many SpawnBlocking jobs may run at once, up to
	// 4096. Further jobs queue. The default is 512.
	MaxBlockingThreads int

	// BlockingKeepAlive is how long an idle thread of the blocking pool waits for
	// a job before it exits. The default is 10 seconds.
	BlockingKeepAlive time.Duration

	// DisableIO leaves out the I/O driver and its descriptors. Opening a socket is
	// then an error.
	DisableIO bool

	// DisableTime leaves out the time driver. A task that uses a timer then fails.
	DisableTime bool

	// PausedClock is for tests. Time does not move until no task or blocking job can
	// run, and then jumps to the next timer. It needs CurrentThread. If there is no
	// timer, see [ErrDeadlock].
	PausedClock bool

	// DisableLIFOSlot sends a woken task to the back of its worker's queue, where
	// by default it would run next. The CurrentThread flavour has no such slot.
	DisableLIFOSlot bool

	// Budget is how many socket, channel, lock and timer operations a task may
	// complete in one poll before it is made to yield. The default is 128.
	Budget int

	// DisableBudget lets a task run for as long as its operations are ready.
	DisableBudget bool

	// GlobalQueueInterval is how often, in tasks, a busy worker serves the global
	// queue before its own. The default is 31, and the minimum is 2.
	GlobalQueueInterval int

	// EventInterval is how often, in tasks, a busy worker looks for I/O and timers.
	// The default is 61.
	EventInterval int

	// OnPanic is called for each panic that nobody joins: once the task's handle has
	// been dropped or collected, or else when the runtime closes. It may be called
	// from several goroutines at once, and must not block or panic. The default
	// prints the panic and its stack with package log.
	OnPanic func(*PanicError)

	// Trace, if set, watches the runtime. Several runtimes may share one.
	Trace *trace.Recorder
}

func (c Config) check() error {
	const (
		negative   = "must not be negative"
		outOfRange = "must be from 0 to 4096"
	)
	for _, rule := range []struct {
		broken bool
		field  string
		value  any
		why    string
	}{
		{c.Workers < 0 || c.Workers > maxThreads, "Workers", c.Workers, outOfRange},
		{c.Workers > 1 && c.CurrentThread, "Workers", c.Workers, "must be 0 or 1 with CurrentThread"},
		{strings.ContainsRune(c.ThreadName, 0), "ThreadName", c.ThreadName, "must not contain a NUL"},
		{c.MaxBlockingThreads < 0 || c.MaxBlockingThreads > maxThreads, "MaxBlockingThreads", c.MaxBlockingThreads, outOfRange},
		{c.BlockingKeepAlive < 0, "BlockingKeepAlive", c.BlockingKeepAlive.String(), negative},
		{c.PausedClock && !c.CurrentThread, "PausedClock", true, "needs CurrentThread"},
		{c.PausedClock && c.DisableTime, "PausedClock", true, "cannot be used with DisableTime"},
		{c.Budget < 0, "Budget", c.Budget, negative},
		{c.Budget > 0 && c.DisableBudget, "Budget", c.Budget, "cannot be used with DisableBudget"},
		{c.GlobalQueueInterval < 0, "GlobalQueueInterval", c.GlobalQueueInterval, negative},
		{c.GlobalQueueInterval == 1, "GlobalQueueInterval", 1, "must be at least 2, or local tasks could starve"},
		{c.EventInterval < 0, "EventInterval", c.EventInterval, negative},
	} {
		if rule.broken {
			return fmt.Errorf("edo: Config.%s is %#v, but %s", rule.field, rule.value, rule.why)
		}
	}
	return nil
}

func (c Config) options() scheduler.Options {
	if c.CurrentThread {
		c.Workers, c.DisableLIFOSlot = 1, true
	}
	if c.DisableBudget {
		c.Budget = task.Unlimited
	}
	if c.OnPanic == nil {
		c.OnPanic = func(p *PanicError) { log.Print(p) }
	}
	var recorder *observe.Recorder
	if c.Trace != nil {
		recorder = observe.Of(c.Trace)
	}
	return scheduler.Options{
		Workers:             cmp.Or(c.Workers, min(runtime.GOMAXPROCS(0), maxThreads)),
		CurrentThread:       c.CurrentThread,
		PinWorkers:          c.PinWorkers,
		ThreadName:          cmp.Or(c.ThreadName, "edo"),
		MaxBlockingThreads:  cmp.Or(c.MaxBlockingThreads, 512),
		BlockingKeepAlive:   cmp.Or(c.BlockingKeepAlive, 10*time.Second),
		IO:                  !c.DisableIO,
		Time:                !c.DisableTime,
		PausedClock:         c.PausedClock,
		LIFOSlot:            !c.DisableLIFOSlot,
		Budget:              cmp.Or(c.Budget, 128),
		GlobalQueueInterval: cmp.Or(c.GlobalQueueInterval, 31),
		EventInterval:       cmp.Or(c.EventInterval, 61),
		OnPanic:             func(p *task.Panic) { c.OnPanic((*PanicError)(p)) },
		Recorder:            recorder,
	}
}
