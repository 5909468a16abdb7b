package compile

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// source returns a file of the given package whose one body, in the named function,
// does what it is told.
func source(pkg, function, statements string) string {
	return fmt.Sprintf(`package %s

import "github.com/edo/edo/final/future"

// %s waits.
func %[2]s() future.Future[int] {
	return future.Async(func(co *future.Co) int {
		future.Await(co, future.Yield())
		%s
	})
}
`, pkg, function, statements)
}

// lineOf returns file:line for the first line of a file that has the given words.
func (p project) lineOf(name, words string) string {
	before, _, found := strings.Cut(p.read(name), words)
	require.True(p, found, words)
	return fmt.Sprintf("%s:%d", filepath.Base(name), strings.Count(before, "\n")+1)
}

func (p project) exists(name string) bool {
	_, err := os.Stat(p.path(name))
	return err == nil
}

func (plan *Plan) summary() (changes []string) {
	for _, c := range plan.Changes {
		changes = append(changes, []string{"create ", "update ", "remove ", "constrain "}[c.Kind]+filepath.Base(c.Path))
	}
	return changes
}

const appTest = `package app

import (
	"fmt"
	"runtime/debug"

	. "github.com/edo/edo/final/future"
	"github.com/edo/edo/final/futuretest"
)

func run(f Future[int]) (v int) {
	defer func() {
		if recover() != nil {
			debug.PrintStack()
		}
	}()
	task := futuretest.New(Func[int](func(cx *Context) Poll[int] {
		defer func() {
			if p := recover(); p != nil {
				debug.PrintStack()
				panic(p)
			}
		}()
		return f.Poll(cx)
	}))
	for ready := false; !ready; {
		v, ready = task.Poll()
	}
	return v
}

func Example() {
	f := Async(func(co *Co) int { return Await(co, windows()) + Await(co, tagged()) + Await(co, native()) })
	fmt.Printf("%T %d\n", f, run(f)+run(faulty())+run(after()))
	// Output: *app.exampleMachine 111
}
`

func TestFilesAsPeopleKeepThem(t *testing.T) {
	p := newProject(t)
	asOnWindows := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	native, licence := "native_"+runtime.GOOS+".go", "// A licence.\n\n"
	windows := source("app", "windows", "return len(`\n`)")
	tagged := source("app", "tagged", "return 10")
	faulty := source("app", "faulty", "defer func() {}()\n\n\n\t\tif true { var none []int; _ = none[0] }\n\t\treturn 0") +
		"\n// after follows a body.\nfunc after() future.Future[int] {\n\treturn future.Func[int](func(*future.Context) future.Poll[int] { panic(1) })\n}\n"
	untouched := map[string]string{
		"plain.go":       "package app\n",
		"own.go":         "//go:build !edo\n\npackage app\n",
		"own.edo.go":     "//go:build edo\n\npackage app\n",
		"other_plan9.go": source("app", "other", "return 0"),
		"old.go":         "//go:build go1.21\n\n" + source("app", "old", "return 0"),
		"legacy.go":      "//go:build !never\n// +build !never\n\n" + source("app", "legacy", "return 0"),
	}
	for name, text := range untouched {
		p.write(name, text)
	}
	p.write("saved on windows.go", "\ufeff"+asOnWindows(windows))
	p.write("tagged.go", licence+"//go:build !never || ever\n\n"+tagged)
	p.write(native, source("app", "native", "return 100"))
	p.write("faulty.go", faulty)
	p.write("app_test.go", appTest)
	require.NoError(t, os.Chmod(p.path("tagged.go"), 0o600))
	mode := func() os.FileMode {
		info, err := os.Stat(p.path("tagged.go"))
		require.NoError(t, err)
		return info.Mode()
	}
	private := mode() // Windows does not keep all of it

	plan := p.compile("./...")
	assert.Equal(t, 5, plan.Lowered)
	require.Len(t, plan.Warnings, 2)
	assert.Contains(t, plan.Warnings[0].Reason, "+build")
	assert.Contains(t, plan.Warnings[1].Reason, "go1.21")
	for name, text := range untouched {
		assert.Equal(t, text, p.read(name))
	}
	assert.Equal(t, "\ufeff"+asOnWindows("//go:build !edo\n\n"+windows), p.read("saved on windows.go"))
	assert.Equal(t, licence+"//go:build (!never || ever) && !edo\n\n"+tagged, p.read("tagged.go"))
	assert.Contains(t, p.read("tagged.edo.go"), "\n//go:build (!never || ever) && edo\n")
	assert.Equal(t, private, mode())

	// A checkout may change the line endings of either file.
	p.write("faulty.go", asOnWindows(p.read("faulty.go")))
	p.write("faulty.edo.go", asOnWindows(p.read("faulty.edo.go")))
	assert.Empty(t, p.compile(".").summary())

	out := p.goCommand("test", "-vet=off", "-v", "-tags", "edo", ".")
	assert.Contains(t, out, "--- PASS: Example")
	assert.Contains(t, out, p.lineOf("faulty.go", "none[0]")+" ")
	assert.Contains(t, out, p.lineOf("faulty.go", "panic(1)")+" ")
	assert.Contains(t, out, p.lineOf("faulty.edo.go", "outcome = m.resume(cx)")+" ")
}

