package compile

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// A block is a run of statements that is entered only at the top. Go's goto cannot
// jump into braces, so a machine's blocks stand side by side, each with a label.
type block struct {
	name       string
	statements []*statement
	resumes    bool // a poll may begin here
	labelled   bool // something jumps here
	apart      bool // it must not be merged into the block before

	locals map[*variable]string // the names of the variables that are declared in it
}

// A statement is one step of a block.
type statement struct {
	code code
	ends bool // control never reaches the next statement
	sure bool // what it overwrites, it overwrites every time

	// In a declaration, code is the values, if any, to give to targets.
	targets  []code
	declares []*variable // the targets that are new
	typ      code        // the type, if one is written
	check    code        // what to add if the types of the new ones have to be spelled

	renews *variable // the statement gives a loop's next iteration its own copy of this
}

func (s *statement) pieces() code { return slices.Concat(s.code, s.typ, slices.Concat(s.targets...)) }

func (m *machine) newBlock(name string) *block { return &block{name: name} }

// begin makes b the block to which statements are added. The one before falls into it.
func (m *machine) begin(b *block) { m.blocks = append(m.blocks, b) }

func (m *machine) current() *block { return m.blocks[len(m.blocks)-1] }

func (m *machine) add(s *statement) { m.current().statements = append(m.current().statements, s) }

func (m *machine) emit(template string, holes ...fragment) {
	m.add(&statement{code: fill(template, holes...), sure: true})
}

func (m *machine) jumpTo(b *block) { m.add(&statement{code: fill("goto $", b), ends: true}) }

func (m *machine) jumpIf(condition code, b *block) { m.emit("if $ {\ngoto $\n}", condition, b) }

// declare declares v with a value, or with nil as zero.
func (m *machine) declare(v *variable, value code) {
	m.addDeclaration(&statement{code: value, targets: []code{v.overwritten()}, declares: []*variable{v}, sure: true})
}

func (m *machine) addDeclaration(s *statement) {
	values, recipients := s.code, make([]recipient, len(s.targets))
	if s.typ != nil {
		values = joined(slices.Repeat([]code{fill("*new($)", s.typ)}, len(recipients)), ", ")
	}
	for i, c := range s.targets {
		if v := c[0].variable; v != nil {
			recipients[i] = recipient{fill("&$", v), slices.Contains(s.declares, v) && !v.needsType}
		}
	}
	if values != nil {
		s.check = m.sameTypes(values, recipients...)
	}
	m.add(s)
}

// assign emits targets = values, or with token.DEFINE, targets := values.
func (m *machine) assign(targets []ast.Expr, tok token.Token, typ, values code) {
	s := &statement{code: values, typ: typ, sure: true}
	for _, target := range targets {
		id, _ := target.(*ast.Ident)
		if obj, ok := m.info.Defs[id].(*types.Var); ok && tok == token.DEFINE && !isBlank(id) {
			s.declares = append(s.declares, m.variableFor(obj))
		}
		c := m.copy(target)
		if id != nil {
			c[0].write = true
		}
		s.targets = append(s.targets, c)
	}
	m.addDeclaration(s)
}

// tidyBlocks removes the jumps that follow another or that lead to the next block,
// and then merges each block that has no label into the one before.
func (m *machine) tidyBlocks() {
	ended := false
	for i, b := range m.blocks {
		ended = ended && !b.resumes && !b.labelled
		kept := b.statements[:0]
		for j, s := range b.statements {
			target := s.jump()
			if target != nil && (ended || j == len(b.statements)-1 && i+1 < len(m.blocks) && target == m.blocks[i+1]) {
				continue
			}
			kept, ended = append(kept, s), s.ends
			for _, p := range s.code {
				if p.label != nil {
					p.label.labelled = true
				}
			}
		}
		b.statements = kept
	}

	all := m.blocks
	m.blocks = all[:1:1]
	for _, b := range all[1:] {
		if b.labelled || b.resumes || b.apart {
			m.begin(b)
		} else {
			m.current().statements = append(m.current().statements, b.statements...)
		}
	}
}

// jump returns where s leads, if it is nothing but a goto.
func (s *statement) jump() *block {
	if len(s.code) == 2 && s.code[0].text == "goto " {
		return s.code[1].label
	}
	return nil
}
