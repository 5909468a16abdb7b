package dbpool

//edo:wrong hunts.5 back-among-the-idle "Eve still waits"
func (r *request) Drop() {
	r.pool.mu.Lock()
	defer r.pool.mu.Unlock()
	if r.conn != nil {
		r.pool.idle = append(r.pool.idle, r.conn)
	}
	r.gone, r.conn = true, nil
}

//edo:wrong hunts.5 looks-and-then-leaves "Eve still waits"
func (r *request) Drop() {
	r.pool.mu.Lock()
	unused := r.conn
	r.conn = nil
	r.pool.mu.Unlock()
	if unused != nil {
		r.pool.Put(nil, unused)
	}
	r.pool.mu.Lock()
	r.gone = true
	r.pool.mu.Unlock()
}

//edo:wrong hunts.5 gives-it-back-twice "two tasks are using it"
func (r *request) Drop() {
	r.pool.mu.Lock()
	unused := r.conn
	r.gone = true
	r.pool.mu.Unlock()
	if unused != nil {
		r.pool.Put(nil, unused)
	}
}

//edo:right hunts.5 leaves-and-then-looks
func (r *request) Drop() {
	r.pool.mu.Lock()
	again := r.gone
	r.gone = true
	r.pool.mu.Unlock()
	if !again && r.conn != nil {
		r.pool.Put(nil, r.conn)
	}
}
