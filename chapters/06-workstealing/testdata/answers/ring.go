package workstealing

//edo:wrong 6.10 room-from-head "still copying"
func (r *ring) tryPush(t *waker.Task) bool {
	_, head := unpack(r.heads.Load())
	tail := r.tail.Load()
	if tail-head == r.size() {
		return false
	}
	r.slot(tail).Store(t)
	r.tail.Store(tail + 1)
	return true
}

//edo:wrong 6.10 tail-first "saw the new tail"
func (r *ring) tryPush(t *waker.Task) bool {
	claimed, _ := unpack(r.heads.Load())
	tail := r.tail.Load()
	if tail-claimed == r.size() {
		return false
	}
	r.tail.Store(tail + 1)
	r.slot(tail).Store(t)
	return true
}

//edo:wrong 6.10 compares-positions "wrap around"
func (r *ring) tryPush(t *waker.Task) bool {
	claimed, _ := unpack(r.heads.Load())
	tail := r.tail.Load()
	if tail >= claimed+r.size() {
		return false
	}
	r.slot(tail).Store(t)
	r.tail.Store(tail + 1)
	return true
}

//edo:wrong 6.10 fills-any-nil-slot "A nil does not make a slot free"
func (r *ring) tryPush(t *waker.Task) bool {
	if !r.slot(r.tail.Load()).CompareAndSwap(nil, t) {
		return false
	}
	r.tail.Add(1)
	return true
}

//edo:right 6.10 adds-to-tail
func (r *ring) tryPush(t *waker.Task) bool {
	tail := r.tail.Load()
	if claimed, _ := unpack(r.heads.Load()); tail-claimed >= r.size() {
		return false
	}
	r.slot(tail).Store(t)
	r.tail.Add(1)
	return true
}

//edo:wrong 6.11 stores-the-heads "both got task A"
func (r *ring) pop() *waker.Task {
	claimed, head := unpack(r.heads.Load())
	if head == r.tail.Load() {
		return nil
	}
	if claimed == head {
		claimed++
	}
	r.heads.Store(pack(claimed, head+1))
	return r.slot(head).Swap(nil)
}

//edo:wrong 6.11 always-moves-claimed "claimed must stay"
func (r *ring) pop() *waker.Task {
	for {
		heads := r.heads.Load()
		_, head := unpack(heads)
		if head == r.tail.Load() {
			return nil
		}
		if r.heads.CompareAndSwap(heads, pack(head+1, head+1)) {
			return r.slot(head).Swap(nil)
		}
	}
}

//edo:wrong 6.11 gives-up-after-one-try "lost the race"
func (r *ring) pop() *waker.Task {
	heads := r.heads.Load()
	claimed, head := unpack(heads)
	if head == r.tail.Load() {
		return nil
	}
	if claimed == head {
		claimed++
	}
	if r.heads.CompareAndSwap(heads, pack(claimed, head+1)) {
		return r.slot(head).Swap(nil)
	}
	return nil
}

//edo:right 6.11 reads-the-slot-first
func (r *ring) pop() *waker.Task {
	for {
		old := r.heads.Load()
		claimed, head := unpack(old)
		if r.tail.Load()-head == 0 {
			return nil
		}
		t, next := r.slot(head).Load(), pack(claimed, head+1)
		if claimed == head {
			next = pack(head+1, head+1)
		}
		if r.heads.CompareAndSwap(old, next) {
			r.slot(head).Store(nil)
			return t
		}
	}
}

//edo:wrong 6.12 two-thieves-at-once "Another thief is at work"
func (r *ring) claimHalf() (first, count uint32) {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		count = (r.tail.Load() - head + 1) / 2
		if r.heads.CompareAndSwap(heads, pack(claimed, head+count)) {
			return head, count
		}
	}
}

//edo:wrong 6.12 moves-claimed-too "claimed stays behind"
func (r *ring) claimHalf() (first, count uint32) {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		if claimed != head {
			return 0, 0
		}
		count = (r.tail.Load() - head + 1) / 2
		if r.heads.CompareAndSwap(heads, pack(head+count, head+count)) {
			return head, count
		}
	}
}

//edo:wrong 6.12 gives-up-after-one-try "reason to try again"
func (r *ring) claimHalf() (first, count uint32) {
	heads := r.heads.Load()
	claimed, head := unpack(heads)
	count = (r.tail.Load() - head + 1) / 2
	if claimed != head || !r.heads.CompareAndSwap(heads, pack(claimed, head+count)) {
		return 0, 0
	}
	return head, count
}

//edo:wrong 6.12 loads-tail-first "were never true at the same time"
func (r *ring) claimHalf() (first, count uint32) {
	for {
		tail, heads := r.tail.Load(), r.heads.Load()
		claimed, head := unpack(heads)
		if claimed != head {
			return 0, 0
		}
		count = (tail - head + 1) / 2
		if r.heads.CompareAndSwap(heads, pack(claimed, head+count)) {
			return head, count
		}
	}
}

//edo:right 6.12 leaves-an-empty-ring-alone
func (r *ring) claimHalf() (first, count uint32) {
	for {
		old := r.heads.Load()
		claimed, head := unpack(old)
		n := r.tail.Load() - head
		if claimed != head || n == 0 {
			return 0, 0
		}
		if n -= n / 2; r.heads.CompareAndSwap(old, pack(head, head+n)) {
			return head, n
		}
	}
}

