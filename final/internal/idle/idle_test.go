package idle

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBurstOfTasksWakesOneSearcherAtATime(t *testing.T) {
	s := NewSleepers(3)
	_, ok := s.Wake()
	assert.False(t, ok, "nobody is asleep")
	for worker := range 3 {
		s.Sleep(worker, false)
	}

	first, ok := s.Wake()
	assert.True(t, ok)
	_, ok = s.Wake()
	assert.False(t, ok, "one is searching")
	assert.True(t, s.Resume(first))

	assert.True(t, s.EndSearch())
	second, ok := s.Wake()
	assert.True(t, ok)
	assert.NotEqual(t, first, second)

	s.Resume(second)
	s.Sleep(second, true)
	_, ok = s.Wake()
	assert.True(t, ok, "the searcher gave up")
}

func TestWorkerThatWokeByItselfIsNoLongerASleeper(t *testing.T) {
	s := NewSleepers(1)
	s.Sleep(0, false)
	assert.False(t, s.Resume(0))
	_, ok := s.Wake()
	assert.False(t, ok)
}

func TestHalfOfTheWorkersMaySearch(t *testing.T) {
	s := NewSleepers(4)
	assert.Equal(t, []bool{true, true, false}, []bool{s.BeginSearch(), s.BeginSearch(), s.BeginSearch()})
	assert.Equal(t, []bool{false, true}, []bool{s.EndSearch(), s.EndSearch()})
}

type fakeDriver struct {
	sync.Mutex
	interrupts chan struct{}
}

func (d *fakeDriver) Interrupt() { d.interrupts <- struct{}{} }

func TestUnparkBeforeParkIsRememberedOnce(t *testing.T) {
	p, waits := NewSeat(&fakeDriver{}), 0
	p.Unpark()
	p.Unpark()
	p.Park(func() { waits++ })
	assert.Zero(t, waits)
	p.Park(func() { waits++ })
	assert.Equal(t, 1, waits)
}

func TestOneParkerTakesTheDriverAndUnparkReachesBoth(t *testing.T) {
	d := &fakeDriver{interrupts: make(chan struct{}, 1)}
	holder, other := NewSeat(d), NewSeat(d)
	holder.Park(func() {
		go other.Unpark()
		other.Park(func() { t.Error("two seats are in the driver") })
		assert.Empty(t, d.interrupts)
		holder.Unpark()
		assert.Len(t, d.interrupts, 1)
	})
	assert.True(t, d.TryLock(), "the driver is free again")
}
