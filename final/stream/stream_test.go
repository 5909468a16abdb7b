package stream_test

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/wait/waittest"
	"github.com/edo/edo/final/stream"
)

// A source is a stream in memory. If it stutters, every other poll is Pending.
type source struct {
	io.Reader
	stutter, paused bool
	drops           int
}

func text(s string) *source { return &source{Reader: strings.NewReader(s)} }

func (s *source) Read(buf []byte) stream.Count {
	return future.OnDrop(future.Func[future.Result[int]](func(*future.Context) future.Poll[future.Result[int]] {
		if s.paused = s.stutter && !s.paused; s.paused {
			return future.Pending[future.Result[int]]()
		}
		n, err := s.Reader.Read(buf)
		return future.Ready(future.Result[int]{Value: n, Err: err})
	}), func() { s.drops++ })
}

// A sink is a stream in memory that fails when it has no room.
type sink struct {
	got  []byte
	room int
}

func (s *sink) Write(buf []byte) stream.Count {
	return future.Func[future.Result[int]](func(*future.Context) future.Poll[future.Result[int]] {
		r := future.Result[int]{Value: min(len(buf), s.room-len(s.got))}
		if s.got = append(s.got, buf[:r.Value]...); r.Value < len(buf) {
			r.Err = io.ErrShortWrite
		}
		return future.Ready(r)
	})
}

// now returns the result of a future that must not wait.
func now[T any](t *testing.T, f future.Future[future.Result[T]]) (T, error) {
	t.Helper()
	r, ready := futuretest.New(f).Poll()
	require.True(t, ready)
	return r.Value, r.Err
}

func assertPiece(t *testing.T, f future.Future[future.Result[[]byte]], want string, wantErr error) {
	t.Helper()
	got, err := now(t, f)
	assert.ErrorIs(t, err, wantErr)
	assert.Equal(t, want, string(got))
}

func TestReadsShareOneBufferAndAFailureConsumesNothing(t *testing.T) {
	r := stream.NewBufferedReader(text("one\r\n\ntwo,12345tail"))
	assertPiece(t, r.ReadLine(4), "", stream.ErrTooLong)
	assertPiece(t, r.ReadLine(-1), "", stream.ErrTooLong)
	assertPiece(t, r.ReadLine(5), "one", nil)
	assertPiece(t, r.ReadLine(1), "", nil)
	assertPiece(t, r.ReadUntil(',', 99), "two,", nil)
	assertPiece(t, r.ReadFull(0), "", nil)
	assertPiece(t, r.ReadFull(3), "123", nil)
	assertPiece(t, r.ReadFull(math.MaxInt), "", io.ErrUnexpectedEOF)
	assertPiece(t, r.ReadUntil(',', 99), "", io.ErrUnexpectedEOF)
	_, err := now(t, r.ReadFull(-1))
	assert.EqualError(t, err, "stream: cannot read -1 bytes")

	buf := make([]byte, 2)
	n, err := now(t, r.Read(buf))
	assert.NoError(t, err)
	assert.Equal(t, "45", string(buf[:n]))
	assert.Equal(t, 4, r.Buffered())
	assertPiece(t, r.ReadLine(99), "tail", nil)
	assertPiece(t, r.ReadLine(99), "", io.EOF)
	assertPiece(t, r.ReadFull(1), "", io.EOF)
	_, err = now(t, r.Read(buf))
	assert.Equal(t, io.EOF, err)
}

func TestPeekGivesAllThatIsBufferedAndConsumesNothing(t *testing.T) {
	peer, ours := stream.Pipe(99)
	r := stream.NewBufferedReader(ours)
	assertPiece(t, r.PeekAtLeast(0), "", nil)
	put(t, peer, "abc")
	assertPiece(t, r.PeekAtLeast(1), "abc", nil)
	assertPiece(t, r.ReadFull(1), "a", nil)

	more := futuretest.New(r.PeekAtLeast(4))
	put(t, peer, "d")
	mustWait(t, more)
	more.Drop()
	put(t, peer, "ef")
	assertPiece(t, r.PeekAtLeast(4), "bcdef", nil)

	require.NoError(t, peer.Close())
	assertPiece(t, r.PeekAtLeast(6), "", io.ErrUnexpectedEOF)
	assertPiece(t, r.ReadFull(5), "bcdef", nil)
	assertPiece(t, r.PeekAtLeast(1), "", io.EOF)
}

func TestReadAllGivesTheRestUpToItsLimit(t *testing.T) {
	r := stream.NewBufferedReader(&source{Reader: iotest.OneByteReader(strings.NewReader("head\nbody"))})
	assertPiece(t, r.ReadLine(5), "head", nil)
	assertPiece(t, r.ReadAll(3), "", stream.ErrTooLong)
	assertPiece(t, r.ReadAll(4), "body", nil)
	assertPiece(t, r.ReadAll(0), "", nil)

	broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrClosedPipe))
	assertPiece(t, stream.NewBufferedReader(&source{Reader: broken}).ReadAll(99), "", io.ErrClosedPipe)
}

