package main

import (
	"sync"

	future "github.com/edo/edo/chapters/01-future"
)

// A hub knows who is connected, and who is in which room. Nothing awaits while
// it holds mu, so an ordinary lock is enough.
type hub struct {
	mu      sync.Mutex
	clients map[*client]bool
	rooms   map[string]map[*client]bool
}

func newHub() *hub {
	return &hub{clients: map[*client]bool{}, rooms: map[string]map[*client]bool{}}
}

func (h *hub) add(c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.clients[c] = true
}

func (h *hub) join(cx *future.Context, c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.rooms[c.room] == nil {
		h.rooms[c.room] = map[*client]bool{}
	}
	h.rooms[c.room][c] = true
	h.tell(cx, c.room, "* "+c.name+" joined\n")
}

func (h *hub) say(cx *future.Context, c *client, text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.tell(cx, c.room, c.name+": "+text+"\n")
}

// remove forgets c. If c never joined, its room is "", which has no members.
func (h *hub) remove(cx *future.Context, c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, c)
	delete(h.rooms[c.room], c)
	if len(h.rooms[c.room]) == 0 {
		delete(h.rooms, c.room)
	}
	h.tell(cx, c.room, "* "+c.name+" left\n")
}

// tell sends line to everyone in a room. The caller holds h.mu.
func (h *hub) tell(cx *future.Context, room, line string) {
	for member := range h.rooms[room] {
		member.send(cx, line)
	}
}

// goodbye closes every outbox under one hold of the lock, so that nobody hears
// the others leave.
func (h *hub) goodbye() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for c := range h.clients {
		c.outbox.close(nil, "* server closing\n")
	}
}
