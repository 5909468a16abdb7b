package compile

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// printResume returns the body of the resume method: declarations, a jump to
// where the last poll stopped, and the blocks.
func (m *machine) printResume() string {
	sourceLabels := names{}
	for n := range ast.Preorder(m.body) {
		if s, ok := n.(*ast.LabeledStmt); ok {
			sourceLabels[s.Label.Name] = true
		}
	}
	for _, b := range m.blocks {
		if b.labelled || b.resumes {
			b.name = m.labels.claim(b.name, sourceLabels)
		}
	}

	lines := m.printHoisted()
	for _, v := range m.declared {
		switch v.home {
		case inResume:
			lines = append(lines, "var "+v.holder+" "+m.localType(v))
		case boxedInResume:
			lines = append(lines, "var "+v.holder+" *"+m.localType(v))
		}
	}
	if len(m.states) > 0 {
		lines = append(lines, "switch "+m.self+".state {")
		for _, s := range m.states {
			lines = append(lines, "case "+s.name+":", "goto "+s.block.name)
		}
		lines = append(lines, "}")
	}
	lines = append(lines, m.self+".state.Start()")
	for _, b := range m.blocks {
		if i := slices.IndexFunc(m.states, func(s *state) bool { return s.block == b }); i >= 0 {
			lines = append(lines, m.printClearing(func(v *variable) bool { return m.states[i].dead[v] })...)
		}
		lines = append(lines, m.printBlock(b)...)
	}
	return strings.Join(lines, "\n")
}

func (m *machine) printHoisted() (lines []string) {
	slices.SortFunc(m.hoisted, func(a, b *ast.GenDecl) int { return cmp.Compare(a.Pos(), b.Pos()) })
	for _, group := range m.hoisted {
		lines = append(lines, m.render(m.copy(group), nil))
	}
	return lines
}

// localType spells v's type for use inside resume.
func (m *machine) localType(v *variable) string {
	var local []types.Object
	for _, group := range m.hoisted {
		for _, spec := range group.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok {
				local = append(local, m.info.Defs[spec.Name])
			}
		}
	}
	return m.spellWith(local, v.typ, v.pos, v.description())
}

func (m *machine) printBlock(b *block) (lines []string) {
	for _, v := range b.variables() {
		if v.copied || v.isBoxed() && !b.declares(v) { // a closure must capture this pointer, not the next iteration's
			lines = append(lines, b.locals[v]+" := "+m.holderOf(v))
		}
	}
	for _, s := range b.statements {
		switch {
		case s.renews != nil:
			lines = append(lines, fmt.Sprintf("%s := *%s // each iteration has its own\n%[2]s = &%[1]s", b.locals[s.renews], m.holderOf(s.renews)))
		case s.targets != nil:
			lines = append(lines, m.printAssignment(s, b)...)
		default:
			lines = append(lines, m.render(s.code, b))
		}
	}
	declares := len(b.locals) > 0 || slices.ContainsFunc(b.statements, func(s *statement) bool { return s.typ != nil })
	if declares && len(m.blocks) > 1 { // a goto may not jump over a declaration
		lines = slices.Concat([]string{"{"}, lines, []string{"}"})
	}
	if b.labelled || b.resumes {
		lines = slices.Insert(lines, 0, "\n"+b.name+":")
	}
	return lines
}

func (b *block) declares(v *variable) bool {
	return slices.ContainsFunc(b.statements, func(s *statement) bool { return s.renews == v || slices.Contains(s.declares, v) })
}

// printAssignment prints a declaration as one if its variables belong to the
// block, and otherwise as an assignment to where they are kept.
func (m *machine) printAssignment(s *statement, b *block) (lines []string) {
	targets, values, typ := m.render(joined(s.targets, ", "), b), m.render(s.code, b), m.render(s.typ, b)
	isLocal := func(v *variable) bool { return v.home == inBlock || v.isBoxed() && b.declares(v) }
	allLocal := !slices.ContainsFunc(slices.Concat(s.targets...), func(p piece) bool { return p.variable != nil && !isLocal(p.variable) })
	if len(s.declares) > 0 && typ == "" && allLocal && (values == "" || s.declares[0].needsType) {
		typ = m.localType(s.declares[0])
	}

	switch {
	case allLocal && typ != "" && values == "":
		lines = append(lines, "var "+targets+" "+typ)
	case allLocal && typ != "":
		lines = append(lines, "var "+targets+" "+typ+" = "+values)
	case allLocal && len(s.declares) > 0:
		lines = append(lines, targets+" := "+values)
	default:
		for _, v := range s.declares {
			if isLocal(v) {
				lines = append(lines, "var "+b.locals[v]+" "+m.localType(v))
			} else if values == "" && m.repeats(v.pos) {
				lines = append(lines, m.render(v.code(), b)+" = "+zero(v.typ, func() string { return m.localType(v) }))
			}
		}
		if values != "" {
			lines = append(lines, targets+" = "+values)
		}
		if s.check != nil {
			lines = append(lines, m.render(s.check, b))
		}
	}
	for _, v := range s.declares {
		if v.isBoxed() {
			lines = append(lines, m.holderOf(v)+" = &"+b.locals[v])
		}
	}
	return lines
}

func (m *machine) holderOf(v *variable) string {
	if v.home == inResume || v.home == boxedInResume {
		return v.holder
	}
	return m.self + "." + v.holder
}

// render returns c as text, for use in the block b, or in none.
func (m *machine) render(c code, b *block) string {
	var out strings.Builder
	for i, p := range c {
		switch {
		case p.label != nil:
			out.WriteString(p.label.name)
		case p.variable == nil:
			out.WriteString(m.marked(p))
		default:
			name, isPointer := m.spelling(p.variable, b)
			switch {
			case p.address && !isPointer:
				name = "&" + name
			case !p.address && isPointer && bindsTightly(c[:i], c[i+1:]):
				name = "(*" + name + ")"
			case !p.address && isPointer:
				name = "*" + name
			}
			out.WriteString(m.marked(piece{text: name, pos: p.pos}))
		}
	}
	return out.String()
}

// spelling returns what stands for v in b, and whether that is a pointer to it.
func (m *machine) spelling(v *variable, b *block) (name string, isPointer bool) {
	if v.copied && b != nil {
		return b.locals[v], v.home == borrowed
	}
	if v.home != inBlock && !v.isBoxed() {
		return m.holderOf(v), v.home == borrowed
	}
	if b == nil { // a constant or a type, such as [len(x)]int, has been moved away from x
		refuse(v.pos, v.name+" is used to declare a constant or a type", "use a constant in its place")
	}
	return b.locals[v], v.isBoxed() && !b.declares(v)
}

// bindsTightly reports whether *x would need parentheses between two pieces of code.
func bindsTightly(before, after code) bool {
	if len(before) > 0 && strings.HasSuffix(before[len(before)-1].text, "/") {
		return true
	}
	if len(after) == 0 {
		return false
	}
	next := strings.TrimLeft(after[0].text, " \t")
	return strings.IndexAny(next, ".[(") == 0 || strings.HasPrefix(next, "/*")
}
