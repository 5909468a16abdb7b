package stream

// These methods make the futures that poll a read or a write each a dump.Parent.

func (s *scan) Awaiting() (string, []any) { return "stream.BufferedReader", []any{s.filling} }

func (c *oneWay) Awaiting() (string, []any) { return "stream.Copy", []any{c.reading, c.writing} }

func (c *bothWays) Awaiting() (name string, futures []any) {
	for i := range c.ways {
		if way := &c.ways[i]; way.closing != nil {
			futures = append(futures, way.closing)
		} else if !way.ended {
			futures = append(futures, &way.copy)
		}
	}
	return "stream.CopyBoth", futures
}
