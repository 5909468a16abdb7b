package publish

import (
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/edo/edo/internal/workbook/booktest"
)

func TestWriteReplacesOnlyItsOwnFiles(t *testing.T) {
	dir := booktest.Dir(t)
	booktest.Write(t, dir, "CNAME", "mine")
	require.NoError(t, Write(dir, map[string][]byte{"index.html": []byte("1"), "a/old.css": {}, "edited.css": {}}))
	booktest.Write(t, dir, "edited.css", "mine")
	require.NoError(t, Write(dir, map[string][]byte{"index.html": []byte("2")}))
	tree := booktest.Tree(t, dir)
	assert.Equal(t, map[string]string{
		"CNAME": "mine", "edited.css": "mine", "index.html": "2", manifest: entry("index.html", []byte("2")),
	}, tree)

	err := Write(dir, map[string][]byte{"a.html": {}, "edited.css": {}})
	assert.ErrorContains(t, err, "edited.css is not a file that edo wrote")
	assert.Equal(t, tree, booktest.Tree(t, dir))
}

func TestListenGivesWayOnlyOnAPreferredPort(t *testing.T) {
	first, err := Listen(0, false)
	require.NoError(t, err)
	defer first.Close()
	taken := first.Addr().(*net.TCPAddr)
	assert.True(t, taken.IP.IsLoopback())

	_, err = Listen(taken.Port, false)
	require.ErrorContains(t, err, taken.String()+": bind: ")
	second, err := Listen(taken.Port, true)
	require.NoError(t, err)
	defer second.Close()
	assert.NotEqual(t, taken.String(), second.Addr().String())
}

func TestServer(t *testing.T) {
	live, static := NewServer(true), NewServer(false)
	live.files = map[string][]byte{"index.html": []byte("home"), "live.js": []byte("idle"), "404.html": []byte("<head>not found")}
	static.files = live.files
	live.SetProgress([]byte("old"))
	live.SetProgress([]byte("new"))
	for _, c := range []struct {
		server      *Server
		method, url string
		status      int
		body        string
	}{
		{live, "GET", "http://localhost:1603/", 200, "home"},
		{live, "GET", "http://[::1]:8/progress.json", 200, "new"},
		{live, "GET", "http://127.0.0.1/live.js", 200, `window.edoProgress = "progress.json"`},
		{static, "GET", "http://127.0.0.1/live.js", 200, "idle"},
		{static, "GET", "http://127.0.0.1/progress.json", 404, "not found"},
		{live, "GET", "http://localhost.example.com/progress.json", 403, "only as localhost"},
		{live, "GET", "http://localhost/chapters/3", 404, `<head><base href="/">not found`},
		{live, "POST", "http://localhost/", http.StatusMethodNotAllowed, "only be read"},
	} {
		response := httptest.NewRecorder()
		local(c.server).ServeHTTP(response, httptest.NewRequest(c.method, c.url, nil))
		assert.Equal(t, c.status, response.Code, c.url)
		assert.Contains(t, response.Body.String(), c.body, c.url)
	}
}

func TestTheComputersOwnFileTypesDoNotMatter(t *testing.T) {
	require.NoError(t, mime.AddExtensionType(".css", "text/plain"))
	server := &Server{files: map[string][]byte{"text.css": {}}}
	answer := httptest.NewRecorder()
	server.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "/text.css", nil))
	assert.Equal(t, "text/css; charset=utf-8", answer.Header().Get("Content-Type"))
}
