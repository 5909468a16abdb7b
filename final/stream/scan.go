package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/edo/edo/final/future"
)

type piece = future.Result[[]byte]

// A splitter says how long the piece at the front of data is, or errNeedMore. It
// is asked again each time that data grows, and once more if the stream ends. Its
// parameters are in the scan, because a closure would cost each read an allocation.
type splitter func(s *scan, data []byte, atEOF bool) (n int, err error)

var errNeedMore = errors.New("need more")

func splitSome(s *scan, data []byte, _ bool) (int, error) {
	if len(data) == 0 && s.limit > 0 {
		return 0, errNeedMore
	}
	return min(len(data), s.limit), nil
}

func splitFull(s *scan, data []byte, _ bool) (int, error) {
	switch {
	case s.limit < 0:
		return 0, fmt.Errorf("stream: cannot read %d bytes", s.limit)
	case len(data) < s.limit:
		return 0, errNeedMore
	}
	return s.limit, nil
}

func splitAll(s *scan, data []byte, atEOF bool) (int, error) {
	switch {
	case len(data) > s.limit:
		return 0, fmt.Errorf("%w: more than %d bytes", ErrTooLong, s.limit)
	case !atEOF:
		return 0, errNeedMore
	}
	return len(data), nil
}

// splitUntil searches each byte once, however slowly they come.
func splitUntil(s *scan, data []byte, _ bool) (int, error) {
	data = data[:min(len(data), max(s.limit, 0))]
	if i := bytes.IndexByte(data[s.searched:], s.delim); i >= 0 {
		return s.searched + i + 1, nil
	}
	if s.searched = len(data); s.searched >= s.limit {
		return 0, fmt.Errorf("%w: no %q within %d bytes", ErrTooLong, s.delim, s.limit)
	}
	return 0, errNeedMore
}

func splitLine(s *scan, data []byte, atEOF bool) (int, error) {
	switch n, err := splitUntil(s, data, atEOF); {
	case err == nil || len(data) > max(s.limit, 0):
		return n, err
	case atEOF && len(data) > 0:
		return len(data), nil
	}
	return 0, errNeedMore
}

// A scan is the future behind every read: it fills the buffer until split has
// enough. All its progress is in the buffer, which is why it is safe to drop.
type scan struct {
	reader  *BufferedReader
	filling Count // the read in progress, if any

	split    splitter
	limit    int
	delim    byte
	peek     bool // give all the data instead of the piece, and consume none
	searched int
}

func (s *scan) Poll(cx *future.Context) future.Poll[piece] {
	r := s.reader
	for {
		if s.filling != nil {
			got, ready := s.filling.Poll(cx).Get()
			if !ready {
				return future.Pending[piece]()
			}
			s.filling = nil
			r.end, r.err = r.end+got.Value, got.Err
		}
		if !cx.Charge() { // what is in the buffer is always ready, so reading it must use budget
			return future.Pending[piece]()
		}
		if p, done := s.cut(); done {
			return future.Ready(p)
		}
		s.filling = r.src.Read(r.room())
	}
}

// cut takes the piece from the buffer, or says why there will never be one.
func (s *scan) cut() (p piece, done bool) {
	r := s.reader
	data := r.buf[r.start:r.end]
	switch n, err := s.split(s, data, errors.Is(r.err, io.EOF)); {
	case err == nil && s.peek:
		return piece{Value: slices.Clip(data)}, true
	case err == nil:
		r.start += n
		return piece{Value: data[:n:n]}, true
	case !errors.Is(err, errNeedMore):
		return piece{Err: err}, true
	}
	if p.Err, r.err = r.err, nil; errors.Is(p.Err, io.EOF) && len(data) > 0 {
		p.Err = io.ErrUnexpectedEOF
	}
	return p, p.Err != nil
}

func (s *scan) Drop() { release(&s.filling) }
