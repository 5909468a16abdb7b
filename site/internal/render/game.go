package render

import (
	_ "embed"
	"encoding/json"
	"errors"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2/lexers"
	"github.com/yuin/goldmark/ast"

	"github.com/edo/edo/internal/book/game"
)

//go:embed game.html
var gameHTML string

var gameTemplate = template.Must(template.New("game").Funcs(template.FuncMap{
	"inc":    func(i int) int { return i + 1 },
	"indent": func(line string) int { return len(line) - len(strings.TrimLeft(line, "\t")) },
	"code": func(line string) template.HTML {
		html := highlight(lexers.Go, strings.TrimSpace(line))
		return template.HTML(strings.ReplaceAll(html, " {", "&nbsp;{")) // so that a brace never starts a line alone
	},
	"graph": func(v game.Version) (string, error) {
		v.Threads = nil // they are in the page
		data, err := json.Marshal(v)
		return string(data), err
	},
}).Parse(gameHTML))

// game renders {{game}}, which stands at node.
func (w *writer) game(name string, node ast.Node) (string, error) {
	if label(node.Parent().FirstChild()) != trapLabel {
		return "", errors.New("a game shows solutions, so put it inside a [!TRAP]")
	}
	g, err := game.Read(w.root, w.Dir(), name)
	if err != nil {
		return "", err
	}
	turns, end := g.Faulty.Story()
	var out strings.Builder
	err = gameTemplate.Execute(&out, struct {
		game.Game
		Versions []game.Version
		Turns    []game.Turn
		End      game.State
	}{g, []game.Version{g.Faulty, g.Right}, turns, end})
	return out.String(), err
}
