package check

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/edo/edo/internal/book/lesson"
)

// variesFile says which values of a folder's recordings may change from run to
// run. All else must be the same. docs/adding-a-step.md gives the format.
const variesFile = "recorded/varies.txt"

// tolerance is how far a value that is marked ~ may be from the recorded one.
const tolerance = 0.1

// A pattern matches part of a line. Each of its groups is a value that varies.
type pattern struct {
	*regexp.Regexp
	line int // in variesFile
}

// marks gives the regular expression for each mark. A duration's unit varies with it.
var marks = strings.NewReplacer(
	"#", `(0x[0-9a-f]+|\d+(?:[,.]\d+)*(?:[nµm]?s\b)?)`,
	"~", `(?P<near>\d+(?:,\d+)*)`,
	" ", `\s+`,
)

// testTimes vary in the output of every go test.
var testTimes = []pattern{
	{Regexp: regexp.MustCompile(`^\s*--- \w+: \S+ \(([\d.]+)s\)$`)},
	{Regexp: regexp.MustCompile(`^(?:FAIL|ok  )\t\S+\t([\d.]+)s$`)},
}

// readVaries returns the patterns of a folder, by the path of their recording.
func readVaries(root fs.FS, dir string) (map[string][]pattern, error) {
	file := dir + "/" + variesFile
	text, err := lesson.ReadFile(root, file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	patterns := map[string][]pattern{}
	var recording string
	for i, line := range strings.Split(string(text), "\n") {
		words := strings.Join(strings.Fields(line), " ")
		switch {
		case words == "" || strings.HasPrefix(words, "//"):
		case line[0] != '\t' && line[0] != ' ':
			recording = dir + "/recorded/" + words
		case recording == "":
			return nil, fmt.Errorf("%s:%d: name a recording before its patterns", file, i+1)
		default:
			re, err := regexp.Compile(marks.Replace(regexp.QuoteMeta(words)))
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
			}
			patterns[recording] = append(patterns[recording], pattern{re, i + 1})
		}
	}
	return patterns, nil
}

// unmatched reports the patterns that match no line of a recording. The value that
// such a pattern was written for would be compared exactly, and fail now and then.
func unmatched(file, text string, patterns []pattern) (err error) {
	for _, p := range patterns {
		if !slices.ContainsFunc(strings.Split(text, "\n"), p.MatchString) {
			err = errors.Join(err, fmt.Errorf("line %d of %s matches nothing in %s", p.line, variesFile, file))
		}
	}
	return err
}

// sameRun compares a recording with a new run, and reports the first line that differs.
func sameRun(file, old, now string, patterns []pattern) error {
	was, is := strings.Split(old+"\n(the end)", "\n"), strings.Split(now+"\n(the end)", "\n")
	for i := range min(len(was), len(is)) {
		wasText, wasNear := mask(was[i], patterns)
		isText, isNear := mask(is[i], patterns)
		if wasText != isText || !slices.EqualFunc(wasNear, isNear, near) {
			return fmt.Errorf("%s:%d has%s\nbut a run now gives%s", file, i+1, quoted(was[i]), quoted(is[i]))
		}
	}
	return nil
}

func near(recorded, now float64) bool {
	return now == recorded || math.Abs(now-recorded) <= tolerance*recorded
}

// mask takes the values that vary out of a line, and returns those that are marked ~.
// If a pattern matches, it evens out the spaces too, since columns move with their values.
func mask(line string, patterns []pattern) (text string, approximate []float64) {
	masked, matched := []byte(line), false
	for _, p := range patterns {
		for _, at := range p.FindAllStringSubmatchIndex(line, -1) {
			matched = true
			for group, name := range p.SubexpNames()[1:] {
				from, to := at[2*group+2], at[2*group+3]
				copy(masked[from:to], "#"+strings.Repeat("\n", to-from-1)) // no line holds a \n, so it marks what to delete
				if name == "near" {
					value, _ := strconv.ParseFloat(strings.ReplaceAll(line[from:to], ",", ""), 64) // it is all digits
					approximate = append(approximate, value)
				}
			}
		}
	}
	if !matched {
		return line, nil
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(string(masked), "\n", "")), " "), approximate
}
