package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	parkedWorker = "goroutine 7 [syscall]:\nedo/chapters/04-reactor.(*poller).wait()\n\t/chapters/04-reactor/epoll.go:1\n" +
		"edo/chapters/04-reactor.(*Reactor).Park()\n\t/chapters/04-reactor/reactor.go:1\n\n"
	acceptingTask = "goroutine 8 [syscall]:\nmain.accept()\n\t/projects/chat/server.go:1\n\n"
)

func TestEverySystemCallButTheReactorsWaitIsWork(t *testing.T) {
	const (
		agent     = "goroutine 1 [running]:\nwire.agent()\n\t/internal/kit/wire/agent.go:1\n\n"
		signals   = "goroutine 2 [syscall]:\nos/signal.loop()\n\t/src/os/signal/signal_unix.go:1\n\n"
		suspended = "goroutine 3 [coroutine]:\nmain.read()\n\t/projects/chat/client.go:1\n\n"
		computing = "goroutine 4 [runnable]:\nmain.read()\n\t/projects/chat/client.go:1\n\n"
		resting   = agent + signals + suspended + parkedWorker
	)
	assert.True(t, AtRest(resting))
	assert.False(t, AtRest(resting+computing))
	assert.False(t, AtRest(resting+acceptingTask))
}

func TestALoopOfSystemCallsIsShownBeforeTheWorkerThatItWakes(t *testing.T) {
	const wokenWorker = "goroutine 9 [runnable]:\nedo/chapters/03-waker.(*CondParker).Park()\n\t/chapters/03-waker/parker.go:1\n\n"
	assert.Contains(t, ExplainLoop([]string{wokenWorker, wokenWorker + acceptingTask}), "projects/chat/server.go:1")
	assert.Contains(t, ExplainLoop([]string{parkedWorker + wokenWorker}), "chapters/03-waker/parker.go:1")
}
