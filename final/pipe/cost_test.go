//go:build !race && unix

// The race detector changes what is allocated. On Windows each transfer takes a goroutine.

package pipe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/pipe"
)

func TestReadAndWriteInPlaceAllocateNothing(t *testing.T) {
	withPipe(t, func(t *testing.T, co *future.Co, r *pipe.Reader, w *pipe.Writer) {
		buf, read, write := []byte{0}, new(pipe.Read), new(pipe.Write)
		assert.Zero(t, testing.AllocsPerRun(20, func() {
			*read, *write = *r.Read(buf), *w.Write(buf)
			future.Await(co, write)
			future.Await(co, read)
		}))
	})
}
