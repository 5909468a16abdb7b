package step

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// An ID names a step of a chapter, such as 3.2, or of a project, such as chat.2.
// The reader knows a project's step as a stage.
type ID struct {
	Chapter, Number int
	Project         string // if this is set, Chapter is 0
}

var projectName = regexp.MustCompile(`^[a-z]+$`)

// ParseID reads an ID written as in "3.2" or "chat.2".
func ParseID(text string) (ID, error) {
	left, right, _ := strings.Cut(text, ".")
	var id ID
	id.Chapter, _ = strconv.Atoi(left)
	id.Number, _ = strconv.Atoi(right)
	if projectName.MatchString(left) {
		id.Project = left
	}
	if id.Chapter < 1 && id.Project == "" || id.Number < 1 || id.String() != text {
		return ID{}, fmt.Errorf("%q is not a step: write the chapter and the number, as in 3.2", text)
	}
	return id, nil
}

func (id ID) String() string {
	return fmt.Sprintf("%s.%d", cmp.Or(id.Project, strconv.Itoa(id.Chapter)), id.Number)
}

// Label is "step 3.2" or "stage chat.2".
func (id ID) Label() string {
	if id.Project != "" {
		return "stage " + id.String()
	}
	return "step " + id.String()
}

// Title is Label at the start of a sentence.
func (id ID) Title() string { return capital(id.Label()) }

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

// Compare orders steps as the book does, and puts every stage after them.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Project, other.Project), cmp.Compare(id.Chapter, other.Chapter), cmp.Compare(id.Number, other.Number))
}

// Anchor is the step's fragment on its page.
func (id ID) Anchor() string { return strings.NewReplacer(" ", "-", ".", "-").Replace(id.Label()) }

// TestPrefix starts the name of each of the step's tests.
func (id ID) TestPrefix() string {
	if id.Project != "" {
		return fmt.Sprintf("Test%s_%02d_", capital(id.Project), id.Number)
	}
	return fmt.Sprintf("TestStep%d_%02d_", id.Chapter, id.Number)
}

var (
	testName = regexp.MustCompile(`^Test(?:Step(\d+)|([A-Z][a-z]+))_(\d+)_`)
	testFunc = regexp.MustCompile(`(?m)^func (Test(?:Step\w*|[A-Z][a-z]+_\d\w*))\(`)
)

// OfTest returns the step that a test's name gives.
func OfTest(test string) (id ID, ok bool) {
	found := testName.FindStringSubmatch(test)
	if found == nil {
		return id, false
	}
	id.Chapter, _ = strconv.Atoi(found[1])
	id.Number, _ = strconv.Atoi(found[3])
	id.Project = strings.ToLower(found[2])
	return id, strings.HasPrefix(test, id.TestPrefix())
}

// Tests returns the names of the tests in src that look like a step's.
func Tests(src []byte) (names []string) {
	for _, found := range testFunc.FindAllSubmatch(src, -1) {
		names = append(names, string(found[1]))
	}
	return names
}

// BlankBody is the one statement in a function that is still to be written.
func (id ID) BlankBody() string { return fmt.Sprintf(`panic("%s%s: write this")`, blankPrefix, id) }

const blankPrefix = "TODO step "

// CannotStart opens a test's failure that is the computer's fault, and no verdict on its step.
const CannotStart = "cannot start the test's process"
