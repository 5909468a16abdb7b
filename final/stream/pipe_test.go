package stream_test

import (
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/stream"
)

func TestPipesFuturesKeepTheRules(t *testing.T) {
	type leaf = waittest.Leaf[future.Result[int]]
	poll := func(f stream.Count) func() { return func() { f.Poll(waittest.Context(func() {})) } }
	waittest.CheckLeaf(t, "Read", func() leaf {
		a, b := stream.Pipe(1)
		return leaf{Future: a.Read(make([]byte, 1)), Satisfy: poll(b.Write([]byte("x"))), Reenter: poll(a.Read(nil))}
	})
	waittest.CheckLeaf(t, "Write", func() leaf {
		a, b := stream.Pipe(1)
		put(t, a, "x")
		return leaf{Future: a.Write([]byte("y")), Satisfy: poll(b.Read(make([]byte, 1))), Reenter: poll(a.Write(nil))}
	})
}

func TestEachWayToCloseAPipeEndsTheRightWaits(t *testing.T) {
	for name, c := range map[string]struct {
		close       func(ours, peer *stream.PipeConn) error
		read, write error // nil if it goes on waiting
	}{
		"our Close":             {func(ours, _ *stream.PipeConn) error { return ours.Close() }, net.ErrClosed, net.ErrClosed},
		"our CloseWrite":        {func(ours, _ *stream.PipeConn) error { return ours.CloseWrite() }, nil, io.ErrClosedPipe},
		"the peer's Close":      {func(_, peer *stream.PipeConn) error { return peer.Close() }, io.EOF, io.ErrClosedPipe},
		"the peer's CloseWrite": {func(_, peer *stream.PipeConn) error { return peer.CloseWrite() }, io.EOF, nil},
	} {
		t.Run(name, func(t *testing.T) {
			ours, peer := stream.Pipe(2)
			read, write := futuretest.New(ours.Read(make([]byte, 1))), futuretest.New(ours.Write([]byte("abc")))
			mustWait(t, read)
			mustWait(t, write)
			require.NoError(t, c.close(ours, peer))
			for task, want := range map[*futuretest.Task[future.Result[int]]]future.Result[int]{
				read: {Err: c.read}, write: {Value: 2, Err: c.write},
			} {
				if want.Err == nil {
					mustWait(t, task)
				} else {
					assert.Equal(t, want, mustFinish(t, task))
				}
			}
		})
	}
	ours, peer := stream.Pipe(2)
	put(t, ours, "ab")
	ours.Drop()
	assert.Equal(t, []error{net.ErrClosed, net.ErrClosed}, []error{ours.Close(), ours.CloseWrite()})
	get(t, peer, "ab")
	get(t, peer, "")
	assert.PanicsWithValue(t, "stream: a pipe's capacity is 0, and must be at least 1", func() { stream.Pipe(0) })
}

func TestBufferedWriterAndPipeCarryAStreamBetweenTasks(t *testing.T) {
	runtimetest.Each(t, func(t *testing.T, rt *final.Runtime) {
		a, b := stream.Pipe(100)
		long, dst := strings.Repeat("0123456", 20_000), &sink{room: 1 << 20}
		reader := final.Spawn(rt, stream.Copy(dst, b))
		runtimetest.Run(t, rt, func(co *future.Co) {
			w := stream.NewBufferedWriter(a)
			require.NoError(t, future.Await(co, stream.Copy(w, text(long))).Err)
			require.NoError(t, future.Await(co, w.Flush()))
			require.NoError(t, future.Await(co, stream.ConnOf(a).CloseWrite()))
			require.NoError(t, future.Await(co, reader).Err)
		})
		assert.True(t, long == string(dst.got))
	})
}

type mute struct{ *stream.PipeConn }

func (mute) CloseWrite() bool { return false }

func TestConnOfRefusesACloseWriteThatItCannotUse(t *testing.T) {
	assert.PanicsWithValue(t, "stream: CloseWrite of stream_test.mute must return an error or a future.Future[error]",
		func() { stream.ConnOf(mute{}) })
}
