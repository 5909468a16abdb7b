package second

import (
	"fmt"
	"log"
	"net"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/atomic"
	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/explore"
	"github.com/edo/edo/internal/kit/harness"
)

func TestStep2_01_Doubles(t *testing.T) {
	harness.Run(t, func(t *testing.T) { require.Equal(t, 4, Double(2)) })
}

func TestStep2_02_Commits(t *testing.T)      { commit(t) }
func TestStep2_02_CommitsAgain(t *testing.T) { commit(t) }
func TestStep2_03_Commits(t *testing.T)      { commit(t) }
func TestStep2_04_Commits(t *testing.T)      { commit(t) }

func loseAnUpdate(s *explore.Scenario) {
	var count atomic.Int32
	for _, name := range []string{"left", "right"} {
		s.Go(name, func() {
			seen := count.Load()
			fmt.Println(name, "saw", seen)
			count.Store(seen + 1)
			log.Print("stored")
		})
	}
	s.Wait()
	if count.Load() != 2 && os.Getenv("MENDED") == "" {
		s.Failf("an update was lost")
	}
}

func commit(t *testing.T) {
	run := harness.Run
	if os.Getenv("VIRTUAL") != "" {
		run = harness.RunVirtual
	}
	run(t, func(t *testing.T) {
		harness.IfStuck("an earlier meaning")
		harness.IfStuck(os.Getenv("MEANING"))
		fault := os.Getenv("FAULT")
		switch fault {
		case "check":
			Commit(os.Getenv("FIRST"))
			require.Equal(t, uint(1), uint(2), "the task was queued twice")
		case "checks":
			t.Run("fine", func(t *testing.T) { t.Log("unwanted") })
			t.Run("bad", func(t *testing.T) {
				for range 10 {
					assert.True(t, false, "not so")
				}
			})
		case "skip":
			t.Skip("not on this system")
		case "explore":
			for start := demo.CPUTime(); demo.CPUTime()-start < 500*time.Millisecond; {
				explore.Search(explore.Options{}, func(*explore.Scenario) {})
			}
		case "explore for ever":
			for {
				explore.Search(explore.Options{}, func(*explore.Scenario) {})
			}
		case "lost update":
			explore.Check(t, explore.Options{}, func(*explore.Scenario) { fmt.Println("warming up") })
			explore.Check(t, explore.Options{Preemptions: 1}, loseAnUpdate)
		case "pid":
			if address := os.Getenv("CONNECT"); address != "" {
				conn, err := net.Dial("tcp4", address)
				require.NoError(t, err)
				defer conn.Close()
			}
			fmt.Println(os.Getpid())
			Commit(os.Getenv("FIRST"))
		case "signal":
			self, _ := os.FindProcess(os.Getpid())
			self.Kill()
		}
		Commit(fault)
	})
}
