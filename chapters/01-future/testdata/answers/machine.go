package future

//edo:wrong 1.7 adds-made-anew "made again on each poll"
func (f *TotalFuture) Poll(cx *Context) Poll[int] {
	x, ready := Add(f.a, f.b, f.delay).Poll(cx).Get()
	if !ready {
		return Pending[int]()
	}
	y, ready := Add(f.c, f.d, f.delay).Poll(cx).Get()
	if !ready {
		return Pending[int]()
	}
	return Ready(x + y)
}

//edo:wrong 1.7 one-state-a-poll "Total finished late"
func (f *TotalFuture) Poll(cx *Context) Poll[int] {
	switch f.state {
	case notStarted:
		f.awaiting, f.state = Add(f.a, f.b, f.delay), awaitingX
	case awaitingX:
		if x, ready := f.awaiting.Poll(cx).Get(); ready {
			f.x, f.awaiting, f.state = x, Add(f.c, f.d, f.delay), awaitingY
		}
	case awaitingY:
		if y, ready := f.awaiting.Poll(cx).Get(); ready {
			return Ready(f.x + y)
		}
	}
	return Pending[int]()
}

//edo:wrong 1.7 x-in-a-local "lasts for only one poll"
func (f *TotalFuture) Poll(cx *Context) Poll[int] {
	var x int
	var ready bool
	if f.state == notStarted {
		f.awaiting, f.state = Add(f.a, f.b, f.delay), awaitingX
	}
	if f.state == awaitingX {
		if x, ready = f.awaiting.Poll(cx).Get(); !ready {
			return Pending[int]()
		}
		f.awaiting, f.state = Add(f.c, f.d, f.delay), awaitingY
	}
	if y, ready := f.awaiting.Poll(cx).Get(); ready {
		return Ready(x + y)
	}
	return Pending[int]()
}

//edo:wrong 1.7 an-argument-twice "left out or used twice"
func (f *TotalFuture) Poll(cx *Context) Poll[int] {
	if f.state == notStarted {
		f.awaiting, f.state = Add(f.a, f.b, f.delay), awaitingX
	}
	if f.state == awaitingX {
		x, ready := f.awaiting.Poll(cx).Get()
		if !ready {
			return Pending[int]()
		}
		f.x, f.awaiting, f.state = x, Add(f.c, f.c, f.delay), awaitingY
	}
	if y, ready := f.awaiting.Poll(cx).Get(); ready {
		return Ready(f.x + y)
	}
	return Pending[int]()
}

//edo:right 1.7 with-fallthrough
func (f *TotalFuture) Poll(cx *Context) Poll[int] {
	switch f.state {
	case notStarted:
		f.awaiting, f.state = Add(f.a, f.b, f.delay), awaitingX
		fallthrough
	case awaitingX:
		x, ready := f.awaiting.Poll(cx).Get()
		if !ready {
			break
		}
		f.x, f.awaiting, f.state = x, Add(f.c, f.d, f.delay), awaitingY
		fallthrough
	case awaitingY:
		if y, ready := f.awaiting.Poll(cx).Get(); ready {
			return Ready(f.x + y)
		}
	}
	return Pending[int]()
}
