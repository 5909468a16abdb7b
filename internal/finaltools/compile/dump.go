package compile

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// printAwaiting returns the method through which a task dump sees the machine.
func (m *machine) printAwaiting() string {
	if len(m.states) == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "// Awaiting tells a task dump where the body waits, and for what.\n"+
		"func (%s *%s) Awaiting() (string, []any) {\nswitch %[1]s.state {\n", m.self, m.typeName+m.typeArguments)
	for _, s := range m.states {
		fmt.Fprintf(&out, "case %s:\nreturn %s(%q, %q, %d, %s)\n",
			s.name, m.fromMachine("At"), m.enclosingName(), m.name(), m.lineOf(s.call.Lparen), m.render(s.awaited, nil))
	}
	return out.String() + "}\nreturn \"\", nil\n}\n"
}

// enclosingName names the function that the body is in, as a stack trace does.
func (m *machine) enclosingName() string {
	function, ok := m.topLevel(m.root).(*ast.FuncDecl)
	if !ok {
		return "init"
	}
	receiver := m.info.Defs[function.Name].(*types.Func).Signature().Recv()
	if receiver == nil {
		return function.Name.Name
	}
	name := types.Unalias(pointee(receiver.Type())).(*types.Named).Obj().Name()
	if isPointer(receiver.Type()) {
		name = "(*" + name + ")"
	}
	return name + "." + function.Name.Name
}
