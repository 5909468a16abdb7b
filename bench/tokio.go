package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
)

// installedCrates is where librust-tokio-dev puts Tokio and what it depends on.
const installedCrates = "/usr/share/cargo/registry"

// buildTokio builds the peer on the newest Tokio that Debian has, or else on the installed one.
func buildTokio(ctx context.Context, dir string, progress io.Writer) (p program, err error) {
	if _, err := exec.LookPath("cargo"); err != nil {
		return program{}, errors.New("it needs cargo")
	}
	crates, err := output(ctx, dir, "sh", "crates.sh")
	if err == nil {
		if p, err = buildOnCrates(ctx, dir, crates); err == nil {
			return p, nil
		}
	}
	p, failed := buildOnCrates(ctx, dir, installedCrates)
	if failed != nil {
		return program{}, errors.Join(errors.New("it needs Debian 12, or librust-tokio-dev"), err, failed)
	}
	fmt.Fprintf(progress, "note: the peer is %s, because Debian 13's Tokio could not be had: %v\n", p.version, err)
	return p, nil
}

func buildOnCrates(ctx context.Context, dir, crates string) (program, error) {
	cargo := func(args ...string) (string, error) {
		return output(ctx, dir, "cargo", append(args, "--offline", "--config", fmt.Sprintf("source.debian.directory=%q", crates))...)
	}
	if _, err := cargo("generate-lockfile"); err != nil { // the last build may have locked other versions
		return program{}, err
	}
	if _, err := cargo("build", "--quiet", "--release", "--target-dir", "target"); err != nil {
		return program{}, err
	}
	crate, err := cargo("tree", "--package", "tokio", "--depth", "0", "--edges", "normal")
	if err != nil {
		return program{}, err
	}
	rustc, err := output(ctx, dir, "rustc", "--version")
	rustc, _, _ = strings.Cut(rustc, " (")
	return program{filepath.Join(dir, "target", "release", "tokio-peer"), crate + " by " + rustc}, err
}
