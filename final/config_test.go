package final_test

import (
	"runtime"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/socket"
)

func TestBadConfigNamesTheField(t *testing.T) {
	for field, configs := range map[string][]final.Config{
		"Workers":             {{Workers: -1}, {Workers: 1 << 30}, {Workers: 2, CurrentThread: true}},
		"ThreadName":          {{ThreadName: "a\x00b"}},
		"MaxBlockingThreads":  {{MaxBlockingThreads: -1}, {MaxBlockingThreads: 4097}},
		"BlockingKeepAlive":   {{BlockingKeepAlive: -time.Second}},
		"PausedClock":         {{PausedClock: true}, {PausedClock: true, CurrentThread: true, DisableTime: true}},
		"Budget":              {{Budget: -1}, {Budget: 5, DisableBudget: true}},
		"GlobalQueueInterval": {{GlobalQueueInterval: -1}, {GlobalQueueInterval: 1}},
		"EventInterval":       {{EventInterval: -1}},
	} {
		for _, config := range configs {
			_, err := final.New(config)
			assert.ErrorContains(t, err, "Config."+field+" is ")
		}
	}
}

func TestExtremeSettingsStillMakeProgress(t *testing.T) {
	for _, config := range []final.Config{
		{Budget: 1, GlobalQueueInterval: 2, EventInterval: 1},
		{Workers: 64, DisableBudget: true, DisableLIFOSlot: true, DisableIO: true},
	} {
		runtimetest.EachWith(t, config, func(t *testing.T, rt *final.Runtime) {
			runtimetest.Run(t, rt, func(co *future.Co) {
				sums := future.Await(co, future.TryJoin(
					final.Spawn(co, add(1, 2, 0)), final.Spawn(rt, add(3, 4, time.Millisecond)), final.SpawnBlocking(co, func() int { return 9 })))
				assert.Equal(t, future.Result[[]int]{Value: []int{3, 7, 9}}, sums)
			})
		})
	}
}

func TestNoMixOfOptionsLetsAFailureEndTheProcess(t *testing.T) {
	for mix := range 48 {
		on := func(bit int) bool { return mix>>bit&1 == 1 }
		config := final.Config{
			Workers:         3,
			PinWorkers:      on(0) && runtime.GOOS == "linux",
			DisableIO:       on(1),
			DisableLIFOSlot: on(2),
			DisableBudget:   on(3),
			CurrentThread:   mix >= 16,
			PausedClock:     mix >= 32,
		}
		if config.CurrentThread {
			config.Workers = 0
		}
		rt := runtimetest.New(t, config)
		testFailuresAreContained(t, rt)
		require.NoError(t, rt.Close())
	}
}

func TestDisabledDriversSaySo(t *testing.T) {
	before := processtest.Descriptors(t)
	runtimetest.EachWith(t, final.Config{DisableIO: true, DisableTime: true}, func(t *testing.T, rt *final.Runtime) {
		assert.Equal(t, before, processtest.Descriptors(t))
		_, err := socket.Listen(rt, "tcp", "127.0.0.1:0")
		assert.ErrorContains(t, err, "Config.DisableIO")
		_, err = final.BlockOn(rt, add(1, 2, time.Millisecond))
		assert.ErrorContains(t, err, "Config.DisableTime")
	})
}

func TestThreadNameLabelsProfiles(t *testing.T) {
	runtimetest.EachWith(t, final.Config{ThreadName: "raft"}, func(t *testing.T, rt *final.Runtime) {
		runtimetest.Run(t, rt, func(co *future.Co) {
			future.Await(co, final.SpawnBlocking(co, func() int { return 0 }))
			until(co, func() bool {
				var profile strings.Builder
				require.NoError(t, pprof.Lookup("goroutine").WriteTo(&profile, 1))
				return strings.Contains(profile.String(), `"thread":"raft-0"`) &&
					strings.Contains(profile.String(), `"thread":"raft-blocking"`)
			})
		})
	})
}
