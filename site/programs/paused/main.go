// Paused holds the small programs in the book's tours of cancellation and channels.
// Each runs on one thread with a paused clock, so it prints the same every time.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/future"
)

var scenes = map[string]func(*future.Co){
	"torn": torn, "lent": lent, "abort": abort, "unstarted": unstarted,
	"slow": slow, "actor": actor, "stuck": stuck,
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || scenes[os.Args[1]] == nil {
		log.Fatalf("name one scene of %v", slices.Sorted(maps.Keys(scenes)))
	}
	if err := play(scenes[os.Args[1]]); err != nil {
		log.Fatal(err)
	}
}

func play(scene func(*future.Co)) error {
	rt, err := final.New(final.Config{CurrentThread: true, PausedClock: true})
	if err != nil {
		return fmt.Errorf("starting the runtime: %w", err)
	}
	defer rt.Close()
	_, err = final.BlockOn(rt, future.Do(scene))
	return err
}
