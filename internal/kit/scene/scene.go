package scene

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/edo/edo/internal/kit/replay"
)

// patience is how much real time a scene may take. One needs a few milliseconds.
const patience = 20 * time.Second

// A Scene is a short program, and the board that it is shown on.
type Scene struct {
	Name, Title string
	Board       []replay.Panel
	Untimed     bool // time does not matter, so no clock is shown
	Play        func(*Recorder)
}

// Main plays s, and ends the program. It prints the sentences, or writes the
// replay to the file that replay.FileEnv names.
func (s Scene) Main() {
	// Go gives its virtual clock only to a test, so the program runs as a test.
	play := func(t *testing.T) {
		recorded, err := s.record(t, patience)
		if file := os.Getenv(replay.FileEnv); file != "" {
			err = errors.Join(err, os.WriteFile(file, recorded.JSON(), 0o666))
		} else {
			for _, e := range recorded.Events {
				fmt.Printf("%9s  %-9s %s\n", e.Clock, e.Who, strings.ReplaceAll(e.Text, "`", ""))
			}
			fmt.Println("\nTo see this in pictures, run `edo trace` with the chapter's number.")
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "The scene did not reach its end:", err)
			os.Exit(1)
		}
		os.Exit(0)
	}
	everything := func(_, _ string) (bool, error) { return true, nil }
	testing.Main(everything, []testing.InternalTest{{Name: "Replay", F: play}}, nil, nil)
}

// record plays s. If the code under it goes wrong, the replay is what happened
// until then, with the error as its last event.
func (s Scene) record(t *testing.T, patience time.Duration) (*replay.Replay, error) {
	r := &Recorder{replay: replay.Replay{Name: s.Name, Title: s.Title, Board: s.Board}, full: make(chan struct{})}
	ended := make(chan error, 2)
	var bubble sync.WaitGroup
	t.Cleanup(bubble.Wait) // Main exits first, since a stuck scene never ends
	bubble.Go(func() {
		defer func() {
			if recover() != nil { // synctest's report of a deadlock
				ended <- errors.New("every thread is asleep, and nothing is left to wake one")
			}
		}()
		synctest.Test(t, func(*testing.T) {
			defer func() {
				if cause := recover(); cause != nil {
					ended <- fmt.Errorf("panic: %v", cause)
				}
			}()
			if !s.Untimed {
				r.start = time.Now()
			}
			s.Play(r)
			ended <- nil
		})
	})

	var err error
	select {
	case err = <-ended:
	case <-r.full:
		err = fmt.Errorf("it is still going after %d events", maxEvents)
	case <-time.After(patience):
		err = fmt.Errorf("it is stuck in a loop, on a lock or in a system call, after %s", patience)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	recorded := r.replay
	if err != nil {
		recorded.Events = append(slices.Clip(recorded.Events), replay.Event{Who: "edo", Text: fmt.Sprintf("The run stops here: %v.", err)})
	}
	return &recorded, err
}