func TestStaleTwinsNeverRun(t *testing.T) {
	p := newProject(t)
	p.write("main.go", "package main\n\nfunc main() { println(\"ran\") }\n")
	for _, name := range []string{"edited", "deleted", "emptied", "restored", "elsewhere"} {
		p.write(name+".go", source("main", name, "return 1"))
	}
	p.compile(".")

	p.write("edited.go", strings.Replace(p.read("edited.go"), "return 1", "return 2", 1))
	out, err := p.tryGo("run", "-tags", "edo", ".")
	require.Error(t, err)
	assert.Contains(t, out, "the code generated from edited.go is stale: run `edo compile`")
	assert.NotContains(t, out, "ran\n")

	require.NoError(t, os.Remove(p.path("deleted.go")))
	out, err = p.tryGo("build", "-tags", "edo", ".")
	require.Error(t, err)
	assert.Contains(t, out, "pattern deleted.go: no matching files")

	p.write("added.go", source("main", "added", "return 1"))
	p.write("emptied.go", "//go:build !edo\n\npackage main\n")
	p.write("restored.go", "package main\n")
	p.write("elsewhere.go", strings.Replace(p.read("elsewhere.go"), "!edo", "never && !edo", 1))
	plan := p.compile(".")
	assert.Equal(t, []string{
		"create added.edo.go", "constrain added.go", "update edited.edo.go", "update emptied.edo.go",
		"remove restored.edo.go", "remove deleted.edo.go",
	}, plan.summary())
	assert.Equal(t, []string{p.path("elsewhere.edo.go")}, plan.Stranded)
	assert.False(t, p.exists("deleted.edo.go"))
}

func TestTwinOfTheLastSourceIsRemoved(t *testing.T) {
	p := newProject(t)
	p.write("gone.edo.go", header("gone.go")+"\n//go:build edo\n\npackage app\n")
	assert.Equal(t, []string{"remove gone.edo.go"}, p.compile(".").summary())
}

func TestNothingOfTheUsersIsLost(t *testing.T) {
	p := newProject(t)
	p.write("a.go", source("app", "a", "return 1"))
	plan, err := p.prepare(".")
	require.NoError(t, err)
	p.write("a.go", "package app // saved meanwhile\n")
	assert.ErrorContains(t, plan.Changes[1].Apply(), "a.go changed while it was being compiled")

	p.write("a.go", source("app", "a", "return 1"))
	p.write("a.edo.go", "package app // mine\n")
	_, err = p.prepare(".")
	assert.ErrorContains(t, err, "a.edo.go is in the way")
}

func TestBadRequestsAreExplained(t *testing.T) {
	p := newProject(t)
	p.write("a.go", source("app", "a", "return missing"))
	for pattern, words := range map[string]string{
		".":         "a.go:9:10: undefined: missing",
		"./nowhere": "nowhere",
		machinePath: "belongs to another module",
	} {
		_, err := p.prepare(pattern)
		assert.ErrorContains(t, err, words)
	}
}

func TestTwinsKeepTheOrderOfTheFiles(t *testing.T) {
	p := newProject(t)
	write := func(name, function string) {
		text := strings.Replace(source("app", function, "return 1"), "import", "import \"testing\"\nimport", 1)
		p.write(name, text+fmt.Sprintf(`
var _ = say("variable %[1]s")
func init() { say("init %[1]s") }
func Test_%[1]s(*testing.T) { say("test %[1]s") }
`, function))
	}
	p.write("say.go", "package app\nfunc say(s string) int { println(s); return 0 }\n")
	write("api.go", "api")
	write("api_test.go", "apiTest")
	write("api_test.gen_test.go", "genTest")
	write("odd.go", "odd")
	p.write("odd.gen.go", "package app\n")
	p.write("odd.go.bak.go", "package app\n")
	plan := p.compile(".")
	require.Len(t, plan.Warnings, 1)
	assert.Contains(t, plan.Warnings[0].Reason, "would change places with odd.go.bak.go")

	write("api.gen.go", "gen")
	out, err := p.tryGo("test", "-vet=off", "-tags", "edo")
	require.Error(t, err)
	assert.Contains(t, out, "api.gen.go is newer than api.edo.go")

	assert.Equal(t, []string{"create api.gen.edo.go", "constrain api.gen.go", "create api.go.edo.go", "remove api.edo.go"}, p.compile(".").summary())
	out, _, _ = strings.Cut(p.goCommand("test", "-vet=off", "-tags", "edo"), "PASS")
	assert.Equal(t, "variable gen,variable api,variable odd,variable genTest,variable apiTest,"+
		"init gen,init api,init odd,init genTest,init apiTest,test genTest,test apiTest,", strings.ReplaceAll(out, "\n", ","))

	require.NoError(t, os.Remove(p.path("api.go")))
	assert.Equal(t, []string{"remove api.go.edo.go"}, p.compile(".").summary())
}
