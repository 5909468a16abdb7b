package clock

import "sync"

// A Lookout is a future whose wake comes by way of a goroutine, as one that waits for
// a context does. A paused clock would jump before that goroutine had run, so it asks
// every lookout first.
type Lookout interface {
	// Look wakes the task if the wait is over, and is then not called again. The
	// goroutine's own wake must not be half done when it returns: the two would merge,
	// and the task would be in no queue yet.
	Look() (woke bool)
}

type lookouts struct {
	mu    sync.Mutex // held during each Look, so a future that has left its post is its owner's again
	posts []*Post
}

// A Post is a lookout's place on a paused clock. The zero Post is empty.
type Post struct {
	among *lookouts

	lookout Lookout // nil once it has woken; guarded by among.mu, as index is
	index   int

	// Impatient says that the wait is no reason to put off the report of a deadlock.
	Impatient bool
}

// Take puts l at the post, which must be empty. It does nothing unless c is paused.
func (p *Post) Take(c *Clock, l Lookout) {
	if !c.Paused() {
		return
	}
	ls := &c.lookouts
	ls.mu.Lock()
	defer ls.mu.Unlock()
	p.among, p.lookout, p.index = ls, l, len(ls.posts)
	ls.posts = append(ls.posts, p)
}

// Leave empties the post.
func (p *Post) Leave() {
	ls := p.among
	if ls == nil {
		return
	}
	ls.mu.Lock()
	defer ls.mu.Unlock()
	last := len(ls.posts) - 1
	ls.posts[p.index], ls.posts[last].index = ls.posts[last], p.index
	ls.posts[last], ls.posts = nil, ls.posts[:last]
	p.among, p.lookout = nil, nil
}

// Look asks every lookout, and reports whether any is still waiting patiently.
func (c *Clock) Look() (waiting bool) {
	c.lookouts.mu.Lock()
	defer c.lookouts.mu.Unlock()
	for _, p := range c.lookouts.posts {
		if p.lookout != nil && p.lookout.Look() {
			p.lookout = nil
		}
		waiting = waiting || p.lookout != nil && !p.Impatient
	}
	return waiting
}

// BetweenLooks returns wake, made so that it never runs during a Look.
func (c *Clock) BetweenLooks(wake func()) func() {
	if !c.Paused() {
		return wake
	}
	return func() {
		c.lookouts.mu.Lock()
		defer c.lookouts.mu.Unlock()
		wake()
	}
}
