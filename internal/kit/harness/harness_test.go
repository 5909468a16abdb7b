package harness

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

const chapter = "testdata/book/chapters/02-second"

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "harness"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

func compile(flags ...string) (string, error) {
	binary := filepath.Join(scratch, "second"+strings.Join(flags, "")+".exe") // Windows needs the ending
	args := append([]string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary}, flags...)
	if out, err := exec.Command("go", append(args, "./"+chapter)...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return binary, nil
}

var compiled = sync.OnceValues(func() (string, error) { return compile() })

// book returns the command that tests a copy of the second chapter.
func book(t *testing.T, env ...string) *exec.Cmd {
	t.Helper()
	binary, err := compiled()
	require.NoError(t, err)
	dir := filepath.Join(t.TempDir(), "my [江户] work")
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/book")))
	cmd := exec.Command(binary)
	cmd.Dir = filepath.Join(dir, "chapters/02-second")
	cmd.Env = append(os.Environ(), env...)
	return cmd
}

func output(cmd *exec.Cmd, args ...string) (text string, passed bool) {
	cmd.Args = append(cmd.Args, args...)
	out, err := cmd.CombinedOutput()
	return string(out), err == nil
}

const soon = HangLimitEnv + "=200ms"

func TestEachFaultIsExplained(t *testing.T) {
	killed := "ended from outside (signal: killed)"
	if runtime.GOOS == "windows" {
		killed = "(exit status 1). os.Exit and log.Fatal do that, and so does Task Manager."
	}
	for fault, c := range map[string]struct{ env, want []string }{
		"panic":      {nil, []string{"The code panicked: oh no\n", "at chapters/02-second/faults.go:26, in Commit (step 2.2)", `panic("oh no")`, "from chapters/02-second/faults_test.go:"}},
		"goroutine":  {nil, []string{"panicked: elsewhere", "go func() {"}},
		"earlier":    {nil, []string{"index out of range", "return values[0]", "first.Head(nil)", "your step 1.1, from chapter 1"}},
		"recursion":  {nil, []string{"and never stops.\n      at chapters/02-second/faults.go:33, in Commit (step 2.2)"}},
		"unlock":     {nil, []string{"a lock that was not locked", "mu.Unlock()"}},
		"exit":       {nil, []string{"exit status 3", "os.Exit(3)"}},
		"exit0":      {nil, []string{"called os.Exit", "os.Exit(0)"}},
		"goexit":     {nil, []string{"called runtime.Goexit", "runtime.Goexit()"}},
		"signal":     {nil, []string{killed}},
		"receive":    {[]string{"VIRTUAL=1"}, []string{"Deadlock", "waits to receive from a channel", "<-make(chan int)"}},
		"leak":       {[]string{"VIRTUAL=1"}, []string{"left a goroutine behind", "waits to send on a channel"}},
		"relock":     {[]string{soon, "VIRTUAL=1"}, []string{"it is waiting", "a lock that is already held", "mu.Lock() // again"}},
		"loop":       {[]string{soon}, []string{"endless loop", "in Commit (step 2.2)"}},
		"nap":        {[]string{soon}, []string{"never finished", "time.Sleep(time.Millisecond)"}},
		"flood":      {[]string{soon}, []string{"again\n", "more lines were printed", "endless loop", `fmt.Println("again")`}},
		"memory":     {nil, []string{"Memory grew past 1 GB"}},
		"empty loop": {[]string{soon}, []string{"too slow.\n      at chapters/01-first/first.go:19, in Stay (step 1.1)"}},
	} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			text, passed := output(book(t, append(c.env, "FAULT="+fault, "MEANING=nobody holds the waker")...))
			t.Log(strings.ReplaceAll(text, "again\nagain\n", ""))
			assert.False(t, passed)
			for _, want := range append(c.want, "nobody holds the waker", "02-second.html#step-2-2") {
				assert.Contains(t, text, want)
			}
			assert.NotRegexp(t, `goroutine \d+ |earlier meaning|\+0x`, text)
			assert.Equal(t, 1, strings.Count(text, "--- FAIL"))
			assert.Less(t, strings.Count(text, "\n"), 25+strings.Count(text, "again\n"))
			assert.LessOrEqual(t, strings.Count(text, "\nagain"), headLines+tailLines+1)
		})
	}
}

