package workspace

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/wine"
	"github.com/edo/edo/internal/workbook/booktest"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// commands are what a victim does, to a workspace in which the reader has work.
var commands = map[string]func(dir string) error{
	"start": func(dir string) error {
		if err := Create(dir, booktest.Source()); !errors.Is(err, ErrExists) {
			return err
		}
		return nil
	},
	"solve":   onWorkspace(func(w *Workspace) (Receipt, error) { return w.Solve(all) }),
	"reset":   onWorkspace(func(w *Workspace) (Receipt, error) { return w.Reset(all) }),
	"upgrade": onWorkspace((*Workspace).Upgrade),
}

func onWorkspace(do func(*Workspace) (Receipt, error)) func(string) error {
	return func(dir string) error {
		book, err := ReadBook(secondEdition())
		if err != nil {
			return err
		}
		w, err := book.Open(dir)
		if err == nil {
			_, err = do(w)
		}
		return err
	}
}

func TestMain(m *testing.M) {
	if command := os.Getenv("EDO_VICTIM"); command != "" {
		fmt.Println("starting")
		if err := commands[command](os.Args[1]); err != nil {
			panic(err)
		}
		return
	}
	os.Exit(m.Run())
}

// runVictim runs a command in a process that it kills after a delay. It
// returns how long the command ran for, and whether the kill came in time.
func runVictim(t *testing.T, command, dir string, delay time.Duration) (time.Duration, bool) {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.Command(self, dir)
	cmd.Env = append(os.Environ(), "EDO_VICTIM="+command, "GORACE=atexit_sleep_ms=0")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	_, err = bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	began := time.Now()
	defer time.AfterFunc(delay, func() { _ = cmd.Process.Kill() }).Stop()
	err = cmd.Wait()
	require.NotEqual(t, 2, cmd.ProcessState.ExitCode(), "it panicked") // a kill gives -1, or 1 on Windows
	return time.Since(began), err != nil
}

func visible(tree map[string]string) map[string]string {
	tree = maps.Clone(tree)
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasPrefix(name, stateDir) && name != recordFile })
	return tree
}

func TestAKillLosesNothing(t *testing.T) {
	enough := 20
	if wine.Running() { // where a process is slow to start
		enough = 5
	}
	for command, do := range commands {
		t.Run(command, func(t *testing.T) {
			prepare := func() (dir string, work []string) {
				if command == "start" {
					return booktest.Dir(t), nil
				}
				dir = fresh(t).Dir
				booktest.Replace(t, dir, sums, blank(1, 1), "return b + a")
				booktest.Replace(t, dir, "chapters/02-more/more.go", blank(2, 1), "return 3 * n")
				booktest.Replace(t, dir, "chapters/01-sums/sums_test.go", "seven was", "7 was")
				for _, name := range []string{sums, "chapters/02-more/more.go", "chapters/01-sums/sums_test.go"} {
					work = append(work, booktest.Read(t, dir, name))
				}
				return dir, work
			}
			dir, _ := prepare()
			whole, _ := runVictim(t, command, dir, time.Hour)
			want := visible(booktest.Tree(t, dir))

			random := rand.New(rand.NewPCG(1, 2))
			for kills := 0; kills < enough; {
				dir, work := prepare()
				if _, killed := runVictim(t, command, dir, time.Duration(random.Int64N(int64(whole)))); !killed {
					whole = max(whole*9/10, 1)
					continue
				}
				kills++
				require.NoError(t, os.MkdirAll(dir, 0o777))
				tree := booktest.Tree(t, dir)
				assert.Subset(t, slices.Collect(maps.Values(tree)), work)
				for name, text := range tree {
					if strings.HasSuffix(name, ".go") {
						_, err := rewrite.Parse(name, []byte(text))
						assert.NoError(t, err, "a file was left half written")
					}
				}
				require.NoError(t, do(dir))
				assert.Equal(t, want, visible(booktest.Tree(t, dir)), "running it again must finish the job")
			}
		})
	}
}

func TestASaveBetweenReadingAndWritingIsPlannedFor(t *testing.T) {
	w := fresh(t)
	saved := false
	_, err := w.transact("test", func() ([]change, []string, error) {
		before := booktest.Read(t, w.Dir, sums)
		if !saved {
			saved = true
			booktest.Write(t, w.Dir, sums, "saved")
		}
		return []change{{name: sums, before: []byte(before), after: []byte(before + " and changed")}}, nil, nil
	})
	require.NoError(t, err)
	assert.Equal(t, "saved and changed", booktest.Read(t, w.Dir, sums))
}

func TestASaveIntoAFileThatWasAlreadyOpenIsKept(t *testing.T) {
	w := fresh(t)
	booktest.Replace(t, w.Dir, sums, blank(1, 1), "return 0")
	editor, err := os.OpenFile(w.Path(sums), os.O_WRONLY|os.O_APPEND, 0)
	require.NoError(t, err)
	defer editor.Close()
	receipt, err := w.Solve(all)
	if runtime.GOOS == "windows" { // there an open file cannot be moved
		require.ErrorIs(t, err, errInUse)
		assert.ErrorContains(t, err, w.Path(sums))
		assert.Contains(t, booktest.Read(t, w.Dir, sums), "return 0")
		assert.Empty(t, booktest.Tree(t, w.Path(keptDir)))
		return
	}
	require.NoError(t, err)
	_, err = editor.WriteString(helper)
	require.NoError(t, err)
	assert.Contains(t, booktest.Read(t, w.Dir, receipt.Kept[0]), helper)
}

