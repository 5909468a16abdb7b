package logship

import (
	"strings"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
)

func (s *Shipper) Run() future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			line, err := executor.Try(co, s.log.Next())
			if err != nil {
				s.endRun(co)
				s.flush(co)
				return err
			}
			s.handle(co, strings.TrimSpace(line))
		}
	})
}