func TestALoopThatPrintsIsNotWaiting(t *testing.T) {
	const (
		place      = "second.Commit()\n\t/my work/chapters/02-second/faults.go:62 +0x1\n"
		formatting = "goroutine 7 [runnable]:\n" + place
		writing    = "goroutine 7 [syscall]:\nos.(*File).Write(0x1)\n\t/go/src/os/file.go:1\n" + place
		napping    = "goroutine 7 [sleep]:\n" + place
	)
	explain := func(dumps ...string) string {
		return diagnose(step.ID{}, &result{alarm: &alarm{Kind: waiting, Dumps: dumps}}, testLog{})
	}
	assert.Contains(t, explain(formatting, writing, formatting), "keeps running")
	assert.Contains(t, explain(napping, writing, napping), "it is waiting")
}

func TestGrowthIsShownWhereItHelpsTheCollector(t *testing.T) {
	dump := "goroutine 7 [GC assist wait]:\nsecond.Commit()\n\t/my work/chapters/02-second/faults.go:62 +0x1\n"
	assert.Contains(t, diagnose(step.ID{}, &result{stop: tooBig, growth: dump}, testLog{}), "never stops.\n  at chapters/02-second/faults.go:62")
	assert.Contains(t, diagnose(step.ID{}, &result{stop: tooBig}, testLog{}), "adding to something, or starting goroutines", "with no dump")
}

func TestAGoroutineMayHaveLabels(t *testing.T) {
	for _, header := range []string{
		`goroutine 7 [select (durable), synctest bubble 1 labels:{"task": "a[1]"}]:`, // Go 1.26
		`goroutine 7 [select (durable), synctest bubble 1] {task: "a[1]"}:`,          // Go 1.27
	} {
		assert.Equal(t, []goroutine{{id: "7", state: "select", bubbled: true}}, parseStacks(header), header)
	}
}

func TestAPlaceMayBeOnAWindowsDrive(t *testing.T) {
	// Go writes the paths in a stack with forward slashes on every system.
	text := ExplainCrash("panic: oh\n\ngoroutine 7 [running]:\nmain.f()\n\tC:/Users/Ann Lee/projects/edo/projects/chat/hub.go:12 +0x1\n")
	assert.Equal(t, "The code panicked: oh\n  at projects/chat/hub.go:12", text)
}

func TestAPanicInAnAsyncBodyIsShownAtItsLine(t *testing.T) {
	text := ExplainCrash("panic: runtime error: index out of range\n\tin an async body, at /my work/projects/chat/hub.go:12 [recovered, repanicked]\n\n" +
		"goroutine 7 [running]:\nexecutor.Poll(0x1)\n\t/my work/chapters/02-executor/async.go:38 +0x1\n")
	assert.Equal(t, "The code panicked: runtime error: index out of range\n  at projects/chat/hub.go:12", text)
}

func TestAParkedThreadIsNotBlamed(t *testing.T) {
	text, _ := output(book(t, "FAULT=parked", "VIRTUAL=1"))
	assert.Contains(t, text, "in Park (step 1.1)")
	assert.Contains(t, text, "waits for a signal on a condition variable")
	assert.NotContains(t, text, "That is in your step")
}

func TestAFailedCheckPutsItsMessageFirst(t *testing.T) {
	want := `^--- FAIL: TestStep2_02_Commits \(.*\)
    the task was queued twice
      expected: 1
      actual  : 2
      \(faults_test.go:\d+\)
\s+Lesson: 02-second.html#step-2-2 .*edo hint.*
FAIL
$`
	text, _ := output(book(t, "FAULT=check"))
	assert.Regexp(t, want, text)
	text, _ = output(book(t, "FAULT=check", "FIRST=leak", "VIRTUAL=1"))
	assert.Regexp(t, want, text, "what a failed check leaves behind is not a second fault")

	text, _ = output(book(t, "FAULT=checks"))
	assert.Equal(t, maxEntries, strings.Count(text, "not so"), text)
	assert.Contains(t, text, "case bad)")
	assert.Contains(t, text, "and 7 more")
	assert.NotContains(t, text, "unwanted")
}

func TestCorrectCodePasses(t *testing.T) {
	text, passed := output(book(t, "FAULT=print"), "-test.run=02_Commits$")
	assert.True(t, passed, text)
	assert.Contains(t, text, "--- FAIL: not really\n")
	assert.Contains(t, text, "panic: nor this\n")
	assert.Less(t, len(text), 2*maxLine)

	text, passed = output(book(t, "FAULT=explore", soon), "-test.run=02_Commits$")
	assert.True(t, passed, "an exploration that goes on is not a hang: %s", text)

	text, passed = output(book(t, "FAULT=checks"), "-test.run=02_Commits$/fine")
	assert.True(t, passed, text)

	text, _ = output(book(t, "FAULT=skip"), "-test.v")
	assert.Equal(t, "PASS SKIP SKIP SKIP SKIP", verdicts(text))
	assert.Contains(t, text, "not on this system")
}

