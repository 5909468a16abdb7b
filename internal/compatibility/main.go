// Compatibility records a release: what a program, a reader or a file could rely on.
// Its tests hold the repository to every release in testdata.
//
//	go run -C internal/compatibility . CHECKOUT
//
// It is a module of its own, which keeps the records out of the edo command.
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing/fstest"
)

const module = "github.com/edo/edo"

// The files of a release's record.
const (
	apiFile      = "api.txt"
	commandsFile = "commands.txt"
	routesFile   = "routes.txt"
	tracesFile   = "traces.txt"
	frozenFile   = "frozen.zip"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 || !filepath.IsAbs(os.Args[1]) {
		log.Fatal("give the absolute path of a release's checkout: go run -C internal/compatibility . CHECKOUT")
	}
	if err := record(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func record(checkout string) error {
	commit, err := run(checkout, "git", "describe", "--tags", "--always", "--dirty")
	if err != nil {
		return err
	}
	name := strings.TrimSpace(commit)
	if strings.HasSuffix(name, "-dirty") {
		return fmt.Errorf("%s has changes that are not committed, so it is not a release", checkout)
	}
	dir := filepath.Join("testdata", name)
	if _, err := os.Stat(dir); err == nil {
		return fmt.Errorf("%s exists: a release is recorded once", dir)
	}
	scratch, err := os.MkdirTemp("", "compatibility")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	p, err := buildProduct(checkout, scratch)
	if err != nil {
		return err
	}

	files, frozen := fstest.MapFS{}, fstest.MapFS{}
	for name, describe := range map[string]func() (string, error){
		apiFile: p.api, commandsFile: p.commands, routesFile: p.routes, tracesFile: p.traces,
	} {
		text, err := describe()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := errors.Join(p.freezeTwins(frozen), p.freezeWorkspaces(frozen)); err != nil {
		return err
	}
	var archive bytes.Buffer
	zipper := zip.NewWriter(&archive)
	if err := errors.Join(zipper.AddFS(frozen), zipper.Close()); err != nil {
		return err
	}
	files[frozenFile] = &fstest.MapFile{Data: archive.Bytes()}
	log.Println("Writing", dir)
	return os.CopyFS(dir, files)
}

// A product is one version of Edo: a release, or the repository as it stands.
type product struct {
	root    string // of its source
	edo     string // its command
	scratch string // a folder that the caller removes
}

func buildProduct(root, scratch string) (product, error) {
	p := product{root, filepath.Join(scratch, "edo"), scratch}
	_, err := run(root, "go", "build", "-o", p.edo, "./cmd/edo")
	return p, err
}

// run returns what a program prints, even if it fails.
func run(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	return output(cmd)
}

func output(cmd *exec.Cmd) (string, error) {
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &complaint)
	}
	return string(out), err
}
