package dbpool

func (r *request) Drop() {
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	r.gone, r.waker = true, nil
}