// model is what a read of rest gives, and how many bytes it uses.
func model(rest string, limit int, isLine bool) (piece string, used int, err error) {
	end := strings.IndexByte(rest, '\n') + 1
	switch {
	case end > 0 && end <= limit:
	case !isLine && len(rest) >= limit, len(rest) > max(limit, 0): // only a line can end without its delimiter
		return "", 0, stream.ErrTooLong
	case rest == "":
		return "", 0, io.EOF
	case !isLine:
		return "", 0, io.ErrUnexpectedEOF
	default:
		end = len(rest)
	}
	if piece = rest[:end]; isLine {
		piece = strings.TrimSuffix(strings.TrimSuffix(piece, "\n"), "\r")
	}
	return piece, end, nil
}

// splits returns every way to cut s into pieces.
func splits(s string) (all [][]string) {
	if s == "" {
		return [][]string{nil}
	}
	for i := range len(s) {
		for _, rest := range splits(s[i+1:]) {
			all = append(all, append([]string{s[:i+1]}, rest...))
		}
	}
	return all
}

func TestEveryShortInputAndLimitAgreesWithTheModelHoweverItIsSplit(t *testing.T) {
	cx := waittest.Context(func() {})
	check := func(chunks []string, limit int, isLine bool) {
		var readers []io.Reader
		for _, chunk := range chunks {
			readers = append(readers, strings.NewReader(chunk))
		}
		r := stream.NewBufferedReader(&source{Reader: io.MultiReader(readers...)})
		for rest := strings.Join(chunks, ""); ; {
			read := r.ReadUntil('\n', limit)
			if isLine {
				read = r.ReadLine(limit)
			}
			got, _ := read.Poll(cx).Get()
			want, used, err := model(rest, limit, isLine)
			if string(got.Value) != want || !errors.Is(got.Err, err) {
				t.Fatalf("%q, limit %d, line %v: at %q got %q, %v; want %q, %v", chunks, limit, isLine, rest, got.Value, got.Err, want, err)
			}
			if rest = rest[used:]; err != nil {
				return
			}
		}
	}
	for inputs := []string{""}; len(inputs[0]) <= 4; {
		s := inputs[0]
		inputs = append(inputs[1:], s+"a", s+"\r", s+"\n")
		for _, chunks := range splits(s) {
			for limit := -1; limit <= len(s)+1; limit++ {
				check(chunks, limit, true)
				check(chunks, limit, false)
			}
		}
	}
	assertPiece(t, stream.NewBufferedReader(text("12345678")).ReadLine(8), "12345678", nil)
}

func TestLimitFailsWithoutWaitingOnceNoAnswerCanFit(t *testing.T) {
	peer, ours := stream.Pipe(99)
	r := stream.NewBufferedReader(ours)
	put(t, peer, "1234")
	assertPiece(t, r.ReadUntil('\n', 4), "", stream.ErrTooLong)
	line := futuretest.New(r.ReadLine(4))
	mustWait(t, line) // it may be the last
	put(t, peer, "5")
	assert.ErrorIs(t, mustFinish(t, line).Err, stream.ErrTooLong)
}

func TestSourceErrorIsReportedAndKeepsWhatWasRead(t *testing.T) {
	r := stream.NewBufferedReader(&source{Reader: iotest.TimeoutReader(strings.NewReader("half"))})
	assertPiece(t, r.ReadLine(99), "", iotest.ErrTimeout)
	assertPiece(t, r.ReadLine(99), "half", nil)
}

func TestBufferedReadsSpendTheBudget(t *testing.T) {
	r := stream.NewBufferedReader(text("a\nb\n"))
	assertPiece(t, r.ReadLine(9), "a", nil)
	task := futuretest.New(r.ReadLine(9))
	_, ready := task.PollBudget(0)
	assert.False(t, ready)
	assert.True(t, task.Woken())
	_, ready = task.PollBudget(1)
	assert.True(t, ready)

	last := futuretest.New(r.ReadLine(9))
	_, ready = last.PollBudget(1)
	assert.False(t, ready)
	got, _ := last.PollBudget(1)
	assert.Equal(t, io.EOF, got.Err, "the smallest budget still makes progress")
}

func TestReadingFromTheBufferAllocatesOnlyItsFuture(t *testing.T) {
	r, cx := stream.NewBufferedReader(text(strings.Repeat("a\n", 100))), waittest.Context(func() {})
	var read future.Future[future.Result[[]byte]]
	assert.EqualValues(t, 1, testing.AllocsPerRun(50, func() {
		read = r.ReadUntil('\n', 9)
		read.Poll(cx)
	}))
}

