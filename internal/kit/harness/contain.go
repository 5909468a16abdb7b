package harness

import (
	"os"
	"strings"
	"testing"

	"github.com/edo/edo/internal/kit/step"
)

// Contain is Run for a program that is not a step's test. It starts the program
// again, with the same arguments, and there the same call runs body. If that hangs
// or crashes, Contain explains how. The working directory must be a chapter's.
func Contain(t *testing.T, body func()) (diagnosis string, err error) {
	if os.Getenv(childEnv) == t.Name() {
		becomeChild(t)
		body()
		os.Exit(0) // body may have left goroutines that never end
	}
	limit, err := hangLimit()
	if err != nil {
		return "", err
	}
	if inProcess() {
		body()
		return "", nil
	}
	result, err := runChild(t.Name(), os.Args[1:], limit)
	if err != nil || result.state.Success() {
		return "", err
	}
	// No step comes before the zero ID, so none is blamed for being earlier.
	return strings.ReplaceAll(diagnose(step.ID{}, result, testLog{}), "he test", "he run"), nil
}
