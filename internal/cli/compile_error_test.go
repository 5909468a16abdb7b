package cli

import (
	"encoding/binary"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestTheBookIsToldWhichStepDoesNotCompile(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--through", "2.1")
	r.replace(sums, "strconv.Itoa(n)", "strconv.Itoa(m)")
	assert.JSONEq(t, `{"projects":[],"steps":[
		{"id":"1.1","status":"fail","blocked_by":"1.2"},
		{"id":"1.2","status":"fail","compile_error":"chapters/01-sums/sums.go:23:22: undefined: m\n"},
		{"id":"2.1","status":"fail","blocked_by":"1.2"},
		{"id":"2.2","status":"todo"}]}`, r.run(1, "check", "--json"))
}

func TestAnErrorOutsideEveryStepIsNotChargedToOne(t *testing.T) {
	t.Parallel()
	r := newReader(t, "--through", "1")
	booktest.Write(t, r.dir, "chapters/01-sums/my helper.go", "package sums\n\nvar _ = m\n")
	out := r.run(1, "check")
	assert.Contains(t, out, "Chapter 1 does not compile.\n")
	assert.Contains(t, out, "\n\n  Edit   chapters/01-sums/my helper.go:3\n  Read")

	require.NoError(t, os.Remove(r.dir+"/chapters/01-sums/my helper.go"))
	require.NoError(t, os.Remove(r.dir+"/internal/kit/kit.go"))
	assert.Contains(t, r.run(1, "check"), "The book's internal/kit/kit.go was changed or deleted. `edo upgrade` puts it back.")
}

func TestAFileThatIsNotUTF8IsNamedAndLeftAlone(t *testing.T) {
	t.Parallel()
	inUTF16 := func(text string) string {
		encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(text)))
		return string(encoded)
	}
	r := newReader(t, "--through", "1")
	text := booktest.Read(t, r.dir, sums)
	for saved, want := range map[string]string{
		inUTF16("\ufeff" + text):   sums + ":1: the file is saved as UTF-16",
		inUTF16(text):              sums + ":1: the file is saved as UTF-16",
		"\n// \xbc\xd3\n\n" + text: sums + ":2: this line is not UTF-8",
		"// Sums.\r" + strings.ReplaceAll(text, "\n", "\r"): sums + ":1: the lines end with CR alone",
		"\n\n// \x00\n" + text:                              sums + ":3: this line holds a NUL",
	} {
		booktest.Write(t, r.dir, sums, saved)
		out := r.run(1, "check")
		assert.Contains(t, out, want)
		assert.Contains(t, out, "Edit   "+want[:len(sums)+2]+"\n")
		assert.Contains(t, r.run(2, "reset", "1.1"), want)
		assert.Contains(t, r.run(2, "upgrade"), want)
		assert.Contains(t, r.run(2, "diff", "1.1"), want)
		assert.Equal(t, saved, booktest.Read(t, r.dir, sums))
	}
}