//edo:wrong 6.13 releases-before-copying "the wrong one was taken"
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	if count == 0 {
		return nil
	}
	for {
		heads := r.heads.Load()
		_, head := unpack(heads)
		if r.heads.CompareAndSwap(heads, pack(head, head)) {
			break
		}
	}
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	return loot
}

//edo:wrong 6.13 stores-an-old-head "Was a counter moved back"
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	if count == 0 {
		return nil
	}
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	r.heads.Store(pack(first+count, first+count))
	return loot
}

//edo:wrong 6.13 releases-only-its-own "claimed is still behind head"
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	if count == 0 {
		return nil
	}
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	for {
		heads := r.heads.Load()
		_, head := unpack(heads)
		if r.heads.CompareAndSwap(heads, pack(first+count, head)) {
			return loot
		}
	}
}

//edo:wrong 6.13 releases-without-a-claim "another thief's slots"
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	for {
		heads := r.heads.Load()
		_, head := unpack(heads)
		if r.heads.CompareAndSwap(heads, pack(head, head)) {
			return loot
		}
	}
}

//edo:right 6.13 appends
func (r *ring) stealHalf() []*waker.Task {
	var loot []*waker.Task
	for at, left := r.claimHalf(); left > 0; at, left = at+1, left-1 {
		loot = append(loot, r.slot(at).Load())
		r.slot(at).Store(nil)
	}
	for released := loot == nil; !released; {
		old := r.heads.Load()
		_, head := unpack(old)
		released = r.heads.CompareAndSwap(old, pack(head, head))
	}
	return loot
}

//edo:wrong 6.14 sends-one "leave it full"
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		r.global.push(t)
	}
}

//edo:wrong 6.14 one-lock-a-task "one pushAll"
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		for _, moved := range append(r.stealHalf(), t) {
			r.global.push(moved)
		}
	}
}

//edo:wrong 6.11 full-looks-empty "The ring was full"
func (r *ring) pop() *waker.Task {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		if r.slot(head) == r.slot(r.tail.Load()) {
			return nil
		}
		if claimed == head {
			claimed++
		}
		if r.heads.CompareAndSwap(heads, pack(claimed, head+1)) {
			return r.slot(head).Swap(nil)
		}
	}
}

//edo:wrong 6.12 looks-for-a-thief-once "lost it to another thief"
func (r *ring) claimHalf() (first, count uint32) {
	if claimed, head := unpack(r.heads.Load()); claimed != head {
		return 0, 0
	}
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		count = (r.tail.Load() - head + 1) / 2
		if r.heads.CompareAndSwap(heads, pack(claimed, head+count)) {
			return head, count
		}
	}
}

//edo:wrong 6.14 counts-on-the-room "nothing that the owner does can free a slot"
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		r.global.pushAll(r.stealHalf()...)
		r.tryPush(t)
	}
}

//edo:wrong 6.14 empties-the-ring "Half a ring must stay"
func (r *ring) push(t *waker.Task) {
	if !r.tryPush(t) {
		var all []*waker.Task
		for old := r.pop(); old != nil; old = r.pop() {
			all = append(all, old)
		}
		r.global.pushAll(append(all, t)...)
	}
}

//edo:right 6.14 makes-room-and-tries-again
func (r *ring) push(t *waker.Task) {
	for !r.tryPush(t) {
		half := r.stealHalf()
		if len(half) == 0 {
			r.global.push(t)
			return
		}
		r.global.pushAll(half...)
	}
}

//edo:right 6.14 pops-half
func (r *ring) push(t *waker.Task) {
	if r.tryPush(t) {
		return
	}
	var batch []*waker.Task
	for range r.size() / 2 {
		if old := r.pop(); old != nil {
			batch = append(batch, old)
		}
	}
	r.global.pushAll(append(batch, t)...)
}

//edo:wrong 6.11 expects-the-thief-to-stay "The thief finished"
func (r *ring) pop() *waker.Task {
	for {
		heads := r.heads.Load()
		claimed, head := unpack(heads)
		if head == r.tail.Load() {
			return nil
		}
		if claimed != head {
			r.heads.Store(pack(claimed, head+1))
			return r.slot(head).Swap(nil)
		}
		if r.heads.CompareAndSwap(heads, pack(head+1, head+1)) {
			return r.slot(head).Swap(nil)
		}
	}
}

//edo:wrong 6.13 empty-but-not-nil "An empty slice need not be nil"
func (r *ring) stealHalf() []*waker.Task {
	first, count := r.claimHalf()
	loot := make([]*waker.Task, count)
	for i := range count {
		loot[i] = r.slot(first + i).Swap(nil)
	}
	for released := count == 0; !released; {
		heads := r.heads.Load()
		_, head := unpack(heads)
		released = r.heads.CompareAndSwap(heads, pack(head, head))
	}
	return loot
}

func (w *worker) steal() *waker.Task {
	for _, i := range w.random.Perm(len(w.scheduler.workers)) {
		if victim := w.scheduler.workers[i]; victim != w {
			if loot := victim.local.stealHalf(); loot != nil {
				for _, t := range loot[1:] {
					w.requeue(t)
				}
				return loot[0]
			}
		}
	}
	return nil
}
