package lesson

import (
	"io/fs"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

const page = "# The waker\n\nText.\n{{run wrong 3.1 twice}}\n\n### Step 3.2: `Wake` up\n\n> [!ASIDE] Title\n> {{step 3.2}}\n\n```\n{{not one}}\n```\n"

var step32 = step.ID{Chapter: 3, Number: 2}

func asWindowsSaves(text string) []byte {
	return []byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))
}

func TestParse(t *testing.T) {
	want := Outline{"The waker", map[step.ID]string{step32: "`Wake` up"}, []Directive{
		{"run", []string{"wrong", "3.1", "twice"}, step.ID{Chapter: 3, Number: 1}, 4, ""},
		{"step", []string{"3.2"}, step32, 9, ""},
	}}
	for _, src := range [][]byte{[]byte(page), asWindowsSaves(page)} {
		got, err := Parse("l.md", src)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestParseNamesTheLineOfAFault(t *testing.T) {
	for line, want := range map[string]string{
		"{{step 3}}":                    "not a step",
		"{{step 3.2}} and text":         "alone on its line",
		"{{step 3.2}} {{step 3.3}}":     "alone on its line",
		"{{}}":                          "alone on its line",
		"{{include x}}":                 `no directive "include"`,
		"{{code final/future}}":         "SYMBOL",
		"{{replay ../x}}":               "{{replay NAME}}",
		"{{figure ../x}}":               "figures/NAME.svg",
		"{{run wrong 3.1}}":             "wrong STEP ANSWER",
		"{{run go version}}":            "name the recording",
		"{{run demo -n=5}}":             "name the recording",
		"{{run ../x: go version}}":      "name the recording",
		"{{run adder:}}":                "after run",
		"## Step 1.1: Again, with more": "two headings",
	} {
		_, err := Parse("l.md", []byte("## Step 1.1: A\n\n"+line))
		assert.ErrorContains(t, err, "l.md:3: ", line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestRecording(t *testing.T) {
	for text, want := range map[string]string{
		"{{run problem}}":                  "recorded/problem.txt",
		"{{run five: demo -n=5}}":          "recorded/five.txt",
		"{{run wrong 3.1 a-b}}":            "recorded/wrong-3.1-a-b.txt",
		"{{run all-tests: go test ./...}}": "recorded/all-tests.txt",
	} {
		d, err := ParseDirective(text)
		require.NoError(t, err)
		assert.Equal(t, want, d.Recording())
		assert.Equal(t, text, d.String())
	}
}

const hints = "# Hints\n\n## 3.2\n\n1. Look\n   twice.\n2. Code:\n\n   ```go\n   x()\n   ```\n"

func TestParseHints(t *testing.T) {
	got, err := ParseHints("h.md", asWindowsSaves(hints))
	require.NoError(t, err)
	assert.Equal(t, map[step.ID][]string{step32: {"Look\ntwice.", "Code:\n\n```go\nx()\n```"}}, got)

	for more, want := range map[string]string{
		"3. c\n4. d":     "h.md:13: step 3.2 has more than 3",
		"## 3.2":         "h.md:12: step 3.2 already",
		"## Three":       `h.md:12: "Three" is not a step`,
		"## 3.3\n- text": "h.md:13: a hint starts with its number",
	} {
		_, err := ParseHints("h.md", []byte(hints+more))
		assert.ErrorContains(t, err, want)
	}
}

func TestLookup(t *testing.T) {
	root := fstest.MapFS{
		"p/a.go":       {Data: asWindowsSaves("package p\n\n// Run runs.\n//\n//edo:step 3.2\nfunc (t *Task[T]) Run() { t.x() }\n\nconst (\n\ta = iota\n\tb\n)\nfunc init() {}\n")},
		"p/b_linux.go": {Data: []byte("package p\nfunc wait() {}\nfunc init() {}\n")},
		"p/a_other.go": {Data: []byte("//go:build !linux\n\npackage p\nfunc wait() {}\n")},
	}
	find := func(place, symbol string) Decl {
		d, err := Lookup(root, place, symbol)
		require.NoError(t, err)
		return d
	}
	assert.Equal(t, Decl{
		Names: []string{"Task.Run"}, Package: "p", File: "p/a.go", Line: 6, Step: step32,
		Text:    "// Run runs.\nfunc (t *Task[T]) Run() { t.x() }",
		Doc:     "Run runs.\n",
		Starter: "func (t *Task[T]) Run() {\n\t" + step32.BlankBody() + "\n}",
	}, find("p", "Task.Run"))
	assert.Equal(t, "const (\n\ta = iota\n\tb\n)", find("p", "b").Text)
	assert.Equal(t, "p/b_linux.go", find("p", "wait").File)
	assert.Equal(t, "!linux", find("p/a_other.go", "wait").Build)

	for query, want := range map[[2]string]string{
		{"p", "Run"}: "p declares no Run", {"q", "a"}: "no package q", {"p/z.go", "a"}: "no file p/z.go", {"p", "init"}: "name the file",
	} {
		_, err := Lookup(root, query[0], query[1])
		assert.ErrorContains(t, err, want)
	}
}

func TestPagesAreInReadingOrder(t *testing.T) {
	root := fstest.MapFS{"chapters/02-b/lesson.md": {}, "chapters/01-a/lesson.md": {}}
	for _, name := range []string{"glossary", "index", "start", "20-compiler", "10-tour"} {
		root["site/pages/"+name+".md"] = &fstest.MapFile{}
	}
	pages, err := Pages(root)
	require.NoError(t, err)
	var names []string
	for _, p := range pages {
		names = append(names, p.Name)
	}
	assert.Equal(t, []string{"index", "start", "01-a", "02-b", "tour", "compiler", "glossary"}, names)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(page))
	f.Add([]byte("-\t[!A]\tb\n>\t{{run a: go x/../y}}"))
	f.Fuzz(func(t *testing.T, src []byte) {
		outline, _ := Parse("l.md", src)
		for _, d := range outline.Directives {
			again, err := ParseDirective(d.String())
			require.NoError(t, err)
			again.Line = d.Line
			require.Equal(t, d, again)
			if d.Name == "run" || d.Name == "replay" {
				require.True(t, fs.ValidPath(d.Recording()))
				require.Equal(t, "recorded", path.Dir(d.Recording()))
			}
		}
	})
}

func FuzzParseHints(f *testing.F) {
	f.Add([]byte(hints))
	f.Fuzz(func(t *testing.T, src []byte) {
		found, _ := ParseHints("h.md", src)
		for id, list := range found {
			require.Positive(t, id.Chapter)
			require.LessOrEqual(t, len(list), MaxHints)
		}
	})
}
