package main_test

import (
	"fmt"
	"strings"

	"github.com/edo/edo/internal/kit/wire"
)

const (
	greeting = "* who and where?\n"
	mib      = 1 << 20
)

func connect(s *wire.Server, name string) *wire.Client {
	c := s.Dial(name)
	c.Expect(greeting, "Each new client is greeted at once, whatever the other clients are doing.")
	return c
}

// join brings a new client into a room, where the others are already.
func join(s *wire.Server, name, room string, others ...*wire.Client) *wire.Client {
	c := connect(s, name)
	c.Send(name + " " + room + "\n")
	hear("* "+name+" joined\n", "A join is announced to everyone in the room, and to the newcomer too.", append(others, c)...)
	return c
}

func hear(line, cause string, clients ...*wire.Client) {
	for _, c := range clients {
		c.Expect(line, cause)
	}
}

// burst returns an eighth of a MiB of numbered lines, as the speaker sends them
// and as the room hears them.
func burst(speaker *wire.Client, number int) (sent, heard string) {
	var in, out strings.Builder
	for i := range 128 {
		line := fmt.Sprintf("%d.%d %s\n", number, i, strings.Repeat("x", 1000))
		in.WriteString(line)
		out.WriteString(speaker.Name + ": " + line)
	}
	return in.String(), out.String()
}

const heldUp = "One client has stopped reading, and that must not delay the others.\n" +
	"Does the speaker's task wait for a write to that client, or for room in its queue?"

// fallBehind makes the speaker say 7 MiB, which is more than the kernel holds for
// a client that does not read. It returns what such a client is owed.
func fallBehind(speaker *wire.Client) string {
	var owed strings.Builder
	for i := range 7 * 8 {
		sent, heard := burst(speaker, i)
		speaker.Send(sent)
		speaker.Expect(heard, heldUp+"\nAnd a client that is less than 8 MiB behind must not be disconnected.")
		owed.WriteString(heard)
	}
	return owed.String()
}
