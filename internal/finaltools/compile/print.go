package compile

import (
	"fmt"
	"slices"
	"strings"
	"text/template"
)

// layout is the template of a machine, except for the body of resume. Unwind and resume
// come last, because their lines are counted as the source's.
var layout = template.Must(template.New("").Parse(`
// {{.Name}} is the async body at {{.Origin}}, as a state machine.
type {{.Name}}{{.TypeParameters}} struct {
	state {{.Machine}}State
	{{- if .Scope}}
	scope {{.Machine}}Scope // stands in for {{.Co}}
	{{- end}}
	{{- range .Sections}}{{if .Fields}}

	// {{.Title}}
	{{- range .Fields}}
	{{.Name}} {{.Type}}
	{{- end}}
	{{- end}}{{end}}
}
{{if .States}}
// The awaits at which {{.Name}} can stop.
const (
	{{- range $i, $s := .States}}
	{{.Name}}{{if eq $i 0}} = {{$.Machine}}FirstAwait + iota{{end}} // {{.Origin}}
	{{- end}}
)
{{end}}
func {{.Constructor}}{{.TypeParameters}}({{range .Parameters}}{{.Name}} {{.Star}}{{.Type}}, {{end}}) {{.Future}}Future[{{.Result}}] {
	_ = (*{{.Type}}).Poll // so that Go initializes what the body uses first
	return &{{.Type}}{ {{- range .Parameters}}{{.Name}}: {{.Star}}{{.Name}}, {{end -}} }
}

{{if .Unwind -}}
func ({{.M}} *{{.Type}}) Poll({{.Cx}} *{{.Future}}Context) (poll {{.Future}}Poll[{{.Result}}]) {
	{{- template "release" .}}
	{{- template "scope" .}}
	var relay {{.Machine}}Relay
	defer relay.Raise()
	outcome := {{.Machine}}Returned
	defer func() {
		if outcome != {{.Machine}}Suspended {
			relay.Unwind({{.Cx}}, {{.M}}.unwind, recover())
			poll = {{.Future}}Ready({{.ResultField}})
		}
	}()
	outcome = {{.M}}.resume({{.Cx}})
	return poll
}
{{- else -}}
func ({{.M}} *{{.Type}}) Poll({{.Cx}} *{{.Future}}Context) {{.Future}}Poll[{{.Result}}] {
	{{- template "release" .}}
	{{- template "scope" .}}
	{{- if .States}}
	panicked := true
	defer func() {
		if panicked {
			{{.M}}.dropAwaited()
		}
	}()
	poll := {{.M}}.resume({{.Cx}})
	panicked = false
	return poll
	{{- else}}
	return {{.M}}.resume({{.Cx}})
	{{- end}}
}
{{- end}}

func ({{.M}} *{{.Type}}) Drop() {
	{{- template "release" .}}
	{{- if not .States}}
	{{.M}}.state.Leave()
	{{- else if .MayRecover}}
	{{.Machine}}Unwind(&{{.M}}.state, {{.M}}.unwind, &{{.ResultField}})
	{{- else if .Unwind}}
	{{.Machine}}Drop(&{{.M}}.state, func() { {{.M}}.unwind(nil) })
	{{- else}}
	{{.Machine}}Drop(&{{.M}}.state, {{.M}}.dropAwaited)
	{{- end}}
}
{{if .States}}
func ({{.M}} *{{.Type}}) dropAwaited() {
	switch {{.M}}.state.Leave() {
	{{- range .States}}
	case {{.Name}}:
		{{$.Future}}Drop({{.Awaited}})
	{{- end}}
	}
}

{{.Awaiting}}{{end}}
{{- if .Release}}
// release keeps a machine that has ended from holding memory.
func ({{.M}} *{{.Type}}) release({{.Was}} {{.Machine}}State) {
	if {{.M}}.state.EndedSince({{.Was}}) {
		{{- range .Release}}
		{{.}}
		{{- end}}
	}
}
{{end}}
{{- if .Assumptions}}
// What {{.Name}} assumes of other files. If this does not build, run edo compile.
func (*{{.Type}}) _() {
	{{.Assumptions}}
}
{{end}}
{{- if .Unwind}}
// unwind runs the deferred calls, under the panic that ended the body if one did.
func ({{.M}} *{{.Type}}) unwind({{.Panicked}} any) {
	{{.Unwind}}
}
{{end}}
// resume runs the body from where it stopped, until it must wait or it returns.
func ({{.M}} *{{.Type}}) resume({{.Cx}} *{{.Future}}Context) {{if .Unwind}}{{.Machine}}Outcome{{else}}{{.Future}}Poll[{{.Result}}]{{end}} {
	{{.Resume}}
}
{{define "release"}}{{if .Release}}
	defer {{.M}}.release({{.M}}.state)
{{- end}}{{end -}}
{{define "scope"}}{{if .Scope}}
	{{.M}}.scope.Enter({{.Cx}})
	defer {{.M}}.scope.Exit()
{{- end}}{{end}}`))

