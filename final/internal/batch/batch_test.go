//go:build !edo

package batch

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNoValueIsHandedOutTwice(t *testing.T) {
	var (
		of      Of[int]
		takers  sync.WaitGroup
		results [4][1000]*int
	)
	for taker := range results {
		takers.Go(func() {
			for i := range results[taker] {
				results[taker][i] = of.New()
				*results[taker][i]++
			}
		})
	}
	takers.Wait()
	for _, values := range results {
		for _, v := range values {
			if !assert.Equal(t, 1, *v) {
				return
			}
		}
	}
}

func TestLightUsersAndLargeValuesHoldNoBlock(t *testing.T) {
	var (
		small Of[int]
		large Of[[largest + 1]byte]
	)
	for range size {
		small.New()
		large.New()
	}
	assert.Nil(t, small.latest.Load())
	small.New()
	large.New()
	assert.NotNil(t, small.latest.Load())
	assert.Nil(t, large.latest.Load())
}
