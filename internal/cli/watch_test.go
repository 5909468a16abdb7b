package cli

import (
	"context"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

// background runs a command until the test ends, and then expects it to stop cleanly.
func (r reader) background(args ...string) (await func(text string) string) {
	var out transcript
	ctx, cancel := context.WithCancel(r.Context())
	status := make(chan int)
	go func() { status <- r.runTo(ctx, &out, args...) }()
	r.Cleanup(func() {
		cancel()
		assert.Zero(r, <-status, out.String())
	})
	return func(text string) string {
		r.Helper()
		require.Eventually(r, func() bool { return strings.Contains(out.String(), text) }, 2*time.Minute, 10*time.Millisecond,
			"waiting for %q in:\n%s", text, &out)
		return out.String()
	}
}

var bookURL = regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}

func TestEdoAloneStartsServesAndFollowsSaves(t *testing.T) {
	t.Parallel()
	r := reader{t, t.TempDir(), booktest.Source()}
	await := r.background("--port", "0")
	out := await("Write  Add in workspace/chapters/01-sums/sums.go:11")
	url := bookURL.FindString(out)
	assert.Contains(t, out, url+"01-sums.html#step-1-1")
	assert.Equal(t, "the book", get(t, url))
	assert.Contains(t, get(t, url+"progress.json"), `{"id":"1.1","status":"todo"}`)

	r.replace("workspace/"+sums, blankAdd, "return c")
	await("workspace/chapters/01-sums/sums.go:12:9: undefined: c")

	// The next save must end a test that never would.
	r.replace("workspace/"+sums, "return c", "for os.WriteFile(\"spinning\", nil, 0o666); ; {\n\t}")
	r.replace("workspace/"+sums, "\n// Unit", "import \"os\"\n\nvar _ os.File\n\n// Unit")
	require.Eventually(t, func() bool {
		_, err := os.Stat(r.dir + "/workspace/chapters/01-sums/spinning")
		return err == nil
	}, 2*time.Minute, 10*time.Millisecond)
	r.replace("workspace/"+sums, "for os.WriteFile(\"spinning\", nil, 0o666); ; {\n\t}", "return b + a")
	assert.NotContains(t, await("✓ Step 1.1: Add two numbers\n\nNext: Step 1.2"), "\x1b")
	assert.Contains(t, get(t, url+"progress.json"), `{"id":"1.1","status":"pass"}`)
}

func TestServeNeedsNoWorkspaceAndMakesNone(t *testing.T) {
	r := reader{t, t.TempDir(), booktest.Source()}
	url := bookURL.FindString(r.background("serve", "--port", "0")("Ctrl-C"))
	assert.Equal(t, "the book", get(t, url))
	assert.Contains(t, get(t, url+"progress.json"), "404")
	assert.Empty(t, booktest.Tree(t, r.dir))
}
