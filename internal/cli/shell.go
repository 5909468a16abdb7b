package cli

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// The commands that edo prints are for the reader to paste. On Windows, edo cannot
// tell PowerShell from cmd, so it prints what both accept.

const onWindows = runtime.GOOS == "windows"

var (
	plainWord        = regexp.MustCompile(`^[\pL\pN_./@+:,=-]+$`)
	plainWindowsWord = regexp.MustCompile(`^[\pL\pN_./\\+:-][\pL\pN_./\\+:~-]*$`)
)

// quote makes text one word of a command.
func quote(text string) string {
	switch {
	case onWindows && plainWindowsWord.MatchString(text), !onWindows && plainWord.MatchString(text):
		return text
	case !onWindows:
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	case strings.ContainsAny(text, "$`“”"): // no form suits both, and PowerShell is the default
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return `"` + text + `"`
}

// quoteProgram makes a program's path the first word of a command.
func quoteProgram(name string) string {
	if !onWindows {
		return quote(name)
	}
	// PowerShell looks in the current folder only if it is told to, and takes a word
	// that starts with a quote for a string. cmd takes a slash for a flag.
	name = filepath.Clean(name)
	if filepath.VolumeName(name) == "" && !strings.HasPrefix(name, `\`) {
		return `.\` + quote(name)
	}
	root := strings.Index(name, `\`) + 1
	return name[:root] + quote(name[root:])
}

// withoutGoWork returns a go command that ignores any go.work. On Windows, it must hold no quotes.
func withoutGoWork(command string) string {
	if onWindows {
		return `cmd /c "set GOWORK=off&& ` + command + `"`
	}
	return "GOWORK=off " + command
}

// cd returns the command that takes the reader to a folder.
func (a *app) cd(dir string) string {
	if !strings.EqualFold(filepath.VolumeName(dir), filepath.VolumeName(a.Dir)) {
		return "pushd " + quote(dir) // cmd's cd stays on its drive
	}
	return "cd " + quote(a.relative(dir))
}
