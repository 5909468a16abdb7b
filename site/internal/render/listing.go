package render

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/step"
)

func (w *writer) declsOf(place string) ([]lesson.Decl, error) {
	if decls, ok := w.decls[place]; ok {
		return decls, nil
	}
	decls, err := lesson.Decls(w.root, place)
	if err == nil {
		w.decls[place] = decls
	}
	return decls, err
}

// code renders {{code}}. Consecutive declarations from one file share a listing.
func (w *writer) code(d lesson.Directive) (string, error) {
	place, symbols := d.Code(w.Dir())
	all, err := w.declsOf(place)
	if err != nil {
		return "", err
	}
	var decls []lesson.Decl
	for _, symbol := range symbols {
		decl, err := lesson.Pick(w.root, all, place, symbol)
		if err != nil {
			return "", err
		}
		decls = append(decls, decl)
	}
	var out strings.Builder
	for _, group := range neighbours(decls) {
		first := group[0]
		html := listing(fmt.Sprintf("%s:%d", first.File, first.Line), group)
		if first.Solves != "" {
			html = fold("solution", fmt.Sprintf("<code>%s</code>, from the reference solution", first.Names[0]), html)
		} else if first.Step != (step.ID{}) {
			html = fold("solution", fmt.Sprintf("<code>%s</code>, the solution to step %s", first.Names[0], first.Step), html)
		}
		out.WriteString(html)
	}
	return out.String(), nil
}

// neighbours splits decls into runs that share a file and a step.
func neighbours(decls []lesson.Decl) (runs [][]lesson.Decl) {
	start := 0
	for i, d := range decls {
		if i+1 == len(decls) || decls[i+1].File != d.File || decls[i+1].Step != d.Step {
			runs, start = append(runs, decls[start:i+1]), i+1
		}
	}
	return runs
}

func listing(place string, decls []lesson.Decl) string {
	var parts []string
	for _, d := range decls {
		parts = append(parts, d.Text)
	}
	block := codeBlock(fileLabel(place), highlight(lexers.Go, strings.Join(parts, "\n\n")))
	return strings.Replace(block, ">", ` data-declares="`+strings.Join(declared(decls), " ")+`">`, 1) // for the search
}

// declared returns each name in decls once, with its package.
func declared(decls []lesson.Decl) (names []string) {
	for _, d := range decls {
		for _, name := range d.Names {
			if name = d.Package + "." + name; !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

func fileLabel(place string) string {
	dir, file := path.Split(place)
	return escape(dir) + "<b>" + escape(file) + "</b>"
}

func codeBlock(label, code string) string {
	if label != "" {
		label = `<div class="where">` + label + "</div>"
	}
	return `<div class="listing">` + label + `<pre tabindex="0"><code data-copy>` + code + "</code></pre></div>\n"
}

func fold(class, summary, body string) string {
	return fmt.Sprintf(`<details class="%s"><summary>%s</summary>%s</details>`+"\n", class, summary, body)
}

func (w *writer) fence(node ast.Node) string {
	text := strings.TrimRight(string(node.Lines().Value(w.src)), "\n")
	var info string
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = string(fenced.Info.Value(w.src))
	}
	language, caption, _ := strings.Cut(info, " ")
	switch language {
	case "", "text":
		return codeBlock(escape(caption), escape(text))
	case "sequence":
		return w.sequence(text, w.line(node))
	case "sh", "bash":
		return commands(text)
	}
	lexer := lexers.Get(language)
	if lexer == nil {
		return w.fault(w.line(node), "there is no language %q: use text for none", language)
	}
	return codeBlock(escape(caption), highlight(lexer, text))
}

func highlight(lexer chroma.Lexer, code string) string {
	tokens, err := chroma.Coalesce(lexer).Tokenise(nil, code)
	if err != nil {
		return escape(code)
	}
	var out strings.Builder
	for token := range tokens.Stdlib() {
		if class := tokenClass(token.Type); class != "" {
			fmt.Fprintf(&out, `<span class="%s">%s</span>`, class, escape(token.Value))
		} else {
			out.WriteString(escape(token.Value))
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// tokenClass uses only a few colours, as a printed book would.
func tokenClass(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Comment):
		return "c"
	case t == chroma.KeywordType, t == chroma.NameBuiltin:
		return "t"
	case t.InCategory(chroma.Literal), t == chroma.KeywordConstant:
		return "s"
	case t.InCategory(chroma.Keyword):
		return "k"
	case t == chroma.NameFunction:
		return "f"
	}
	return ""
}

// commands renders lines to be typed. The theme draws the prompts, so they are not copied.
func commands(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if line != "" {
			lines[i] = `<span class="command">` + escape(strings.TrimPrefix(line, "$ ")) + "</span>"
		}
	}
	return `<div class="terminal"><pre tabindex="0"><code data-copy>` + strings.Join(lines, "\n") + "</code></pre></div>\n"
}

var (
	failing = regexp.MustCompile(`(?m)^ *(--- FAIL|FAIL|panic:|fatal error:|WARNING: DATA RACE).*`)
	columns = regexp.MustCompile(`\S {3,}\S`) // output that is lined up scrolls, and does not wrap
	passing = regexp.MustCompile(`(?m)^ *(--- PASS|PASS$|ok  ).*`)
)

// run renders {{run}}.
func (w *writer) run(d lesson.Directive) (string, error) {
	file := path.Join(w.Dir(), d.Recording())
	recorded, err := lesson.ReadFile(w.root, file)
	if err != nil {
		return "", fmt.Errorf("%s is not recorded: there is no %s", d, file)
	}
	first, output, _ := strings.Cut(strings.TrimRight(string(recorded), "\n"), "\n")
	command, ok := strings.CutPrefix(first, "$ ")
	if !ok {
		return "", fmt.Errorf(`%s:1: a recording starts with "$ " and its command`, file)
	}
	output = failing.ReplaceAllString(escape(output), `<span class="failed">$0</span>`)
	output = passing.ReplaceAllString(output, `<span class="passed">$0</span>`)
	class := "terminal"
	if columns.MatchString(output) {
		class += " columns"
	}
	return fmt.Sprintf(`<div class="%s"><pre tabindex="0"><code class="command" data-copy>%s</code>`+"\n<samp>%s</samp></pre></div>\n",
		class, escape(command), output), nil
}
