package scheduler

import "github.com/edo/edo/final/internal/observe"

// watch makes the observer, which is nil if there is no recorder.
func (s *Scheduler) watch() {
	s.observer = s.opts.Recorder.Watch(observe.Subject{
		Name:     s.opts.ThreadName,
		Workers:  s.opts.Workers,
		RingSize: ringSize,
		Budget:   s.opts.Budget,
	})
}

// Depths implements observe.Scheduler.
func (s *Scheduler) Depths() observe.Depths {
	d := observe.Depths{Global: s.global.Len(), Threads: s.pool.Threads(), Jobs: s.pool.Jobs()}
	for _, w := range s.workers {
		depth := w.queued()
		if w.lifo.Load() != nil {
			depth++
		}
		d.Workers = append(d.Workers, depth)
	}
	return d
}
