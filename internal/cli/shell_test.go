package cli

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

// paste gives lines to the system's own shell, where the reader is.
func (r reader) paste(lines ...string) string {
	r.Helper()
	if !onWindows {
		return r.command("sh", "-ec", strings.Join(lines, "\n"))
	}
	script := filepath.Join(r.TempDir(), "pasted.bat")
	require.NoError(r, os.WriteFile(script, []byte("@echo off\r\n"+strings.Join(lines, "\r\n")+"\r\n"), 0o666))
	return r.command("cmd", "/c", script)
}

func TestTheShellGoesToTheFolderThatStartPrints(t *testing.T) {
	r := reader{t, t.TempDir(), booktest.Source()}
	for _, name := range []string{"plain", "my work", "a&b/c;d", "it's (1), too"} {
		cd := regexp.MustCompile(`cd .*`).FindString(r.run(0, "start", name))
		r.paste(cd, "echo here> arrived")
		assert.FileExists(t, filepath.Join(r.dir, name, "arrived"), cd)
	}
}

func TestQuote(t *testing.T) {
	for text, want := range map[string]string{
		"../江户/a-1.go": "../江户/a-1.go",
		"":             bySystem(`''`, `""`),
		"my work":      bySystem(`'my work'`, `"my work"`),
		"a,b":          bySystem(`a,b`, `"a,b"`),
		"it's $5":      bySystem(`'it'\''s $5'`, `'it''s $5'`),
	} {
		assert.Equal(t, want, quote(text))
	}
}

func TestPathsOnOtherDrives(t *testing.T) {
	if !onWindows {
		t.Skip("only Windows has drives")
	}
	a := &app{Env: Env{Dir: `C:\Users\me`}}
	assert.Equal(t, "cd work/a", a.cd(`c:\users\me\work\a`))
	assert.Equal(t, `pushd "D:\my work"`, a.cd(`D:\my work`))
	assert.Equal(t, "D:/work/a.go", a.relative(`D:\work\a.go`))
	assert.Equal(t, `D:\work`, a.absolute("D:/work"))
	assert.Equal(t, `\work`, a.absolute(`\work`)[2:])
}
