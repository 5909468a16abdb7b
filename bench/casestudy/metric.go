package main

import (
	"fmt"
	"slices"

	"github.com/edo/edo/bench/internal/report"
)

// A metric is one thing that a trial measures.
type metric struct {
	name   string
	of     func(trial) float64
	better int // +1 if more is better, -1 if less is, and 0 if neither
}

var (
	queries      = metric{"Queries a second", func(t trial) float64 { return t.Queries }, +1}
	queryP99     = metric{"Query p99, in ms", func(t trial) float64 { return t.QueryP99 }, -1}
	heartbeatP99 = metric{"Heartbeat p99, in ms", func(t trial) float64 { return t.HeartbeatP99 }, -1}
	crossWakes   = metric{"Cross-runtime wakes a query", func(t trial) float64 { return t.CrossWakes }, -1}
	switches     = metric{"Context switches a query", func(t trial) float64 { return t.Voluntary + t.Involuntary }, -1}
	preemptions  = metric{"Of those, preemptions", func(t trial) float64 { return t.Involuntary }, -1}
	steps        = metric{"Background steps a second", func(t trial) float64 { return t.Steps }, 0}
)

// spreads returns the metric for each layout.
func (s study) spreads(m metric, background bool) (all []report.Spread) {
	for _, layout := range layouts {
		var values []float64
		for _, t := range s.Trials {
			if t.Layout == layout && t.Background == background {
				values = append(values, m.of(t))
			}
		}
		all = append(all, report.Range(values))
	}
	return all
}

// unmeasured reports whether all is zero, as steps are with no background jobs.
func unmeasured(all []report.Spread) bool {
	return !slices.ContainsFunc(all, func(s report.Spread) bool { return s.High > 0 })
}

// winner returns the layout whose worst round beats every round of the others, or -1.
func (m metric) winner(all []report.Spread) int {
	for i, mine := range all {
		beaten := 0
		for _, other := range all {
			if m.better > 0 && other.Below(mine) || m.better < 0 && mine.Below(other) {
				beaten++
			}
		}
		if beaten == len(all)-1 {
			return i
		}
	}
	return -1
}

// number shows no more digits than are worth reading.
func number(v float64) string {
	switch {
	case v == 0 || v >= 20:
		return fmt.Sprintf("%.0f", v)
	case v >= 1:
		return fmt.Sprintf("%.1f", v)
	}
	return fmt.Sprintf("%.2f", v)
}
