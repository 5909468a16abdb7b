// Problem shows one goroutine serving three clients with a function that waits.
package main

import (
	"fmt"
	"time"

	"github.com/edo/edo/internal/kit/demo"
)

// add represents any slow answer, such as a reply from a database.
func add(a, b int, delay time.Duration) int {
	time.Sleep(delay)
	return a + b
}

func main() {
	fmt.Println("Three clients ask at the same moment. One goroutine serves them.")
	fmt.Println()
	start, cpu := time.Now(), demo.CPUTime()
	for i, delay := range []time.Duration{600 * time.Millisecond, 300 * time.Millisecond, 10 * time.Millisecond} {
		client := i + 1
		sum := add(client, client, delay)
		fmt.Printf("client %d: %d + %d = %d   needs %3d ms   answered after %3d ms\n",
			client, client, client, sum, delay.Milliseconds(), time.Since(start).Milliseconds())
	}
	busy := float64(demo.CPUTime()-cpu) / float64(time.Since(start))
	fmt.Printf("\nThe program was computing for %.1f%% of that time.\n", 100*busy)
}
