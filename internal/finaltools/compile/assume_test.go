package compile

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A drift is a change to one file that gives a body in another a new meaning. In its texts,
// X stands for a name of its own.
type drift struct {
	name, before, after string
	outer, body         string // the statements before the body, and in it
	beside              string // declarations in the body's file
}

const (
	byValue   = "type X struct{ n int }; func (x X) Add() { x.n++ }"
	byPointer = "type X struct{ n int }; func (x *X) Add() { x.n++ }"
	ownLeaf   = "func (l *XLeaf) Poll(*future.Context) future.Poll[int] { %s; return future.Ready(1) }"
)

// stopped are the drifts after which the twin must not build.
var stopped = []drift{
	{name: "receiver", before: byValue, after: byPointer, outer: "var x X", body: "x.Add()"},
	{name: "receiverOutside", before: byValue, after: byPointer, outer: "var x X; defer x.Add()", body: "show(x)"},
	{name: "receiverInLoop", before: byValue, after: byPointer, body: "for range 2 { var x X; yield; show(x.Add) }"},
	{name: "receiverOfPart", before: byValue, after: byPointer, outer: "var x struct{ a [2]X }", body: "x.a[1].Add()"},
	{name: "receiverElsewhere", outer: "var x lib.X", body: "x.Add()"},
	{name: "hiddenMethod", after: "func (*X) String() string { return `` }", beside: "type X struct{ time.Time }", outer: "var x X", body: "show(x.String())"},
	{name: "fieldToMethod", before: "type X struct{ Add func() }", after: byPointer, outer: "var x X", body: "x.Add()"},
	{name: "pointerToStruct", before: "type X struct{ p *struct{ n int } }", after: "type X struct{ p struct{ n int } }", outer: "var x X", body: "x.p.n++"},
	{name: "sliceToArray", before: "type X []int", after: "type X [1]int", outer: "var x X", body: "x[0]++"},
	{name: "mapToArray", before: "type X struct{ m map[int]int }", after: "type X struct{ m [1]int }", outer: "var x X", body: "x.m[0]++"},
	{name: "slicedArray", before: "type X struct{ s []int }", after: "type X struct{ s [1]int }", outer: "var x X", body: "clear(x.s[:])"},
	{name: "fieldType", before: "func X() error { return nil }", after: "func X() *time.ParseError { return nil }", body: "err := X(); yield; show(err == nil)"},
	{name: "captureType", before: "func X() error { return nil }", after: "func X() *time.ParseError { return nil }", outer: "err := X()", body: "show(err == nil)"},
	{name: "temporaryType", before: "func X() []int { return nil }", after: "type XS []int; func X() XS { return nil }", body: "show(X(), yield)"},
	{name: "deferredType", before: "var X []int", after: "type XS []int; var X XS", body: "defer show(X)"},
	{name: "receivedType", before: "var X chan error", after: "var X chan *time.ParseError", body: "select { case err := <-X: show(err == nil); yield }"},
	{name: "arrayLength", before: "const X = 1", after: "const X = 2", body: "var a [X]int; yield; show(a)"},
	{name: "resultLength", before: "const X = 1", after: "const X = 2", body: "show(future.Async(func(*future.Co) (a [X]int) { return }))"},
	{name: "constantKind", before: "const X = 1.0", after: "const X = 1", body: "x := X; yield; show(x / 2)"},
	{name: "counterType", before: "const X time.Month = 2", after: "const X = 2", body: "for i := range X { show(i); yield }"},
	{name: "constantToVariable", before: "const X = 2", after: "var X = 2", body: "for range X { yield }"},
	{name: "deferredConstant", before: "const X = 2", after: "var X = 2", body: "defer show(X)"},
	{name: "typeToFunction", before: "type X int", after: "func X(int) int { return 0 }", body: "show(X(1), yield)"},
	{name: "sliceToMap", before: "type X []int", after: "type X map[int]int", body: "for i := range (X{1: 1}) { show(i); yield }"},
	{name: "arrayToSlice", before: "var X [2]int", after: "var X []int", body: "for range X { yield }"},
	{name: "stringToBytes", before: "var X string", after: "var X []byte", body: "for i := range X { show(i); yield }"},
	{name: "takesCo", before: "func X(future.Scope) {}", after: "func X(*future.Co) {}", body: "X(co)"},
	{
		name: "leafWrapped", before: "var X struct{ mu *lock.Mutex }", body: "future.Await(co, X.mu.Lock())",
		after: "type XW struct{}; func (XW) Lock() *lock.Lock { return nil }; var X struct{ mu XW }",
	},
	{
		name: "leafGetsDrop", after: "func (l *XLeaf) Drop() { show(l) }", body: "future.Await(co, &XLeaf{})",
		beside: "type XLeaf struct{}; " + strings.Replace(ownLeaf, "%s", "", 1),
	},
	{
		name: "leafLeaks", before: byValue, after: byPointer, body: "future.Await(co, &XLeaf{})",
		beside: "type XLeaf struct{ x X }; " + strings.Replace(ownLeaf, "%s", "l.x.Add()", 1),
	},
}

