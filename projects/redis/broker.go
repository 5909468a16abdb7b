package main

import (
	"sync"

	future "github.com/edo/edo/chapters/01-future"
)

// A broker knows who subscribes to each channel. It delivers under its lock, so
// a client gets nothing from a channel once unsubscribe has returned.
type broker struct {
	mu          sync.Mutex
	subscribers map[string]map[*client]bool
}

func newBroker() *broker { return &broker{subscribers: map[string]map[*client]bool{}} }

func (b *broker) subscribe(channel string, c *client) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.subscribers[channel] == nil {
		b.subscribers[channel] = map[*client]bool{}
	}
	b.subscribers[channel][c] = true
}

func (b *broker) unsubscribe(channel string, c *client) {
	b.mu.Lock()
	defer b.mu.Unlock()
	delete(b.subscribers[channel], c)
	if len(b.subscribers[channel]) == 0 {
		delete(b.subscribers, channel)
	}
}

// publish returns how many subscribers the channel has.
func (b *broker) publish(cx *future.Context, channel string, message reply) int {
	b.mu.Lock()
	defer b.mu.Unlock()
	for c := range b.subscribers[channel] {
		c.deliver(cx, message)
	}
	return len(b.subscribers[channel])
}
