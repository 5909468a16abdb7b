package waker

//edo:wrong 3.3 early-unpark-forgotten "the executor sleeps while there is work"
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cond.WaitFor(timeout)
}

func (p *CondParker) Unpark() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cond.Signal()
}

//edo:wrong 3.3 never-used-up "not used up"
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.unparked {
		p.cond.WaitFor(timeout)
	}
}

//edo:wrong 3.3 loops-past-the-timeout "sleep for its timeout and then return"
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for !p.unparked {
		p.cond.WaitFor(timeout)
	}
	p.unparked = false
}

//edo:wrong 3.3 unpark-without-the-lock "another thread held mu"
func (p *CondParker) Unpark() {
	p.unparked = true
	p.cond.Signal()
}

//edo:wrong 3.3 unlocks-before-sleeping "the executor sleeps while there is work"
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	unparked := p.unparked
	p.mu.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	if !unparked {
		p.cond.WaitFor(timeout)
	}
	p.unparked = false
}

//edo:right 3.3 broadcast-after-unlock
func (p *CondParker) Unpark() {
	p.mu.Lock()
	p.unparked = true
	p.mu.Unlock()
	p.cond.Broadcast()
}

//edo:right 3.3 a-case-for-each-timeout
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case timeout == Forever:
		for !p.unparked {
			p.cond.Wait()
		}
	case timeout > 0 && !p.unparked:
		p.cond.WaitFor(timeout)
	}
	p.unparked = false
}

//edo:wrong 3.3 zero-keeps-the-unpark "not used up by one Park"
func (p *CondParker) Park(timeout time.Duration) {
	if timeout == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.unparked {
		p.cond.WaitFor(timeout)
	}
	p.unparked = false
}

//edo:right 3.3 loops-to-a-deadline
func (p *CondParker) Park(timeout time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for began, left := time.Now(), timeout; !p.unparked && left > 0; left = timeout - time.Since(began) {
		p.cond.WaitFor(left)
	}
	p.unparked = false
}
