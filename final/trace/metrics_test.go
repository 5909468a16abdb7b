package trace_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/trace"
)

func TestCrossWakesAreThoseFromAnotherRuntime(t *testing.T) {
	rec := trace.NewRecorder(0)
	home := runtimetest.New(t, final.Config{Trace: rec})
	send := func(from *final.Runtime) func(tx *channel.Sender[int]) {
		return func(tx *channel.Sender[int]) {
			runtimetest.Run(t, from, func(co *future.Co) { future.Await(co, tx.Send(1)) })
		}
	}
	for name, sender := range map[string]struct {
		send  func(*channel.Sender[int])
		cross uint64
	}{
		"the same runtime":    {send(home), 0},
		"a goroutine":         {func(tx *channel.Sender[int]) { assert.NoError(t, tx.TrySend(nil, 1)) }, 0},
		"a traced runtime":    {send(runtimetest.New(t, final.Config{Trace: rec})), 1},
		"another recorder's":  {send(runtimetest.New(t, final.Config{Trace: trace.NewRecorder(0)})), 1},
		"an untraced runtime": {send(runtimetest.New(t, final.Config{})), 1},
	} {
		before := rec.Metrics()[0].CrossWakes
		tx, rx := channel.Bounded[int](1)
		recv, waiting := rx.Recv(), make(chan struct{}, 2)
		receiver := final.Spawn(home, future.Func[future.Result[int]](func(cx *future.Context) future.Poll[future.Result[int]] {
			defer func() { waiting <- struct{}{} }()
			return recv.Poll(cx)
		}))
		<-waiting
		sender.send(tx)
		blockUntil(t, receiver.Done)
		assert.Equal(t, sender.cross, rec.Metrics()[0].CrossWakes-before, name)
	}
	assert.Zero(t, rec.Metrics()[1].CrossWakes)
}

func TestMetricsShowWhatIsWaiting(t *testing.T) {
	rec := trace.NewRecorder(0)
	rt := runtimetest.New(t, final.Config{Workers: 1, MaxBlockingThreads: 2, ThreadName: "mine", Trace: rec})
	blockUntil(t, func() bool { return rec.Metrics()[0].Workers[0].Parked })

	release := make(chan struct{})
	defer close(release)
	runtimetest.Run(t, rt, func(co *future.Co) {
		for range 3 {
			final.Spawn(co, runtimetest.Never())
			final.SpawnBlocking(co, func() struct{} { return <-release })
		}
		final.Spawn(rt, runtimetest.Never())

		m := rec.Metrics()[0]
		assert.Equal(t, "mine", m.Name)
		assert.Equal(t, []int{8, 1, 3, 2, 3}, []int{m.Tasks, m.GlobalQueue, m.Workers[0].Queue, m.BlockingThreads, m.BlockingJobs})
		assert.False(t, m.Workers[0].Parked)
	})
}

func TestARecorderKeepsOnlyTheCountsOfAClosedRuntime(t *testing.T) {
	liveBytes := func() int {
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const runtimes, tasks = 100, 200
	rec, before := trace.NewRecorder(0), liveBytes()
	for range runtimes {
		rt, err := final.New(final.Config{CurrentThread: true, Trace: rec})
		require.NoError(t, err)
		for range tasks {
			final.Spawn(rt, runtimetest.Never())
		}
		require.NoError(t, rt.Close())
	}
	assert.Less(t, (liveBytes()-before)/runtimes, 2000, "bytes for each")

	all := rec.Metrics()
	require.Len(t, all, runtimes)
	assert.Equal(t, []int{tasks, 0, 1}, []int{int(all[0].Elsewhere.Spawns), all[0].Tasks, len(all[0].Workers)})
}
