package settings

import future "github.com/edo/edo/chapters/01-future"

func (w *Watcher) poll(cx *future.Context) future.Poll[*Snapshot] {
	w.slot.Register(cx.Waker())
	if now := w.store.current.Load(); now.Version > w.seen {
		w.seen = now.Version
		return future.Ready(now)
	}
	w.waiting.Store(true)
	return future.Pending[*Snapshot]()
}
