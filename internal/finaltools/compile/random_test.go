package compile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// randomBodies returns a file for the corpus's driver, with a body for each of n seeds.
func randomBodies(first, n int) string {
	var out strings.Builder
	out.WriteString(`package main

import "github.com/edo/edo/final/future"

// A step can be kept in place, since its source is in this file.
type step struct{ value, polls int }

func stepTo(v int) *step { return &step{value: v, polls: v & 1} }

func (s *step) Poll(*future.Context) future.Poll[int] {
	spendFuse()
	if s.polls--; s.polls >= 0 {
		return future.Pending[int]()
	}
	return future.Ready(s.value)
}

func (s *step) Drop() { note("dropped step", s.value) }

func filled(a, b int) chan int {
	c := make(chan int, 2)
	c <- a
	c <- b
	close(c)
	return c
}

func boxed(v int) any { return []any{v, "text", nil}[uint(v)%3] }
`)
	for seed := first; seed < first+n; seed++ {
		g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), budget: 14}
		fmt.Fprintf(&out, `
func init() { cases["seed%d"] = seed%[1]d }

func seed%[1]d() future.Future[int] {
	a, b := 1, 2
	var later []func() int
	body := %s
	b++
	return future.Map(body, func(v int) int {
		for _, f := range later {
			note(f())
		}
		return v + a + b
	})
}
`, seed, g.async(place{variables: []string{"a", "b"}, depth: 3}))
	}
	return out.String()
}

// A generator writes random statements about ints. They always end, and never
// depend on an order that Go leaves open: no expression changes a variable that it
// also reads.
type generator struct {
	*rand.Rand
	budget, labels int
}

// A place is what a statement may use.
type place struct {
	variables []string
	exits     []string // the branch statements that are legal
	result    bool     // a bare return is legal
	maker     string   // Async, Do or TryAsync
	depth     int
}

func (p place) with(variables ...string) place {
	p.variables = slices.Concat(p.variables, variables)
	return p
}

func (p place) exiting(exits ...string) place {
	p.exits = slices.Concat(p.exits, exits)
	return p
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// name has few to choose from, so that they shadow each other and the machine's own.
func (g *generator) name() string { return g.pick("a", "x", "y", "z", "m", "result", "index") }

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("L", g.labels)
}

// async returns a future of an int, made in any of the three ways.
func (g *generator) async(p place) string {
	p.exits, p.result, p.maker = nil, g.IntN(2) == 0, g.pick("Async", "Async", "Do", "TryAsync")
	signature := map[string]string{"Async": "int", "TryAsync": "(int, error)"}[p.maker]
	if p.result && p.maker != "Do" {
		p, signature = p.with("r"), map[string]string{"Async": "(r int)", "TryAsync": "(r int, err error)"}[p.maker]
	}
	statements := g.statements(p, 2+g.IntN(4))
	if p.maker != "Do" {
		statements += g.returning(p, 2)
	}
	return fmt.Sprintf("noted(future.%s(func(co *future.Co) %s {\n%s\n}))", p.maker, signature, statements)
}

func (g *generator) returning(p place, depth int) string {
	switch value := g.value(p, depth); p.maker {
	case "Do":
		return "return"
	case "TryAsync":
		return "return " + g.pick(value+", nil", value+", errOdd", "failIfOdd("+value+")", "future.Try(co, attempt(failIfOdd("+value+")))")
	default:
		return "return " + value
	}
}

func (g *generator) value(p place, depth int) string {
	if depth == 0 {
		return g.pick(fmt.Sprint(g.IntN(5)), g.pick(p.variables...), g.pick(p.variables...))
	}
	switch operand := g.value(p, depth-1); g.IntN(8) {
	case 0:
		return "future.Await(co, wait(" + operand + "))"
	case 1:
		return "future.Await(co, stepTo(" + operand + "))"
	case 2:
		return "seen(" + operand + ")"
	case 3, 4:
		return "(" + operand + g.pick(" + ", " - ", " ^ ") + g.value(p, depth-1) + ")"
	case 5:
		return "[]int{" + operand + ", " + g.value(p, depth-1) + "}[" + g.value(p, depth-1) + "&1]"
	default:
		return operand
	}
}

func (g *generator) condition(p place, depth int) string {
	if depth == 0 || g.IntN(2) == 0 {
		return g.value(p, 1) + g.pick(" < ", " != ", " >= ", "&1 == 1&") + g.value(p, 1)
	}
	return g.pick("", "!") + "(" + g.condition(p, depth-1) + g.pick(" && ", " || ") + g.condition(p, depth-1) + ")"
}

// statements returns n of them, with any declarations in scope for those that follow.
func (g *generator) statements(p place, n int) string {
	var out strings.Builder
	var declared []string
	for range n {
		g.budget--
		switch v := g.name(); {
		case g.IntN(4) == 0 && !slices.Contains(declared, v):
			value := g.value(p, 2)
			forms := []string{v + " := " + value, "var " + v + " int", "var " + v + " = " + value, v + ", _ := future.Try(co, attempt(" + value + ", nil))"}
			if len(declared) > 0 {
				forms = append(forms, g.pick(declared...)+", "+v+" := "+value+", "+g.value(p, 1))
			}
			fmt.Fprintf(&out, "%s\n_ = %s\n", g.pick(forms...), v)
			p, declared = p.with(v), append(declared, v)
		case p.depth > 0 && g.budget > 0 && g.IntN(2) == 0:
			out.WriteString(g.compound(p) + "\n")
		default:
			out.WriteString(g.simple(p) + "\n")
		}
	}
	return out.String()
}

