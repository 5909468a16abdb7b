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

// insert stores r, and returns a token that names it until it is removed. The
// table grows only when it has no vacant place.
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

// lookup returns the Readiness that insert gave this token for. Once that has
// been removed it returns nil, whatever has happened to the table since.
//
//edo:step 4.7
func (t *table) lookup(token Token) *Readiness {
	if p := t.places[token.Index]; p.generation == token.Generation {
		return p.readiness
	}
	return nil
}

// remove forgets the token's socket, so that the collector can free it and
// another can have its place. Every other token stays good. It is called once
// for each token.
//
//edo:step 4.7
func (t *table) remove(token Token) {
	t.places[token.Index] = place{generation: token.Generation + 1}
	t.free = append(t.free, token.Index)
}
