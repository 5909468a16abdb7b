package channel_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
	"github.com/edo/edo/internal/author/property"
)

func draw[T any](t *rapid.T, from []T) int {
	if len(from) == 0 {
		t.Skip()
	}
	return rapid.IntRange(0, len(from)-1).Draw(t, "which")
}

// A waiter is a Send, Reserve or Recv that has been polled. Its poll checks the
// outcome against want, which is ErrFull or ErrEmpty for Pending.
type waiter struct {
	task interface {
		Woken() bool
		Drop()
	}
	poll   func(want error)
	parcel *parcel // a Send's
}

// queueModel has no permits: a waiter's turn has come if its place in line is less
// than the free room, or than the number of values.
type queueModel struct {
	t  *rapid.T
	tx *channel.Sender[*parcel]
	rx *channel.Receiver[*parcel]

	capacity           int
	values             []*parcel
	reservations       []channel.Reservation[*parcel]
	senders, receivers []waiter
	clones             []*channel.Sender[*parcel] // which are open
	txClosed, rxClosed bool
	abandoned          bool
	drops              map[*parcel]int32
}

func (m *queueModel) closed() bool { return m.rxClosed || m.txClosed && len(m.clones) == 0 }

func (m *queueModel) sendOutcome(place int) error {
	switch {
	case m.closed():
		return channel.ErrClosed
	case place < m.capacity-len(m.values)-len(m.reservations):
		return nil
	}
	return channel.ErrFull
}

// txOutcome is sendOutcome for m.tx, which may be closed while its clones are not.
func (m *queueModel) txOutcome(place int) error {
	if m.txClosed {
		return channel.ErrClosed
	}
	return m.sendOutcome(place)
}

func (m *queueModel) recvOutcome(place int) error {
	switch {
	case place < len(m.values):
		return nil
	case m.abandoned, m.closed() && len(m.values)+len(m.reservations) == 0:
		return channel.ErrClosed
	}
	return channel.ErrEmpty
}

func pending(outcome error) bool {
	return errors.Is(outcome, channel.ErrFull) || errors.Is(outcome, channel.ErrEmpty)
}

func newWaiter[T any](t *rapid.T, f future.Future[future.Result[T]], p *parcel, finish func(T, error)) waiter {
	task := futuretest.New(f)
	return waiter{task: task, parcel: p, poll: func(want error) {
		result, ready := task.Poll()
		require.Equal(t, !pending(want), ready)
		if ready {
			require.Equal(t, want, result.Err)
			finish(result.Value, result.Err)
		}
	}}
}

func pollAt(line *[]waiter, place int, outcome func(int) error) {
	want := outcome(place)
	(*line)[place].poll(want)
	if !pending(want) {
		*line = slices.Delete(*line, place, place+1)
	}
}

func join(line *[]waiter, w waiter, outcome func(int) error) {
	*line = append(*line, w)
	pollAt(line, len(*line)-1, outcome)
}

func (m *queueModel) dropOne(line *[]waiter) {
	i := draw(m.t, *line)
	w := (*line)[i]
	w.task.Drop()
	if w.parcel != nil {
		m.drops[w.parcel]++
	}
	*line = slices.Delete(*line, i, i+1)
}

func (m *queueModel) newParcel() *parcel {
	p := new(parcel)
	m.drops[p] = 0
	return p
}

func (m *queueModel) reserved(r channel.Reservation[*parcel], err error) {
	if err == nil {
		m.reservations = append(m.reservations, r)
	}
}

func (m *queueModel) received(p *parcel, err error) {
	if err == nil {
		require.Same(m.t, m.values[0], p)
		m.values = m.values[1:]
	}
}

func (m *queueModel) Send(t *rapid.T) {
	p := m.newParcel()
	join(&m.senders, newWaiter(t, m.tx.Send(p), p, func(_ struct{}, err error) {
		if err == nil {
			m.values = append(m.values, p)
		} else {
			m.drops[p]++
		}
	}), m.txOutcome)
}

func (m *queueModel) TrySend(t *rapid.T) {
	p, want := m.newParcel(), m.txOutcome(len(m.senders))
	require.Equal(t, want, m.tx.TrySend(nil, p))
	if want == nil {
		m.values = append(m.values, p)
	}
}

func (m *queueModel) Reserve(t *rapid.T) {
	join(&m.senders, newWaiter(t, m.tx.Reserve(), nil, m.reserved), m.txOutcome)
}

func (m *queueModel) TryReserve(t *rapid.T) {
	r, err := m.tx.TryReserve()
	require.Equal(t, m.txOutcome(len(m.senders)), err)
	m.reserved(r, err)
}

func (m *queueModel) EndReservation(t *rapid.T) {
	i := draw(t, m.reservations)
	r := m.reservations[i]
	m.reservations = slices.Delete(m.reservations, i, i+1)
	defer r.Drop()
	if rapid.Bool().Draw(t, "use") {
		p := m.newParcel()
		if r.Send(nil, p); m.abandoned {
			m.drops[p]++
		} else {
			m.values = append(m.values, p)
		}
	}
}

func (m *queueModel) Recv(t *rapid.T) {
	join(&m.receivers, newWaiter(t, m.rx.Recv(), nil, m.received), m.recvOutcome)
}

func (m *queueModel) TryRecv(t *rapid.T) {
	p, err := m.rx.TryRecv(nil)
	require.Equal(t, m.recvOutcome(len(m.receivers)), err)
	m.received(p, err)
}

func (m *queueModel) PollSender(t *rapid.T) { pollAt(&m.senders, draw(t, m.senders), m.txOutcome) }
func (m *queueModel) PollReceiver(t *rapid.T) {
	pollAt(&m.receivers, draw(t, m.receivers), m.recvOutcome)
}
func (m *queueModel) DropSender(*rapid.T)   { m.dropOne(&m.senders) }
func (m *queueModel) DropReceiver(*rapid.T) { m.dropOne(&m.receivers) }

func (m *queueModel) Clone(*rapid.T) {
	if clone := m.tx.Clone(); !m.txClosed {
		m.clones = append(m.clones, clone)
	}
}

func (m *queueModel) CloseClone(t *rapid.T) {
	i := draw(t, m.clones)
	m.clones[i].Close()
	m.clones[i].Close()
	m.clones = slices.Delete(m.clones, i, i+1)
}

func (m *queueModel) Close(t *rapid.T) {
	switch {
	case property.Rarely(t):
		m.tx.Close()
		m.txClosed = true
	case property.Rarely(t):
		m.rx.Close()
		m.rxClosed = true
	case property.Rarely(t):
		m.rx.Drop()
		for _, p := range m.values {
			m.drops[p]++
		}
		m.values, m.rxClosed, m.abandoned = nil, true, true
	}
}

func (m *queueModel) Check(t *rapid.T) {
	require.Equal(t, len(m.values), m.rx.Len())
	for place, w := range m.senders {
		require.Equal(t, !pending(m.sendOutcome(place)), w.task.Woken(), "sender %d is woken", place)
	}
	for place, w := range m.receivers {
		require.Equal(t, !pending(m.recvOutcome(place)), w.task.Woken(), "receiver %d is woken", place)
	}
	for p, want := range m.drops {
		require.Equal(t, want, p.drops.Load(), "drops of a value")
	}
}

func TestAQueueMatchesItsModel(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		m := &queueModel{t: t, capacity: rapid.IntRange(1, 5).Draw(t, "capacity"), drops: map[*parcel]int32{}}
		m.tx, m.rx = channel.Bounded[*parcel](m.capacity)
		t.Repeat(rapid.StateMachineActions(m))
	})
}