func (g *generator) block(p place) string { return "{\n" + g.statements(p, 1+g.IntN(3)) + "}" }

func (g *generator) simple(p place) string {
	v, w := g.pick(p.variables...), g.pick(p.variables...)
	switch g.IntN(14) {
	case 0, 1:
		return v + g.pick(" = ", " += ") + g.value(p, 2)
	case 2:
		return v + ", " + w + " = " + g.value(p, 1) + ", " + g.value(p, 1)
	case 3:
		return "future.Await(co, wait(" + g.value(p, 1) + "))"
	case 4:
		return "later = append(later, func() int { " + v + "++; return " + v + " })"
	case 5:
		return "later = append(later, func(p *int) func() int { return func() int { return *p } }(&" + v + "))"
	case 6:
		return "if len(later) > 0 {\nnote(later[0]())\n}"
	case 7:
		return "defer note(\"deferred\", " + g.value(p, 2) + ")"
	case 8:
		return g.pick("defer rescue(&"+v+")", "defer func() { "+v+"++; note(describe(recover()), "+w+") }()",
			"defer func() { "+v+" += "+w+" }()", "defer func() { if "+v+"&1 == 0 { panic("+w+") } }()")
	case 9, 10, 11:
		exits := append([]string{g.returning(p, 1), "panic(" + g.value(p, 1) + ")"}, p.exits...)
		if len(p.exits) > 0 && g.IntN(2) == 0 {
			exits = p.exits
		} else if p.result {
			exits = append(exits, "return")
		}
		return "if " + g.condition(p, 1) + " {\n" + g.pick(exits...) + "\n}"
	default:
		return "note(" + v + ", " + g.value(p, 2) + ")"
	}
}

func (g *generator) compound(p place) string {
	p.depth--
	v, label := g.name(), g.label()
	inner, use := p.with(v), "{\n_ = "+v+"\n"
	loop := func(header string) string {
		return labelled(label, header+use+g.block(inner.exiting("break", "continue", "break "+label, "continue "+label))+"\n}")
	}
	clause := func(p place) string { return g.statements(p.exiting("break", "break "+label), 1+g.IntN(2)) }
	switch g.IntN(13) {
	case 0:
		return "if " + g.condition(p, 2) + " " + g.block(p)
	case 1:
		return "if " + v + " := " + g.value(p, 1) + "; " + v + " > 1 " + g.block(inner) + " else if " + g.condition(inner, 1) + " " + g.block(inner) + " else " + g.block(inner)
	case 2:
		return loop(fmt.Sprintf("for %s := %s; burn() && %s; %[1]s += %[4]s ", v, g.value(p, 1), g.condition(inner, 0), g.value(inner, 1)))
	case 3:
		return loop("for " + v + " := range " + g.pick("2", g.value(p, 1)+"&3", "filled("+g.value(p, 1)+", 3)", `"aé"`) + " ")
	case 4:
		return loop("for _, " + v + " := range " + g.pick("[]int{1, ", "[2]int{2, ", "map[int]int{1: ") + g.value(p, 1) + "} ")
	case 5:
		return labelled(label, fmt.Sprintf("switch %s & 3 {\ncase 0:\n%s%sdefault:\n%scase 1, seen(%s):\n%s}",
			g.value(p, 1), clause(p), g.pick("", "fallthrough\n"), clause(p), g.value(p, 1), clause(p)))
	case 6:
		return labelled(label, fmt.Sprintf("switch {\ncase %s && burn():\n%scase %s:\n%s}", g.condition(p, 1), clause(p), g.condition(p, 0), clause(p)))
	case 7:
		return labelled(label, fmt.Sprintf("switch t := boxed(%s).(type) {\ncase int:\n%snote(t + 1)\ncase nil:\n%s}", g.value(p, 1), clause(p), clause(p)))
	case 8:
		return labelled(label, fmt.Sprintf("select {\ncase got, ok := <-[]chan int{nil, filled(1, 2)}[%s&1]:\n%snote(got, ok)\ndefault:\n%s}", g.value(p, 1), clause(p), clause(p)))
	case 9:
		return "{\n" + label + ":\n" + g.statements(p, 2) + "if burn() {\ngoto " + label + "\n}\n}"
	case 10:
		if body := g.block(p.exiting("goto " + label)); strings.Contains(body, " "+label+"\n") {
			return "{\n" + body + "\n" + label + ":\n" + g.simple(p) + "\n}"
		}
		return g.block(p)
	case 11:
		return "note(future.Await(co, " + g.async(p) + "))"
	default:
		return "note(future.Await(co, future." + g.pick("Join", "Race") + "(" + g.async(p) + ", wait(7))))"
	}
}

// labelled puts label on s if s uses it.
func labelled(label, s string) string {
	if strings.Contains(s, " "+label+"\n") {
		return label + ":\n" + s
	}
	return s
}
