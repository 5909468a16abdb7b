// Problem runs a well-behaved future on chapter 2's executor. The future asks
// for one more poll, when its answer has arrived. The executor does not listen.
package main

import (
	"fmt"
	"sync/atomic"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/internal/kit/demo"
)

// A reply arrives one second after it is first polled.
type reply struct {
	polls   int
	wakes   atomic.Int64
	arrived atomic.Bool
}

func (r *reply) Poll(cx *future.Context) future.Poll[struct{}] {
	if r.polls++; r.polls == 1 {
		waker := cx.Waker()
		time.AfterFunc(time.Second, func() {
			r.wakes.Add(1)
			r.arrived.Store(true)
			waker.Wake()
		})
	}
	if r.arrived.Load() {
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

func main() {
	demo.Needs("2")
	fmt.Println("One task waits a second for a reply, on chapter 2's executor.")

	var r reply
	start, cpu := time.Now(), demo.CPUTime()
	executor.BlockOn(new(executor.Executor), &r)

	fmt.Println()
	fmt.Printf("  wakes       %12d\n", r.wakes.Load())
	fmt.Printf("  polls       %12s\n", demo.Count(r.polls))
	fmt.Printf("  time taken  %9d ms\n", time.Since(start).Milliseconds())
	fmt.Printf("  CPU used    %9d ms\n", (demo.CPUTime() - cpu).Milliseconds())
}
