package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/wire"
)

func TestChat_02_OneReadMayHoldSeveralLines(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := connect(wire.Start(t), "ann")
		ann.Send("ann kitchen\none\ntwo\nthr")
		ann.Expect("* ann joined\nann: one\nann: two\n", "One read may hold several lines, and each of them counts.")
		ann.Send("ee\n")
		ann.Expect("ann: three\n", "A read may end in the middle of a line. That piece must be kept for the next read.")
	})
}

func TestChat_02_ALineMayComeInPieces(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann, bob := join(s, "ann", "kitchen"), connect(s, "bob")
		bob.Trickle("bob kitchen\n")
		hear("* bob joined\n", "A line is complete only at its \\n, however many reads that takes.", bob, ann)
		ann.Trickle("江戸")
		bob.Send("me first\n")
		hear("bob: me first\n", "Each client has an unfinished line of its own, and nobody waits for it.", ann, bob)
		ann.Send("!\n")
		hear("ann: 江戸!\n", "A read may end even inside a character. Keep bytes, not runes.", ann, bob)
	})
}

func TestChat_02_OnlyTheEndingIsRemoved(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		ann := join(wire.Start(t), "ann", "kitchen")
		const ending = "A line may end in \\r\\n, even if the two bytes come in different reads. The server sends only \\n."
		ann.Send("one\r\n")
		ann.Expect("ann: one\n", ending)
		ann.Trickle("two\r\n")
		ann.Expect("ann: two\n", ending)
		ann.Send("three\r\r\n")
		ann.Expect("ann: three\r\n", "The ending has only one \\r. Another before it is a part of the line.")
		ann.Send("  a\rb 100%d \n\n")
		ann.Expect("ann:   a\rb 100%d \nann: \n", "Apart from its ending, a line is passed on unchanged, even if it is empty.")
	})
}

func TestChat_02_ALongLineIsRefused(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		bob := join(s, "bob", "kitchen", ann)
		longest := strings.Repeat("x", 1024)
		ann.Send(longest + "\r")
		s.Settle()
		ann.Send("\n")
		hear("ann: "+longest+"\n", "A line of 1,024 bytes is allowed. Its ending does not count.", ann, bob)
		const cause = "A line of more than 1,024 bytes gets one error. No part of it reaches the room, and the next line does."
		for _, line := range []string{longest + "y", strings.Repeat(longest, 20)} {
			ann.Send(line + "\nsorry\n")
			ann.Expect("! line too long\n", cause)
			hear("ann: sorry\n", cause, ann, bob)
		}
	})
}

func TestChat_02_AnEndlessLineIsNotKept(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		s := wire.Start(t)
		ann := join(s, "ann", "kitchen")
		before := s.Heap()
		ann.Send(strings.Repeat("x", 24*mib))
		s.Settle()
		if grown := s.Heap() - before; grown > 4*mib {
			s.Fail(fmt.Sprintf("The server keeps a line that is already too long: its memory grew by %d MiB.", grown/mib))
		}
		ann.Send("\nsorry\n")
		ann.Expect("! line too long\nann: sorry\n", "However long a line is, it gets one error, and the next line counts.")
	})
}
