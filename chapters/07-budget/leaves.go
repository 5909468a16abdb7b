package budget

import (
	future "github.com/edo/edo/chapters/01-future"
	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
)

// Accept is l.Accept, charged to the budget.
//
//edo:step 7.4
func Accept(l *reactor.Listener) future.Future[future.Result[*reactor.Conn]] {
	return Charge(l.Accept())
}

// Read is c.Read, charged to the budget.
//
//edo:step 7.4
func Read(c *reactor.Conn, buffer []byte) future.Future[future.Result[int]] {
	return Charge(c.Read(buffer))
}

// Write is c.Write, charged to the budget.
//
//edo:step 7.4
func Write(c *reactor.Conn, data []byte) future.Future[future.Result[int]] {
	return Charge(c.Write(data))
}

// Send is c.Send, charged to the budget.
//
//edo:step 7.4
func Send[T any](c *waker.Channel[T], v T) future.Future[struct{}] {
	return Charge(c.Send(v))
}

// Recv is c.Recv, charged to the budget.
//
//edo:step 7.4
func Recv[T any](c *waker.Channel[T]) future.Future[T] {
	return Charge(c.Recv())
}

// Yield returns a future that gives the other tasks a turn. A task that awaits it
// stops once, and goes on in its next poll, even if nothing else ever happens. It
// causes no other poll, and neither needs nor costs any budget.
//
//edo:step 7.5
func Yield() future.Future[struct{}] {
	yielded := false
	return future.Func[struct{}](func(cx *future.Context) future.Poll[struct{}] {
		if yielded {
			return future.Ready(struct{}{})
		}
		yielded = true
		cx.Waker().Wake()
		return future.Pending[struct{}]()
	})
}
