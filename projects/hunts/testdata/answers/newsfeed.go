package newsfeed

import (
	"time"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	waker "github.com/edo/edo/chapters/03-waker"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong hunts.2 a-longer-timeout "pings were due at"
const Quiet = time.Minute

func (c *Client) message() future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if err := c.fill(co, 1); err != nil {
			return future.Result[string]{Err: err}
		}
		size := int(c.take(1)[0])
		if err := c.fill(co, size); err != nil {
			return future.Result[string]{Err: err}
		}
		return future.Result[string]{Value: string(c.take(size))}
	})
}

//edo:wrong hunts.2 times-only-the-first-byte "pings were due at"
func (c *Client) Listen(show func(headline string)) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		for {
			first := executor.Async(func(co *executor.Co) error { return c.fill(co, 1) })
			if _, late := executor.Try(co, budget.Timeout(c.rt.Timers, Quiet, first)); late != nil {
				if err := c.ping(co); err != nil {
					return err
				}
				continue
			}
			text, err := executor.Try(co, c.message())
			if err != nil {
				return err
			}
			c.strikes = 0
			if text != "" {
				show(text)
			}
		}
	})
}

//edo:right hunts.2 a-task-that-only-reads
func (c *Client) Listen(show func(headline string)) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		inbox := waker.NewChannel[future.Result[string]](1)
		budget.Spawn(c.rt, co.Context(), executor.Async(func(co *executor.Co) error {
			for {
				message := executor.Await(co, c.message())
				if executor.Await(co, inbox.Send(message)); message.Err != nil {
					return message.Err
				}
			}
		}))
		for {
			message, late := executor.Try(co, budget.Timeout(c.rt.Timers, Quiet, inbox.Recv()))
			switch {
			case late != nil:
				if err := c.ping(co); err != nil {
					return err
				}
				continue
			case message.Err != nil:
				return message.Err
			case message.Value != "":
				show(message.Value)
			}
			c.strikes = 0
		}
	})
}

//edo:right hunts.2 keeps-the-future
func (c *Client) Listen(show func(headline string)) future.Future[error] {
	return executor.Async(func(co *executor.Co) error {
		next := c.message()
		defer func() { future.Drop(next) }()
		for {
			loan := future.Func[future.Result[string]](next.Poll)
			message, late := executor.Try(co, budget.Timeout(c.rt.Timers, Quiet, loan))
			if late != nil {
				if err := c.ping(co); err != nil {
					return err
				}
				continue
			}
			if message.Err != nil {
				return message.Err
			}
			c.strikes, next = 0, c.message()
			if message.Value != "" {
				show(message.Value)
			}
		}
	})
}

func (c *Client) message() future.Future[future.Result[string]] {
	return executor.Async(func(co *executor.Co) future.Result[string] {
		if err := c.fill(co, 1); err != nil {
			return future.Result[string]{Err: err}
		}
		size := int(c.take(1)[0])
		if err := c.fill(co, size); err != nil {
			return future.Result[string]{Err: err}
		}
		return future.Result[string]{Value: string(c.take(size))}
	})
}
