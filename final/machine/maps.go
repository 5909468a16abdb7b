package machine

import "reflect"

// A MapRange is a range over a map that can wait between one entry and the next.
// It uses Go's own iterator, so it sees changes to the map as a range would.
type MapRange[K comparable, V any] struct {
	Key   K
	Value V
	iter  reflect.MapIter
}

// Start begins a range over m.
func (r *MapRange[K, V]) Start(m map[K]V) { r.iter.Reset(reflect.ValueOf(m)) }

// Next sets Key and Value to the next entry, and reports whether there was one.
func (r *MapRange[K, V]) Next() bool {
	if !r.iter.Next() {
		return false
	}
	reflect.ValueOf(&r.Key).Elem().SetIterKey(&r.iter)
	reflect.ValueOf(&r.Value).Elem().SetIterValue(&r.iter)
	return true
}

// Take returns Key and Value, and lets go of them.
func (r *MapRange[K, V]) Take() (key K, value V) {
	key, r.Key = r.Key, key
	value, r.Value = r.Value, value
	return key, value
}
