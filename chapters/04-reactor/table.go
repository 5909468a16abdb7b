package reactor

// A table turns the token in an event back into a socket's Readiness. The zero
// table is empty. The Reactor's lock guards it.
type table struct {
	places []place
	free   []int32 // the indexes of the places that are vacant
}

type place struct {
	readiness  *Readiness // nil when vacant
	generation int32      // how many sockets have left this place
}

// insert puts r in a vacant place, or in a new one if none is vacant, and
// returns the token that names it there.
//
//edo:step 4.7
func (t *table) insert(r *Readiness) Token {
	index := int32(len(t.places))
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	} else {
		t.places = append(t.places, place{})
	}
	t.places[index].readiness = r
	return Token{Index: index, Generation: t.places[index].generation}
}

// lookup returns the Readiness that insert gave this token for, or nil if it
// has been removed since, even if its place holds a new socket.
//
//edo:step 4.7
func (t *table) lookup(token Token) *Readiness {
	if p := t.places[token.Index]; p.generation == token.Generation {
		return p.readiness
	}
	return nil
}

// remove makes the token's place vacant, keeping no pointer to its Readiness,
// and adds one to the place's generation. It is called once for each token.
//
//edo:step 4.7
func (t *table) remove(token Token) {
	t.places[token.Index] = place{generation: token.Generation + 1}
	t.free = append(t.free, token.Index)
}
