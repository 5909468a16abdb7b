// Problem gives chapter 3's executor eight tasks that are all ready to compute.
// However many cores there are, the tasks take turns on one.
package main

import (
	"crypto/sha256"
	"fmt"
	"runtime"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	"github.com/edo/edo/internal/kit/demo"
)

func main() {
	demo.Needs("3")
	fmt.Println("Eight tasks are ready to compute, on chapter 3's executor.")
	fmt.Printf("\n%20s%12s\n", "started", "finished")

	e := waker.NewExecutor(waker.NewCondParker())
	start, cpu := time.Now(), demo.CPUTime()
	for number := 1; number <= 8; number++ {
		waker.Spawn(e, nil, future.Func[[32]byte](func(*future.Context) future.Poll[[32]byte] {
			started := time.Since(start)
			var sum [32]byte
			for range 500_000 {
				sum = sha256.Sum256(sum[:])
			}
			fmt.Printf("  task %d%9d ms%9d ms\n", number, started.Milliseconds(), time.Since(start).Milliseconds())
			return future.Ready(sum)
		}))
	}
	for e.RunNext() {
	}

	fmt.Println()
	fmt.Printf("  cores available  %5d\n", runtime.GOMAXPROCS(0))
	fmt.Printf("  cores kept busy  %5.1f\n", (demo.CPUTime()-cpu).Seconds()/time.Since(start).Seconds())
}
