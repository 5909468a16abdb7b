package stopping

import standard "sync"

//edo:wrong stopping.4 standard-mutex "internal/kit/sync"
type Token struct {
	parent   *Token
	mu       standard.Mutex
	canceled bool
	children map[*Token]struct{}
	waiters  waitList[*canceledFuture]
}
