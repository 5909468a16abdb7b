package settings

import future "github.com/edo/edo/chapters/01-future"

//edo:wrong hunts.7 wakes-itself "keep a core busy"
func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.slot.Register(cx.Waker())
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}
	w.waiting.Store(true)
	cx.Waker().Wake()
	return future.Pending[*Snapshot]()
}

//edo:wrong hunts.7 registers-last "goes on using version"
func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.waiting.Store(true)
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}
	w.slot.Register(cx.Waker())
	return future.Pending[*Snapshot]()
}

//edo:wrong hunts.7 raises-the-flag-before-it-registers "the waker of its latest poll was not called"
func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.waiting.Store(true)
	w.slot.Register(cx.Waker())
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}
	return future.Pending[*Snapshot]()
}

//edo:right hunts.7 looks-again-after-the-flag
func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.slot.Register(cx.Waker())
	if w.store.current.Load().Version == w.seen {
		w.waiting.Store(true)
	}
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}
	return future.Pending[*Snapshot]()
}

//edo:right hunts.7 wakes-every-watcher
func (s *Store) Set(from *future.Context, key, value string) {
	for _, w := range s.publish(key, value) {
		w.slot.Wake(from)
	}
}

func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.slot.Register(cx.Waker())
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}

	return future.Pending[*Snapshot]()
}
