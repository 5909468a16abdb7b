package main

import (
	"fmt"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/lock"
	"github.com/edo/edo/final/timer"
)

func transfer(co *future.Co, from, to *lock.Mutex) {
	first := future.Await(co, from.Lock())
	defer first.Unlock(co)
	future.Await(co, future.Yield())
	second := future.Await(co, to.Lock())
	defer second.Unlock(co)
}

func audit(co *future.Co, account *lock.Mutex) {
	guard, err := future.Try(co, timer.Timeout(time.Hour, account.Lock()))
	if err == nil {
		guard.Unlock(co)
	}
}

func printDump() error {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		return err
	}
	defer rt.Close()

	var a, b lock.Mutex
	final.Spawn(rt, future.Do(func(co *future.Co) { transfer(co, &a, &b) }))
	final.Spawn(rt, future.Do(func(co *future.Co) { transfer(co, &b, &a) }))
	for range 100 {
		final.Spawn(rt, future.Do(func(co *future.Co) { audit(co, &a) }))
	}
	_, err = final.BlockOn(rt, timer.Sleep(time.Second))
	fmt.Print(rt.Dump())
	return err
}
