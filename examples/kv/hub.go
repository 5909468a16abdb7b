package main

import (
	"sync"
	"sync/atomic"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
)

// maxBacklog is how many bytes of messages may wait for a subscriber. A publisher
// never waits, so a subscriber that falls further behind is disconnected.
const maxBacklog = 32 << 20

// A hub knows who is subscribed to what. Redis says "channel" for a topic.
type hub struct {
	mu     sync.RWMutex
	topics map[string]map[*subscriber]struct{}
}

func newHub() *hub { return &hub{topics: map[string]map[*subscriber]struct{}{}} }

// A subscriber is the part of a client that publishers' tasks may touch.
type subscriber struct {
	sender     *channel.Sender[reply]
	inbox      *channel.Receiver[reply]
	backlog    atomic.Int64 // bytes in the inbox
	disconnect func()

	topics map[string]struct{} // for the client's own task
}

func newSubscriber(disconnect func()) *subscriber {
	sender, inbox := channel.Unbounded[reply]()
	return &subscriber{sender: sender, inbox: inbox, disconnect: disconnect, topics: map[string]struct{}{}}
}

func (sub *subscriber) active() bool { return len(sub.topics) > 0 }

func (h *hub) subscribe(sub *subscriber, topic string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.topics[topic] == nil {
		h.topics[topic] = map[*subscriber]struct{}{}
	}
	h.topics[topic][sub] = struct{}{}
	sub.topics[topic] = struct{}{}
}

func (h *hub) unsubscribe(sub *subscriber, topic string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(sub.topics, topic)
	if delete(h.topics[topic], sub); len(h.topics[topic]) == 0 {
		delete(h.topics, topic)
	}
}

// publish returns the number of subscribers that it reached.
func (h *hub) publish(s future.Scope, topic, text string) (reached int64) {
	message := array(3, "message", topic, text)

	h.mu.RLock()
	defer h.mu.RUnlock()
	for sub := range h.topics[topic] {
		if sub.backlog.Add(int64(len(message))) > maxBacklog {
			sub.disconnect()
		} else if sub.sender.TrySend(s, message) == nil {
			reached++
		}
	}
	return reached
}
