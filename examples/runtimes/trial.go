package main

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/trace"
)

// patience is how much extra time a trial may take before it is abandoned.
const patience = 30 * time.Second

// A trial is a load, to be run on any layout.
type trial struct {
	length  time.Duration // after a warm-up of a tenth as long
	workers int           // in each runtime
	jobs    int           // in the background
	graph   graph
	rec     *trace.Recorder
}

// A result is what a trial measured.
type result struct {
	Layout       string
	Workers      int     // in each runtime
	Queries      float64 // per second
	QueryP99     float64 // milliseconds
	HeartbeatP99 float64 // milliseconds
	CrossWakes   float64 // per query
	Voluntary    figure  // context switches per query: a thread went to sleep
	Involuntary  figure  // context switches per query: the kernel preempted a thread
	Steps        float64 // of background jobs, per second
}

// A figure is NaN if this system does not measure it.
type figure float64

func (f figure) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(f)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(f))
}

func (t trial) run(ctx context.Context, l layout) (_ result, err error) {
	ctx, stop := context.WithTimeoutCause(ctx, t.length+t.length/10+patience, errors.New("no query or no heartbeat was answered"))
	defer stop()
	db := &database{graph: t.graph}
	ctx, db.fail = context.WithCancelCause(ctx)
	if db.dir, err = os.MkdirTemp("", "edo-runtimes-"); err != nil {
		return result{}, err
	}
	defer func() { err = errors.Join(err, db.close(), os.RemoveAll(db.dir)) }()
	if err := db.open(l, final.Config{Workers: t.workers, Trace: t.rec}); err != nil {
		return result{}, err
	}

	var queries, heartbeats samples
	var steps atomic.Int64
	db.startClients(&queries)
	db.startHeartbeat(&heartbeats)
	for range t.jobs {
		db.startCompaction(&steps)
	}

	// Each span is extended, if necessary, until it has a query and a heartbeat in it.
	span := func(length time.Duration) (q, h []time.Duration) {
		for pause := length; ctx.Err() == nil && (q == nil || h == nil); pause = heartbeatPeriod {
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
			q, h = append(q, queries.take()...), append(h, heartbeats.take()...)
		}
		return q, h
	}
	span(t.length / 10)
	before := t.read(&steps)
	q, h := span(t.length)
	after := t.read(&steps)
	if ctx.Err() != nil {
		return result{}, context.Cause(ctx)
	}
	count, seconds := float64(len(q)), after.at.Sub(before.at).Seconds()
	return result{
		Layout:       l.name,
		Workers:      t.workers,
		Queries:      count / seconds,
		QueryP99:     p99(q),
		HeartbeatP99: p99(h),
		CrossWakes:   float64(after.crossWakes-before.crossWakes) / count,
		Voluntary:    figure((after.voluntary - before.voluntary) / count),
		Involuntary:  figure((after.involuntary - before.involuntary) / count),
		Steps:        float64(after.steps-before.steps) / seconds,
	}, nil
}

// A reading is the counters at one moment.
type reading struct {
	at                     time.Time
	voluntary, involuntary float64
	crossWakes             uint64
	steps                  int64
}

func (t trial) read(steps *atomic.Int64) reading {
	r := reading{at: time.Now(), steps: steps.Load()}
	r.voluntary, r.involuntary = contextSwitches()
	for _, m := range t.rec.Metrics() {
		r.crossWakes += m.CrossWakes
	}
	return r
}

// samples collects delays from any thread.
type samples struct {
	mu     sync.Mutex
	delays []time.Duration
}

func (s *samples) add(delay time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.delays = append(s.delays, delay)
}

func (s *samples) take() (delays []time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delays, s.delays = s.delays, nil
	return delays
}

// p99 returns, in milliseconds, the least delay that 99 in 100 do not exceed.
func p99(delays []time.Duration) float64 {
	slices.Sort(delays)
	return delays[(len(delays)*99-1)/100].Seconds() * 1000
}
