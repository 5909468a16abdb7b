// Live holds the programs in the book's tours that need real threads, sockets or
// time. Those that can run on a paused clock are in ../paused.
package main

import (
	"log"
	"maps"
	"os"
	"slices"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

var scenes = map[string]func(){
	"request": request,
	"rescue":  rescue, "abandon": abandon, "crowd": crowd,
	"dormant": dormant, "order": order, "refused": refused, "deep": deep,
	"pinned": pinned, "locked": locked, "crash": crash,
	"adder": adder, "nested": nested, "web": web, "weigh": weigh,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || scenes[os.Args[1]] == nil {
		log.Fatalf("name one scene of %v", slices.Sorted(maps.Keys(scenes)))
	}
	scenes[os.Args[1]]()
}

// play runs body as a task on a new runtime, and then closes that.
func play(config final.Config, body func(co *future.Co)) {
	rt := must(final.New(config))
	defer rt.Close()
	must(final.BlockOn(rt, future.Do(body)))
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
