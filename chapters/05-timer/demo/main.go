// Demo compares one goroutine for each sleep with the heap and the wheel. With the
// argument "stores" it measures what a timeout costs in each store, and with
// "accept" it waits for a client that never comes. With "replay" it follows four timers.
package main

import (
	"fmt"
	"os"
	"slices"

	reactor "github.com/edo/edo/chapters/04-reactor"
	"github.com/edo/edo/internal/kit/demo"
)

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 0:
		demo.Needs("5")
		compareSleeps()
	case slices.Equal(args, []string{"stores"}):
		demo.Needs("5")
		compareStores()
	case slices.Equal(args, []string{"accept"}):
		demo.Needs("5.10")
		acceptNobody()
	case slices.Equal(args, []string{"replay"}):
		demo.Needs("5")
		cascadeScene.Main()
	default:
		fmt.Fprintf(os.Stderr, "The demo takes no argument, \"stores\", \"accept\" or \"replay\", but was given %q.\n", args)
		os.Exit(2)
	}
}

func newReactor() *reactor.Reactor {
	r, err := reactor.New()
	exitOn(err)
	return r
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
