package compile

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// A machine is one async body that is being turned into a struct with Poll and Drop.
type machine struct {
	*file
	root      ast.Node // the call of the maker, or the body if that is a function or method
	body      *ast.FuncLit
	co        *types.Var
	signature *types.Signature

	stem, typeName, constructor   string // add, addMachine, newAddMachine
	typeParameters, typeArguments string // [T any], [T]
	self, cx                      string // the receiver, and Poll's parameter

	awaits   map[ast.Node]bool // the nodes that are an await or have one inside
	captures []*variable
	hoisted  []*ast.GenDecl // constants and types, which go at the top of resume

	results    []*variable // none if a return can hand its values straight over
	resultPair *variable   // the Result whose fields they are, if there are two and the body defers

	// What flattening makes.
	blocks    []*block
	variables map[*types.Var]*variable
	declared  []*variable       // those, and the temporaries, in order
	replaced  map[ast.Node]code // expressions that have been evaluated already
	jumps     map[jump]*block
	states    []*state
	slots     []*slot
	deferred  []*deferredCall
	defers    deferMode
	usesScope bool

	assumptions []code
	witnesses   []text

	mentioned names // every identifier in the body
	reserved  names // what the names of variables must not hide
	fields    names
	labels    names
	renamed   map[token.Pos]string // by where they are declared
	imports   map[string]string    // the names of the packages that it needs, by path

	output string
}

// A refusal is the reason why a body stays on a coroutine. It is raised as a panic
// wherever the reason is found, and lower recovers it.
type refusal struct {
	pos            token.Pos
	reason, remedy string
}

func refuse(pos token.Pos, reason, remedy string) { panic(&refusal{pos, reason, remedy}) }

// lower completes a machine that has only its root, its body and its names. The bodies
// inside it must have been handled first.
func (m *machine) lower() (refused *refusal) {
	defer func() {
		if p := recover(); is[*refusal](p) {
			refused = p.(*refusal)
		} else if p != nil {
			panic(p)
		}
	}()
	if function, ok := m.parent[m.body].(*ast.FuncDecl); ok {
		m.signature = m.info.Defs[function.Name].(*types.Func).Signature()
	} else {
		m.signature = m.info.TypeOf(m.body).(*types.Signature)
	}
	m.co = m.signature.Params().At(0)
	m.awaits, m.variables, m.replaced = map[ast.Node]bool{}, map[*types.Var]*variable{}, map[ast.Node]code{}
	m.jumps, m.renamed, m.imports = map[jump]*block{}, map[token.Pos]string{}, map[string]string{}
	m.findAwaits()
	m.chooseNames()
	m.findOutsiders()
	m.chooseDeferMode()

	m.begin(m.newBlock("start"))
	m.captureReceiver()
	m.declareResults()
	m.flattenList(m.body.Body.Lbrace, m.body.Body.List)
	m.returnAtEnd()
	m.tidyBlocks()
	m.placeVariables()
	m.assumeUnaddressed()
	m.assumeResults()
	m.output = m.print()
	return nil
}

// owns reports whether n is in the body itself, not in a function literal there.
func (m *machine) owns(n ast.Node) bool { return m.function(n) == m.body }

// repeats reports whether the code at pos may run twice in one run of the body.
func (m *machine) repeats(pos token.Pos) bool {
	return slices.ContainsFunc(m.cycles, func(c span) bool { return c.holds(pos) && spanOf(m.body).holds(c.from) })
}

// builtins are the predeclared names that generated code needs.
var builtins = strings.Fields("any append bool false iota len new nil panic recover string true")

func (m *machine) chooseNames() {
	for _, name := range builtins {
		if obj := m.pkg.Types.Scope().Lookup(name); obj != nil {
			refuse(m.root.Pos(), "the package redeclares "+name+", which a state machine needs", "rename it")
		}
	}
	m.typeName = m.stem + "Machine"
	if m.constructor == "" {
		m.constructor = m.packageNames.claim("new"+upperFirst(m.typeName), m.taken)
	}
	m.spellTypeParameters()

	m.mentioned, m.labels = identifiersIn(m.body), names{}
	m.fields = names{"state": true, "scope": true, "Poll": true, "Awaiting": true, "Drop": true, "resume": true, "unwind": true, "dropAwaited": true, "release": true}
	m.reserved = identifiersOf(m.typeArguments)
	for n := range ast.Preorder(m.body) {
		if id, ok := n.(*ast.Ident); ok && m.info.Uses[id] != nil && m.info.Uses[id].Parent() != nil && !isLocal(m.info.Uses[id]) {
			m.reserved[id.Name] = true
		}
	}
	m.self, m.cx = m.reserved.claim("m", m.mentioned, m.typeNames), m.reserved.claim("cx", m.mentioned, m.typeNames)

	// A return or a defer is rewritten where it stands, and what it then says must
	// not be hidden by a declaration in a statement that is kept whole.
	needed := identifiersOf(string(m.fromFuture("Ready ResultOf")) + " true append " + m.spelledResult())
	for result := range m.signature.Results().Variables() {
		needed[result.Name()] = true
	}
	delete(needed, "_")
	for n := range ast.Preorder(m.body.Body) {
		id, ok := n.(*ast.Ident)
		if !ok || !needed[id.Name] {
			continue
		}
		if obj, declares := m.info.Defs[id]; declares && (obj == nil || isLocal(obj)) {
			if is[*types.TypeName](obj) {
				refuse(id.Pos(), "the type "+id.Name+" hides a name that a state machine needs", "rename it")
			}
			m.renamed[id.Pos()] = m.reserved.claim(id.Name, m.mentioned, m.typeNames)
		}
	}
}