// view is what layout shows.
type view struct {
	Name, Type, Constructor, TypeParameters, Origin string
	Future, Machine                                 text // qualifiers
	M, Cx, Co, Panicked, Was                        string
	Result, ResultField                             string
	Scope, MayRecover                               bool
	Captures                                        []fieldView
	Parameters                                      []parameterView
	Sections                                        []section
	States                                          []stateView
	Release                                         []string
	Assumptions, Unwind, Resume, Awaiting           string
}

type fieldView struct{ Name, Type string }

type parameterView struct {
	fieldView
	Star string
}

type stateView struct{ Name, Origin, Awaited string }

type section struct {
	Title  string
	Fields []fieldView
}

// print returns the machine's declarations, unformatted, with marks for lines.go.
func (m *machine) print() string {
	v := view{
		Name: m.typeName, Type: m.typeName + m.typeArguments, Constructor: m.constructor, TypeParameters: m.typeParameters,
		Origin: m.origin(m.root.Pos()), Future: m.fromFuture(""), Machine: m.fromMachine(""),
		M: m.self, Cx: m.cx, Co: m.co.Name(), Result: m.spelledResult(),
		Resume: m.printResume(), Captures: m.printFields(m.captures),
	}
	var awaited, deferred []fieldView
	for _, s := range m.slots {
		awaited = append(awaited, fieldView{s.name, m.spell(s.typ, m.body.Pos(), "the awaited future")})
	}
	for _, s := range m.states {
		v.States = append(v.States, stateView{s.name, m.origin(s.call.Pos()), m.render(s.awaited, nil)})
	}
	if m.defers != noDefers {
		v.Panicked = m.reserved.claim("panicked", m.mentioned)
		v.Unwind, deferred = m.printUnwind(v.Panicked)
		v.ResultField, v.MayRecover = m.resultField(), m.mayRecover()
	}
	v.Release, v.Was = m.printClearing(func(*variable) bool { return true }), m.reserved.claim("was", m.typeNames)
	v.Scope, v.Assumptions = m.usesScope, m.printAssumptions()
	for i, capture := range m.captures {
		v.Parameters = append(v.Parameters, parameterView{fieldView: v.Captures[i]})
		if capture.exact {
			v.Parameters[i].Star = "*"
		}
	}
	v.Sections = []section{
		{"What it captures.", v.Captures},
		{"What lives across an await.", m.printFields(m.declared)},
		{"What it awaits.", awaited},
		{"What it has deferred.", deferred},
	}
	v.Awaiting = m.printAwaiting()
	var out strings.Builder
	if err := layout.Execute(&out, v); err != nil {
		panic(err) // the template is ours, and a Builder never fails
	}
	return out.String()
}

func (m *machine) printFields(variables []*variable) (fields []fieldView) {
	for _, v := range variables {
		switch {
		case v.partOf != nil:
		case v.spelled != "":
			fields = append(fields, fieldView{v.holder, v.spelled})
		case v.home == field:
			fields = append(fields, fieldView{v.holder, m.spell(v.typ, v.pos, v.description())})
		case v.home == borrowed || v.home == boxedInField:
			fields = append(fields, fieldView{v.holder, "*" + m.spell(v.typ, v.pos, v.description())})
		}
	}
	return fields
}

func (v *variable) description() string {
	if v.object == nil {
		return "a value that must be kept"
	}
	return v.name
}

func (m *machine) printUnwind(panicked string) (body string, fields []fieldView) {
	body = fmt.Sprintf("if %s != nil {\npanic(%[1]s)\n}", panicked)
	if len(m.states) > 0 {
		body = fmt.Sprintf("defer %s.dropAwaited()\n%s", m.self, body)
	}
	if m.defers == listedDefer {
		return fmt.Sprintf("%s.deferred.Run(func() {\n%s\n})", m.self, body), []fieldView{{"deferred", string(m.fromMachine("Defers"))}}
	}
	for _, d := range m.deferred {
		fields = append(fields, fieldView{d.flag, "bool"})
	}
	for _, d := range slices.Backward(m.deferred) {
		body = fmt.Sprintf("if %s {\n%[1]s = false\n%s\n}\n%s", m.member(d.flag), m.render(d.call, nil), body)
	}
	return body, fields
}