// followed are the drifts after which the twin must do what the source does.
var followed = []drift{
	{name: "integerToFloat", before: "var X, XN = 1, 1", after: "var XN = 0.0; var X = XN / XN", body: "if X < XN { show(`less`); yield }"},
	{name: "functionToVariable", before: "func X() {}; func XSet() {}", after: "var X = func() { show(`early`) }; func XSet() { X = nil }", body: "defer X(); XSet()"},
	{
		name: "deferredReceiver", body: "x := new(X); defer x.Show(); x.n++",
		before: "type X struct{ n int }; func (*X) Show() {}", after: "type X struct{ n int }; func (x X) Show() { show(x.n) }",
	},
	{name: "deferredLength", before: "var X [1]int; func XSet() {}", after: "var X []int; func XSet() { X = []int{1} }", body: "defer show(len(X)); XSet()"},
}

func (p project) writeDrifts(dir string, drifts []drift, changed bool) {
	const imports = `package main
import ("fmt"; "time"; "example.com/user/lib"; "` + futurePath + `"; "` + finalPath + `/lock")
var (_ fmt.State; _ time.Time; _ lock.Mutex; _ future.Co; _ lib.Used)
`
	other, calls := imports+"func show(what ...any) { fmt.Println(what...) }\n", ""
	for _, d := range drifts {
		expand := strings.NewReplacer("lib.X", "lib.X", "X", d.name, "yield", "future.Await(co, future.Yield())").Replace
		calls += "run(" + d.name + "Body())\n"
		if changed {
			other += expand(d.after) + "\n"
			continue
		}
		other += expand(d.before) + "\n"
		p.write(dir+"/"+d.name+".go", imports+expand(d.beside+"\nfunc XBody() future.Future[struct{}] {\n"+d.outer+
			"\nreturn future.Do(func(co *future.Co) {\n"+d.body+"\n})\n}\n"))
	}
	p.write(dir+"/other.go", other)
	p.write(dir+"/main.go", `package main
import ("`+futurePath+`"; "`+finalPath+`/futuretest")
func run(f future.Future[struct{}]) { for task, ready := futuretest.New(f), false; !ready; { _, ready = task.Poll() } }
func main() {`+calls+"}\n")
}

func TestOtherFilesCannotChangeWhatATwinDoes(t *testing.T) {
	p := newProject(t)
	write := func(changed bool, lib string) {
		p.writeDrifts("stopped", stopped, changed)
		p.writeDrifts("followed", followed, changed)
		p.write("lib/lib.go", "package lib\ntype Used int\n"+lib+"\n")
	}
	write(false, byValue)
	require.Empty(t, p.compile("./...").Warnings)
	write(true, byPointer)

	want := p.goCommand("run", "./followed")
	assert.Equal(t, "early\n0\n0\n", want)
	assert.Equal(t, want, p.goCommand("run", "-tags", "edo", "./followed"))

	out, _ := p.tryGo("run", "-gcflags=-e", "-tags", "edo", "./stopped")
	for _, d := range stopped {
		assert.True(t, regexp.MustCompile(`\b`+d.name+`(\.edo)?\.go:`).MatchString(out), "the twin of %s still builds", d.name)
	}
	assert.Equal(t, len(stopped), p.compile("./stopped").Lowered, "all but takesCo compile again, and resultLength has two")
}
