package trace_test

import (
	"bytes"
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/timer"
	"github.com/edo/edo/final/trace"
)

// logged returns the line that a logger made in s would write.
func logged(s future.Scope) string {
	var line bytes.Buffer
	_ = trace.Logger(s, slog.New(slog.NewTextHandler(&line, nil))).Handler().Handle(context.Background(), slog.Record{})
	return string(bytes.TrimSpace(bytes.TrimPrefix(line.Bytes(), []byte(`level=INFO msg=""`))))
}

func TestAttributesFollowTheirSpanAndNothingElse(t *testing.T) {
	for _, rec := range []*trace.Recorder{nil, trace.NewRecorder(0)} {
		runtimetest.EachWith(t, final.Config{Trace: rec}, func(t *testing.T, rt *final.Runtime) {
			branch := func(name, want string, attr slog.Attr) future.Future[struct{}] {
				return trace.Span(name, future.Do(func(co *future.Co) {
					for range 5 {
						future.Await(co, future.Yield())
						assert.Equal(t, want, logged(co))
					}
					assert.Empty(t, future.Await(co, final.Spawn(co, future.Async(func(co *future.Co) string { return logged(co) }))).Value)
				}), attr)
			}
			runtimetest.Run(t, rt, func(co *future.Co) {
				assert.Error(t, future.Await(co, start(co, "panics", func(*future.Co) { panic("on purpose") })).Err)
				future.Await(co, trace.Span("client", future.Join(
					branch("get", "span=client/get id=7 key=a", slog.String("key", "a")),
					branch("set", "span=client/set id=7 key=b", slog.String("key", "b")),
				), slog.Int("id", 7)))
				assert.Empty(t, logged(co))
			})
			assert.Empty(t, logged(rt))
		})
	}
}

func TestASpanFollowsItsFutureToAnotherRuntime(t *testing.T) {
	rec := trace.NewRecorder(plenty)
	first, second := runtimetest.New(t, final.Config{Trace: rec}), runtimetest.New(t, final.Config{Trace: rec})
	span := trace.Span("moves", future.Do(func(co *future.Co) {
		future.Await(co, future.Yield())
		assert.Equal(t, "span=moves n=1", logged(co))
	}), slog.Int("n", 1))
	runtimetest.Run(t, first, func(co *future.Co) { future.Await(co, timer.Timeout(0, future.Borrow(span))) })
	runtimetest.Run(t, second, func(co *future.Co) { future.Await(co, span) })

	ends := replay(t, export(t, rec)).find("span", 0)
	if assert.Len(t, ends, 2) {
		assert.Equal(t, []int{1, 2}, []int{ends[0].PID, ends[1].PID})
	}
}

func TestDroppingASpanDropsItsFutureAndEndsItOnce(t *testing.T) {
	drops := 0
	futuretest.New(trace.Span("unpolled", future.OnDrop(runtimetest.Never(), func() { drops++ }))).Drop()
	assert.Equal(t, 1, drops)

	rec := trace.NewRecorder(plenty)
	runtimetest.Run(t, runtimetest.New(t, final.Config{Trace: rec}), func(co *future.Co) {
		span := trace.Span("slow", timer.Sleep(time.Hour))
		future.Await(co, timer.Timeout(0, span))
		future.Drop(span)
	})
	ends := replay(t, export(t, rec)).find("span", 0)
	if assert.Len(t, ends, 2) {
		assert.Equal(t, "canceled", ends[1].Args.Outcome)
	}
}
