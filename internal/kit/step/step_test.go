package step

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const sample = `package p

// Get is written.
//
//edo:step 1.10
func (p *Poll[T]) Get() int { return 1 }

//edo:step 1.2
func Ready() {
	// A note to self.
	panic("TODO step 1.2: write this")
}

//edo:step 1.2
func Pending() { panic("my own words") }

func supplied() {}
`

func TestScanGroupsAndOrdersSteps(t *testing.T) {
	const file = "chapters/01-p/p.go"
	want := []Step{
		{ID{Chapter: 1, Number: 2}, []Func{{ID{Chapter: 1, Number: 2}, "Ready", file, 9, true}, {ID{Chapter: 1, Number: 2}, "Pending", file, 15, false}}},
		{ID{Chapter: 1, Number: 10}, []Func{{ID{Chapter: 1, Number: 10}, "Poll.Get", file, 6, false}}},
	}
	for name, text := range map[string]string{
		"clean": sample,
		"CRLF":  strings.ReplaceAll(sample, "\n", "\r\n"),
		"BOM":   "\ufeff" + sample,
	} {
		steps, err := Scan(fstest.MapFS{file: {Data: []byte(text)}})
		require.NoError(t, err, name)
		assert.Equal(t, want, steps, name)
	}
}

func TestScanFollowsBuildTags(t *testing.T) {
	root := fstest.MapFS{"chapters/01-p/p.go": {Data: []byte("//go:build other\n\n" + sample)}}
	without, err := Scan(root)
	require.NoError(t, err)
	assert.Empty(t, without)
	with, err := Scan(root, "other")
	require.NoError(t, err)
	assert.Len(t, with, 2)
}

func TestScanReadsPastASyntaxError(t *testing.T) {
	steps, err := Scan(fstest.MapFS{
		"chapters/01-p/a.go": {Data: []byte("package p\n\nfunc {")},
		"chapters/01-p/p.go": {Data: []byte(sample)},
	})
	assert.ErrorContains(t, err, "chapters/01-p/a.go:3")
	assert.Len(t, steps, 2)
}

func FuzzParseID(f *testing.F) {
	for _, seed := range []string{"3.2", "3", "03.2", "3.2.1", "-1.1", "+1.1", "chat.2", "Chat.2", "chat.0", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if id, err := ParseID(text); err == nil {
			assert.Equal(t, text, id.String())
			assert.Positive(t, id.Number)
		}
	})
}

func TestAProjectsStagesAreFoundInItsSubfoldersToo(t *testing.T) {
	steps, err := ScanProject(fstest.MapFS{
		"projects/box/lid.go":       {Data: []byte("package box\n\n//edo:step box.2\nfunc Lid() {}\n")},
		"projects/box/base/base.go": {Data: []byte("package base\n\n//edo:step box.1\nfunc Base() {}\n")},
	}, "box")
	require.NoError(t, err)
	require.Len(t, steps, 2)
	assert.Equal(t, "projects/box/base", steps[0].Dir())
	assert.Equal(t, "projects/box", steps[1].Dir())
}
