package wire

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

const ownRuntime = "That is a good way to write a server in Go. But this project is here to put your own runtime\nto work, "

// refuseImports returns a message if the program in dir gets its sockets from
// anything but the chapters.
func refuseImports(dir fs.FS) (refusal string) {
	// A file that cannot be read or parsed is not part of the program, which has compiled.
	_ = fs.WalkDir(dir, ".", func(name string, _ fs.DirEntry, _ error) error {
		if path.Base(name) == "testdata" {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		text, _ := fs.ReadFile(dir, name)
		fset := token.NewFileSet()
		file, _ := parser.ParseFile(fset, name, string(text), parser.SkipObjectResolution)
		if what, at := foreignSockets(file); what != "" {
			refusal = fmt.Sprintf("%s, line %d, uses %s, so this server does not run on your chapters.\n"+ownRuntime+
				"so please start from budget.NewRuntime, and listen with its Reactor.", name, fset.Position(at).Line, what)
			return fs.SkipAll
		}
		return nil
	})
	return refusal
}

func foreignSockets(file *ast.File) (what string, at token.Pos) {
	netName := ""
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		switch {
		case strings.Contains(imported+"/", "/edo/final/"):
			return "the runtime in final/", spec.Pos()
		case imported == "net" && spec.Name != nil:
			netName = spec.Name.Name
		case imported == "net":
			netName = "net"
		}
	}
	ast.Inspect(file, func(n ast.Node) bool {
		if s, ok := n.(*ast.SelectorExpr); ok && what == "" {
			pkg, _ := s.X.(*ast.Ident)
			opens := strings.HasPrefix(s.Sel.Name, "Listen") || strings.HasPrefix(s.Sel.Name, "File")
			if pkg != nil && pkg.Name == netName && opens {
				what, at = "net."+s.Sel.Name, s.Pos()
			}
		}
		return true
	})
	return what, at
}

// census counts the server's async bodies that have started and not ended, and
// its other goroutines. A body runs on a coroutine, which a dump lists as a goroutine.
func (s *Server) census() (bodies, goroutines int) {
	s.t.Helper()
	dump := s.measure(question{Dump: true}).Dump
	bodies = strings.Count(dump, "\ncreated by iter.Pull")
	return bodies, 1 + strings.Count(dump, "\n\ngoroutine ") - bodies
}

// Bodies returns how many async bodies have started and not ended.
func (s *Server) Bodies() int {
	s.t.Helper()
	bodies, _ := s.census()
	return bodies
}

// ExpectNoGoroutineEach calls connect many times, and checks that the server
// has not started a goroutine for each of those clients.
func (s *Server) ExpectNoGoroutineEach(connect func(name string)) {
	s.t.Helper()
	const clients = 40
	connect("first") // every worker exists after this
	_, before := s.census()
	for i := range clients {
		connect(fmt.Sprint("guest", i))
	}
	s.Settle()
	if _, after := s.census(); after-before >= clients/2 {
		s.t.Fatalf("%d more clients brought %d more goroutines: this server has a goroutine or a thread for each connection.\n"+
			ownRuntime+"so please serve each client with tasks, from budget.Spawn. Async bodies were not counted.", clients, after-before)
	}
}
