// Demo follows one read through the reactor, and measures an echo server with
// nothing to do. With the argument "serve", it runs that server for you to try;
// with "replay", it follows two tasks.
package main

import (
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	waker "github.com/edo/edo/chapters/03-waker"
	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/demo"
)

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		demo.Needs("4")
		followOneRead()
		fmt.Println()
		measureAnIdleServer()
	case slices.Equal(args, []string{"serve"}):
		demo.Needs("4")
		r, l := listen()
		client := "nc " + strings.Replace(l.Addr(), ":", " ", 1)
		if runtime.GOOS == "windows" { // it has no nc, and this client needs none of chapter 7's steps
			client = "go run ./chapters/07-budget/demo talk " + l.Addr()
		}
		fmt.Println("Echoing until Ctrl-C. In another terminal, try:", client)
		e := waker.NewExecutor(r)
		check(reactor.BlockOn(e, serve(e, l)))
	case slices.Equal(args, []string{"replay"}):
		demo.Needs("4.12")
		socketsScene.Main()
	default:
		fmt.Fprintf(os.Stderr, "The demo takes no argument, \"serve\" or \"replay\", but was given %q.\n", args)
		os.Exit(2)
	}
}

// listen returns a new reactor, and a listener on a port that the kernel picks.
func listen() (*reactor.Reactor, *reactor.Listener) {
	r, err := reactor.New()
	check(err)
	l, err := r.Listen("127.0.0.1:0")
	check(err)
	return r, l
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
