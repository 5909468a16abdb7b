package wait

// A Ticket can be redeemed once, however often it is copied. That lets a guard be
// a plain value, which costs no allocation, and yet be harmless to release twice.
type Ticket struct {
	stub   *stub
	serial uint64 // the ticket is valid while this matches the stub's
}

type stub struct {
	serial uint64
	worth  int // kept here, so that a guard fits in registers
	next   *stub
}

// Tickets issues tickets. It reuses the stubs of those that were redeemed, so it
// allocates only when more are in use than ever before. The zero value is ready.
type Tickets struct{ spare *stub }

// Issue returns a valid ticket for so many permits.
func (ts *Tickets) Issue(worth int) Ticket {
	s := ts.spare
	if s == nil {
		s = new(stub)
	}
	ts.spare, s.next, s.worth = s.next, nil, worth
	return Ticket{s, s.serial}
}

// Redeem reports whether t, which ts issued, was still valid, and for how many permits.
func (ts *Tickets) Redeem(t Ticket) (worth int, valid bool) {
	if t.serial != t.stub.serial {
		return 0, false
	}
	t.stub.serial++
	t.stub.next, ts.spare = ts.spare, t.stub
	return t.stub.worth, true
}
