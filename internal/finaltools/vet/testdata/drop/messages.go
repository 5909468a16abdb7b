package drop

import (
	"github.com/edo/edo/final/channel"
	"github.com/edo/edo/final/future"
)

type reply = *channel.OneshotSender[int]

type bare struct{ answer reply } // want "bare holds the oneshot sender answer and has no Drop method, so if a channel throws it away, the asker waits for ever; add one that calls Close on it"

type nested struct{ in struct{ answers []reply } } // want "nested holds the oneshot sender answers"

type command struct{ answer reply } // want "command holds the oneshot sender answer"

type byValue struct{ answer reply } // want "byValue.*is sent by value, but its Drop has a pointer receiver.*give Drop a value receiver"

func (m *byValue) Drop() { m.answer.Close() }

type half struct{ first, second reply }

func (m half) Drop() { m.first.Close() } // want "half holds the oneshot sender second and this Drop leaves it out"

type (
	whole[T any] struct{ answer *channel.OneshotSender[T] }
	promoting    struct{ whole[int] }
	pointing     struct{ to *bare }
	neverSent    struct{ answer reply }
)

func (m whole[T]) Drop() { m.answer.Close() }

func send(s future.Scope, commands *channel.Sender[any]) {
	channel.Bounded[bare](1)
	channel.Unbounded[*nested]()
	channel.Unbounded[byValue]()
	channel.Unbounded[half]()
	channel.Unbounded[struct{ answer reply }]() // want "this message holds the oneshot sender answer"
	commands.TrySend(s, command{})

	channel.Unbounded[*byValue]()
	channel.Unbounded[whole[int]]()
	channel.Unbounded[promoting]()
	channel.Unbounded[pointing]()
	channel.Unbounded[reply]()
}
