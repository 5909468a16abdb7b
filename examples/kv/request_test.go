package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/stream"
)

type source struct{ io.Reader }

func (s source) Read(buf []byte) stream.Count {
	return future.Func[future.Result[int]](func(*future.Context) future.Poll[future.Result[int]] {
		n, err := s.Reader.Read(buf)
		return future.Ready(future.Result[int]{Value: n, Err: err})
	})
}

// parseAll returns the requests in input that are not blank, and the error after them.
func parseAll(input io.Reader) (requests [][]string, err error) {
	r := stream.NewBufferedReader(source{input})
	var p parser
	for {
		got, _ := futuretest.New(r.PeekAtLeast(r.Buffered() + 1)).Poll()
		data, err := got.Get()
		for err == nil {
			var args [][]byte
			if args, data, err = p.next(data); len(args) > 0 {
				requests = append(requests, toStrings(args))
			}
		}
		if !errors.Is(err, errIncomplete) {
			return requests, err
		}
		futuretest.New(r.ReadFull(r.Buffered() - len(data))).Poll()
	}
}

func encode(args ...string) string { return string(array(int64(len(args)), args...)) }

var wellFormed = map[string][][]string{
	"*2\r\n$3\r\nGET\r\n$0\r\n\r\n":                    {{"GET", ""}},
	"*1\r\n$4\r\n\r\n\x00\xff\r\n*0\r\n*-1\r\n*-5\r\n": {{"\r\n\x00\xff"}},
	"\uFEFFping\r\n\r\n  set\ta  b \n":                 {{"ping"}, {"set", "a", "b"}},
	`set 'a "b' "c\x41\n \"" '' 'it\'s'` + "\n":        {{"set", `a "b`, "cA\n \"", "", "it's"}},
	`a"b c" "\q\x4\101\v" '\n'` + "\n":                 {{"ab c", "qx4101v", `\n`}},
	"get\r\f\"caf\xe9\" a\vb\r\r\n":                    {{"get", "caf\xe9", "a\vb"}},
}

var malformed = map[string]string{
	"*x\r\n":                            "invalid multibulk length",
	"*01\r\n":                           "invalid multibulk length",
	"*-0\r\n":                           "invalid multibulk length",
	"*99999999999999999999999\r\n":      "invalid multibulk length",
	"*65537\r\n":                        "at most 65536 arguments",
	"*1\r\n:1\r\n":                      "expected '$', got ':'",
	"*1\r\n\r\n":                        "expected '$', got ' '",
	"*1\r\n\r\r\n":                      "expected '$', got",
	"*1\r\n$-1\r\n":                     "invalid bulk length",
	"*1\r\n$01\r\n":                     "invalid bulk length",
	"*1\r\n$16777217\r\n":               "16777216 bytes",
	"*2\r\n$1\r\na\r\n$16777216\r\n":    "16777216 bytes",
	"*1\r\n$1\r\nab\r\n":                "not the 1 bytes",
	"*1\r\n$" + strings.Repeat("0", 40): "longer than 32 bytes",
	"get \"a\n":                         "unbalanced quotes in request",
	"get it's\n":                        "unbalanced quotes in request",
	"get 'a\\'\n":                       "unbalanced quotes in request",
	"get 'a'b\n":                        "unbalanced quotes in request",
}

func TestWellFormedRequests(t *testing.T) {
	for input, want := range wellFormed {
		got, err := parseAll(strings.NewReader(input))
		assert.Equal(t, io.EOF, err)
		assert.Equal(t, want, got)
	}
}

func TestMalformedRequestsAreRefusedWithoutWaitingForMore(t *testing.T) {
	for input, want := range malformed {
		got, err := parseAll(strings.NewReader(input))
		assert.ErrorIs(t, err, errProtocol, "%q", input)
		assert.ErrorContains(t, err, want, "%q", input)
		assert.Empty(t, got)
	}
}

func TestRequestThatIsCutShortIsNotObeyed(t *testing.T) {
	for _, whole := range []string{"DEL abc\r\n", encode("DEL", "a", "bc")} {
		for n := range len(whole) {
			got, _ := parseAll(strings.NewReader(whole[:n]))
			assert.Empty(t, got)
		}
	}
}

func FuzzParser(f *testing.F) {
	for input := range wellFormed {
		f.Add(input)
	}
	for input := range malformed {
		f.Add(input)
	}
	f.Fuzz(func(t *testing.T, input string) {
		requests, err := parseAll(strings.NewReader(input))
		require.True(t, errors.Is(err, errProtocol) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF), err)
		require.False(t, strings.ContainsAny(strings.TrimSuffix(string(failure(err)), "\r\n"), "\r\n"), "an error must fit in one reply")

		slowly, slowErr := parseAll(iotest.OneByteReader(strings.NewReader(input)))
		require.Equal(t, requests, slowly)
		require.EqualError(t, slowErr, err.Error())

		var encoded strings.Builder
		for _, args := range requests {
			encoded.WriteString(encode(args...))
		}
		again, err := parseAll(strings.NewReader(encoded.String()))
		require.Equal(t, io.EOF, err)
		require.Equal(t, requests, again)
	})
}