func verdicts(text string) string {
	var all []string
	for _, m := range regexp.MustCompile(`(?m)^--- (\w+)`).FindAllStringSubmatch(text, -1) {
		all = append(all, m[1])
	}
	return strings.Join(all, " ")
}

func TestOneFailureIsEnough(t *testing.T) {
	for want, env := range map[string][]string{
		"PASS FAIL SKIP SKIP SKIP": {"FAULT=panic"},
		"PASS FAIL SKIP FAIL FAIL": {"FAULT=panic", EveryStepEnv + "=1"},
		"PASS FAIL SKIP FAIL SKIP": {"FAULT=receive", EveryStepEnv + "=1", soon},
	} {
		text, _ := output(book(t, env...), "-test.v", "-test.count=2")
		assert.Equal(t, want+" "+want, verdicts(text), env)
	}
}

func TestLinesAreQuotedThroughALink(t *testing.T) {
	cmd := book(t, "FAULT=panic")
	chapters, elsewhere := filepath.Dir(cmd.Dir), filepath.Join(t.TempDir(), "elsewhere")
	require.NoError(t, os.Rename(chapters, elsewhere))
	err := os.Symlink(elsewhere, chapters)
	if _, missing := os.Stat(cmd.Dir); missing != nil && runtime.GOOS == "windows" {
		t.Skip("Windows makes links only in developer mode, and Wine makes none")
	}
	require.NoError(t, err)
	cmd.Env = append(cmd.Env, "PWD="+cmd.Dir) // as go test sets it
	text, _ := output(cmd)
	assert.Contains(t, text, `panic("oh no")`)
}

func TestBlanksAreNamedOnce(t *testing.T) {
	for _, c := range []struct{ file, body, id, run, verdicts, want string }{
		{"faults.go", "return n * 2", "2.1", "", "FAIL SKIP SKIP SKIP SKIP", "chapters/02-second/faults.go:16: write Double"},
		{"faults.go", "return n * 2", "2.1", "2_03", "FAIL", "Step 2.3 builds on the steps before it. Step 2.1 is not written yet."},
		{"../01-first/first.go", "return values[0]", "1.1", "", "FAIL SKIP SKIP SKIP SKIP", "Chapter 2 builds on chapter 1. Step 1.1 is"},
	} {
		cmd := book(t, EveryStepEnv+"=1")
		id, _ := step.ParseID(c.id)
		name := filepath.Join(cmd.Dir, c.file)
		src, err := os.ReadFile(name)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(name, []byte(strings.Replace(string(src), c.body, id.BlankBody(), 1)), 0o666))
		text, _ := output(cmd, "-test.v", "-test.run="+c.run)
		assert.Equal(t, c.verdicts, verdicts(text))
		assert.Contains(t, text, c.want)
		assert.Contains(t, text, filepath.Base(filepath.Dir(name))+".html#"+id.Anchor())
	}
}

func TestSettings(t *testing.T) {
	cmd := book(t, "FAULT=pid", InProcessEnv+"=1")
	text, _ := output(cmd, "-test.run=2_03")
	assert.Equal(t, fmt.Sprintln(cmd.Process.Pid)+"PASS\n", text)

	text, passed := output(book(t, HangLimitEnv+"=soon"))
	assert.False(t, passed)
	assert.Contains(t, text, "EDO_HANG_LIMIT=soon is not a length of time")
}

func TestTheChildEndsWithItsParent(t *testing.T) {
	// The child holds a connection, which ends when it is gone.
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	cmd := book(t, "FAULT=pid", "FIRST=loop", "CONNECT="+listener.Addr().String(), HangLimitEnv+"=1m")
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	require.NoError(t, err)
	child, err := os.FindProcess(pid)
	require.NoError(t, err)
	held, err := listener.Accept()
	require.NoError(t, err)
	defer held.Close()

	require.NoError(t, cmd.Process.Kill())
	_ = cmd.Wait()
	require.NoError(t, held.SetReadDeadline(time.Now().Add(30*time.Second)))
	if _, err := held.Read(make([]byte, 1)); os.IsTimeout(err) {
		_ = child.Kill()
		t.Fatal("the child outlived its parent")
	}
}

func TestAProcessHoldsWhatItHasTouched(t *testing.T) {
	const size = 64 << 20
	touched := bytes.Repeat([]byte{1}, size)
	assert.InDelta(t, 4*size, resident(os.Getpid()), 3*size)
	runtime.KeepAlive(touched)
}

func TestASilentChildIsEnded(t *testing.T) {
	cmd := book(t, InProcessEnv+"=1", "FAULT=loop")
	require.NoError(t, cmd.Start())
	assert.Equal(t, frozen, wait(cmd, new(pulse), 5*tick))
	assert.False(t, cmd.ProcessState.Success())
}
