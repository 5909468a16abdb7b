package reactor

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func TestStep4_01_ANewBellIsSilentAndNeverBlocks(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		for _, fd := range descriptors(b) {
			require.Greater(t, fd, 2, "The bell does not hold the descriptor that the kernel gave. Numbers 0 to 2 are standard input, output and error.")
			status, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
			require.NoError(t, err, "The bell's descriptor is not open.")
			require.True(t, status&unix.O_NONBLOCK != 0, "The bell is a blocking descriptor. Silencing a silent bell, or ringing a full one, would put the thread to sleep.")
			flags, _ := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
			require.True(t, flags&unix.FD_CLOEXEC != 0, "The bell is not closed on exec, so every program that this one starts would inherit it.")
		}
		require.False(t, readable(b.fd), "A new bell is readable already. It must be silent until it is rung.")
	})
}

func TestStep4_01_RingMakesItReadableUntilSilenced(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		b.silence()
		require.False(t, readable(b.fd), "Silencing a silent bell made it readable.")
		for range 2 {
			b.ring()
			require.True(t, readable(b.fd), "The bell is not readable after ring, so it would end no wait. Print the write's error: the kernel may have refused it.")
			b.silence()
			require.False(t, readable(b.fd), "The bell is still readable after silence, so every wait would end at once. Print the read's error: the kernel may have refused it.")
		}
	})
}

func TestStep4_01_OneSilenceAnswersAnyNumberOfRings(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		b := newBell(t)
		harness.IfStuck("ring or silence did not return. Neither may wait, even when the bell is full or empty.")
		for range 70_000 { // more than a pipe holds
			b.ring()
		}
		require.True(t, readable(b.fd), "The bell is not readable after many rings.")
		b.silence()
		require.False(t, readable(b.fd), "The bell was rung many times and one silence left it ringing. The reactor would wake again for rings that it has already handled.")
	})
}

func TestStep4_01_ARefusalIsReturned(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		// For one call, this process may open no descriptor.
		var usual unix.Rlimit
		require.NoError(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &usual))
		require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &unix.Rlimit{Max: usual.Max}))
		_, err := openBell()
		require.NoError(t, unix.Setrlimit(unix.RLIMIT_NOFILE, &usual))
		require.Error(t, err, "The kernel had no descriptor to give, and openBell did not return the error. The reactor would start with a bell that cannot ring.")
	})
}
