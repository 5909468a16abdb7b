package stopping

//edo:wrong stopping.4 drop-does-nothing "something of each is kept"
func (f *canceledFuture) Drop() {}

//edo:wrong stopping.4 parent-keeps-children "the parent keeps something of each"
func (t *Token) forget(child *Token) {}

//edo:wrong stopping.4 check-then-adopt "the cancel never reached its waiter"
func (t *Token) Child() *Token {
	child := NewToken()
	if t.IsCanceled() {
		child.Cancel()
		return child
	}
	child.parent = t
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.children == nil {
		t.children = map[*Token]struct{}{}
	}
	t.children[child] = struct{}{}
	return child
}

// No token knows its children. A wait is listed with every token above it.
//
//edo:right stopping.4 children-look-up
func (t *Token) Child() *Token {
	child := NewToken()
	child.parent = t
	return child
}

func (t *Token) IsCanceled() bool {
	t.mu.Lock()
	canceled := t.canceled
	t.mu.Unlock()
	return canceled || t.parent != nil && t.parent.IsCanceled()
}

func (f *canceledFuture) Poll(cx *future.Context) future.Poll[struct{}] {
	for t := f.token; t != nil; t = t.parent {
		t.mu.Lock()
		t.waiters[f] = cx.Waker()
		t.mu.Unlock()
	}
	if f.token.IsCanceled() {
		f.Drop()
		return future.Ready(struct{}{})
	}
	return future.Pending[struct{}]()
}

func (f *canceledFuture) Drop() {
	for t := f.token; t != nil; t = t.parent {
		t.mu.Lock()
		delete(t.waiters, f)
		t.mu.Unlock()
	}
}
