package hunts_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	"github.com/edo/edo/projects/hunts/ledger"
)

// A journal takes a set time over each operation.
type journal struct {
	r              *rig
	summing        time.Duration
	appending      time.Duration
	busy, overlaps int
	payments       []string
	notes          []string
}

func (j *journal) work(co *executor.Co, d time.Duration) {
	if j.busy++; j.busy > 1 {
		j.overlaps++
	}
	defer func() { j.busy-- }()
	executor.Await(co, j.r.Timers.Sleep(d))
}

func (j *journal) Append(line string) future.Future[struct{}] {
	return executor.Async(func(co *executor.Co) struct{} {
		j.r.notef("the journal starts to append %q", line)
		if strings.HasPrefix(line, "#") {
			j.notes = append(j.notes, line)
		} else {
			j.payments = append(j.payments, line)
		}
		j.work(co, j.appending)
		return struct{}{}
	})
}

func (j *journal) Sum() future.Future[int] {
	return executor.Async(func(co *executor.Co) int {
		j.work(co, j.summing)
		return 0
	})
}

func TestHunts_06_EveryPaymentIsMade(t *testing.T) {
	runVirtual(t, func(t *testing.T) {
		both := []string{"# slow: ann +5", "# slow: bob +7"}
		for _, day := range []struct {
			summing, appending time.Duration
			notes              []string
		}{
			{500 * ms, 10 * ms, nil},
			{1400 * ms, 10 * ms, both[:1]},
			{time.Minute, 10 * ms, both},
			{10 * ms, 2 * time.Second, both},
		} {
			r := newRig(t)
			j := &journal{r: r, summing: day.summing, appending: day.appending}
			l := ledger.New(r.Runtime, j)
			r.at(0, func(co *executor.Co) {
				r.notef("an audit begins")
				executor.Await(co, l.Audit())
				r.notef("the audit has ended")
			})
			balances := map[string]int{}
			pay := func(when time.Duration, account string, amount int) {
				r.at(when, func(co *executor.Co) {
					r.notef("%s calls Pay", account)
					balances[account] = executor.Await(co, l.Pay(account, amount))
					r.notef("%s has paid", account)
				})
			}
			pay(100*ms, "ann", 5)
			pay(600*ms, "bob", 7)
			r.runUntil(10 * time.Minute)

			slices.Sort(j.notes)
			switch {
			case len(balances) < 2:
				r.failf("Ten minutes have passed, and %d of 2 payments have ended. No task is running, and the journal is idle.", len(balances))
			case j.overlaps > 0:
				r.failf("The journal was given two operations at once.")
			case !slices.Equal(j.payments, []string{"ann +5", "bob +7"}):
				r.failf("The journal must have each payment once, in the order of the calls. It has %q.", j.payments)
			case !slices.Equal(j.notes, day.notes):
				r.failf("Each payment that takes over 1s gets one note, so the notes should be %q. They are %q.", day.notes, j.notes)
			}
			require.Equal(t, map[string]int{"ann": 5, "bob": 7}, balances, "Pay gives the new balance")
		}
	})
}
