//go:build !edo

package main

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/cancel"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

// everyLeaf loops over the common awaits, and counts the rounds that went well.
func everyLeaf(rounds int) future.Future[int] {
	return future.Async(func(co *future.Co) (good int) {
		var mu lock.Mutex
		tx, rx := channel.Bounded[int](1)
		defer tx.Close()
		stop := cancel.New(context.Background())
		stop.Cancel(co)
		for i := range rounds {
			future.Await(co, stop.Done())
			guard := future.Await(co, mu.Lock())
			future.Await(co, future.Yield())
			guard.Unlock(co)
			future.Await(co, timer.Sleep(0))
			future.Await(co, tx.Send(i))
			_, late := future.Try(co, timer.Timeout(time.Hour, future.Yield()))
			if n, err := future.Try(co, timer.TryTimeout(time.Hour, rx.Recv())); n == i && err == nil && late == nil {
				good++
			}
		}
		return good
	})
}

func TestBodiesDoWhatTheBookSays(t *testing.T) {
	task := futuretest.New(future.Join(add(1, 2, 0), everyLeaf(0)))
	values, _ := task.Poll()
	assert.Equal(t, []int{3, 0}, values)
	assert.True(t, holdUnlocks())
}
