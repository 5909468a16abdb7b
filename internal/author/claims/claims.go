// Package claims holds each sentence of a replay against its board.
//
// A file of claims is written apart from the scene, and sees only what the reader
// sees. docs/writing-the-book.md gives its format.
package claims

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/replay"
)

// A Rule is a sentence, and what the board shows whenever that is true.
type Rule struct {
	sentence *regexp.Regexp
	claims   []claim
}

type claim struct {
	line, when, place, pattern string
	negated                    bool
}

var (
	claimLine = regexp.MustCompile(`^\s+(not )?(?:(was|once) )?([^:]+):\s*(.*)$`)
	blank     = regexp.MustCompile(`\{\w+\}`)
	codeWord  = regexp.MustCompile("`([^`]*)`")
)

// Parse reads a file of claims.
func Parse(text string) ([]Rule, error) {
	var rules []Rule
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimRight(line, " \t\r")
		m := claimLine.FindStringSubmatch(line)
		switch {
		case line == "" || strings.HasPrefix(line, "#"):
		case m != nil && rules != nil:
			last := &rules[len(rules)-1]
			last.claims = append(last.claims, claim{strings.TrimSpace(line), m[2], m[3], m[4], m[1] != ""})
		case line != strings.TrimSpace(line):
			return nil, fmt.Errorf("line %d: a claim follows a sentence, and is written `[not] [was|once] PLACE: PATTERN`", i+1)
		default:
			// A blank never runs on into the next sentence.
			source := regexp.MustCompile(`\\\{(\w+)\\\}`).ReplaceAllString(regexp.QuoteMeta(line), `(?P<$1>(?:[^.]|\.\S)*?)`)
			sentence, err := regexp.Compile("^" + source + "(?: |$)")
			if err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
			rules = append(rules, Rule{sentence: sentence})
		}
	}
	return rules, nil
}

// Check returns an error for the first sentence that no rule knows, or that its
// board contradicts.
func Check(rules []Rule, r *replay.Replay) error {
	for i, event := range r.Events {
		words := map[string]string{"who": event.Who}
		for rest := event.Text; rest != ""; {
			known := slices.IndexFunc(rules, func(rule Rule) bool { return rule.sentence.MatchString(rest) })
			if known < 0 {
				return fmt.Errorf("event %d: no claim is made for %q", i+1, rest)
			}
			rule := rules[known]
			m := rule.sentence.FindStringSubmatch(rest)
			for j, name := range rule.sentence.SubexpNames() {
				words[name] = m[j]
			}
			for _, c := range rule.claims {
				if err := c.hold(r, i, words); err != nil {
					return fmt.Errorf("event %d says %q, but %w", i+1, event.Text, err)
				}
			}
			rest = rest[len(m[0]):]
		}
	}
	return nil
}

func (c claim) hold(r *replay.Replay, event int, words map[string]string) error {
	// A blank that holds a list of names makes one claim for each.
	for _, name := range blank.FindAllString(c.pattern, -1) {
		name = strings.Trim(name, "{}")
		if _, known := words[name]; !known {
			return fmt.Errorf("it has no {%s}", name)
		}
		if list := codeWord.FindAllStringSubmatch(words[name], -1); list != nil {
			one := maps.Clone(words)
			for _, item := range list {
				one[name] = item[1]
				if err := c.hold(r, event, one); err != nil {
					return err
				}
			}
			return nil
		}
	}
	fill := func(text string) string {
		return blank.ReplaceAllStringFunc(text, func(name string) string { return words[strings.Trim(name, "{}")] })
	}
	pattern := regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(fill(c.pattern)), `\*`, ".*") + "$")

	first, last := event, event
	switch c.when {
	case "was":
		first, last = event-1, event-1
	case "once":
		first = 0
	}
	shown, found := "", false
	for i := first; i <= last && !found; i++ {
		var err error
		if shown, err = show(r, i, fill(c.place)); err != nil {
			return err
		}
		found = pattern.MatchString(shown)
	}
	if found == c.negated {
		return fmt.Errorf("the claim `%s` fails on %q", fill(c.line), shown)
	}
	return nil
}

// show writes a place as text: each chip in brackets, and then the note.
func show(r *replay.Replay, event int, place string) (string, error) {
	id, counted := strings.CutPrefix(place, "count ")
	if id == "clock" {
		return r.Events[max(event, 0)].Clock, nil
	}
	if !slices.ContainsFunc(r.Board, func(panel replay.Panel) bool {
		return slices.ContainsFunc(panel.Places, func(p replay.Place) bool { return p.ID == id })
	}) {
		return "", fmt.Errorf("the board has no place %q", id)
	}
	state := r.At(event)[id]
	chips := flatten(state.Chips)
	if counted {
		return strconv.Itoa(len(chips)), nil
	}
	return strings.Join(chips, "") + state.Note, nil
}

func flatten(chips []replay.Chip) (texts []string) {
	for _, chip := range chips {
		if chip.Text != "" { // an empty slot is not a chip
			texts = append(texts, "["+strings.TrimSpace(chip.Text+" "+chip.Note)+"]")
		}
		texts = append(texts, flatten(chip.Children)...)
	}
	return texts
}
