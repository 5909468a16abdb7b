package sched

// A Fault is a way for a run to fail.
type Fault string

// The faults.
const (
	Failed     Fault = "failed check"
	Deadlock   Fault = "deadlock"
	Livelock   Fault = "livelock"
	Panic      Fault = "panic"
	Misuse     Fault = "misuse"
	Unrepeated Fault = "not deterministic"
	TooLarge   Fault = "too many schedules"
)

// A Failure is why a run ended early.
type Failure struct {
	Fault   Fault
	Thread  string
	Message string
	Site    Site
}

// End marks the run as failed. No thread gets another turn.
func (r *Run) End(fault Fault, message string) {
	if r.over || r.Failure != nil {
		return
	}
	r.tellPrints()
	r.Failure = &Failure{Fault: fault, Thread: r.running.Name, Message: message}
	if r.Story != nil || fault == Unrepeated {
		r.Failure.Site = callSite()
	}
	if r.Story != nil && fault == Deadlock {
		r.tellStuck()
	}
	r.running = nil
}

// Fail is End for a thread to call. It does not return.
func (r *Run) Fail(fault Fault, message string) {
	t := r.running
	r.End(fault, message)
	t.suspend()
}
