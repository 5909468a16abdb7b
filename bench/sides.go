package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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
)

// isPeer reports whether s is a rival. Bare epoll is not: it shows the least possible cost.
func (s side) isPeer() bool { return s == goroutines || s == tokio || s == gnet }

// isOutside reports whether s needs something that may be missing.
func (s side) isOutside() bool { return s == tokio || s == gnet }

// A program is a side that has been built.
type program struct{ path, version string }

func (s side) build(ctx context.Context, root, into string) (p program, err error) {
	dir := filepath.Join(root, "bench", s.dir)
	if s == tokio {
		return buildTokio(ctx, dir)
	}
	p = program{filepath.Join(into, s.key), runtime.Version()}
	if _, err = output(ctx, dir, "go", "build", "-buildvcs=false", "-tags="+s.tags, "-o", p.path); err == nil && s == gnet {
		p.version, err = output(ctx, dir, "go", "list", "-m", "-f", "gnet {{.Version}}", "github.com/panjf2000/gnet/v2")
	}
	return p, err
}

func buildTokio(ctx context.Context, dir string) (program, error) {
	if crates, _ := filepath.Glob("/usr/share/cargo/registry/tokio-1*"); len(crates) == 0 {
		return program{}, errors.New("it needs cargo and Debian's librust-tokio-dev")
	}
	if _, err := output(ctx, dir, "cargo", "build", "--release", "--offline", "--target-dir", "target"); err != nil {
		return program{}, err
	}
	crate, err := output(ctx, dir, "cargo", "tree", "--offline", "--package", "tokio", "--depth", "0", "--edges", "normal")
	if err != nil {
		return program{}, err
	}
	rustc, err := output(ctx, dir, "rustc", "--version")
	rustc, _, _ = strings.Cut(rustc, " (")
	return program{filepath.Join(dir, "target", "release", "tokio-peer"), crate + " by " + rustc}, err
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
