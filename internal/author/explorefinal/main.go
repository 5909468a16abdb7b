// Explorefinal runs final/'s TestExplore tests, with the kit's sync and atomic
// put in place of the standard ones for that build alone. From the module's root:
//
//	go run ./internal/author/explorefinal [go test flags]
//	go run ./internal/author/explorefinal -plants [go test flags]
//
// With -plants it puts in each planted bug in turn, and checks that it is found.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
)

func main() {
	if err := run("final", os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "explorefinal:", err)
		os.Exit(1)
	}
}

func run(root string, args []string, out io.Writer) error {
	tree, err := scan(root)
	if err != nil {
		return fmt.Errorf("reading %s from the module's root: %w", root, err)
	}
	if len(tree.packages) == 0 {
		return errors.New("no test file under " + root + " is tagged //go:build explore")
	}
	if i := slices.Index(args, "-plants"); i >= 0 {
		return checkPlants(tree, slices.Delete(slices.Clone(args), i, i+1), out)
	}
	return goTest(tree.files, slices.Concat(tree.packages, []string{"-run=^TestExplore"}, args), out)
}

// goTest runs go test with files, by path, in place of those on disk.
func goTest(files map[string][]byte, args []string, out io.Writer) error {
	dir, err := os.MkdirTemp("", "explorefinal")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	overlay, err := writeOverlay(dir, files)
	if err != nil {
		return err
	}
	cmd := exec.Command("go", append([]string{"test", "-tags=explore", "-overlay=" + overlay}, args...)...)
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("go test: %w", err)
	}
	return nil
}
