package reactor

//edo:wrong 4.7 no-generation "would reach the wrong socket"
func (t *table) lookup(token Token) *Readiness {
	return t.places[token.Index].readiness
}

//edo:wrong 4.7 insert-resets-the-generation "would reach the wrong socket"
func (t *table) insert(r *Readiness) Token {
	index := int32(len(t.places))
	if last := len(t.free) - 1; last >= 0 {
		index, t.free = t.free[last], t.free[:last]
	} else {
		t.places = append(t.places, place{})
	}
	t.places[index] = place{readiness: r}
	return Token{Index: index, Generation: t.places[index].generation}
}

//edo:wrong 4.7 never-reuses "grew while a place was vacant"
func (t *table) remove(token Token) {
	t.places[token.Index] = place{generation: token.Generation + 1}
}

//edo:wrong 4.7 keeps-the-pointer "collector cannot free"
func (t *table) remove(token Token) {
	t.places[token.Index].generation++
	t.free = append(t.free, token.Index)
}

//edo:right 4.7 oldest-vacancy-first
func (t *table) insert(r *Readiness) Token {
	if len(t.free) == 0 {
		t.places = append(t.places, place{readiness: r})
		return Token{Index: int32(len(t.places) - 1)}
	}
	index := t.free[0]
	t.free = t.free[1:]
	t.places[index].readiness = r
	return Token{index, t.places[index].generation}
}

//edo:wrong 4.7 changes-a-copy "Did you change a copy?"
func (t *table) remove(token Token) {
	p := t.places[token.Index]
	p.readiness = nil
	p.generation++
	t.free = append(t.free, token.Index)
}

//edo:wrong 4.7 a-taken-place-stays-free "must not stay in t.free"
func (t *table) insert(r *Readiness) Token {
	if len(t.free) == 0 {
		t.places = append(t.places, place{readiness: r})
		return Token{Index: int32(len(t.places) - 1)}
	}
	index := t.free[0]
	t.places[index].readiness = r
	return Token{index, t.places[index].generation}
}

//edo:wrong 4.7 a-position-for-an-index "took the place of a socket that is still there"
func (t *table) insert(r *Readiness) Token {
	index := len(t.free) - 1
	if index >= 0 {
		t.free = t.free[:index]
	} else {
		index, t.places = len(t.places), append(t.places, place{})
	}
	t.places[index].readiness = r
	return Token{Index: int32(index), Generation: t.places[index].generation}
}
