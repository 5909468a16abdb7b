package export

import (
	"bytes"
	"embed"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"text/template"

	"golang.org/x/mod/modfile"

	"github.com/edo/edo/internal/workbook/rewrite"
)

//go:embed template
var templates embed.FS

// addTemplates adds what the workspace does not have: a README, an example, and a
// package sync that knows nothing of the explorer.
func (m *Module) addTemplates() error {
	all := template.Must(template.ParseFS(templates, "template/*"))
	for name, source := range map[string]string{
		"README.md": "readme.md.tmpl", "example/main.go": "example.go.tmpl", "internal/sync/sync.go": "sync.go.tmpl",
	} {
		var text bytes.Buffer
		if err := all.ExecuteTemplate(&text, source, m); err != nil {
			return err
		}
		m.files[name] = &fstest.MapFile{Data: text.Bytes()}
	}
	licence, err := fs.ReadFile(m.from.Book.Source, "LICENSE")
	m.files["LICENSE"] = &fstest.MapFile{Data: licence}
	return err
}

// addModuleFiles keeps the reader's requirements, less those that only the tests had.
func (m *Module) addModuleFiles() error {
	text, err := os.ReadFile(m.from.Path("go.mod"))
	if err != nil {
		return err
	}
	mod, err := modfile.Parse("go.mod", rewrite.Plain(text), nil)
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(m.from.Path("go.sum"))
	if err != nil {
		return err
	}
	sums = rewrite.Plain(sums)
	usesOthers := slices.ContainsFunc(m.imported, func(imported string) bool {
		host, _, _ := strings.Cut(imported, "/")
		return strings.Contains(host, ".") && !strings.HasPrefix(imported, xSys+"/")
	})
	if !usesOthers { // otherwise only go mod tidy can tell what is needed
		mod.SetRequire(slices.DeleteFunc(slices.Clone(mod.Require), func(r *modfile.Require) bool { return r.Mod.Path != xSys }))
		sums = bytes.Join(xSysSum.FindAll(sums, -1), nil)
	}
	if err := mod.AddModuleStmt(m.Path); err != nil {
		return err
	}
	mod.Cleanup()
	text, err = mod.Format()
	m.files["go.mod"], m.files["go.sum"] = &fstest.MapFile{Data: text}, &fstest.MapFile{Data: sums}
	return err
}

const xSys = "golang.org/x/sys"

var xSysSum = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(xSys) + ` .*\n`)
