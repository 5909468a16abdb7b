package future_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep1_01_ReadyCarriesItsValue(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		n, ready := future.Ready(42).Get()
		require.True(t, ready, "Ready(42).Get() says that it is not ready. Its caller would go on waiting for an answer that has come.")
		require.Equal(t, 42, n, "Get did not give back the value that went into Ready.")

		word, _ := future.Ready("edo").Get()
		require.Equal(t, "edo", word, "Get did not give back the value that went into Ready.")
	})
}

func TestStep1_01_ZeroIsAnAnswerToo(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		_, ready := future.Ready(0).Get()
		require.True(t, ready, "Ready(0) looks like Pending. Zero is a perfectly good sum, so the value cannot tell you whether there is one.")

		_, ready = future.Ready[error](nil).Get()
		require.True(t, ready, "Ready(nil) looks like Pending. A nil error is an answer too, and the one that we hope for.")
	})
}

func TestStep1_01_PendingCarriesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		n, ready := future.Pending[int]().Get()
		require.False(t, ready, "Pending().Get() says that it is ready. Its caller would take the zero value for the answer.")
		require.Zero(t, n, "Pending has no value, so Get must return the zero value and false.")
	})
}
