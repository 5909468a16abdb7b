package cli

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/finaltools/tracefile"
	"github.com/edo/edo/internal/workbook/booktest"
)

// statusAs asks for url, with host in the Host header.
func statusAs(t *testing.T, host, url string) int {
	request, err := http.NewRequest(http.MethodGet, url, nil)
	require.NoError(t, err)
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	return response.StatusCode
}

func TestTraceShowsAFileWithoutAWorkspace(t *testing.T) {
	t.Parallel()
	r := reader{t, booktest.Dir(t), booktest.Source()}
	sample := booktest.Read(t, "../../final/trace/testdata", "format-1.json")
	booktest.Write(t, r.dir, "a run.json", sample)

	url := bookURL.FindString(r.background("trace", "a run.json", "--from", "50")("Ctrl-C"))
	assert.Contains(t, get(t, url), `<li value="1"`)
	assert.Contains(t, get(t, url), `data-still="49"`)
	assert.Contains(t, get(t, url), "is stolen from worker 1’s ring")
	assert.Contains(t, get(t, url+"?event=150"), `<li value="150"`)
	for address, want := range map[string]int{"?event=x": 400, "?task=999": 404, "?event=-5": 200, "other": 404} {
		assert.Equal(t, want, statusAs(t, "localhost", url+address), address)
	}
	assert.Equal(t, http.StatusForbidden, statusAs(t, "elsewhere.test", url))

	assert.Contains(t, r.run(0, "trace", "a run.json", "--from", "50", "-o", "run.html"), "Events 50 to ")
	assert.Contains(t, booktest.Read(t, r.dir, "run.html"), "Events 50 to ")
	assert.Contains(t, r.run(2, "trace", "a run.json", "-o", "a run.json"), "exists, so nothing was written")
	assert.Equal(t, sample, booktest.Read(t, r.dir, "a run.json"))

	booktest.Write(t, r.dir, "2024", booktest.Read(t, "../../final/trace/testdata", "format-1-dropped.json"))
	assert.Contains(t, r.run(0, "trace", "2024", "-o", "2024.html"), "had no room")
	assert.Contains(t, r.run(2, "trace", "2024", "--from", "99999"), "2024: there is no event 99999")
	booktest.Write(t, r.dir, "1", sample)
	assert.Contains(t, r.run(2, "trace", "1"), "go to your workspace")
	assert.Contains(t, r.run(0, "trace", "./1", "-o", "1.html"), "Events 1 to ")

	booktest.Write(t, r.dir, "huge.json", "")
	assert.Contains(t, r.run(2, "trace", "huge.json"), "huge.json: it is empty")
	require.NoError(t, os.Truncate(filepath.Join(r.dir, "huge.json"), tracefile.MaxBytes+1))
	assert.Contains(t, r.run(2, "trace", "huge.json"), "larger than 256 MB")
	assert.Contains(t, r.run(2, "trace", "gone.json"), "there is no file gone.json")
	assert.Contains(t, r.run(2, "trace", "."), "is a folder")
	assert.Contains(t, r.run(2, "trace", "a run.json", "--from", "0"), "numbered from 1")
	assert.Contains(t, r.run(2, "trace"), "name one chapter or one trace file")
}

func TestTraceRunsTheReadersDemo(t *testing.T) {
	t.Parallel()
	r := newReader(t)
	booktest.Write(t, r.dir, "chapters/01-sums/demo/main.go", `package main

import (
	"os"
	"strconv"

	sums "example.com/book/chapters/01-sums"
)

func main() {
	text := "The sum is " + strconv.Itoa(sums.Add(2, 3))
	os.WriteFile(os.Getenv("EDO_REPLAY"), []byte("{\"events\":[{\"text\":\""+text+"\"}]}"), 0o666)
	os.Exit(6 - sums.Add(2, 3)) // a run that has a fault exits with 1
}
`)
	assert.Contains(t, r.run(2, "trace", "3"), "there is no chapter 3: the book has chapters 1 to 2")
	assert.Contains(t, r.run(2, "trace", "1"), "TODO step 1.1")

	r.replace(sums, blankAdd, "return 6")
	assert.NotContains(t, r.run(0, "trace", "1", "-o", "wrong.html"), "goes wrong")
	assert.Contains(t, booktest.Read(t, r.dir, "wrong.html"), "The sum is 6")

	r.replace(sums, "return 6", "return 5")
	r.replace("chapters/01-sums/demo/main.go", `"\"}]}"`, `"\"},{\"text\":\"It is 5.\",\"fault\":\"It is odd.\",\"detail\":\"  at sums.go:3\"},{\"fault\":\"It is prime.\"}]}"`)
	said := r.run(0, "trace", "1", "-o", "ended.html")
	assert.Contains(t, said, "goes wrong at event 2 of 3: It is 5.\nIt is odd.\n  at sums.go:3\nThe replay opens there, and `edo check` may say more.")
	assert.NotContains(t, said, "prime")
	assert.Contains(t, get(t, bookURL.FindString(r.background("trace", "1")("Ctrl-C"))), "first goes wrong at event 2.")
}
