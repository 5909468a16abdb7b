package idle

import "slices"

// IsAsleep reports whether worker has called Sleep, and has not been woken since.
func (s *Sleepers) IsAsleep(worker int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Contains(s.list, worker)
}
