package wire

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

// The wrong answers of projects/chat and projects/redis test the rest of this package.

func TestOnlyForeignSocketsAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		`import "net"; var _ = net.Listen`:                      "net.Listen",
		`import n "net"; var _ n.ListenConfig`:                  "net.ListenConfig",
		`import "net"; var _ = net.FileConn`:                    "net.FileConn",
		`import _ "github.com/edo/edo/final"`:         "final/",
		`import _ "github.com/edo/edo/final/timer"`:   "final/",
		`import ("net"; _ "net/netip"); var _ = net.ErrClosed`:  "",
		`func f() { net := rt.Reactor; net.Listen("") } // net`: "",
	} {
		refusal := refuseImports(fstest.MapFS{
			"sub/a.go":      {Data: []byte("package a;" + source)},
			"a_test.go":     {Data: []byte(`package a; import "net"; var _ = net.Listen`)},
			"testdata/a.go": {Data: []byte(`package a; import "net"; var _ = net.Listen`)},
		})
		assert.Equal(t, want == "", refusal == "", source)
		assert.Contains(t, refusal, want, source)
	}
}

func TestOutputIsSplitIntoPrintsAndCrash(t *testing.T) {
	const (
		// Go 1.26 and Go 1.27 show labels differently.
		calm      = "goroutine 7 [running labels:{\"task\": \"a\"}]:\nmain.f()\n\t/a.go:1\n"
		panicking = "goroutine 8 [running] {task: a}:\npanic({0x1})\n\t/panic.go:2\nmain.g()\n\t/a.go:3\n"
		report    = "panic: oh\n\ngoroutine 9 [running]:\n"
	)
	var o output
	for _, piece := range []string{"listening on 127.0.", "0.1:7\n", "hello\n", calm, panicking, report} {
		_, _ = o.Write([]byte(piece))
	}
	prints, crash := o.split()
	assert.Equal(t, "127.0.0.1:7", o.address())
	assert.Equal(t, "listening on 127.0.0.1:7\nhello", prints)
	assert.Equal(t, panicking+"\n"+report, crash)
}

func TestADroppedBodyIsNotAStuckPanic(t *testing.T) {
	const top = "goroutine 8 [sync.Mutex.Lock]:\nmain.leave()\n\t/projects/chat/a.go:1\npanic({0x1})\n\t/panic.go:2\nf()\n\t"
	assert.Contains(t, stuckPanic(top+"/projects/chat/a.go:3\n"), "projects/chat/a.go:3")
	assert.Empty(t, stuckPanic(top+"/chapters/02-executor/coroutine.go:22\n"))
}

func TestALongMismatchIsShownWhereItBegins(t *testing.T) {
	start := strings.Repeat("x", 1000)
	c := &Client{Name: "ann", unread: []byte(start + "got")}
	text := c.contrast(start+"want", sharedPrefix(start+"want", c.unread))
	assert.Contains(t, text, "The first 1000 of 1004 bytes were right.")
	assert.Contains(t, text, `xwant"`)
	assert.Contains(t, text, `xgot"`)
}
