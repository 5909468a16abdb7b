package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// A Directive is a line such as {{run wrong 3.1 every-wake-enqueues}}.
type Directive struct {
	Name string   // "code", "step", "run", "replay", "game", "figure" or "map"
	Args []string // the words after the name; for "run", the first is its kind
	Step step.ID  // of "step", "run blank" and "run wrong"
	Line int

	// Label names a run's recording: "adder" in {{run adder: go run ./adder}}.
	// It is not one of Args.
	Label string
}

func (d Directive) String() string {
	words := []string{d.Name}
	if d.Label != "" {
		words = append(words, d.Label+":")
	}
	return "{{" + strings.Join(append(words, d.Args...), " ") + "}}"
}

var (
	unportable = regexp.MustCompile(`[^A-Za-z0-9.=-]`)
	plainName  = regexp.MustCompile(`^[a-z0-9]+([.-][a-z0-9]+)*$`)
)

// Recording returns the file that holds a run's output or a replay, from the
// page's folder.
func (d Directive) Recording() string {
	if d.Name == "replay" {
		return "recorded/replay-" + d.Args[0] + ".json"
	}
	return "recorded/" + d.runName() + ".txt"
}

func (d Directive) runName() string { return cmp.Or(d.Label, strings.Join(d.Args, "-")) }

// ParseDirective reads one directive, braces included.
func ParseDirective(text string) (Directive, error) {
	inner, opened := strings.CutPrefix(strings.TrimSpace(text), "{{")
	inner, closed := strings.CutSuffix(inner, "}}")
	words := strings.Fields(inner)
	if !opened || !closed || len(words) == 0 || strings.Contains(inner, "}}") {
		return Directive{}, errors.New("a directive stands alone on its line, as in {{step 3.2}}")
	}
	d := Directive{Name: words[0], Args: words[1:]}
	if d.Name == "run" && len(d.Args) > 0 {
		if label, ok := strings.CutSuffix(d.Args[0], ":"); ok && label != "" {
			d.Label, d.Args = label, d.Args[1:]
		}
	}
	err := d.check()
	return d, err
}

func (d *Directive) check() (err error) {
	n := len(d.Args)
	switch d.Name {
	case "code":
		if _, symbols := d.Code(""); len(symbols) == 0 {
			return errors.New("write {{code SYMBOL...}} or {{code PACKAGE SYMBOL...}}")
		}
	case "step":
		if n != 1 {
			return errors.New("write one step, as in {{step 3.2}}")
		}
		d.Step, err = step.ParseID(d.Args[0])
	case "figure":
		if n != 1 || unportable.MatchString(d.Args[0]) {
			return errors.New("write {{figure NAME}} for figures/NAME.svg, in letters, digits and hyphens")
		}
	case "game":
		if n != 1 || unportable.MatchString(d.Args[0]) {
			return errors.New("write {{game NAME}} for figures/NAME.json")
		}
	case "replay":
		if n != 1 || unportable.MatchString(d.Args[0]) {
			return errors.New("write {{replay NAME}}, with the name of the scene in this chapter's demo")
		}
	case "map":
	case "run":
		switch {
		case n == 1 && d.Args[0] == "problem", n >= 1 && d.Args[0] == "demo", n >= 2 && d.Args[0] == "go":
		case n == 2 && d.Args[0] == "blank", n == 3 && d.Args[0] == "wrong", n > 3 && d.Args[0] == "wrong" && strings.HasPrefix(d.Args[3], "-"):
			d.Step, err = step.ParseID(d.Args[1])
		default:
			return errors.New("after run, write one of: problem, demo [ARGS], blank STEP, wrong STEP ANSWER, go ARGS")
		}
		if err == nil && (d.Args[0] == "go" && d.Label == "" || !plainName.MatchString(d.runName())) {
			return errors.New("name the recording in small letters, digits and hyphens, as in {{run adder: go run ./adder}}")
		}
	default:
		return fmt.Errorf("there is no directive %q: use code, step, run, replay, game, figure or map", d.Name)
	}
	return err
}

// Code splits a code directive into its package or file, and its symbols.
// The place is dir, the page's folder, unless the directive names another.
func (d Directive) Code(dir string) (place string, symbols []string) {
	if len(d.Args) == 0 {
		return dir, nil
	}
	switch first := d.Args[0]; {
	case strings.Contains(first, "/"), first == "final":
		return strings.TrimSuffix(first, "/"), d.Args[1:]
	case strings.HasSuffix(first, ".go"):
		return dir + "/" + first, d.Args[1:]
	}
	return dir, d.Args
}