func TestLongStreamOfShortLinesNeedsNoMoreMemory(t *testing.T) {
	r := stream.NewBufferedReader(text(strings.Repeat(strings.Repeat("x", 998)+"\n", 4000)))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	end, _ := futuretest.New(future.Async(func(co *future.Co) (err error) {
		for err == nil {
			err = future.Await(co, r.ReadLine(1000)).Err
		}
		return err
	})).Poll()
	runtime.ReadMemStats(&after)
	assert.Equal(t, io.EOF, end)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(2<<20), "bytes allocated to read 4 MB")
}

// A meter notes the size of each buffer that it is asked to fill.
type meter struct {
	io.Reader
	sizes []int
}

func (m *meter) Read(buf []byte) (int, error) {
	m.sizes = append(m.sizes, len(buf))
	return m.Reader.Read(buf)
}

func TestBufferGrowsOnlyWhileReadsFillItAndNotWithoutEnd(t *testing.T) {
	sizes := func(src io.Reader) []int {
		m := &meter{Reader: src}
		r := stream.NewBufferedReader(&source{Reader: m})
		for range 6 {
			_, err := now(t, r.PeekAtLeast(1))
			require.NoError(t, err)
			_, err = now(t, r.ReadFull(r.Buffered()))
			require.NoError(t, err)
		}
		return m.sizes
	}
	long := strings.Repeat("x", 1<<20)
	assert.Equal(t, []int{4 << 10, 8 << 10, 16 << 10, 32 << 10, 64 << 10, 64 << 10}, sizes(strings.NewReader(long)))
	assert.Equal(t, slices.Repeat([]int{4 << 10}, 6), sizes(iotest.OneByteReader(strings.NewReader(long))))
}

// Every read here is dropped whenever it has to wait, and begun again.
func FuzzLinesAreThoseOfBufio(f *testing.F) {
	f.Add([]byte("a\r\n\n\r\r\nlast\r"), uint16(1))
	f.Add([]byte(strings.Repeat("long", 40_000)+"\n"+strings.Repeat("short\n", 1000)), uint16(5000))
	f.Fuzz(func(t *testing.T, data []byte, chunk uint16) {
		var chunks []io.Reader
		for rest := data; len(rest) > 0; {
			n := min(len(rest), int(chunk)+1)
			chunks, rest = append(chunks, bytes.NewReader(rest[:n])), rest[n:]
		}
		src := &source{Reader: io.MultiReader(chunks...), stutter: true}
		r, waits := stream.NewBufferedReader(src), 0
		next := func() future.Result[[]byte] {
			for ; ; waits++ {
				task := futuretest.New(r.ReadLine(math.MaxInt))
				if line, ready := task.Poll(); ready {
					return line
				}
				task.Drop()
			}
		}
		want := bufio.NewScanner(bytes.NewReader(data))
		want.Buffer(nil, math.MaxInt)
		for want.Scan() {
			line := next()
			require.NoError(t, line.Err)
			require.Equal(t, want.Text(), string(line.Value))
		}
		assert.Equal(t, io.EOF, next().Err)
		assert.Equal(t, waits, src.drops)
	})
}

func TestCopyCountsWhatWasWritten(t *testing.T) {
	long, broken := strings.Repeat("0123456789", 10_000), errors.New("broken")
	for name, c := range map[string]struct {
		src  io.Reader
		room int
		want string
		err  error
	}{
		"all":          {strings.NewReader(long), len(long), long, nil},
		"nothing":      {strings.NewReader(""), 0, "", nil},
		"failed write": {strings.NewReader(long), 40_000, long[:40_000], io.ErrShortWrite},
		"failed read":  {io.MultiReader(strings.NewReader("ab"), iotest.ErrReader(broken)), 9, "ab", broken},
	} {
		dst := &sink{room: c.room}
		n, err := now(t, stream.Copy(dst, &source{Reader: c.src}))
		assert.Equal(t, c.err, err, name)
		assert.EqualValues(t, len(c.want), n, name)
		assert.Equal(t, c.want, string(dst.got), name)
	}
}

func TestCopyBetweenStreamsThatNeverWaitStillYields(t *testing.T) {
	dst := &sink{room: 100}
	task := futuretest.New(stream.Copy(dst, &source{Reader: iotest.OneByteReader(strings.NewReader("abcdef"))}))
	defer task.Drop()
	_, ready := task.PollBudget(3)
	assert.False(t, ready)
	assert.True(t, task.Woken())
	assert.Equal(t, "abc", string(dst.got))
}
