package harness

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailedScheduleIsToldWithItsPrintsAndCanBeRunAlone(t *testing.T) {
	const story = `(?s)left +Load: 0.*right +>> right saw 0\n.*right +>> [^\n]*stored\n.*left +Store: 1 -> 1`
	text, passed := output(book(t, "FAULT=lost update"))
	require.False(t, passed)
	assert.Regexp(t, story, text)
	assert.Regexp(t, `left +>> left saw 0\n`, text)
	assert.Equal(t, 2, strings.Count(text, " saw "), "the other schedules print nothing:\n%s", text)
	assert.Contains(t, text, "all passed. It shows only what the first one printed:\n  test  >> warming up\n")

	command := regexp.MustCompile(`go test \./chapters/02-second -v -run ['"](\S+)['"] -schedule (2:\S+)\n`).FindStringSubmatch(text)
	require.NotNil(t, command, text)
	rerun := func(schedule string, env ...string) (string, bool) {
		return output(book(t, append(env, "FAULT=lost update")...), "-test.v", "-test.run", command[1], "-schedule", schedule)
	}
	text, passed = rerun(command[2])
	assert.False(t, passed)
	assert.Regexp(t, story, text)
	assert.NotContains(t, text, "warming up")
	assert.Equal(t, "FAIL", verdicts(text))

	text, _ = rerun(command[2], "MENDED=1")
	assert.Contains(t, text, "This schedule passes")
	assert.Regexp(t, story, text)

	text, passed = rerun("2:0.9")
	assert.False(t, passed)
	assert.Contains(t, text, "this schedule does not fit the code")

	text, passed = rerun("2:0")
	assert.False(t, passed)
	assert.Contains(t, text, "copy it whole from a failure")
}
