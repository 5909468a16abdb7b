package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// A side is one of the programs that are compared.
type side struct {
	key, title string // in JSON, and in a table
	dir, tags  string // its source, under bench/
}

var (
	compiled   = side{"edo", "Compiled", "internal/edo", "edo"}
	coroutines = side{"edo_coroutine", "Coroutines", "internal/edo", ""}
	goroutines = side{"goroutines", "Goroutines", "internal/goroutines", ""}
	tokio      = side{"tokio", "Tokio", "peers/tokio", ""}
	gnet       = side{"gnet", "gnet", "peers/gnet", ""}
	epoll      = side{"epoll", "Bare epoll", "internal/epoll", ""}
	redis      = side{key: "redis", title: "Redis"}
)

// isPeer reports whether s is a rival. Bare epoll is not: it shows the least possible cost.
func (s side) isPeer() bool { return s == goroutines || s.isOutside() }

// isOutside reports whether s needs something that may be missing.
func (s side) isOutside() bool { return s == tokio || s == gnet || s == redis }

// A program is a side that has been built.
type program struct{ path, version string }

func (s side) build(ctx context.Context, root, into string, progress io.Writer) (p program, err error) {
	dir := filepath.Join(root, "bench", s.dir)
	switch s {
	case tokio:
		return buildTokio(ctx, dir, progress)
	case redis:
		return findRedis(ctx)
	}
	p = program{filepath.Join(into, s.key+"-"+filepath.Base(dir)), runtime.Version()}
	if _, err = output(ctx, dir, "go", "build", "-buildvcs=false", "-tags="+s.tags, "-o", p.path); err == nil && s == gnet {
		p.version, err = output(ctx, dir, "go", "list", "-m", "-f", "gnet {{.Version}}", "github.com/panjf2000/gnet/v2")
	}
	return p, err
}

func findRedis(ctx context.Context) (program, error) {
	path, err := exec.LookPath("redis-server")
	if err != nil {
		return program{}, errors.New("it needs redis-server")
	}
	about, err := output(ctx, "", path, "--version")
	return program{path, "Redis " + regexp.MustCompile(`\d[\d.]*`).FindString(about)}, err
}

// command runs p with GOMAXPROCS=2, and the collector's default settings.
func (p program) command(ctx context.Context, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.path, args...)
	cmd.Env = []string{"GOMAXPROCS=2"}
	cmd.Stderr = os.Stderr
	return cmd
}

// output runs a tool, and returns what it printed.
func output(ctx context.Context, dir, tool string, args ...string) (string, error) {
	var complaints strings.Builder
	cmd := exec.CommandContext(ctx, tool, args...)
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", tool, strings.Join(args, " "), err, complaints.String())
	}
	return strings.TrimSpace(string(out)), nil
}
