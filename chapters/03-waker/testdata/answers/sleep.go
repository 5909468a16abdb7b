package waker

//edo:wrong 3.8 sleeps-in-poll "Poll itself slept"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	time.Sleep(f.delay)
	return future.Ready(struct{}{})
}

//edo:wrong 3.8 a-goroutine-a-poll "starts another goroutine"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
	}
	go func() {
		time.Sleep(f.delay)
		f.alarm.Send(nil, struct{}{})
	}()
	return f.alarm.Poll(cx)
}

//edo:wrong 3.8 first-poll-leaves-no-waker "nothing else will queue it"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		go func() {
			time.Sleep(f.delay)
			f.alarm.Send(nil, struct{}{})
		}()
		return future.Pending[struct{}]()
	}
	return f.alarm.Poll(cx)
}

//edo:wrong 3.8 keeps-the-first-waker "moved to another task"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		go func() {
			time.Sleep(f.delay)
			f.alarm.Send(nil, struct{}{})
		}()
		return f.alarm.Poll(cx)
	}
	if f.alarm.Sent() {
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

//edo:wrong 3.8 keeps-the-context "never the Context"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		go func() {
			time.Sleep(f.delay)
			f.alarm.Send(cx, struct{}{})
		}()
	}
	return f.alarm.Poll(cx)
}

//edo:right 3.8 after-func
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		time.AfterFunc(f.delay, func() { f.alarm.Send(nil, struct{}{}) })
	}
	return f.alarm.Poll(cx)
}

//edo:wrong 3.8 a-timer-a-poll "a timer of its own"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
	}
	time.AfterFunc(f.delay, func() { f.alarm.Send(nil, struct{}{}) })
	return f.alarm.Poll(cx)
}

//edo:right 3.8 a-slot-and-a-deadline
type SleepFuture struct {
	delay    time.Duration
	alarm    *Oneshot[struct{}]
	deadline time.Time
	slot     Slot
}

func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	f.slot.Register(cx.Waker())
	if f.deadline.IsZero() {
		f.deadline = time.Now().Add(f.delay)
		time.AfterFunc(f.delay, func() { f.slot.Wake(nil) })
	}
	if time.Now().Before(f.deadline) {
		return future.Pending[struct{}]()
	}
	return future.Ready(struct{}{})
}

//edo:wrong 3.8 plain-fields "no lock and no atomic"
type SleepFuture struct {
	delay time.Duration
	alarm *Oneshot[struct{}]
	waker future.Waker
	over  bool
}

func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	first := f.waker == nil
	f.waker = cx.Waker()
	if first {
		time.AfterFunc(f.delay, func() {
			f.over = true
			f.waker.Wake()
		})
	}
	if f.over {
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

//edo:wrong 3.8 check-then-register "The wake was lost"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.alarm == nil {
		f.alarm = new(Oneshot[struct{}])
		go func() {
			time.Sleep(f.delay)
			f.alarm.Send(nil, struct{}{})
		}()
	}
	if f.alarm.Sent() {
		return future.Ready(struct{}{})
	}
	f.alarm.Poll(cx)
	return future.Pending[struct{}]()
}
