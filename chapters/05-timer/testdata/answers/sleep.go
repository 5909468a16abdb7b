package timer

//edo:wrong 5.7 a-timer-every-poll "Only the first poll starts a timer"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.deadline.IsZero() {
		f.deadline = time.Now().Add(f.delay)
	}
	f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
	f.driver.register(f.entry)
	return f.entry.alarm.Poll(cx)
}

//edo:wrong 5.7 overwrites-the-deadline "left as it is"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		f.deadline = time.Now().Add(f.delay)
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.driver.register(f.entry)
	}
	return f.entry.alarm.Poll(cx)
}

//edo:wrong 5.7 first-poll-is-pending "even the first poll"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		if f.deadline.IsZero() {
			f.deadline = time.Now().Add(f.delay)
		}
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.driver.register(f.entry)
		f.entry.alarm.Poll(cx)
		return future.Pending[struct{}]()
	}
	return f.entry.alarm.Poll(cx)
}

//edo:wrong 5.8 leaves-it-in-place "holds its task's memory"
func (f *SleepFuture) Drop() {
	if f.entry != nil {
		f.entry = nil
	}
}

//edo:wrong 5.8 forgets-the-mark "still marked stored"
func (f *SleepFuture) Drop() {
	if f.entry == nil {
		return
	}
	f.driver.mu.Lock()
	defer f.driver.mu.Unlock()
	if f.entry.stored {
		f.driver.store.Remove(f.entry)
	}
}

//edo:wrong 5.8 no-entry-yet "before its first poll"
func (f *SleepFuture) Drop() {
	f.driver.mu.Lock()
	defer f.driver.mu.Unlock()
	if f.entry.stored {
		f.driver.store.Remove(f.entry)
		f.entry.stored = false
	}
}

//edo:wrong 5.8 looks-before-locking "not in the store"
func (f *SleepFuture) Drop() {
	if f.entry == nil || !f.entry.stored {
		return
	}
	f.driver.mu.Lock()
	f.driver.store.Remove(f.entry)
	f.entry.stored = false
	f.driver.mu.Unlock()
}

//edo:right 5.8 forgets-the-entry
func (f *SleepFuture) Drop() {
	d, e := f.driver, f.entry
	f.entry = nil
	d.mu.Lock()
	if e != nil && e.stored {
		e.stored = false
		d.store.Remove(e)
	}
	d.mu.Unlock()
}

//edo:wrong 5.7 keeps-the-first-waker "the latest poll's waker"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		if f.deadline.IsZero() {
			f.deadline = time.Now().Add(f.delay)
		}
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.entry.alarm.Poll(cx)
		f.driver.register(f.entry)
	}
	if f.entry.alarm.Sent() {
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

//edo:wrong 5.7 check-then-register "The wake was lost"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		if f.deadline.IsZero() {
			f.deadline = time.Now().Add(f.delay)
		}
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.driver.register(f.entry)
	}
	if f.entry.alarm.Sent() {
		return future.Ready(struct{}{})
	}
	f.entry.alarm.Poll(cx)
	return future.Pending[struct{}]()
}

//edo:wrong 5.7 reads-the-mark-without-the-lock "while another thread held"
func (f *SleepFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	if f.entry == nil {
		if f.deadline.IsZero() {
			f.deadline = time.Now().Add(f.delay)
		}
		f.entry = &Entry{when: f.driver.tickFor(f.deadline)}
		f.driver.register(f.entry)
	}
	if !f.entry.stored {
		return future.Ready(struct{}{})
	}
	return f.entry.alarm.Poll(cx)
}

//edo:wrong 5.8 trusts-the-clock "has not fired yet"
func (f *SleepFuture) Drop() {
	f.driver.mu.Lock()
	defer f.driver.mu.Unlock()
	if f.entry != nil && f.entry.stored && f.entry.when > f.driver.now() {
		f.driver.store.Remove(f.entry)
		f.entry.stored = false
	}
}
