package rewrite

import (
	"go/format"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

const solved = `package p

import (
	"errors"
	"time"

	future "example.com/book/chapters/01-future"
)

// Late is supplied.
var Late = errors.New("late")

// Now reads the clock.
//
//edo:step 2.1
func Now() int64 { return time.Now().Unix() }

//edo:step 2.2
func (t *T) Wake() error {
	future.Wake(time.Now())
	return errors.Join(Late)
}
`

const starter = `package p

import "errors"

// Late is supplied.
var Late = errors.New("late")

// Now reads the clock.
//
//edo:step 2.1
func Now() int64 {
	// You may need: import "time"
	panic("TODO step 2.1: write this")
}

//edo:step 2.2
func (t *T) Wake() error {
	// You may need: import "time"
	// You may need: import future "example.com/book/chapters/01-future"
	panic("TODO step 2.2: write this")
}
`

func all(step.ID) bool { return true }

// savings are the ways in which editors save a file.
var savings = map[string]func(string) string{
	"LF":   func(s string) string { return s },
	"CRLF": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":  func(s string) string { return byteOrderMark + s },
}

func graft(t *testing.T, src, donor string, known Imports) string {
	t.Helper()
	changed, err := Graft(map[string][]byte{"p.go": []byte(src)}, "p.go", []byte(donor), known)
	require.NoError(t, err)
	return string(changed["p.go"])
}

func TestBlankAndGraftUndoEachOther(t *testing.T) {
	for name, save := range savings {
		blanked, err := Blank("p.go", []byte(save(solved)), all)
		require.NoError(t, err)
		assert.Equal(t, save(starter), string(blanked), name)
		assert.Equal(t, save(solved), graft(t, save(starter), solved, nil), name)
	}
}

func TestBlankLeavesOtherSteps(t *testing.T) {
	blanked, err := Blank("p.go", []byte(solved), func(id step.ID) bool { return id.Number == 1 })
	require.NoError(t, err)
	assert.Equal(t, strings.Replace(solved, "{ return time.Now().Unix() }", "{\n\tpanic(\"TODO step 2.1: write this\")\n}", 1), string(blanked))
}

func TestGraftReplacesAcrossFilesAndAdds(t *testing.T) {
	changed, err := Graft(map[string][]byte{
		"a.go": []byte("package p\n\n// F is kept.\nfunc F() {}\n"),
		"b.go": []byte("package p\n\nconst (\n\tx = 1\n\ty = 2\n)\n"),
		"c.go": []byte("package p\n"),
	}, "a.go", []byte("package p\n// Gone.\nfunc F() { g() }\nfunc g() { sync.Do(queue.Len) }\nconst y = 3"), Imports{"sync": "x.org/internal/kit/sync"})
	require.NoError(t, err)
	assert.Equal(t, map[string][]byte{
		"a.go": []byte("package p\n\nimport \"x.org/internal/kit/sync\"\n\n// F is kept.\nfunc F() { g() }\n\nfunc g() { sync.Do(queue.Len) }\n"),
		"b.go": []byte("package p\n\nconst (\n\tx = 1\n\ty = 3\n)\n"),
	}, changed)
}

func TestImportsAreRepaired(t *testing.T) {
	for name, c := range map[string]struct{ src, donor, want string }{
		"a local name is not a package": {
			"import \"time\"\n\nfunc F() { time.Now() }",
			"func F() { time := now(); time.Unix() }",
			"func F() { time := now(); time.Unix() }",
		},
		"a free name changes package": {
			"import \"math/rand\"\n\nfunc F() { rand.Intn(2) }",
			"import \"math/rand/v2\"\n\nfunc F() { rand.IntN(2) }",
			"import \"math/rand/v2\"\n\nfunc F() { rand.IntN(2) }",
		},
		"a taken name is left to the reader": {
			"import \"math/rand\"\n\nfunc F() {}\n\nfunc mine() { rand.Intn(2) }",
			"import \"math/rand/v2\"\n\nfunc F() { rand.IntN(2) }",
			"import (\n\t\"math/rand\"\n\trand2 \"math/rand/v2\"\n)\n\nfunc F() { rand2.IntN(2) }\n\nfunc mine() { rand.Intn(2) }",
		},
		"comments and odd imports stay": {
			"import (\n\t// for files\n\t_ \"embed\" // really\n\t\"fmt\"\n\t// \"log\"\n)\nimport \"x.org/go-odd\"\n\nfunc F() { fmt.Println() }\n\nvar _ = odd.X",
			"func F() {}",
			"import (\n\t// for files\n\t_ \"embed\" // really\n\n\t// \"log\"\n\t\"x.org/go-odd\"\n)\n\nfunc F() {}\n\nvar _ = odd.X",
		},
	} {
		const clause = "package p // mine\n\n"
		assert.Equal(t, clause+c.want, graft(t, clause+c.src, clause+c.donor, nil), name)
	}
}

func TestSalvage(t *testing.T) {
	const (
		helper  = "\n// mine is the reader's.\nfunc mine() string {\n\treturn `\nfunc {\n}\n`\n}\n"
		written = "\tfor {\n\t\treturn 1\n"
	)
	blankNow := "\t// You may need: import \"time\"\n\tpanic(\"TODO step 2.1: write this\")\n"
	unclosed := strings.Replace(starter, blankNow, written, 1) + helper
	from, err := Parse("p.go", []byte(starter))
	require.NoError(t, err)

	for name, c := range map[string]struct {
		src, want string
		discard   bool
	}{
		"a discarded step": {unclosed, starter + helper, true},
		"another step":     {unclosed, strings.Replace(starter, blankNow+"}\n", blankNow+"}\n\n// func Now() int64 {\n// \tfor {\n// \t\treturn 1\n// }\n\n", 1) + helper, false},
		"a stray brace":    {starter + "}\n" + helper, starter + "// }\n\n" + helper, true},
		"no package":       {"oops\n" + helper, "package p\n\n// oops\n\n" + helper[1:], true},
	} {
		for saving, save := range savings {
			f, err := Salvage("p.go", []byte(save(c.src)), from, func(step.ID) bool { return c.discard })
			require.NoError(t, err, name)
			assert.Equal(t, save(c.want), string(f.Src), "%s, %s", name, saving)
		}
	}
}

func FuzzSalvage(f *testing.F) {
	for _, seed := range []string{solved, solved[:300], solved[20:], solved + "import \"os\"", "/*", "\xff\x00", "//line :0\n"} {
		f.Add(seed)
	}
	from, err := Parse("p.go", []byte(starter))
	require.NoError(f, err)
	f.Fuzz(func(t *testing.T, src string) {
		file, err := Salvage("p.go", []byte(src), from, all)
		require.NoError(t, err)
		_, err = file.Apply(Imports{"time": "time"})
		require.NoError(t, err)
	})
}

func TestStartersAreFormatted(t *testing.T) {
	formatted, err := format.Source([]byte(starter))
	require.NoError(t, err)
	assert.Equal(t, starter, string(formatted))
}
