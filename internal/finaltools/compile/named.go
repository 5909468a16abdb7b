package compile

import (
	"go/ast"
	"go/build"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
)

// A body may be a function or a method of the package. Its machine goes in the twin of the
// file that declares it, which keeps the function too. A receiver is its only capture:
//
//	future.Async(s.serve)           newServerServeMachine(s)

// A namedBody is such a function.
type namedBody struct {
	*file
	literal           *ast.FuncLit // stands for it, so that it is lowered as any other body
	stem, constructor string
}

// noteNamedBody puts a literal between a function that could be a body and its statements.
func (f *file) noteNamedBody(function *ast.FuncDecl) {
	obj, ok := f.info.Defs[function.Name].(*types.Func)
	if !ok || function.Body == nil || obj.Signature().Params().Len() != 1 || !isCo(obj.Signature().Params().At(0).Type()) {
		return
	}
	literal := &ast.FuncLit{Type: function.Type, Body: function.Body}
	f.parent[function.Body], f.parent[literal] = literal, function
	f.namedBodies[obj] = &namedBody{file: f, literal: literal}
}

// namedBodyOf returns the function that a call gives to a maker, or else the reason why that
// cannot be lowered.
func (f *file) namedBodyOf(call *ast.CallExpr, files []*file) (*namedBody, *refusal) {
	const remedy = "write the body in the call, as a function literal"
	function, _ := f.callee(&ast.CallExpr{Fun: call.Args[0]}).(*types.Func)
	i := slices.IndexFunc(files, func(other *file) bool { return function != nil && other.namedBodies[function.Origin()] != nil })
	if i < 0 {
		return nil, &refusal{call.Pos(), "the body is neither a function literal, nor a function or method that this package declares", remedy}
	}
	switch _, method := f.methodCalledBy(&ast.CallExpr{Fun: call.Args[0]}); {
	case method != nil && len(method.Index()) > 1:
		return nil, &refusal{call.Pos(), "the method " + function.Name() + " is promoted", "name the embedded field"}
	case files[i].refused != nil:
		return nil, &refusal{call.Pos(), function.Name() + " is in " + files[i].name() + ", and " + files[i].refused.reason, files[i].refused.remedy}
	case files[i] != f && (f.isConstrained() || files[i].isConstrained()): // a twin would depend on who compiled it
		return nil, &refusal{call.Pos(), function.Name() + " is in " + files[i].name() + ", and one of the two files is not in every build", remedy}
	}
	return files[i].namedBodies[function.Origin()], nil
}

// isConstrained reports whether the file's name or its //go:build line keeps it out of some builds.
func (f *file) isConstrained() bool {
	anywhere, _ := (&build.Context{}).MatchFile(filepath.Dir(f.path), f.name())
	return !anywhere || f.build.others != nil
}

// addNamed notes a call whose body is a function or method. The first such call names the
// machine, since it may be lowered before that body is.
func (f *file) addNamed(call *ast.CallExpr, files []*file, failed map[ast.Node]*refusal) *refusal {
	b, refused := f.namedBodyOf(call, files)
	if refused != nil {
		return refused
	}
	if refused := failed[b.literal]; refused != nil {
		return &refusal{call.Pos(), "in " + types.ExprString(call.Args[0]) + ", " + refused.reason, refused.remedy}
	}
	if f.named[call] = b; b.stem == "" {
		b.stem = b.claimStem(b.literal)
		b.constructor = b.packageNames.claim("new"+upperFirst(b.stem)+"Machine", collect(len(files), func(i int) names { return files[i].taken })...)
		b.machines = append(b.machines, &machine{file: b.file, root: b.literal, body: b.literal, stem: b.stem, constructor: b.constructor})
	}
	return nil
}

// namedConstruction returns what takes the place of a call whose body is a function or method.
func (f *file) namedConstruction(call *ast.CallExpr, copied func(ast.Node) code) code {
	var typeArguments, receiver code
	switch body := ast.Unparen(call.Args[0]).(type) {
	case *ast.IndexExpr:
		typeArguments = fill("[$]", copied(body.Index))
	case *ast.IndexListExpr:
		typeArguments = fill("[$]", joined(collect(len(body.Indices), func(i int) code { return copied(body.Indices[i]) }), ", "))
	case *ast.SelectorExpr:
		receiver = copied(body.X)
		if method := f.info.Selections[body]; hasPointerReceiver(method) && !isPointer(method.Recv()) {
			receiver = fill("&$", receiver)
		} else if !hasPointerReceiver(method) && isPointer(method.Recv()) {
			receiver = fill("*$", receiver)
		}
	}
	return fill("$$$($)", at(call.Pos()), text(f.named[call].constructor), typeArguments, receiver)
}

// captureReceiver makes a field of a method's receiver, and a variable too if the body changes it.
func (m *machine) captureReceiver() {
	obj := m.signature.Recv()
	if obj == nil {
		return
	}
	v := &variable{name: obj.Name(), typ: obj.Type(), pos: m.body.Pos(), home: field}
	if strings.Trim(v.name, "_") == "" {
		v.name = "receiver"
	}
	v.holder, m.captures = m.fields.claim(v.name), append(m.captures, v)
	if u := m.usageOf(obj); u.addressed || u.writes != nil {
		own := m.variableFor(obj)
		m.declare(own, v.code())
		m.markUsed(own)
	} else {
		v.object, v.copied, m.variables[obj] = obj, m.isEnclosed(obj), v
	}
}
