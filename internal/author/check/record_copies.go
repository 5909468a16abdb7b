package check

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/internal/kit/demo"
	"github.com/edo/edo/internal/kit/step"
)

// A fact is a figure, or a piece of output, that has one source.
type fact func(root fs.FS) (string, error)

// A factCopy is a place that repeats a fact, where a directive cannot stand.
type factCopy struct {
	file  string
	place string // a regular expression, whose one group is the copy
	of    fact
}

var (
	coroutineBytes = withCommas(partOf(sitePages+"/recorded/on-coroutines.txt", `(\d+) bytes each`))
	machineBytes   = withCommas(partOf(sitePages+"/recorded/on-state-machines.txt", `(\d+) bytes each`))
	firstFailure   = partOf("chapters/01-future/recorded/blank-1.1.txt", `(?s)(--- FAIL.*?)\n\n`)
	echoFirstUnits = partOf(sitePages+"/recorded/one-request.txt", `echo +is polled, with (\d+)`)
	echoUnitsLeft  = partOf(sitePages+"/recorded/one-request.txt", `(?s)hello.*?is Pending, with (\d+)`)
)

// factCopies are rewritten by Record. The benchmark writes the copies of its own figures.
var factCopies = []factCopy{
	{"README.md", `(\d+)\ssteps`, stepCount},
	{"README.md", "(?s)(--- FAIL.*?)\n```", firstFailure},
	{"README.md", `([\d,]+)\sbytes\sto\s\d`, coroutineBytes},
	{"README.md", `\sbytes\sto\s(\d[\d,]*)`, machineBytes},
	{"docs/compiler.md", `\| On a coroutine \| ([\d,]+) `, coroutineBytes},
	{"docs/compiler.md", `\| Compiled \| ([\d,]+) `, machineBytes},
	{sitePages + "/figures/compiler-sizes.svg", `(?:short bar of|As a machine:) ([\d,]+) bytes`, machineBytes},
	{sitePages + "/10-tour.md", `(?:began\swith|ended\swith\sthe)\s(\d+)`, echoFirstUnits},
	{sitePages + "/10-tour.md", "`Pending`, with (\\d+)", echoUnitsLeft},
}

func stepCount(root fs.FS) (string, error) {
	steps, err := step.Scan(root)
	return strconv.Itoa(len(steps)), err
}

// partOf is what the group of a regular expression matches in a file.
func partOf(file, place string) fact {
	return func(root fs.FS) (string, error) {
		text, err := lesson.ReadFile(root, file)
		if err != nil {
			return "", err
		}
		found := regexp.MustCompile(place).FindSubmatch(text)
		if found == nil {
			return "", fmt.Errorf("nothing in %s matches %#q", file, place)
		}
		return string(found[1]), nil
	}
}

func withCommas(number fact) fact {
	return func(root fs.FS) (string, error) {
		text, err := number(root)
		if err != nil {
			return "", err
		}
		n, err := strconv.Atoi(text)
		return demo.Count(n), err
	}
}

// refresh writes the fact over its copy. With check it only compares.
func (c factCopy) refresh(dir string, check bool) error {
	root := os.DirFS(dir)
	old, unread := lesson.ReadFile(root, c.file)
	value, err := c.of(root)
	if err := errors.Join(unread, err); err != nil {
		return err
	}
	places := regexp.MustCompile(c.place).FindAllSubmatchIndex(old, -1)
	if places == nil {
		return fmt.Errorf("nothing in %s matches %#q: change factCopies to suit the new words", c.file, c.place)
	}
	text, done := "", 0
	for _, at := range places {
		text, done = text+string(old[done:at[2]])+value, at[3]
	}
	text += string(old[done:])
	switch stale := sameRun(c.file, string(old), text, nil); {
	case stale == nil:
		return nil
	case check:
		return fmt.Errorf("%w\n`go run ./internal/author record copies` rewrites it", stale)
	}
	return os.WriteFile(filepath.Join(dir, c.file), []byte(text), 0o666)
}
