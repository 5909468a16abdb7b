package project

import (
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/kit/step"
)

func book(files map[string]string) fstest.MapFS {
	source := fstest.MapFS{}
	for name, text := range files {
		source["projects/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	return source
}

func TestAStarterKeepsOnlyContractsAndSignatures(t *testing.T) {
	p, err := Read(book(map[string]string{
		"box/box.go": `// Package box holds.
package box

import (
	"io"
	"sync"

	waker "example.com/book/chapters/03-waker"
)

// The lock guards all.

// A Box holds.
//
//edo:step box.1
type Box struct {
	mu   sync.Mutex
	slot waker.Slot
}

// ErrShut means shut.
//
//edo:step box.2
var ErrShut = io.EOF

func helper() {}

// Fill fills.
//
//edo:step box.2
func (b *Box) Fill(r io.Reader) { helper() }
`,
		"box/list.go":       "package box\n\ntype list struct{}\n",
		"box/api.go":        "\ufeff//edo:supplied\r\n\r\npackage box\r\n",
		"box/fuzz_test.go":  "//edo:reference\n\npackage box\n",
		"box/stage_test.go": "package box_test\n\nfunc TestBox_02_B() {}\nfunc TestBox_01_A() {}\nfunc TestBox_02_C() {}\n",
		"box/slow_test.go":  "//go:build slow\n\npackage box_test\n\nfunc TestBox_02_Slow() {}\n",
		"box/README.md":     "", "box/lesson.md": "", "box/testdata/answers/wrong.go": "",
	}), "box")
	require.NoError(t, err)
	assert.Equal(t, 3, p.Needs)
	assert.Equal(t, []Stage{
		{step.ID{Project: "box", Number: 1}, []string{"TestBox_01_A"}},
		{step.ID{Project: "box", Number: 2}, []string{"TestBox_02_B", "TestBox_02_C"}},
	}, p.Stages)
	assert.Equal(t, []string{"projects/box/README.md", "projects/box/api.go", "projects/box/slow_test.go", "projects/box/stage_test.go"},
		slices.Sorted(maps.Keys(p.Supplied)))
	assert.Len(t, p.Reference, 2)
	assert.Len(t, p.Starter, 1)
	assert.Equal(t, `// Package box holds.
package box

import "io"

// A Box holds.
//
//edo:step box.1
type Box struct {
	// The fields are yours to choose.
}

// ErrShut means shut.
//
//edo:step box.2
var ErrShut = io.EOF

// Fill fills.
//
//edo:step box.2
func (b *Box) Fill(r io.Reader) {
	panic("TODO step box.2: write this")
}
`, string(p.Starter["projects/box/box.go"]))
}

func TestAProgramToRepairStartsWholeWithItsFault(t *testing.T) {
	const program = "package sum\n\n// Add adds.\nfunc Add(a, b int) int { return a + b }\n\nfunc Other() {}\n"
	p, err := Read(book(map[string]string{
		"hunts/sum/sum.go":              program,
		"hunts/testdata/starter/sum.go": "package sum\n\nfunc Add(a, b int) int { return a - b }\n",
	}), "hunts")
	require.NoError(t, err)
	assert.Equal(t, program, string(p.Reference["projects/hunts/sum/sum.go"]))
	assert.Equal(t, "package sum\n\n// Add adds.\nfunc Add(a, b int) int { return a - b }\n\nfunc Other() {}\n",
		string(p.Starter["projects/hunts/sum/sum.go"]))
}

func TestProjectsAreListedInTheBooksOrder(t *testing.T) {
	source := book(map[string]string{"chat/a_test.go": "", "chat/b_test.go": "", "hunts/a_test.go": "", "stopping/a_test.go": "", "README.md": ""})
	assert.Equal(t, []string{"stopping", "chat", "hunts"}, Names(source))
}
