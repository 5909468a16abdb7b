package file_test

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/edo/edo/final"
	"github.com/edo/edo/final/file"
	"github.com/edo/edo/final/future"
	"github.com/edo/edo/final/internal/runtimetest"
	"github.com/edo/edo/final/internal/runtimetest/processtest"
	"github.com/edo/edo/final/timer"
)

func TestMain(m *testing.M) {
	processtest.Main(m, map[string]func(){
		"give up": func() {
			program(func(co *future.Co) {
				future.Await(co, timer.TryTimeout(10*time.Millisecond, file.New(os.Stdin).Read(make([]byte, 9))))
			})
			if runtime.GOOS == "windows" {
				_ = goleak.Find() // a read's goroutine is canceled only once it has begun to wait
			}
			fmt.Println("closed")
			var word string
			_, err := fmt.Scan(&word)
			fmt.Println(word, err)
		},
		"echo": func() {
			program(func(co *future.Co) {
				for in, buf := file.New(os.Stdin), make([]byte, 9); ; {
					read := in.Read(buf)
					early := future.Await(co, future.Select(future.Borrow(read), future.Yield()))
					future.Await(co, final.SpawnBlocking(co, func() error { _, err := fmt.Println("reading"); return err }))
					if !early.IsLeft {
						early.Left = future.Await(co, read)
					}
					fmt.Printf("%q %v\n", buf[:early.Left.Value], early.Left.Err)
				}
			})
		},
		"drop": func() {
			program(func(co *future.Co) {
				in := file.New(os.Stdin)
				defer in.Drop()
				fmt.Println(future.Await(co, timer.TryTimeout(10*time.Millisecond, in.Read(make([]byte, 9)))).Err != nil)
			})
			fmt.Println("closed")
		},
		"print": func() {
			program(func(co *future.Co) { future.Await(co, file.New(os.Stdout).Write([]byte("x"))) })
		},
	})
}

// program runs body on a runtime with one blocking thread, and closes that. The
// process's argument names a setting.
func program(body func(co *future.Co)) {
	setting := os.Args[len(os.Args)-1]
	rt, err := final.New(final.Config{
		MaxBlockingThreads: 1,
		CurrentThread:      setting == "CurrentThread",
		DisableIO:          setting == "DisableIO",
	})
	if err != nil {
		log.Fatal(err)
	}
	defer rt.Close()
	if _, err := final.BlockOn(rt, future.Do(body)); err != nil {
		log.Fatal(err)
	}
}

// converse starts cmd on stdin, and returns a check of the next line that it prints.
func converse(t *testing.T, cmd *exec.Cmd, stdin *os.File) (expect func(line string)) {
	r, w, err := os.Pipe()
	require.NoError(t, err)
	defer w.Close()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, w, w
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait(); r.Close() }) // the end of the test kills it
	hung := time.AfterFunc(runtimetest.Patience, func() { _ = cmd.Process.Kill() })
	t.Cleanup(func() { hung.Stop() })
	lines := bufio.NewScanner(r)
	return func(line string) {
		t.Helper()
		require.True(t, lines.Scan(), "no %q: %v", line, lines.Err())
		require.Equal(t, line, lines.Text())
	}
}

func enter(t *testing.T, keyboard *os.File, text string) {
	_, err := keyboard.WriteString(text)
	require.NoError(t, err)
}

func TestStdinOnAPipe(t *testing.T) {
	run := func(role string) (expect func(string), keyboard *os.File) {
		stdin, keyboard := osPipe(t)
		return converse(t, processtest.Self(t, role), stdin), keyboard
	}
	expect, keyboard := run("echo")
	expect("reading")
	enter(t, keyboard, "one\n")
	expect(`"one\n" <nil>`)
	expect("reading")
	keyboard.Close()
	expect(`"" EOF`)

	expect, keyboard = run("give up")
	expect("closed")
	enter(t, keyboard, "next\n")
	expect("next <nil>")

	expect, _ = run("drop")
	expect("true")
	expect("closed")
}
