package newsfeed

import (
	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
)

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
