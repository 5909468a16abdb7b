package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/socktest"
	"github.com/stretchr/testify/require"
)

func TestStep4_01_ANewBellIsSilentAndNeverBlocks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		for _, fd := range descriptors(b) {
			require.Greater(t, fd, 2, "The bell does not hold the descriptor that the kernel gave. Numbers 0 to 2 are standard input, output and error.")
			blocking, inherited, err := socktest.Settings(fd)
			require.NoError(t, err, "The bell's descriptor is not open.")
			require.False(t, blocking, "The bell is a blocking descriptor. Silencing a silent bell, or ringing a full one, would put the thread to sleep.")
			require.False(t, inherited, "The bell is not closed on exec, so every program that this one starts would inherit it.")
		}
		require.False(t, socktest.Readable(b.fd), "A new bell is readable already. It must be silent until it is rung.")
	})
}

func TestStep4_01_RingMakesItReadableUntilSilenced(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		b.silence()
		require.False(t, socktest.Readable(b.fd), "Silencing a silent bell made it readable.")
		for range 2 {
			b.ring()
			require.True(t, socktest.BecomesReadable(b.fd), "The bell is not readable after ring, so it would end no wait. Print the write's error: the kernel may have refused it.")
			b.silence()
			require.False(t, socktest.Readable(b.fd), "The bell is still readable after silence, so every wait would end at once. Print the read's error: the kernel may have refused it.")
		}
	})
}

func TestStep4_01_OneSilenceAnswersAnyNumberOfRings(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		harness.IfStuck("ring or silence did not return. Neither may wait, even when the bell is full or empty.")
		socktest.RingOften(t, b.ring, descriptors(b))
		require.True(t, socktest.BecomesReadable(b.fd), "The bell is not readable after many rings.")
		b.silence()
		require.False(t, socktest.Readable(b.fd), "The bell was rung many times and one silence left it ringing. The reactor would wake again for rings that it has already handled.")
	})
}

func TestStep4_01_ARefusalIsReturned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		var err error
		socktest.WhileRefused(t, func() { _, err = openBell() })
		require.Error(t, err, "The kernel had no descriptor to give, and openBell did not return the error. The reactor would start with a bell that cannot ring.")
	})
}
