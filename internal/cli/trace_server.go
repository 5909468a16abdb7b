package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/edo/edo/internal/book/publish"
	"github.com/edo/edo/internal/terminal"
)

// serveReplay serves on loopback until ctx ends.
func (a *app) serveReplay(ctx context.Context, port uint16, handler http.Handler) error {
	listener, err := publish.Listen(int(port), false)
	if err != nil {
		return err
	}
	a.out.Line("The replay is at %s (Ctrl-C stops)", a.out.In(terminal.Cyan, fmt.Sprintf("http://%s/", listener.Addr())))
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Another name means that someone's DNS record points at the user's loopback.
		if !slices.Contains([]string{"127.0.0.1", "localhost", "::1"}, strings.ToLower((&url.URL{Host: r.Host}).Hostname())) {
			http.Error(w, "The replay is served only as localhost or 127.0.0.1.", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		handler.ServeHTTP(w, r)
	})}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
