package explore

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAScheduleIsReadAsItWasWritten(f *testing.F) {
	for _, seed := range []string{"1", "2:5.1:9.2", "0", "1:", "1:5", "1:5.100", "-1:1.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, second rerun
		if first.Set(text) == nil {
			require.Positive(t, first.exploration)
			require.NoError(t, second.Set(first.String()))
			require.Equal(t, first, second)
		}
	})
}
