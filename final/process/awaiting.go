package process

// Awaiting implements dump.Parent.
func (r *run) Awaiting() (string, []any) {
	if r.child == nil {
		return "process.Run", []any{r.start}
	}
	return "process.Run", []any{r.working}
}
