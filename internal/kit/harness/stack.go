package harness

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A goroutine is one stack out of a dump or a race report.
type goroutine struct {
	id       string
	state    string  // "chan receive", or for a race "Previous write"
	bubbled  bool    // it is in a synctest bubble
	frames   []frame // only those in chapters and projects, innermost first
	creator  []frame // its go statement, if that is in a chapter
	inWrite  bool    // it is writing to a file, as a print does
	tireless bool    // every dump shows it moving; only busiest sets this
}

// A frame is a place in a chapter. The file is named from the module's root.
type frame struct {
	function, file string
	line           int
}

func (f frame) inTest() bool { return strings.HasSuffix(f.file, "_test.go") }

var nameMarks = strings.NewReplacer("(*", "", ")", "", "[...]", "")

// within reports whether f's function is name, such as Task.Run, or a literal inside it.
func (f frame) within(name string) bool {
	_, own, _ := strings.Cut(path.Base(nameMarks.Replace(f.function)), ".")
	return strings.HasPrefix(own+".", name+".")
}

var (
	goroutineLine = regexp.MustCompile(`^goroutine (\d+) [^\[]*\[([^,\]]*)(.*)\](?: \{.*\})?:$`)
	accessLine    = regexp.MustCompile(`^([A-Z][a-z ]+) at 0x[0-9a-f]+ by (.*):$`)
	chapterLine   = regexp.MustCompile(`^\s+(?:.*/)?((?:chapters/\d+-[^/]+|projects/[a-z]+(?:/[^/]+)?)/[^/]+\.go):(\d+)`)
)

func parseStacks(dump string) []goroutine {
	var all []goroutine
	var open bool
	var previous string
	for line := range strings.SplitSeq(dump, "\n") {
		if m := goroutineLine.FindStringSubmatch(line); m != nil {
			state, _, _ := strings.Cut(m[2], " (durable)")
			state, _, _ = strings.Cut(state, " labels:")
			all, open = append(all, goroutine{id: m[1], state: state, bubbled: strings.Contains(m[3], "synctest")}), true
		} else if m := accessLine.FindStringSubmatch(line); m != nil {
			all, open = append(all, goroutine{id: m[2], state: m[1]}), true
		} else if line == "" || strings.Contains(line, "/harness.Run(") {
			// Below Run is only the line that called it.
			open = false
		} else if open {
			all[len(all)-1].add(previous, line)
		}
		previous = line
	}
	return all
}

// add reads a line of g's stack. A frame is two: the call, and then its place.
func (g *goroutine) add(call, place string) {
	g.inWrite = g.inWrite || strings.HasPrefix(call, "os.(*File).Write")
	if strings.Contains(call, "/kit/sync.(*Cond).Wait") && (g.state == "chan receive" || g.state == "select") {
		g.state = "sync.Cond.Wait" // the channel inside the kit's Cond is not the reader's
	}
	m := chapterLine.FindStringSubmatch(place)
	if m == nil {
		return
	}
	line, _ := strconv.Atoi(m[2])
	f := frame{call[:max(0, strings.LastIndex(call, "("))], m[1], line}
	if strings.HasPrefix(call, "created by ") {
		g.creator = []frame{f}
	} else {
		g.frames = append(g.frames, f)
	}
}

// cutBodyLines takes from a panic's message the places that chapter 2 added to it.
func cutBodyLines(message string) (string, []frame) {
	parts := strings.Split(message, "\n\tin an async body, at")
	var body goroutine
	for _, place := range parts[1:] {
		body.add("", place)
	}
	return parts[0], body.frames
}

// skipToCycle drops the calls in which an endless recursion happened to end.
func (g *goroutine) skipToCycle() {
	for i, f := range g.frames {
		if slices.Contains(g.frames[i+1:], f) {
			g.frames = g.frames[i:]
			return
		}
	}
}

// atWork is the states of a goroutine that waits for nothing but Go's runtime.
var atWork = []string{"running", "runnable", "preempted", "GC assist marking", "GC assist wait"}

func (g goroutine) moving() bool { return g.inWrite || slices.Contains(atWork, g.state) }

// busiest returns the goroutine that the dumps most often show moving, cut back
// to the calls that it never left: the innermost of those holds the loop. It
// also returns every frame that was seen moving.
func busiest(dumps []string, moving func(goroutine) bool) (busy goroutine, seen []frame) {
	sightings := map[string][]goroutine{}
	for _, dump := range dumps {
		for _, g := range parseStacks(dump) {
			if moving(g) && len(g.frames) > 0 {
				seen = append(seen, g.frames...)
				sightings[g.id] = append(sightings[g.id], g)
				if len(sightings[g.id]) > len(sightings[busy.id]) {
					busy = g
				}
			}
		}
	}
	busy.tireless = len(seen) > 0 && len(sightings[busy.id]) == len(dumps)
	for _, g := range sightings[busy.id] {
		shared := 0
		for i, f := range slices.Backward(busy.frames) {
			j := len(g.frames) - (len(busy.frames) - i)
			if j < 0 || g.frames[j].function != f.function {
				break
			}
			shared++
			if g.frames[j].line != f.line {
				break
			}
		}
		busy.frames = busy.frames[len(busy.frames)-shared:]
	}
	return busy, seen
}

// breeder returns a go statement of the reader's that has started a crowd of the goroutines in a dump.
func breeder(dump string) (at frame, found bool) {
	const crowd = 100
	started := map[frame]int{}
	for _, g := range parseStacks(dump) {
		for _, at := range g.creator {
			if started[at]++; started[at] == crowd && !at.inTest() {
				return at, true
			}
		}
	}
	return frame{}, false
}
