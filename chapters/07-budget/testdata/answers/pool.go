package budget

//edo:wrong 7.10 the-go-statement "sync.Go"
func (p *Pool) submit(job func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.threads == p.limit {
		p.jobs.Push(job)
		return
	}
	p.threads++
	go p.work(job)
}

//edo:wrong 7.10 the-thread-counts-itself "must count the thread itself"
func (p *Pool) submit(job func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.threads == p.limit {
		p.jobs.Push(job)
		return
	}
	sync.Go(func() {
		p.mu.Lock()
		p.threads++
		p.mu.Unlock()
		p.work(job)
	})
}

//edo:wrong 7.10 leaves-the-count-later "no thread is left"
func (p *Pool) work(job func()) {
	for more := true; more; {
		job()
		p.mu.Lock()
		job, more = p.jobs.Pop()
		p.mu.Unlock()
	}
	p.mu.Lock()
	p.threads--
	p.mu.Unlock()
}

//edo:wrong 7.10 runs-under-the-lock "run with mu held"
func (p *Pool) work(job func()) {
	job()
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.jobs.Len() > 0 {
		next, _ := p.jobs.Pop()
		next()
	}
	p.threads--
}

//edo:right 7.10 unlocks-round-each-job
func (p *Pool) work(job func()) {
	job()
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.jobs.Len() > 0 {
		next, _ := p.jobs.Pop()
		p.mu.Unlock()
		next()
		p.mu.Lock()
	}
	p.threads--
}

//edo:right 7.10 starts-after-unlocking
func (p *Pool) submit(job func()) {
	p.mu.Lock()
	room := p.threads < p.limit
	if room {
		p.threads++
	} else {
		p.jobs.Push(job)
	}
	p.mu.Unlock()
	if room {
		sync.Go(func() { p.work(job) })
	}
}

//edo:wrong 7.11 calls-on-the-worker "belongs inside the job"
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	result := new(waker.Oneshot[T])
	v := call()
	p.submit(func() { result.Send(nil, v) })
	return Charge(result)
}

//edo:wrong 7.11 is-free "Is it wrapped in Charge?"
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	result := new(waker.Oneshot[T])
	p.submit(func() { result.Send(nil, call()) })
	return result
}

//edo:wrong 7.11 waits-to-be-polled "at once"
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	return executor.Async(func(co *executor.Co) T {
		result := new(waker.Oneshot[T])
		p.submit(func() { result.Send(nil, call()) })
		return executor.Await(co, Charge(result))
	})
}

//edo:right 7.11 through-a-channel
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	results := waker.NewChannel[T](1)
	p.submit(func() { future.Spin(results.Send(call())) })
	return Recv(results)
}

//edo:right 7.10 queues-every-job
func (p *Pool) submit(job func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.jobs.Push(job)
	if p.threads < p.limit {
		p.threads++
		sync.Go(func() { p.work(func() {}) })
	}
}

//edo:wrong 7.10 pops-after-unlocking "Two threads came for one job"
func (p *Pool) work(job func()) {
	for {
		job()
		p.mu.Lock()
		if p.jobs.Len() == 0 {
			p.threads--
			p.mu.Unlock()
			return
		}
		p.mu.Unlock()
		job, _ = p.jobs.Pop()
	}
}

//edo:wrong 7.11 plain-variables "no lock and no atomic"
func SpawnBlocking[T any](p *Pool, call func() T) future.Future[T] {
	var answer future.Poll[T]
	var waiter future.Waker = future.NoWaker{}
	p.submit(func() {
		answer = future.Ready(call())
		waiter.Wake()
	})
	return Charge(future.Func[T](func(cx *future.Context) future.Poll[T] {
		waiter = cx.Waker()
		return answer
	}))
}
