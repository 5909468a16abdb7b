package budget

//edo:wrong 7.7 ignores-the-grant "waiting for itself"
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.locked {
		m.locked, f.state = true, finished
		return future.Ready(struct{}{})
	}
	if f.state == fresh {
		f.state = waiting
		m.waiters = append(m.waiters, f)
	}
	f.waker = cx.Waker()
	return future.Pending[struct{}]()
}

//edo:wrong 7.7 queues-every-poll "listed once"
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	if f.state == granted || !m.locked {
		m.locked, f.state = true, finished
		return future.Ready(struct{}{})
	}
	f.state = waiting
	m.waiters = append(m.waiters, f)
	f.waker = cx.Waker()
	return future.Pending[struct{}]()
}

//edo:wrong 7.7 keeps-the-first-waker "latest poll"
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	if f.state == granted || !m.locked {
		m.locked, f.state = true, finished
		return future.Ready(struct{}{})
	}
	if f.state == fresh {
		f.state = waiting
		m.waiters = append(m.waiters, f)
		f.waker = cx.Waker()
	}
	return future.Pending[struct{}]()
}

//edo:wrong 7.7 waker-after-unlocking "The wake was lost"
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	if f.state == granted || !m.locked {
		m.locked, f.state = true, finished
		m.mu.Unlock()
		return future.Ready(struct{}{})
	}
	if f.state == fresh {
		f.state = waiting
		m.waiters = append(m.waiters, f)
	}
	m.mu.Unlock()
	f.waker = cx.Waker()
	return future.Pending[struct{}]()
}

//edo:right 7.7 a-switch
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	f.waker = cx.Waker()
	switch f.state {
	case waiting:
		return future.Pending[struct{}]()
	case fresh:
		if m.locked {
			f.state, m.waiters = waiting, append(m.waiters, f)
			return future.Pending[struct{}]()
		}
		m.locked = true
	}
	f.state = finished
	return future.Ready(struct{}{})
}

//edo:wrong 7.8 unlocks-and-wakes "became free while a task was waiting"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	m.locked = false
	if len(m.waiters) == 0 {
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = slices.Delete(m.waiters, 0, 1)
	next.state = granted
	w := next.waker
	m.mu.Unlock()
	from.Wake(w)
}

//edo:wrong 7.8 newest-first "oldest waiter"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[len(m.waiters)-1]
	m.waiters = m.waiters[:len(m.waiters)-1]
	next.state = granted
	w := next.waker
	m.mu.Unlock()
	from.Wake(w)
}

//edo:wrong 7.8 wakes-under-the-lock "called with mu held"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = slices.Delete(m.waiters, 0, 1)
	next.state = granted
	w := next.waker
	from.Wake(w)
	m.mu.Unlock()
}

//edo:wrong 7.8 a-bare-wake "where the wake came from"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = slices.Delete(m.waiters, 0, 1)
	next.state = granted
	w := next.waker
	m.mu.Unlock()
	w.Wake()
}

//edo:wrong 7.8 reads-the-waker-late "Copy the waker to a local"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = slices.Delete(m.waiters, 0, 1)
	next.state = granted
	m.mu.Unlock()
	from.Wake(next.waker)
}

//edo:right 7.8 reslices
func (m *Mutex) Unlock(from *future.Context) {
	var w future.Waker
	m.mu.Lock()
	if m.locked = len(m.waiters) > 0; m.locked {
		m.waiters[0].state, w = granted, m.waiters[0].waker
		m.waiters = m.waiters[1:]
	}
	m.mu.Unlock()
	if w != nil {
		from.Wake(w)
	}
}

//edo:wrong 7.9 loses-the-grant "The lock was lost with it"
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	was := f.state
	f.state = finished
	if was == waiting {
		i := slices.Index(m.waiters, f)
		m.waiters = slices.Delete(m.waiters, i, i+1)
	}
	m.mu.Unlock()
}

//edo:wrong 7.9 looks-before-locking "(Drop begins)"
func (f *lockFuture) Drop() {
	m := f.mutex
	was := f.state
	m.mu.Lock()
	f.state = finished
	m.waiters = slices.DeleteFunc(m.waiters, func(w *lockFuture) bool { return w == f })
	m.mu.Unlock()
	if was == granted {
		m.Unlock(nil)
	}
}

//edo:wrong 7.9 unlocks-under-mu "never returns"
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	defer m.mu.Unlock()
	was := f.state
	f.state = finished
	if was == waiting {
		i := slices.Index(m.waiters, f)
		m.waiters = slices.Delete(m.waiters, i, i+1)
	}
	if was == granted {
		m.Unlock(nil)
	}
}

//edo:wrong 7.9 unlocks-after-ready "Await drops every future"
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	was := f.state
	f.state = finished
	if was == waiting {
		i := slices.Index(m.waiters, f)
		m.waiters = slices.Delete(m.waiters, i, i+1)
	}
	m.mu.Unlock()
	if was == granted || was == finished {
		m.Unlock(nil)
	}
}

//edo:wrong 7.9 looks-then-leaves "the second never got it"
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	was := f.state
	m.mu.Unlock()
	if was == granted {
		m.Unlock(nil)
	}
	m.mu.Lock()
	m.waiters = slices.DeleteFunc(m.waiters, func(w *lockFuture) bool { return w == f })
	f.state = finished
	m.mu.Unlock()
}

//edo:right 7.9 deferred-unlock
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	if f.state == granted {
		defer m.Unlock(nil)
	}
	defer m.mu.Unlock()
	m.waiters = slices.DeleteFunc(m.waiters, func(w *lockFuture) bool { return w == f })
	f.state = finished
}

//edo:wrong 7.9 stays-in-the-line "It must leave the list"
func (f *lockFuture) Drop() {
	m := f.mutex
	m.mu.Lock()
	was := f.state
	f.state = finished
	m.mu.Unlock()
	if was == granted {
		m.Unlock(nil)
	}
}

//edo:right 7.9 hands-over-by-itself
func (f *lockFuture) Drop() {
	m := f.mutex
	var next future.Waker
	m.mu.Lock()
	m.waiters = slices.DeleteFunc(m.waiters, func(w *lockFuture) bool { return w == f })
	if f.state == granted {
		if m.locked = len(m.waiters) > 0; m.locked {
			m.waiters[0].state, next = granted, m.waiters[0].waker
			m.waiters = m.waiters[1:]
		}
	}
	f.state = finished
	m.mu.Unlock()
	if next != nil {
		next.Wake()
	}
}

//edo:wrong 7.7 a-waiter-looks-twice "The wake was lost"
func (f *lockFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	m := f.mutex
	m.mu.Lock()
	if f.state == granted || !m.locked {
		m.locked, f.state = true, finished
		m.mu.Unlock()
		return future.Ready(struct{}{})
	}
	if f.state == fresh {
		f.state, f.waker = waiting, cx.Waker()
		m.waiters = append(m.waiters, f)
	}
	m.mu.Unlock()
	f.waker = cx.Waker()
	return future.Pending[struct{}]()
}

//edo:wrong 7.8 grants-after-unlocking "neither waiting nor granted"
func (m *Mutex) Unlock(from *future.Context) {
	m.mu.Lock()
	if len(m.waiters) == 0 {
		m.locked = false
		m.mu.Unlock()
		return
	}
	next := m.waiters[0]
	m.waiters = m.waiters[1:]
	m.mu.Unlock()
	next.state = granted
	from.Wake(next.waker)
}
