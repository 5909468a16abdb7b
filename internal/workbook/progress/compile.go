package progress

import (
	"bytes"
	"fmt"
	"go/build"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/workbook/rewrite"
	"github.com/edo/edo/internal/workbook/workspace"
)

// A compile error fails a whole chapter, and those that import it. This file finds
// the one place to send the reader to.

// A Position is a line that a compile error names.
type Position struct {
	File string // from the workspace's root
	Line int
}

var position = regexp.MustCompile(`(?m)^(?:vet: )?(?:\./)?(\S.*?\.go):(\d+)`)

func positions(message string) (all []Position) {
	for _, at := range position.FindAllStringSubmatch(message, -1) {
		line, _ := strconv.Atoi(at[2])
		all = append(all, Position{at[1], line})
	}
	return all
}

// explain returns what the compiler said, unless it could not read a file as text,
// or met Unix code on Windows: its words for those do not say what to do.
func (c Checker) explain(message string) (_ string, unreadable bool) {
	for _, name := range goFiles(c.Workspace, codeFolders...) {
		if strings.Contains(message, name) {
			src, _ := os.ReadFile(c.Workspace.Path(name)) // the message says if it cannot be read
			if err := rewrite.CheckEncoding(name, src); err != nil {
				return err.Error() + ".\n", true
			}
			if before, _, isUnix := bytes.Cut(src, []byte(`"golang.org/x/sys/unix"`)); isUnix && build.Default.GOOS == "windows" {
				return fmt.Sprintf(noUnix, name, 1+bytes.Count(before, []byte("\n"))), true
			}
		}
	}
	return message, false
}

const noUnix = `%s:%d: Windows has no package unix.
If you wrote this file on Linux or macOS, keep it for them: put the line "//go:build !windows" at its top, with an empty
line below. In code for Windows, use package winsock, as the lesson's notes "On Windows" show.
`

// suspect picks the step behind a chapter's compile error: one that does not parse
// or is gone, else the one that the error is in, else the last one written.
func (r Report) suspect(message string) (suspect Result) {
	defer func() { suspect.CompileError = message }()
	if r[0].Step.ID.Project != "" {
		return r.suspectStage(message)
	}
	has := func(match func(workspace.Place) bool) int {
		return slices.IndexFunc(r, func(r Result) bool { return slices.ContainsFunc(r.Places, match) })
	}
	if i := has(func(p workspace.Place) bool { return p.Broken || p.Missing }); i >= 0 && !r[0].unreadable {
		return r[i]
	}
	named := positions(message)
	for _, at := range named {
		if i := has(func(p workspace.Place) bool {
			return p.File == at.File && p.Line <= at.Line && at.Line <= p.Line+strings.Count(p.Text, "\n")
		}); i >= 0 && !r[0].unreadable {
			return r[i]
		}
	}
	suspect = r[max(r.ready()-1, 0)]
	if len(named) > 0 {
		if i := has(func(p workspace.Place) bool { return p.File == named[0].File }); i >= 0 &&
			!slices.ContainsFunc(suspect.Places, func(p workspace.Place) bool { return p.File == named[0].File }) {
			suspect = r[i]
		}
		suspect.Stray = named[0]
	}
	return suspect
}

// suspects returns the step behind the compile error of each folder that has one. It
// is an earlier chapter's, if that is where the error is.
func (r Report) suspects() map[string]Result {
	suspects := map[string]Result{}
	var latest Result
	for _, chapter := range r.Chapters() {
		dir, message := chapter[0].Dir(), chapter[0].CompileError
		if message == "" {
			continue
		}
		if latest.CompileError == "" || strings.Contains(message, dir+"/") {
			latest = chapter.suspect(message)
		}
		suspects[dir] = latest
	}
	return suspects
}