func TestAFileThatIsOpenForAMomentIsWaitedFor(t *testing.T) {
	w := fresh(t)
	for _, name := range []string{sums, recordFile} {
		scanner, err := os.Open(w.Path(name))
		require.NoError(t, err)
		time.AfterFunc(patience/10, func() { scanner.Close() })
	}
	require.NoError(t, os.Chmod(w.Path(recordFile), 0o444))
	require.NoError(t, commands["upgrade"](w.Dir))
	require.NoError(t, commands["solve"](w.Dir))
	assert.Contains(t, booktest.Read(t, w.Dir, sums), "a + b")
}

func TestACommandFinishesASwapThatWasStopped(t *testing.T) {
	const shelf, more = keptDir + "/20260131-235959-solve/", "chapters/02-more/more.go"
	w := fresh(t)
	mine := booktest.Read(t, w.Dir, sums) + helper
	booktest.Write(t, w.Dir, shelf+sums+".txt"+nextText, mine)
	require.NoError(t, os.Rename(w.Path(sums), w.Path(shelf+sums+".txt")))
	booktest.Write(t, w.Dir, shelf+more+".txt"+nextText, "its old file has not left")
	before := booktest.Read(t, w.Dir, more)

	_, err := w.Upgrade()
	require.NoError(t, err)
	assert.Equal(t, mine, booktest.Read(t, w.Dir, sums))
	assert.Equal(t, before, booktest.Read(t, w.Dir, more))
	assert.Len(t, booktest.Tree(t, w.Path(keptDir)), 1)
}

func TestAStoppedSwapIsFinishedThroughALink(t *testing.T) {
	booktest.NeedLinks(t)
	const shelf = keptDir + "/20260131-235959-solve/"
	w := fresh(t)
	mine := booktest.Read(t, w.Dir, sums) + helper
	booktest.Write(t, w.Dir, shelf+sums+".txt"+nextText, mine)
	require.NoError(t, os.Rename(w.Path(sums), w.Path(shelf+sums+".txt")))
	require.NoError(t, os.Symlink(filepath.FromSlash("../../elsewhere.txt"), w.Path(sums)))

	_, err := w.Upgrade()
	require.NoError(t, err)
	assert.Equal(t, mine, booktest.Read(t, w.Dir, "elsewhere.txt"))
}

func TestASaveDuringAMoveToAnotherDiskIsKept(t *testing.T) {
	dir := t.TempDir()
	from, to := filepath.Join(dir, "from"), filepath.Join(dir, "to")
	booktest.Write(t, dir, "from", "old")
	across := func(name, target string) error {
		if name == from {
			return errOtherDisk
		}
		booktest.Write(t, dir, "from", "saved") // the copy has been made
		return renameOver(name, target)
	}
	require.ErrorIs(t, moveBy(across, from, to), errStale)
	assert.Equal(t, map[string]string{"from": "saved", "to": "old"}, booktest.Tree(t, dir))
	require.NoError(t, moveBy(across, from, to))
	assert.Equal(t, map[string]string{"to": "saved"}, booktest.Tree(t, dir))
}

func TestNamesThatDifferOnlyInCase(t *testing.T) {
	w := fresh(t)
	require.NoError(t, os.Rename(w.Path(sums), w.Path("chapters/01-sums/Sums.go")))
	before := booktest.Tree(t, w.Path("chapters"))
	_, err := w.Upgrade()
	require.NoError(t, err)
	assert.Equal(t, before, booktest.Tree(t, w.Path("chapters")))

	part := begin(t, w, "twice")
	booktest.Write(t, w.Dir, "projects/twice/Floor.go", "package twice // mine")
	before = booktest.Tree(t, w.Path("projects"))
	_, err = w.SolvePart(part)
	require.NoError(t, err)
	shelves, err := w.Shelves()
	require.NoError(t, err)
	_, err = w.Restore(shelves[0])
	require.NoError(t, err)
	assert.Equal(t, before, booktest.Tree(t, w.Path("projects")))
}

// The editor saves by renaming, as most do, once in each run of a command.
func TestASaveThatRacesACommandIsKept(t *testing.T) {
	w := fresh(t)
	starter := booktest.Read(t, w.Dir, sums)
	random := rand.New(rand.NewPCG(3, 4))
	span := time.Millisecond
	for round := range 60 {
		booktest.Write(t, w.Dir, sums, starter)
		mark := fmt.Sprintf("// save %d.\n", round)
		booktest.Write(t, w.Dir, "saving", starter+"\n"+mark)
		delay, began := time.Duration(random.Int64N(int64(span))), time.Now()
		var editor sync.WaitGroup
		editor.Go(func() {
			time.Sleep(delay)
			assert.NoError(t, move(w.Path("saving"), w.Path(sums)))
		})
		receipt, err := w.Solve(only("1.1"))
		span = time.Since(began)
		editor.Wait()
		require.NoError(t, err)
		if !strings.Contains(booktest.Read(t, w.Dir, sums), mark) {
			require.Len(t, receipt.Kept, 1)
			assert.Contains(t, booktest.Read(t, w.Dir, receipt.Kept[0]), mark)
			assert.Contains(t, strings.Join(receipt.Notes, ""), receipt.Kept[0], "the reader must be told")
		}
	}
}
