package check

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/kit/step"
	"github.com/edo/edo/internal/workbook/rewrite"
)

// An answer is a solution to a step other than the book's.
type answer struct {
	id      step.ID
	name    string
	wrong   bool
	message string // what the failure of a wrong answer must say
	place   string // of its directive
	source  string // a Go file of its declarations
	variant *variant
}

var (
	answerStart     = regexp.MustCompile(`(?m)^// ?edo:(wrong|right)\b.*$`)
	answerDirective = regexp.MustCompile(`^//edo:(wrong|right) +(\S+) +([\w-]+) *(.*?) *$`)
)

func parseAnswers(file string, src []byte) ([]answer, error) {
	text := string(rewrite.Plain(src))
	starts := answerStart.FindAllStringIndex(text, -1)
	if starts == nil {
		return nil, fmt.Errorf("%s has no //edo:wrong or //edo:right directive", file)
	}
	f, err := rewrite.Parse(file, []byte(text))
	if err != nil {
		return nil, err
	}
	if len(f.Decls) > 0 && f.Decls[0].Head.Start < starts[0][0] {
		return nil, fmt.Errorf("%s:%d: this declaration is in no answer", file, f.Line(f.Decls[0].Head))
	}
	var answers []answer
	for i, at := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1][0]
		}
		a := answer{place: fmt.Sprintf("%s:%d", file, f.Line(rewrite.Span{Start: at[0]})), source: text[:starts[0][0]] + text[at[1]:end]}
		if !a.parseDirective(text[at[0]:at[1]]) {
			return nil, fmt.Errorf(`%s: write //edo:wrong STEP NAME "MESSAGE" or //edo:right STEP NAME`, a.place)
		}
		answers = append(answers, a)
	}
	return answers, nil
}

func (a *answer) parseDirective(line string) bool {
	m := answerDirective.FindStringSubmatch(line)
	if m == nil {
		return false
	}
	var err error
	a.id, err = step.ParseID(m[2])
	a.name, a.wrong = m[3], m[1] == "wrong"
	a.message, _ = strconv.Unquote(m[4])
	return err == nil && (a.wrong && strings.TrimSpace(a.message) != "" || !a.wrong && m[4] == "")
}

// answers returns the chapter's in step order, and a step's right ones first, since they
// have no message. Each belongs to the first variant that its file's build constraint allows.
func (c *chapter) answers() ([]answer, error) {
	var all []answer
	taken := map[string]bool{}
	for _, v := range c.variants {
		for _, file := range c.solved.built(c.dir+"/testdata/answers", v.tags) {
			if taken[file] {
				continue
			}
			taken[file] = true
			found, err := parseAnswers(file, c.solved.text(file))
			if err != nil {
				return nil, err
			}
			for _, a := range found {
				a.variant = v
				if c.wine != "" && !c.isProject() {
					a = a.forWindows()
				}
				if _, err := v.step(a.id); err != nil {
					return nil, fmt.Errorf("%s: %w", a.place, err)
				}
				if slices.ContainsFunc(all, func(b answer) bool { return b.id == a.id && b.name == a.name && b.variant == v }) {
					return nil, fmt.Errorf("%s: step %s already has an answer called %s", a.place, a.id, a.name)
				}
				all = append(all, a)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b answer) int {
		return cmp.Or(a.id.Compare(b.id), strings.Compare(a.message, b.message))
	})
	return all, nil
}

// graftOnto returns a copy of base with the answer in place.
func (a answer) graftOnto(base tree) (tree, error) {
	v := a.variant
	known, err := rewrite.BookImports(v.solved)
	if err != nil {
		return tree{}, err
	}
	home, err := a.home()
	if err != nil {
		return tree{}, err
	}
	files := map[string][]byte{}
	for _, name := range base.built(path.Dir(home), v.tags) {
		files[name] = base.text(name)
	}
	maps.DeleteFunc(files, func(name string, _ []byte) bool { return isTest(name) })
	changed, err := rewrite.Graft(files, home, []byte(a.source), known)
	return base.with(changed), err
}
