package tlsstream

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final/stream"
)

// crypto/tls answers each request for new keys from inside a read, which cannot wait.
func TestAnswersThatThePeerNeverReadsAreBounded(t *testing.T) {
	end, _ := stream.Pipe(1)
	w, answer := newWire(stream.ConnOf(end)), make([]byte, 27)
	for sent := 0; ; sent += len(answer) {
		if _, err := w.Write(answer); err != nil {
			require.Equal(t, errFlooded, err)
			return
		}
		require.LessOrEqual(t, sent, maxQueued)
	}
}
