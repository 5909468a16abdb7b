// Package layer lets one stream see through another that is built on a third.
package layer

import "io"

// An Adapter is a connection that only changes the types of another's methods.
type Adapter interface{ Original() io.Closer }

// Original returns c without its adapters, and so with all of its methods.
func Original(c io.Closer) io.Closer {
	if a, ok := c.(Adapter); ok {
		return Original(a.Original())
	}
	return c
}

// A Transfer is a read or a write whose bytes can stand still while those of the
// stream below it move.
type Transfer interface {
	// MovedBelow returns a number that grows when they do.
	MovedBelow() int64
}
