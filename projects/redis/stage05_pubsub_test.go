package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func confirmation(kind, channel string, count int) string {
	return "*3\r\n" + bulk(kind) + bulk(channel) + integer(count)
}

func subscriber(s *wire.Server, name string) client {
	c := dial(s, name)
	c.do("SUBSCRIBE news", confirmation("subscribe", "news", 1), "SUBSCRIBE is confirmed with the channel, and how many this client has.")
	return c
}

const (
	counts = "PUBLISH replies with the number of the channel's subscribers."
	pushed = "A subscriber gets each message of its channels once, in order, without sending anything.\n" +
		"Can its task be woken by a message while it waits in Read?"
	heldUp = "One subscriber has stopped reading, and that must not delay the publisher or the other subscribers."
)

func TestRedis_05_AMessageReachesEachSubscriber(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob, cat := dial(s, "ann"), subscriber(s, "bob"), subscriber(s, "cat")
		cat.do("SUBSCRIBE sport news", confirmation("subscribe", "sport", 2)+confirmation("subscribe", "news", 2),
			"Each channel gets a confirmation. A second SUBSCRIBE to one channel adds nothing to the count.")
		ann.do("PUBLISH weather rain", integer(0), counts)
		ann.do("PUBLISH sport goal", integer(1), counts)
		ann.do("PUBLISH news hello", integer(2), counts)
		bob.Expect(array("message", "news", "hello"), pushed)
		cat.Expect(array("message", "sport", "goal")+array("message", "news", "hello"), pushed)
		ann.expectWrongNumber("SUBSCRIBE", "PUBLISH news", "PUBLISH news a b")
	})
}

func TestRedis_05_NoMessageOvertakesTheConfirmation(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := dial(s, "ann")
		const publishes = 1000
		channels := []string{"SUBSCRIBE", "news"}
		for i := range 1000 { // they keep the server busy after it has added the first
			channels = append(channels, fmt.Sprint(i))
		}
		subscribe := array(channels...)
		for range 20 {
			bob := dial(s, "bob")
			ann.Send(strings.Repeat(request("PUBLISH news hello"), publishes))
			bob.Send(subscribe)
			bob.Expect(confirmation("subscribe", "news", 1), "A channel's messages come after the reply to SUBSCRIBE, even if somebody publishes at that moment.\n"+
				"Can a publisher find this client before that reply is in its queue?")
			for range publishes {
				ann.readInteger(counts)
			}
			bob.Close()
		}
	})
}

func TestRedis_05_ASubscriberStillSendsCommands(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), subscriber(s, "bob")
		bob.do("PING", array("pong", ""), "A subscriber's PING gets an array: pong, and the argument or an empty string.")
		bob.Send(request("GET k"))
		bob.expectError("-ERR Can't execute 'get'", "A subscriber may use only SUBSCRIBE, UNSUBSCRIBE and PING.")

		bob.Send("*2\r\n$4\r\nPING\r\n$2\r\nh")
		s.Settle()
		ann.do("PUBLISH news hello", integer(1), counts)
		bob.Expect(array("message", "news", "hello"), pushed)
		bob.Send("i\r\n")
		bob.Expect(array("pong", "hi"), "A message came in the middle of a request. The first half of the request must not be lost.")
	})
}

func TestRedis_05_UnsubscribingEndsTheMessages(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), subscriber(s, "bob")
		const cause = "UNSUBSCRIBE confirms each channel that it names, with how many the client has left."
		bob.do("SUBSCRIBE sport", confirmation("subscribe", "sport", 2), "A subscriber may add a channel.")
		bob.do("UNSUBSCRIBE news weather", confirmation("unsubscribe", "news", 1)+confirmation("unsubscribe", "weather", 1), cause)
		ann.do("PUBLISH news hello", integer(0), counts)
		bob.do("UNSUBSCRIBE", confirmation("unsubscribe", "sport", 0), "UNSUBSCRIBE with no argument names all of the client's channels.")
		bob.do("UNSUBSCRIBE", "*3\r\n"+bulk("unsubscribe")+null+integer(0), "With no channel at all, the confirmation has a null in its place.")
		bob.do("PING", pong, "A client with no channels is an ordinary client again.")

		subscriber(s, "cat").Close()
		subscriber(s, "dan").Reset()
		s.Until("Both subscribers have left, but PUBLISH still counts them.", func() bool {
			ann.Send(request("PUBLISH news anybody"))
			return ann.readInteger(counts) == 0
		})
	})
}

// article returns a numbered text of an eighth of a MiB.
func article(number int) string { return fmt.Sprint(number, strings.Repeat("x", mib/8)) }

func TestRedis_05_ASlowSubscriberDelaysNobodyAndLosesNothing(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := dial(s, "ann"), subscriber(s, "bob")
		const articles = 7 * 8
		for i := range articles {
			ann.Send(array("PUBLISH", "news", article(i)))
			ann.Expect(integer(1), heldUp+"\nAnd a subscriber that is less than 8 MiB behind must not be disconnected.")
		}
		bob.Send(request("UNSUBSCRIBE"))
		s.Settle()
		const cause = "A subscriber that is less than 8 MiB behind gets every message, in order.\n" +
			"The confirmation of its UNSUBSCRIBE comes after them."
		for i := range articles {
			bob.Expect(array("message", "news", article(i)), cause)
		}
		bob.Expect(confirmation("unsubscribe", "news", 0), cause)
	})
}

func TestRedis_05_ASubscriberTooFarBehindIsDisconnected(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob, cat := dial(s, "ann"), subscriber(s, "bob"), subscriber(s, "cat")
		// The server may hold 16 MiB, and the kernel holds some more.
		for i := range 40 * 8 {
			ann.Send(array("PUBLISH", "news", article(i)))
			count := ann.readInteger(heldUp)
			cat.Expect(array("message", "news", article(i)), heldUp)
			if count == 1 {
				bob.Drain("PUBLISH has stopped counting bob, but his connection is still open.")
				return
			}
		}
		s.Fail("bob has read nothing of 40 MiB, and PUBLISH still counts him. A subscriber that is too far behind must be\n" +
			"disconnected, even while a write to it is waiting. Otherwise it loses messages, or fills the server's memory.")
	})
}
