package logship

import (
	"strings"
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong hunts.3 yields-for-debug-lines "ERROR disk full"
func (s *Shipper) Run() future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			line, err := executor.Try(co, s.log.Next())
			if err != nil {
				s.endRun(co)
				s.flush(co)
				return err
			}
			if strings.HasPrefix(line, "DEBUG") {
				executor.Await(co, budget.Yield())
			}
			s.handle(co, strings.TrimSpace(line))
		}
	})
}

//edo:wrong hunts.3 sleeps "The shipper falls behind"
func (s *Shipper) Run() future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			line, err := executor.Try(co, s.log.Next())
			if err != nil {
				s.endRun(co)
				s.flush(co)
				return err
			}
			executor.Await(co, budget.Sleep(s.rt.Timers, time.Millisecond))
			s.handle(co, strings.TrimSpace(line))
		}
	})
}

//edo:right hunts.3 yields-now-and-then
func (s *Shipper) Run() future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for n := 1; ; n++ {
			line, err := executor.Try(co, s.log.Next())
			if err != nil {
				s.endRun(co)
				s.flush(co)
				return err
			}
			if n%100 == 0 {
				executor.Await(co, budget.Yield())
			}
			s.handle(co, strings.TrimSpace(line))
		}
	})
}
