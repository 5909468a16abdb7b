package publish

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"time"
)

// DefaultPort is the book's usual port. Its number is the year in which Japan's
// government moved to the city of Edo.
const DefaultPort = 1603

// Listen listens on loopback. If the port is taken and is only a preference,
// it takes one of the next few, or else any.
func Listen(port int, preferred bool) (net.Listener, error) {
	listen := func(port int) (net.Listener, error) { return net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)) }
	if !preferred {
		return listen(port)
	}
	for next := range 10 {
		if listener, err := listen(port + next); err == nil {
			return listener, nil
		}
	}
	return listen(0)
}

// A Server serves the site, and the reader's progress once that has been set.
type Server struct {
	files    map[string][]byte
	progress atomic.Pointer[[]byte]
	known    chan struct{} // closed when progress is first set; nil if it never will be
}

// NewServer returns a server. If it is live, the pages ask it for progress.
func NewServer(live bool) *Server {
	s := &Server{}
	if live {
		s.known = make(chan struct{})
	}
	return s
}

// SetProgress sets the JSON that the pages are given.
func (s *Server) SetProgress(text []byte) {
	if s.progress.Swap(&text) == nil {
		close(s.known)
	}
}

// Serve serves handler until ctx ends, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: local(handler), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

// local lets only a page from this computer use handler.
func local(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another name means that someone's DNS record points at the reader's loopback.
		host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
		if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, host) {
			http.Error(w, "This is served only as localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		handler.ServeHTTP(w, r)
	})
}

// Serve serves files until ctx ends, and closes the listener.
func (s *Server) Serve(ctx context.Context, listener net.Listener, files map[string][]byte) error {
	s.files = files
	return Serve(ctx, listener, s)
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "The book can only be read.", http.StatusMethodNotAllowed)
		return
	}
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	content, found := s.files[name]
	if s.known != nil {
		switch name {
		case "live.js":
			content, found = []byte("window.edoProgress = \"progress.json\";\n"), true
		case "progress.json":
			select {
			case <-s.known:
				content, found = *s.progress.Load(), true
			case <-r.Context().Done():
				return
			}
		}
	}
	if !found {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.WriteHeader(http.StatusNotFound)
		// The page's links are relative, and the wrong address may be at any depth.
		_, _ = w.Write(bytes.Replace(s.files["404.html"], []byte("<head>"), []byte(`<head><base href="/">`), 1))
		return
	}
	if kind, ok := contentTypes[path.Ext(name)]; ok {
		w.Header().Set("Content-Type", kind)
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// contentTypes are those that a browser insists on. Package mime would ask the Windows
// registry, where any installed program may have changed them.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}