// spellTypeParameters gives the machine the type parameters of the function that it is in.
func (m *machine) spellTypeParameters() {
	function, ok := m.topLevel(m.root).(*ast.FuncDecl)
	if !ok {
		return
	}
	var parameters, arguments []string
	for _, p := range typeParametersOf(m.info.Defs[function.Name]) {
		if name := p.Obj().Name(); name != "_" {
			parameters = append(parameters, name+" "+m.spell(p.Constraint(), m.root.Pos(), "the constraint on "+name))
			arguments = append(arguments, name)
		}
	}
	if len(arguments) > 0 {
		m.typeParameters = "[" + strings.Join(parameters, ", ") + ",]" // without the comma, [T *E] is an array
		m.typeArguments = "[" + strings.Join(arguments, ", ") + "]"
	}
}

// findOutsiders finds what the body uses of the functions around it. Their
// variables are captured, and their constants declared again.
func (m *machine) findOutsiders() {
	var visit func(root ast.Node)
	visit = func(root ast.Node) {
		for n := range ast.Preorder(root) {
			id, _ := n.(*ast.Ident)
			obj := m.info.Uses[id]
			if obj == nil || !isLocal(obj) || spanOf(m.body).holds(obj.Pos()) {
				continue
			}
			switch obj := obj.(type) {
			case *types.Var:
				m.capture(obj, id)
			case *types.Const:
				if group := m.parent[m.parent[m.definition[obj]]].(*ast.GenDecl); !slices.Contains(m.hoisted, group) {
					m.hoist(group)
					visit(group)
				}
			case *types.TypeName:
				if !is[*types.TypeParam](obj.Type()) {
					if why, remedy := m.lift(obj); why != "" {
						refuse(id.Pos(), "the type "+obj.Name()+" cannot be named in a state machine: "+why, remedy)
					}
				}
			}
		}
	}
	visit(m.body)
	slices.SortFunc(m.captures, func(a, b *variable) int { return cmp.Compare(a.object.Pos(), b.object.Pos()) })
}

func (m *machine) capture(obj *types.Var, use *ast.Ident) {
	if isCo(obj.Type()) && !m.isUsedAsScope(use) {
		refuse(use.Pos(), obj.Name()+" belongs to another body", "use this body's own *future.Co")
	}
	if m.variables[obj] != nil {
		return
	}
	v := &variable{object: obj, name: obj.Name(), typ: obj.Type(), pos: use.Pos(), home: borrowed, shared: true, copied: m.isEnclosed(obj)}
	if m.isSettled(obj, m.body) && !isBulky(v.typ) {
		v.home, v.shared = field, false
		if isCo(v.typ) { // its body may be a machine too, and have no Co to give
			v.typ = m.futureType("Scope")
		} else {
			v.exact = m.hasInferredType(obj)
		}
	}
	v.holder = m.fields.claim(v.name)
	m.variables[obj] = v
	m.captures = append(m.captures, v)
}

// futureType returns a type of package future.
func (m *machine) futureType(name string, arguments ...types.Type) types.Type {
	t := m.pkg.Imports[futurePath].Types.Scope().Lookup(name).Type()
	if len(arguments) > 0 {
		t, _ = types.Instantiate(nil, t, arguments, false) // it fails only when asked to validate
	}
	return t
}

// hoist moves a declaration of constants or types to where every block can see it.
func (m *machine) hoist(group *ast.GenDecl) {
	m.hoisted = append(m.hoisted, group)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if !slices.Contains(m.lifted, spec) && m.isAmbiguous(spec.Name) { // and to rename it would change what %T prints
				refuse(spec.Pos(), "the type "+spec.Name.Name+" shares its name with something else in the body", "rename it")
			}
			m.reserved[spec.Name.Name] = true
		case *ast.ValueSpec:
			for _, id := range spec.Names {
				if id.Name != "_" && m.isAmbiguous(id) {
					m.renamed[id.Pos()] = m.reserved.claim(id.Name, m.taken, m.typeNames)
				}
				m.reserved[id.Name] = true
			}
		}
	}
}

// isAmbiguous reports whether the name that id declares means anything else to
// the body or to the generated code.
func (m *machine) isAmbiguous(id *ast.Ident) bool {
	return m.reserved[id.Name] || m.typeNames[id.Name]
}

// has reports whether the body itself has a node that matches.
func (m *machine) has(matches func(ast.Node) bool) bool {
	for n := range ast.Preorder(m.body.Body) {
		if matches(n) && m.owns(n) {
			return true
		}
	}
	return false
}
