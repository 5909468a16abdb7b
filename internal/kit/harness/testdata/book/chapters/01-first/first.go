// Package first is a chapter that the second builds on.
package first

import "github.com/edo/edo/internal/kit/sync"

//edo:step 1.1
func Head(values []int) int {
	return values[0]
}

//edo:step 1.1
func Park() {
	var mu sync.Mutex
	mu.Lock()
	sync.NewCond(&mu).Wait()
}

//edo:step 1.1
func Stay[T any](T) T {
	for {
	}
}
