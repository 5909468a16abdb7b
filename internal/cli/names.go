package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/edo/edo/internal/workbook/workspace"
)

const goRun = "go run "

// builtByGoRun matches a program in go's temporary folder or its build cache.
var builtByGoRun = regexp.MustCompile(`/(go-build\d+/b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)

// Self returns what a reader in dir types to run the program that was started as arg0.
func Self(dir, arg0 string) string {
	if builtByGoRun.MatchString(filepath.ToSlash(arg0)) {
		root := filepath.Dir(workspace.Home(dir))
		if pkg, err := filepath.Rel(dir, filepath.Join(root, "cmd", "edo")); err == nil && workspace.IsCheckout(root) {
			if !strings.HasPrefix(pkg, ".") {
				pkg = "./" + pkg
			}
			return goRun + filepath.ToSlash(pkg)
		}
	}
	if filepath.Base(arg0) == arg0 { // the reader's shell has found it
		return quote(arg0)
	}
	if onPath, err := exec.LookPath("edo"); err == nil {
		installed, _ := os.Stat(onPath)
		if running, err := os.Stat(arg0); err == nil && os.SameFile(installed, running) {
			return "edo"
		}
	}
	return quoteProgram(arg0)
}

// absolute resolves a path that the reader typed.
func (a *app) absolute(name string) string {
	// On Windows, \dir and D:dir are not absolute, and yet do not start at the current folder.
	if filepath.VolumeName(name) != "" || name != "" && os.IsPathSeparator(name[0]) {
		if whole, err := filepath.Abs(name); err == nil {
			return whole
		}
	}
	return filepath.Join(a.Dir, name)
}

// relative returns the path that the reader would type from their current folder. It has
// slashes on Windows too, where every shell and editor takes them.
func (a *app) relative(name string) string {
	short, err := filepath.Rel(a.Dir, name)
	name, short = filepath.ToSlash(name), filepath.ToSlash(short)
	if err != nil || len(short) >= len(name) {
		return name
	}
	// To a program, the .. of a linked folder is the parent of where the link leads.
	up := leadingParents.FindString(short)
	reached, _ := os.Stat(a.Dir + "/" + up)
	if meant, err := os.Stat(filepath.Join(a.Dir, up)); err == nil && !os.SameFile(reached, meant) {
		return name
	}
	return short
}

var leadingParents = regexp.MustCompile(`^(\.\.(/|$))*`)

// goCommand returns a go command on one of the workspace's packages that works
// from where the reader is.
func (a *app) goCommand(w *workspace.Workspace, verb, pkg string) string {
	command := "go "
	if w.Dir != a.Dir {
		command += "-C " + quote(a.relative(w.Dir)) + " "
	}
	command += verb + " ./" + pkg
	if w.OuterGoWork() != "" && !onWindows { // there, the reader is told how to mend it
		return withoutGoWork(command)
	}
	return command
}
