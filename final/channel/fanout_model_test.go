package channel_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/internal/author/property"
)

// A reader is a subscriber or a watcher, with the future that it is waiting on.
type reader[R any] struct {
	end    R
	next   int // how many of the values sent it has seen or missed
	closed bool
	task   *futuretest.Task[future.Result[int]]
}

// poll polls the reader's future, or a new one, and reports Pending as ErrEmpty.
func (r *reader[R]) poll(fresh future.Future[future.Result[int]]) (int, error) {
	if r.task == nil {
		r.task = futuretest.New(fresh)
	}
	result, ready := r.task.Poll()
	if !ready {
		return 0, channel.ErrEmpty
	}
	r.task = nil
	return result.Value, result.Err
}

func (r *reader[R]) giveUp() {
	if r.task != nil {
		r.task.Drop()
		r.task = nil
	}
}

// The values are 0, 1, 2 and so on, so the model needs only count them.
func TestABroadcastMatchesItsModel(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		type subscriber = reader[*channel.Subscription[int]]
		var (
			capacity   = rapid.IntRange(1, 3).Draw(t, "capacity")
			b          = channel.NewBroadcast[int](capacity)
			sent, open int
			closed     bool
			subs       []*subscriber
		)
		expect := func(r *subscriber, v int, err error) {
			switch oldest := sent - capacity; {
			case r.closed, closed && r.next == sent:
				require.Equal(t, channel.ErrClosed, err)
			case r.next < oldest:
				require.Equal(t, &channel.LagError{Missed: uint64(oldest - r.next)}, err)
				r.next = oldest
			case r.next < sent:
				require.NoError(t, err)
				require.Equal(t, r.next, v)
				r.next++
			default:
				require.Equal(t, channel.ErrEmpty, err)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				for range rapid.IntRange(1, 3).Draw(t, "values") {
					if n, err := b.Send(nil, sent); closed {
						require.Equal(t, channel.ErrClosed, err)
					} else {
						require.Equal(t, open, must(n, err))
						sent++
					}
				}
			},
			"subscribe": func(*rapid.T) {
				subs = append(subs, &subscriber{end: b.Subscribe(), next: sent})
				open++
			},
			"recv": func(t *rapid.T) {
				r := subs[draw(t, subs)]
				v, err := r.poll(r.end.Recv())
				expect(r, v, err)
			},
			"give up, and try": func(t *rapid.T) {
				r := subs[draw(t, subs)]
				r.giveUp()
				v, err := r.end.TryRecv()
				expect(r, v, err)
			},
			"unsubscribe": func(t *rapid.T) {
				r := subs[draw(t, subs)]
				if r.end.Close(); !r.closed {
					r.closed = true
					open--
				}
			},
			"close": func(t *rapid.T) {
				if property.Rarely(t) {
					b.Close()
					closed = true
				}
			},
			"": func(t *rapid.T) {
				require.Equal(t, open, b.Subscribers())
				for _, r := range subs {
					if r.task != nil && (closed || r.closed || r.next < sent) {
						require.True(t, r.task.Woken())
					}
				}
			},
		})
	})
}

func TestAWatchMatchesItsModel(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		type watcher = reader[*channel.Watcher[int]]
		var (
			w        channel.Watch[int]
			latest   int
			closed   bool
			watchers []*watcher
		)
		t.Repeat(map[string]func(*rapid.T){
			"set": func(t *rapid.T) {
				if err := w.Set(nil, latest+1); closed {
					require.Equal(t, channel.ErrClosed, err)
				} else {
					require.NoError(t, err)
					latest++
				}
			},
			"subscribe": func(*rapid.T) { watchers = append(watchers, &watcher{end: w.Subscribe(), next: latest}) },
			"changed": func(t *rapid.T) {
				r := watchers[draw(t, watchers)]
				switch v, err := r.poll(r.end.Changed()); {
				case r.next < latest:
					require.Equal(t, latest, must(v, err))
					r.next = latest
				case closed:
					require.Equal(t, channel.ErrClosed, err)
				default:
					require.Equal(t, channel.ErrEmpty, err)
				}
			},
			"give up": func(t *rapid.T) { watchers[draw(t, watchers)].giveUp() },
			"give up, and get": func(t *rapid.T) {
				r := watchers[draw(t, watchers)]
				r.giveUp()
				require.Equal(t, latest, r.end.Get())
				r.next = latest
			},
			"close": func(t *rapid.T) {
				if property.Rarely(t) {
					w.Close()
					closed = true
				}
			},
			"": func(t *rapid.T) {
				require.Equal(t, latest, w.Get())
				for _, r := range watchers {
					if r.task != nil {
						require.Equal(t, closed || r.next < latest, r.task.Woken())
					}
				}
			},
		})
	})
}
