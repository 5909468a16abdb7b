package stream_test

import (
	"bytes"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/stream"
)

func written(write stream.Count) int { return write.(interface{ Written() int }).Written() }

// A recorder notes the size of each write. Its futures have no Written method.
type recorder struct {
	stream.AnyWriter
	sizes []int
}

func (r *recorder) Write(buf []byte) stream.Count {
	r.sizes = append(r.sizes, len(buf))
	return future.Map(r.AnyWriter.Write(buf), func(r future.Result[int]) future.Result[int] { return r })
}

func flush(t *testing.T, w *stream.BufferedWriter) error {
	t.Helper()
	err, ready := futuretest.New(w.Flush()).Poll()
	require.True(t, ready)
	return err
}

func TestSmallWritesAreGatheredAndLargeOnesCut(t *testing.T) {
	dst := &recorder{AnyWriter: &sink{room: 1 << 20}}
	w := stream.NewBufferedWriter(dst)
	put(t, w, "one")
	put(t, w, "two")
	assert.Equal(t, 6, w.Buffered())
	require.NoError(t, flush(t, w))
	require.NoError(t, flush(t, w))
	put(t, w, string(make([]byte, 128<<10+1)))
	assert.Equal(t, 1, w.Buffered())
	assert.Equal(t, []int{6, 64 << 10, 64 << 10}, dst.sizes)
}

func TestWritersFirstErrorStays(t *testing.T) {
	dst := &sink{room: 2}
	w := stream.NewBufferedWriter(dst)
	put(t, w, "abc")
	assert.Equal(t, io.ErrShortWrite, flush(t, w))
	dst.room = 99
	_, err := now(t, w.Write([]byte("d")))
	assert.Equal(t, io.ErrShortWrite, err)
	assert.Equal(t, io.ErrShortWrite, flush(t, w))
	assert.Equal(t, "ab", string(dst.got))
}

func TestDropThatLeavesAnUnknownAmountWrittenIsAnError(t *testing.T) {
	ours, peer := stream.Pipe(2)
	w := stream.NewBufferedWriter(&recorder{AnyWriter: ours})
	put(t, w, "abc")
	task := futuretest.New(w.Flush())
	mustWait(t, task)
	task.Drop()
	get(t, peer, "ab")
	assert.False(t, task.Woken())
	assert.ErrorContains(t, flush(t, w), "cannot say how much")
}

func TestBufferedWritesSpendTheBudget(t *testing.T) {
	w := stream.NewBufferedWriter(&sink{room: 1 << 20})
	write := futuretest.New(w.Write(make([]byte, 100_000)))
	for _, budget := range []int{0, 1} {
		_, ready := write.PollBudget(budget)
		assert.False(t, ready)
		assert.True(t, write.Woken())
	}
	_, ready := write.PollBudget(1)
	assert.True(t, ready)

	flush := futuretest.New(w.Flush())
	_, ready = flush.PollBudget(0)
	assert.False(t, ready)
	assert.NoError(t, mustFinish(t, flush))
}

func TestDroppedWritesAndFlushesNeitherLoseNorRepeatAByte(t *testing.T) {
	text := make([]byte, 1<<20)
	for i := range text {
		text[i] = byte(i % 251)
	}
	buf := make([]byte, 100_000)
	rapid.Check(t, func(t *rapid.T) {
		size, budget := rapid.SampledFrom([]int{1, 7, 5000, 64 << 10, 100_000}), rapid.IntRange(0, 4)
		ours, peer := stream.Pipe(max(size.Draw(t, "capacity"), 5000))
		w, accepted, received := stream.NewBufferedWriter(ours), 0, 0
		step := func(wrote, read, budget int) {
			if wrote > 0 {
				write := w.Write(text[accepted:][:wrote])
				task := futuretest.New(write)
				task.PollBudget(budget)
				task.Drop()
				accepted += written(write)
			} else {
				task := futuretest.New(w.Flush())
				_, _ = task.PollBudget(budget)
				task.Drop()
			}
			task := futuretest.New(peer.Read(buf[:read]))
			got, _ := task.Poll()
			task.Drop()
			require.True(t, bytes.HasPrefix(text[received:accepted], buf[:got.Value]))
			require.LessOrEqual(t, w.Buffered(), 64<<10)
			received += got.Value
		}
		for range 10 {
			step(size.Draw(t, "write")-1, size.Draw(t, "read"), budget.Draw(t, "budget"))
		}
		for range 20 {
			step(0, len(buf), 9)
		}
		require.Equal(t, accepted, received)
	})
}
