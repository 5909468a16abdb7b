// Problem tries to finish a thousand Adds with only chapter 1's Spin.
package main

import (
	"fmt"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/demo"
)

const (
	adds     = 1000
	delay    = 200 * time.Millisecond
	patience = 2 * time.Second
)

func main() {
	demo.Needs("1")
	var waiting []*future.AddFuture
	for i := range adds {
		waiting = append(waiting, future.Add(i, i, delay))
	}
	fmt.Printf("Made %s Adds of %d ms each. Spinning on each in turn...\n\n", demo.Count(adds), delay.Milliseconds())

	start, finished := time.Now(), 0
	for finished < adds && time.Since(start) < patience {
		future.Spin(waiting[finished])
		finished++
	}
	elapsed := time.Since(start).Seconds()
	fmt.Printf("gave up after     %5.1f s\n", elapsed)
	fmt.Printf("finished          %5d\n", finished)
	fmt.Printf("never polled      %5d\n", adds-finished)
	fmt.Printf("all would take    %5.0f s\n", elapsed/float64(finished)*adds)
}
