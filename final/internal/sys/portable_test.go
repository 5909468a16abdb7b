package sys_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const systems = `(darwin|freebsd|linux|openbsd|windows)`

var (
	systemSuffix  = regexp.MustCompile(`_` + systems + `\.go$`) // Go gives _unix.go no meaning
	systemTag     = regexp.MustCompile(`(?m)^//go:build .*\b(unix|` + systems + `)\b`)
	systemPackage = regexp.MustCompile(`^"(syscall|golang\.org/x/sys/(unix|windows))["/]`)
)

func TestPortableCodeImportsNoSystemPackage(t *testing.T) {
	check := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || systemSuffix.MatchString(name):
			return nil
		}
		text, err := os.ReadFile(name)
		if err != nil || systemTag.Match(text) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, imported := range file.Imports {
			if systemPackage.MatchString(imported.Path.Value) {
				t.Errorf("%s is built on every system, but imports %s. Move that call to a file for its system.", name, imported.Path.Value)
			}
		}
		return nil
	}
	t.Chdir("../../..")
	for _, root := range []string{"final", "internal/kit"} {
		require.NoError(t, filepath.WalkDir(root, check))
	}
}
