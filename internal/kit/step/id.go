package step

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// An ID names a step: ID{3, 2} is step 3.2.
type ID struct{ Chapter, Number int }

// ParseID reads an ID written as in "3.2".
func ParseID(text string) (ID, error) {
	left, right, _ := strings.Cut(text, ".")
	chapter, _ := strconv.Atoi(left)
	number, _ := strconv.Atoi(right)
	id := ID{chapter, number}
	if chapter < 1 || number < 1 || id.String() != text {
		return ID{}, fmt.Errorf("%q is not a step: write the chapter and the number, as in 3.2", text)
	}
	return id, nil
}

func (id ID) String() string { return fmt.Sprintf("%d.%d", id.Chapter, id.Number) }

// Compare orders steps as the book does.
func (id ID) Compare(other ID) int {
	return cmp.Or(cmp.Compare(id.Chapter, other.Chapter), cmp.Compare(id.Number, other.Number))
}

// Anchor is the step's fragment on its chapter's page.
func (id ID) Anchor() string { return fmt.Sprintf("step-%d-%d", id.Chapter, id.Number) }

// TestPrefix starts the name of each of the step's tests.
func (id ID) TestPrefix() string { return fmt.Sprintf("TestStep%d_%02d_", id.Chapter, id.Number) }

// BlankBody is the one statement in a function that is still to be written.
func (id ID) BlankBody() string { return fmt.Sprintf(`panic("%s%s: write this")`, blankPrefix, id) }

const blankPrefix = "TODO step "
