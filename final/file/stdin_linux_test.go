package file_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
)

// A link opens something with two ends: one for a program, and one for its user.
type link func(t *testing.T) (theirs, ours *os.File)

var links = map[string]link{"terminal": terminal, "pipe": blockingPipe, "socket": socketPair, "FIFO": openFIFO}

func own(t *testing.T, fd int) *os.File {
	f := os.NewFile(uintptr(fd), "link")
	t.Cleanup(func() { f.Close() })
	return f
}

func openFD(t *testing.T, name string, flag int) int {
	fd, err := unix.Open(name, flag|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	require.NoError(t, err)
	return fd
}

func terminal(t *testing.T) (theirs, ours *os.File) {
	master := openFD(t, "/dev/ptmx", unix.O_RDWR)
	require.NoError(t, unix.IoctlSetPointerInt(master, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetUint32(master, unix.TIOCGPTN)
	require.NoError(t, err)
	return own(t, openFD(t, fmt.Sprint("/dev/pts/", number), unix.O_RDWR)), own(t, master)
}

func blockingPipe(t *testing.T) (theirs, ours *os.File) {
	var fds [2]int
	require.NoError(t, unix.Pipe2(fds[:], unix.O_CLOEXEC))
	return own(t, fds[0]), own(t, fds[1])
}

func socketPair(t *testing.T) (theirs, ours *os.File) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	require.NoError(t, err)
	return own(t, fds[0]), own(t, fds[1])
}

func openFIFO(t *testing.T) (theirs, ours *os.File) {
	name := makeFIFO(t)
	ours = own(t, openFD(t, name, unix.O_RDWR))
	return own(t, openFD(t, name, unix.O_RDONLY)), ours
}

func TestCloseDoesNotWaitForIdleStdinNorTakeItsNextLine(t *testing.T) {
	for name, link := range links {
		for _, setting := range []string{"default", "CurrentThread", "DisableIO"} {
			t.Run(name+"/"+setting, func(t *testing.T) {
				stdin, keyboard := link(t)
				expect := converse(t, processtest.Self(t, "give up", setting), stdin)
				expect("closed")
				if setting != "DisableIO" {
					enter(t, keyboard, "next\n")
					expect("next <nil>")
				}
			})
		}
	}
	empty := filepath.Join(t.TempDir(), "empty")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	for _, name := range []string{empty, os.DevNull} {
		expect := converse(t, processtest.Self(t, "give up"), own(t, openFD(t, name, unix.O_RDONLY)))
		expect("closed")
		expect(" EOF")
	}
}

func TestStdinHoldsNoPoolThreadAndKeepsItsMode(t *testing.T) {
	for name, link := range links {
		for _, mode := range []int{0, unix.O_NONBLOCK} {
			t.Run(fmt.Sprint(name, "/", mode), func(t *testing.T) {
				stdin, keyboard := link(t)
				require.NoError(t, unix.SetNonblock(int(stdin.Fd()), mode != 0))
				expect := converse(t, processtest.Self(t, "echo"), stdin)
				expect("reading") // from the only thread of the pool
				flags, err := unix.FcntlInt(stdin.Fd(), unix.F_GETFL, 0)
				require.NoError(t, err)
				assert.Equal(t, mode, flags&unix.O_NONBLOCK, "the shell shares this flag")
				require.NoError(t, unix.SetNonblock(int(stdin.Fd()), mode == 0)) // as another program might
				for range 2 {
					enter(t, keyboard, "one\n")
					expect(`"one\n" <nil>`)
					expect("reading")
				}
				if name != "terminal" {
					keyboard.Close()
					expect(`"" EOF`)
				}
			})
		}
	}
}

func TestTerminalGoesOnAfterItsEndOfFile(t *testing.T) {
	const controlD = "\x04"
	stdin, keyboard := terminal(t)
	expect := converse(t, processtest.Self(t, "echo"), stdin)
	enter(t, keyboard, "one\ntwo"+controlD+controlD+"three\n")
	for _, line := range []string{`"one\n" <nil>`, `"two" <nil>`, `"" EOF`, `"three\n" <nil>`} {
		expect("reading")
		expect(line)
	}
}

func TestBrokenStdoutEndsTheProgramAsPrintlnWould(t *testing.T) {
	r, w := blockingPipe(t)
	r.Close()
	cmd := processtest.Self(t, "print")
	cmd.Stdout = w
	require.Error(t, cmd.Run())
	assert.Equal(t, syscall.SIGPIPE, cmd.ProcessState.Sys().(syscall.WaitStatus).Signal())
}

func TestReadOfBlockingPipeIsDroppedAtEachStage(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		r, w := blockingPipe(t)
		f, buf, before := file.New(r), make([]byte, 9), processtest.Descriptors(t)
		future.Drop(f.Read(buf))
		abandon(t, co, f.Read(buf))
		assert.LessOrEqual(t, processtest.Descriptors(t), before)
		assert.Empty(t, read(t, co, f, 0))

		enter(t, w, "kept")
		early, _ := pollOnce(co, f.Read(buf[:2]))
		w.Close()
		assert.Equal(t, "kept", string(buf[:early.Value])+readAll(t, co, f))
		assert.Equal(t, io.EOF, future.Await(co, f.Read(buf)).Err)
		assert.Less(t, processtest.Descriptors(t), before)
	})
}

func TestReadOfTheWrongEndFailsAtOnce(t *testing.T) {
	inTask(t, func(t *testing.T, co *future.Co, _ string) {
		_, w := blockingPipe(t)
		assert.ErrorIs(t, future.Await(co, file.New(w).Read(make([]byte, 1))).Err, syscall.EBADF)
	})
}
