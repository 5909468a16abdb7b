package reactor

//edo:wrong 4.5 overwrites-the-bits "erased the Readable bit"
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		_, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(ready, tick+1)) {
			break
		}
	}
	if ready&Readable != 0 {
		r.reader.Wake(nil)
	}
	if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

//edo:wrong 4.5 load-then-store "one event was lost"
func (r *Readiness) Set(ready Ready) {
	was, tick := unpack(r.word.Load())
	r.word.Store(pack(was|ready, tick+1))
	if ready&Readable != 0 {
		r.reader.Wake(nil)
	}
	if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

//edo:wrong 4.5 wakes-no-reader "did not wake it"
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		was, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(was|ready, tick+1)) {
			break
		}
	}
	if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

//edo:wrong 4.5 wakes-one-direction "did not wake it"
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		was, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(was|ready, tick+1)) {
			break
		}
	}
	if ready&Readable != 0 {
		r.reader.Wake(nil)
	} else if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

//edo:wrong 4.5 check-then-register "the wake was lost"
func (r *Readiness) Poll(cx *future.Context, direction Ready) future.Poll[uint64] {
	if ready, tick := unpack(r.word.Load()); ready&direction != 0 {
		return future.Ready(tick)
	}
	r.slot(direction).Register(cx.Waker())
	return future.Pending[uint64]()
}

//edo:right 4.5 checks-twice
func (r *Readiness) Poll(cx *future.Context, direction Ready) future.Poll[uint64] {
	if ready, tick := unpack(r.word.Load()); ready&direction != 0 {
		return future.Ready(tick)
	}
	r.slot(direction).Register(cx.Waker())
	if ready, tick := unpack(r.word.Load()); ready&direction != 0 {
		return future.Ready(tick)
	}
	return future.Pending[uint64]()
}

//edo:wrong 4.6 ignores-the-tick "A fresh edge was erased"
func (r *Readiness) Clear(direction Ready, seen uint64) {
	for {
		word := r.word.Load()
		ready, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(ready&^direction, tick)) {
			return
		}
	}
}

//edo:wrong 4.6 check-then-store "a fresh edge was erased"
func (r *Readiness) Clear(direction Ready, seen uint64) {
	if ready, tick := unpack(r.word.Load()); tick == seen {
		r.word.Store(pack(ready&^direction, tick))
	}
}

//edo:wrong 4.6 no-second-try "the word can change while the tick does not"
func (r *Readiness) Clear(direction Ready, seen uint64) {
	ready, _ := unpack(r.word.Load())
	r.word.CompareAndSwap(pack(ready, seen), pack(ready&^direction, seen))
}

//edo:right 4.6 stops-if-already-clear
func (r *Readiness) Clear(direction Ready, seen uint64) {
	for {
		word := r.word.Load()
		ready, tick := unpack(word)
		if tick != seen || ready&direction == 0 || r.word.CompareAndSwap(word, pack(ready&^direction, tick)) {
			return
		}
	}
}

//edo:wrong 4.5 wakes-by-the-merged-bits "not by the merged ones"
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		was, tick := unpack(word)
		if r.word.CompareAndSwap(word, pack(was|ready, tick+1)) {
			ready |= was
			break
		}
	}
	if ready&Readable != 0 {
		r.reader.Wake(nil)
	}
	if ready&Writable != 0 {
		r.writer.Wake(nil)
	}
}

//edo:right 4.6 writers-take-a-lock
type Readiness struct {
	mu             sync.Mutex
	word           atomic.Uint64
	reader, writer waker.Slot
}

func (r *Readiness) Set(ready Ready) {
	r.mu.Lock()
	was, tick := unpack(r.word.Load())
	r.word.Store(pack(was|ready, tick+1))
	r.mu.Unlock()
	for _, direction := range []Ready{Readable, Writable} {
		if ready&direction != 0 {
			r.slot(direction).Wake(nil)
		}
	}
}

func (r *Readiness) Clear(direction Ready, seen uint64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ready, tick := unpack(r.word.Load()); tick == seen {
		r.word.Store(pack(ready&^direction, tick))
	}
}

//edo:wrong 4.5 wakes-only-for-a-wholly-new-event "was set already"
func (r *Readiness) Set(ready Ready) {
	for {
		word := r.word.Load()
		was, tick := unpack(word)
		if !r.word.CompareAndSwap(word, pack(was|ready, tick+1)) {
			continue
		}
		for _, direction := range []Ready{Readable, Writable} {
			if was&ready == 0 && ready&direction != 0 {
				r.slot(direction).Wake(nil)
			}
		}
		return
	}
}
