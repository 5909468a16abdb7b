package executor

//edo:wrong 2.7 coroutine-made-anew "began again from the top"
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	f.resume, f.stop = iter.Pull(f.run)
	f.co.cx = cx
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

//edo:wrong 2.7 first-context-only "was not that poll's Context"
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.resume == nil {
		f.resume, f.stop = iter.Pull(f.run)
		f.co.cx = cx
	}
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

//edo:wrong 2.7 defers-stop "was stopped when Poll returned"
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.resume == nil {
		f.resume, f.stop = iter.Pull(f.run)
		defer f.stop()
	}
	f.co.cx = cx
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

//edo:wrong 2.7 replaces-the-whole-co "wiped f.co.yield"
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.resume == nil {
		f.resume, f.stop = iter.Pull(f.run)
	}
	f.co = Co{cx: cx}
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

//edo:wrong 2.8 stale-context "is stale"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	cx := co.Context()
	for {
		if v, ready := f.Poll(cx).Get(); ready {
			return v
		}
		co.suspend()
	}
}

//edo:wrong 2.8 suspends-once "Being resumed does not mean"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	v, ready := f.Poll(co.Context()).Get()
	if !ready {
		co.suspend()
		v, _ = f.Poll(co.Context()).Get()
	}
	return v
}

//edo:wrong 2.8 never-suspends "no other task gets a turn"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	return future.Spin(f)
}

//edo:wrong 2.8 drop-not-deferred "Only a deferred call runs then"
func Await[T any](co *Co, f future.Future[T]) T {
	for {
		if v, ready := f.Poll(co.Context()).Get(); ready {
			future.Drop(f)
			return v
		}
		co.suspend()
	}
}

//edo:wrong 2.8 defers-in-the-loop "Is the defer inside the loop?"
func Await[T any](co *Co, f future.Future[T]) T {
	for {
		defer future.Drop(f)
		if v, ready := f.Poll(co.Context()).Get(); ready {
			return v
		}
		co.suspend()
	}
}

//edo:wrong 2.8 yields-for-itself "and kept running"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	for {
		if v, ready := f.Poll(co.Context()).Get(); ready {
			return v
		}
		co.yield(struct{}{})
	}
}

//edo:wrong 2.8 returns-when-dropped "and kept running"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	for {
		if v, ready := f.Poll(co.Context()).Get(); ready || !co.yield(struct{}{}) {
			return v
		}
	}
}

//edo:right 2.8 a-three-part-loop
func Await[T any](co *Co, f future.Future[T]) T {
	defer func() { future.Drop(f) }()
	v, ready := f.Poll(co.cx).Get()
	for ; !ready; v, ready = f.Poll(co.cx).Get() {
		co.suspend()
	}
	return v
}

//edo:wrong 2.9 not-awaited "made but never awaited"
func AsyncAdd(a, b int, delay time.Duration) future.Future[int] {
	return Async(func(co *Co) int {
		SpinSleep(delay)
		return a + b
	})
}

//edo:wrong 2.9 really-sleeps "stops the executor"
func AsyncAdd(a, b int, delay time.Duration) future.Future[int] {
	return Async(func(co *Co) int {
		time.Sleep(delay)
		return a + b
	})
}

//edo:wrong 2.9 the-old-add "by using Async"
func AsyncAdd(a, b int, delay time.Duration) future.Future[int] { return future.Add(a, b, delay) }

//edo:right 2.9 sleep-made-outside
func AsyncAdd(a, b int, delay time.Duration) future.Future[int] {
	sleep, sum := SpinSleep(delay), a+b
	return Async(func(co *Co) int {
		Await(co, sleep)
		return sum
	})
}

//edo:wrong 2.7 forgets-stop "can never be freed"
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	if f.resume == nil {
		f.resume, _ = iter.Pull(f.run)
	}
	f.co.cx = cx
	if _, suspended := f.resume(); suspended {
		return future.Pending[T]()
	}
	return future.Ready(f.value)
}

//edo:right 2.7 lends-the-context
func (f *AsyncFuture[T]) Poll(cx *future.Context) future.Poll[T] {
	f.co.cx = cx
	defer func() { f.co.cx = nil }()
	if f.stop == nil {
		f.resume, f.stop = iter.Pull(f.run)
	}
	if _, suspended := f.resume(); !suspended {
		return future.Ready(f.value)
	}
	return future.Pending[T]()
}

//edo:wrong 2.8 suspends-first "Nobody has arranged a wake"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	for {
		co.suspend()
		if v, ready := f.Poll(co.Context()).Get(); ready {
			return v
		}
	}
}

//edo:wrong 2.8 a-context-of-its-own "Pass on co.Context() itself"
func Await[T any](co *Co, f future.Future[T]) T {
	defer future.Drop(f)
	for {
		if v, ready := f.Poll(future.NewContext(co.Context().Waker())).Get(); ready {
			return v
		}
		co.suspend()
	}
}

//edo:wrong 2.8 defers-after-the-first-poll "panicked in its first poll"
func Await[T any](co *Co, f future.Future[T]) T {
	v, ready := f.Poll(co.Context()).Get()
	defer future.Drop(f)
	for !ready {
		co.suspend()
		v, ready = f.Poll(co.Context()).Get()
	}
	return v
}
