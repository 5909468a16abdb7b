package rewrite

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/edo/edo/internal/kit/step"
)

// Salvage makes a file that parses out of one that does not. Each declaration
// that parses by itself stays as it is, and the rest is commented out. A broken
// step function is replaced by the one in starter, and its text is deleted
// completely if the step is one to discard.
func Salvage(name string, src []byte, starter *File, discard func(step.ID) bool) (*File, error) {
	// Go accepts none of these, even in a comment.
	text := strings.NewReplacer("\x00", "", byteOrderMark, "").Replace(strings.ToValidUTF8(string(Plain(src)), "\ufffd"))
	parts := split(text)

	out, n := soundPrefix("", parts)
	if n == 0 {
		out = starter.Text(Span{0, starter.span(starter.syntax.Name).End}) + "\n\n"
	}
	context := "package p\n"
	for parts = parts[n:]; len(parts) > 0; parts = parts[max(n, 1):] {
		var sound string
		if sound, n = soundPrefix(context, parts); n == 0 {
			sound = standIn(parts[0], starter, discard)
		}
		out += sound
		if f, err := Parse(name, []byte(context+sound)); err == nil && len(f.Decls) > 0 {
			context = "package p\nvar _ int\n" // too late for an import
		}
	}

	out = strings.ReplaceAll(out, "\n", lineEnding(src))
	if bytes.HasPrefix(src, []byte(byteOrderMark)) {
		out = byteOrderMark + out
	}
	return Parse(name, []byte(out))
}

var (
	opensDecl  = regexp.MustCompile(`^(package|import|func|type|var|const)\b`)
	closesDecl = regexp.MustCompile(`^([})]|package \w+|func .*\})\s*(//.*\s*)?$`)

	leadingComment = regexp.MustCompile(`^(//.*\n)*`)
)

// split cuts text where a declaration seems to start or end. With a brace
// missing, indentation is the only guide.
func split(text string) []string {
	lines := strings.SplitAfter(text, "\n")
	cuts := []int{0, len(lines)}
	comment := 0 // where the comment lines just above begin
	for i, line := range lines {
		if opensDecl.MatchString(line) {
			cuts = append(cuts, comment)
		}
		if closesDecl.MatchString(line) {
			cuts = append(cuts, i+1)
		}
		if !strings.HasPrefix(line, "//") {
			comment = i + 1
		}
	}
	slices.Sort(cuts)
	cuts = slices.Compact(cuts)
	var parts []string
	for i := range len(cuts) - 1 {
		parts = append(parts, strings.Join(lines[cuts[i]:cuts[i+1]], ""))
	}
	return parts
}

// soundPrefix joins the fewest parts that parse after context, and counts
// them. It takes several when a cut fell in a block comment or a raw string.
func soundPrefix(context string, parts []string) (string, int) {
	const mostParts = 32
	for n := 1; n <= min(len(parts), mostParts); n++ {
		text := strings.Join(parts[:n], "")
		if _, err := Parse("", []byte(context+text)); err == nil {
			return text, n
		}
	}
	return "", 0
}

// standIn returns what takes the place of a part that does not parse.
func standIn(part string, starter *File, discard func(step.ID) bool) string {
	funcs, _ := step.Funcs("", []byte("package p\n"+part)) // the error is why we are here
	if len(funcs) == 0 {
		return commentOut(part)
	}
	doc := leadingComment.FindString(part)
	d, ok := starter.Find(funcs[0].Name)
	if !ok || !d.IsStep() {
		return commentOut(part)
	}
	text := doc + starter.Text(d.Code()) + "\n"
	if discard(d.Step) {
		if strings.HasSuffix(part, "\n\n") {
			text += "\n"
		}
		return text
	}
	return text + "\n" + commentOut(part[len(doc):])
}

// commentOut ends with an empty line, so that the text joins no doc comment.
func commentOut(text string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.TrimRight(text, "\n") + "\n") {
		if line != "\n" {
			out.WriteString("// ")
		}
		out.WriteString(line)
	}
	return out.String() + "\n"
}
