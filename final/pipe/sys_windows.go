package pipe

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/edo/edo/final/internal/reactor"
	"github.com/edo/edo/final/internal/sys"
)

// maxTransfer is the most that one transfer moves.
const maxTransfer = 64 << 10

var errNotPipe = errors.New("the file is not a pipe; use file.New")

type (
	device  = *blockingPipe
	sending = *transfer // the piece of a Write whose outcome it has not seen yet
)

// A blockingPipe makes a pipe whose calls block look like one that has readiness. An
// attempt begins a transfer and fails with EAGAIN, and the transfer's end signals the
// source. There is one transfer at a time, so the bytes stay in order.
type blockingPipe struct {
	file   *os.File
	source *reactor.Source

	mu      sync.Mutex // guards these, and the fields of every transfer
	running *transfer
	closing bool      // the write that is running must close the file
	found   *transfer // a read whose bytes or error have not all been taken
	scratch []byte    // the kernel never sees the caller's buffer, so a future may be dropped
}

// A transfer is one blocking read or write.
type transfer struct {
	size  int    // as asked
	moved []byte // once it is over
	err   error
}

func (e *end) register(r *reactor.Reactor, fd uintptr) error {
	if kind, _ := windows.GetFileType(windows.Handle(fd)); kind != windows.FILE_TYPE_PIPE {
		return errNotPipe
	}
	h, err := sys.DuplicateHandle(fd)
	if err != nil {
		return err
	}
	e.device = &blockingPipe{file: os.NewFile(uintptr(h), e.name)}
	e.source, err = r.RegisterBare(e.device.close)
	e.device.source = e.source
	return err
}

func (p *blockingPipe) read(_ int, buf []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.found == nil {
		p.found = p.begin(p.file.Read, p.buffer(len(buf)))
	}
	if p.running != nil {
		return 0, sys.EAGAIN
	}
	t := p.found
	n := copy(buf, t.moved)
	if t.moved = t.moved[n:]; len(t.moved) == 0 {
		p.found = nil
	}
	return n, t.err // os.File gives one or the other
}

// write counts a piece as written when it begins, since a drop does not stop it. If the
// piece then fails, the count is negative, to take back what did not go.
func (p *blockingPipe) write(_ int, buf []byte, mine *sending) (n int, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch t := *mine; {
	case t != nil && t != p.running:
		*mine = nil
		return len(t.moved) - t.size, t.err
	case p.running == nil:
		piece := p.buffer(len(buf))
		n = copy(piece, buf)
		*mine = p.begin(p.file.Write, piece)
	}
	return n, sys.EAGAIN
}

func (p *blockingPipe) buffer(size int) []byte {
	size = min(size, maxTransfer)
	p.scratch = slices.Grow(p.scratch[:0], size)
	return p.scratch[:size]
}

func (p *blockingPipe) begin(call func([]byte) (int, error), buf []byte) *transfer {
	t := &transfer{size: len(buf)}
	p.running = t
	go func() {
		n, err := call(buf)
		p.mu.Lock()
		t.moved, t.err, p.running = buf[:n], asOnUnix(err), nil
		closing := p.closing
		p.mu.Unlock()
		if closing {
			p.file.Close()
		}
		p.source.Signal()
	}()
	return t
}

// asOnUnix returns the bare error that read(2) or write(2) would have given.
func asOnUnix(err error) error {
	switch failed, named := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, io.EOF):
		return nil
	case errors.Is(err, windows.ERROR_NO_DATA), errors.Is(err, windows.ERROR_BROKEN_PIPE):
		return syscall.EPIPE
	case named:
		return failed.Err
	}
	return err
}

// close cancels a read, but leaves a write to finish.
func (p *blockingPipe) close() {
	p.mu.Lock()
	running := p.running != nil
	writing := running && p.found == nil
	p.closing = writing
	p.mu.Unlock()
	if writing {
		return
	}
	if running {
		defer sys.CancelIO(p.file)()
	}
	p.file.Close()
}
