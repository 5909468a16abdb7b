package scene

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/edo/edo/internal/kit/harness"
	"github.com/edo/edo/internal/kit/replay"
)

// journalEnv names the file in which the scene's own process notes each event as
// it happens, so that a crash or a hang loses none.
const journalEnv = "EDO_JOURNAL"

// A Scene is a short program, and the board that it is shown on.
type Scene struct {
	Name, Title string
	Board       []replay.Panel
	Untimed     bool // time does not matter, so no clock is shown
	Play        func(*Recorder)
}

// An entry is one line of the journal. It has one field that is not zero.
type entry struct {
	Event *replay.Event
	Fault string // of the latest event
	Still bool   // the latest event is the one to print
	End   bool
}

// Main plays s, and ends the program, with status 1 if the run broke a rule. It
// prints the sentences, or writes the replay to the file that replay.FileEnv names.
// It is called from a chapter's demo folder.
func (s Scene) Main() {
	output := os.Getenv(replay.FileEnv)
	if output != "" {
		output, _ = filepath.Abs(output)
	}
	// From the chapter's folder, the harness can quote the reader's lines.
	_, caller, _, _ := runtime.Caller(1)
	if chapter := filepath.Dir(filepath.Dir(caller)); os.Chdir(chapter) == nil {
		_ = os.Setenv("PWD", chapter)
	}

	// Go gives its virtual clock only to a test, so the program runs as a test.
	play := func(t *testing.T) {
		played, err := s.contain(t)
		if err == nil && output != "" {
			err = os.WriteFile(output, played.JSON(), 0o666)
		} else if err == nil {
			printEvents(played)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "The scene cannot be played:", err)
			os.Exit(2)
		} else if played.FirstFault() >= 0 {
			os.Exit(1)
		}
		os.Exit(0)
	}
	everything := func(_, _ string) (bool, error) { return true, nil }
	testing.Main(everything, []testing.InternalTest{{Name: "Replay", F: play}}, nil, nil)
}

// contain plays s in a second process, and reads the journal that it leaves.
func (s Scene) contain(t *testing.T) (*replay.Replay, error) {
	if os.Getenv(journalEnv) == "" {
		file, err := os.CreateTemp("", "edo-journal-")
		if err != nil {
			return nil, err
		}
		defer os.Remove(file.Name())
		if err := errors.Join(file.Close(), os.Setenv(journalEnv, file.Name())); err != nil {
			return nil, err
		}
	}
	journal, err := os.OpenFile(os.Getenv(journalEnv), os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer journal.Close()
	diagnosis, err := harness.Contain(t, func() { s.record(t, journal) })
	if err != nil {
		return nil, err
	}
	return s.read(io.NewSectionReader(journal, 0, 1<<30), diagnosis), nil
}

// record plays s until it ends or is stopped.
func (s Scene) record(t *testing.T, journal io.Writer) {
	r := &Recorder{journal: json.NewEncoder(journal), flagged: map[string]bool{}, stopped: make(chan struct{})}
	go synctest.Test(t, func(*testing.T) {
		if !s.Untimed {
			r.start = time.Now()
		}
		s.Play(r)
		r.Stop()
	})
	<-r.stopped
}

// read makes a replay of a journal. If that has no end, the diagnosis says why.
func (s Scene) read(journal io.Reader, diagnosis string) *replay.Replay {
	r := &replay.Replay{Name: s.Name, Title: s.Title, Board: s.Board}
	for lines := json.NewDecoder(journal); ; {
		var e entry
		if lines.Decode(&e) != nil {
			break
		}
		switch last := len(r.Events) - 1; {
		case e.End:
			return r
		case e.Event != nil:
			r.Events = append(r.Events, *e.Event)
		case e.Still:
			r.Still = cmp.Or(r.Still, last)
		default:
			blame(r, e.Fault)
		}
	}
	fault, detail, _ := strings.Cut(cmp.Or(diagnosis, "The code called os.Exit."), "\n")
	r.Events = append(r.Events, replay.Event{Who: "edo", Text: stops, Detail: strings.TrimLeft(detail, "\n")})
	blame(r, fault)
	return r
}

// blame adds a fault to the latest event. After the first, right code can break a rule too.
func blame(r *replay.Replay, fault string) {
	first, e := r.FirstFault(), &r.Events[len(r.Events)-1]
	if first >= 0 && e.Fault == "" {
		e.Fault = fmt.Sprintf("This may come from event %d.", first+1)
	}
	e.Fault = strings.TrimSpace(e.Fault + " " + fault)
}

func printEvents(r *replay.Replay) {
	plain := strings.NewReplacer("`", "")
	for _, e := range r.Events {
		fmt.Printf("%9s  %-9s %s\n", e.Clock, e.Who, plain.Replace(e.Text))
		if e.Fault != "" {
			fmt.Printf("%9s  %-9s %s\n", "", "WRONG", plain.Replace(e.Fault))
		}
		if e.Detail != "" {
			fmt.Printf("\n%s\n", e.Detail)
		}
	}
	fmt.Println("\nTo see this in pictures, run `edo trace` with the chapter's number.")
}
