package stream

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/layer"
	"github.com/edo/edo/final/internal/outbox"
)

const copyBuffer = 32 << 10

// Copy returns a future that copies src to dst until io.EOF, which is not an error.
// Its result has the number of bytes written, even when there is an error. It
// closes neither stream.
//
// Dropping it may lose up to 32 KiB that were read and not yet written.
func Copy[W, R Count](dst Writer[W], src Reader[R]) future.Future[future.Result[int64]] {
	return &oneWay{dst: WriterOf(dst), src: ReaderOf(src)}
}

// A oneWay is the future of Copy, and each direction of CopyBoth.
type oneWay struct {
	dst AnyWriter
	src AnyReader
	buf []byte

	reading, writing Count // at most one is in progress
	read, wrote      int64 // by those that have finished
}

func (c *oneWay) Poll(cx *future.Context) future.Poll[future.Result[int64]] {
	for {
		if c.writing != nil {
			put, ready := c.writing.Poll(cx).Get()
			if !ready {
				return future.Pending[future.Result[int64]]()
			}
			c.writing, c.wrote = nil, c.wrote+int64(put.Value)
			if put.Err != nil {
				return c.finish(put.Err)
			}
		}
		if c.reading == nil {
			if !cx.Charge() { // for streams in memory, which may take no budget
				return future.Pending[future.Result[int64]]()
			}
			if c.buf == nil {
				c.buf = make([]byte, copyBuffer)
			}
			c.reading = c.src.Read(c.buf)
		}
		got, ready := c.reading.Poll(cx).Get()
		if !ready {
			return future.Pending[future.Result[int64]]()
		}
		c.reading, c.read = nil, c.read+int64(got.Value)
		switch {
		case errors.Is(got.Err, io.EOF):
			return c.finish(nil)
		case got.Err != nil:
			return c.finish(got.Err)
		}
		c.writing = c.dst.Write(c.buf[:got.Value])
	}
}

func (c *oneWay) finish(err error) future.Poll[future.Result[int64]] {
	c.buf = nil
	return future.Ready(future.Result[int64]{Value: c.wrote, Err: err})
}

// sent counts the bytes that dst has taken, even from an unfinished write.
func (c *oneWay) sent() int64 {
	n, _ := outbox.Written(c.writing)
	return c.wrote + int64(n)
}

// A progress is a value that changes whenever a byte of a copy moves.
type progress struct{ read, sent, below int64 }

func (c *oneWay) progress() progress {
	p := progress{read: c.read, sent: c.sent()}
	for _, f := range [2]Count{c.reading, c.writing} {
		if f, ok := f.(layer.Transfer); ok {
			p.below = f.MovedBelow()
		}
	}
	return p
}

func (c *oneWay) Drop() {
	release(&c.reading)
	release(&c.writing)
}

// Copied says how many bytes [CopyBoth] wrote in each direction.
type Copied struct{ AToB, BToA int64 }

// CopyBoth returns a future that copies a to b and b to a at the same time. When one
// direction ends, it calls CloseWrite on that direction's destination, and the other
// direction goes on. It is ready when both have ended, or at the first error in
// either. Its result has the counts even when there is an error. It calls Close on
// neither connection.
//
// If no byte moves in either direction for the time idle, it fails with an error that
// matches os.ErrDeadlineExceeded. An idle of 0 means no limit. A slow peer is not idle while
// it takes bytes. On Linux, that includes bytes that the kernel holds for it; if it
// stops taking those, the error comes up to a quarter of idle later.
//
// An error or a drop may lose up to 32 KiB in each direction, which were read and not
// yet written.
func CopyBoth[RA, WA, RB, WB Count, EA, EB any](
	a Conn[RA, WA, EA], b Conn[RB, WB, EB], idle time.Duration,
) future.Future[future.Result[Copied]] {
	x, y := ConnOf(a), ConnOf(b)
	return &bothWays{
		ways: [2]direction{{copy: oneWay{dst: y, src: x}, to: y}, {copy: oneWay{dst: x, src: y}, to: x}},
		idle: watchdog{limit: idle, conns: [2]AnyConn{x, y}},
	}
}

type bothWays struct {
	ways  [2]direction
	first int // changes at each poll, so that a busy direction cannot take every budget
	idle  watchdog
}

func (c *bothWays) Poll(cx *future.Context) future.Poll[future.Result[Copied]] {
	limit := c.idle.limit
	if limit < 0 {
		return c.finish(fmt.Errorf("stream: the idle limit is %v, and must not be negative", limit))
	}
	c.first = 1 - c.first
	for _, i := range [2]int{c.first, 1 - c.first} {
		if err := c.ways[i].advance(cx); err != nil {
			return c.finish(err)
		}
	}
	switch there, back := &c.ways[0], &c.ways[1]; {
	case there.ended && back.ended:
		return c.finish(nil)
	case limit > 0 && c.idle.expired(cx, [2]progress{there.copy.progress(), back.copy.progress()}):
		return c.finish(fmt.Errorf("stream: no byte moved for %v: %w", limit, os.ErrDeadlineExceeded))
	}
	return future.Pending[future.Result[Copied]]()
}

func (c *bothWays) finish(err error) future.Poll[future.Result[Copied]] {
	copied := Copied{AToB: c.ways[0].copy.sent(), BToA: c.ways[1].copy.sent()}
	c.Drop()
	return future.Ready(future.Result[Copied]{Value: copied, Err: err})
}

func (c *bothWays) Drop() {
	c.idle.alarm.Drop()
	for i := range c.ways {
		c.ways[i].copy.Drop()
		release(&c.ways[i].closing)
	}
}

// A direction is a copy, and then a CloseWrite.
type direction struct {
	copy    oneWay
	to      AnyConn
	closing future.Future[error]
	ended   bool
}

func (d *direction) advance(cx *future.Context) (err error) {
	if d.ended {
		return nil
	}
	if d.closing == nil {
		if copied, ready := d.copy.Poll(cx).Get(); !ready || copied.Err != nil {
			return copied.Err
		}
		d.closing = d.to.CloseWrite()
	}
	if err, d.ended = d.closing.Poll(cx).Get(); d.ended {
		d.closing = nil
	}
	return err
}
