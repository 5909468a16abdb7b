// Preview builds the book from the checkout in the current folder, reports one
// page's faults, and photographs the page and each of its figures.
//
//	go run ./internal/author/preview [-firefox] [-dark] [-phone] [-o DIR] PAGE
//
// PAGE is a page's name, such as 03-waker, or the path of its Markdown file.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/book/lesson"
	"github.com/edo/edo/site"
)

func main() {
	var screen browser.Screen
	flag.BoolVar(&screen.Dark, "dark", false, "use the dark theme")
	flag.BoolVar(&screen.Phone, "phone", false, "use a phone's width")
	firefox := flag.Bool("firefox", false, "use Firefox, not Chromium")
	out := flag.String("o", "", "the `folder` to write to (default: a new temporary one)")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: preview [-firefox] [-dark] [-phone] [-o DIR] PAGE")
		os.Exit(2)
	}
	brand := browser.Chromium
	if *firefox {
		brand = browser.Firefox
	}
	if err := preview(os.DirFS("."), flag.Arg(0), brand, screen, *out); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func preview(root fs.FS, name string, brand browser.Brand, screen browser.Screen, out string) error {
	page, err := findPage(root, name)
	if err != nil {
		return err
	}
	files, err := site.Build(root)
	if files == nil {
		return err
	}
	faults := faultsOf(page, err)
	if out, err = writeSite(out, files); err != nil {
		return err
	}
	layout, err := photograph(out, page, brand, screen)
	for _, fault := range layout {
		faults = append(faults, fmt.Errorf("%s: %s", page.Source, fault))
	}
	return errors.Join(append(faults, err)...)
}

func findPage(root fs.FS, name string) (lesson.Page, error) {
	pages, err := lesson.Pages(root)
	if err != nil {
		return lesson.Page{}, err
	}
	name = filepath.ToSlash(filepath.Clean(name))
	var names []string
	for _, page := range pages {
		if name == page.Name || name == page.URL() || name == page.Source || name+"/lesson.md" == page.Source {
			return page, nil
		}
		names = append(names, page.Name)
	}
	return lesson.Page{}, fmt.Errorf("there is no page %q; seen from this folder, the book has: %s", name, strings.Join(names, " "))
}

// faultsOf picks one page's faults out of the book's.
func faultsOf(page lesson.Page, all error) (faults []error) {
	if joined, ok := all.(interface{ Unwrap() []error }); ok {
		for _, fault := range joined.Unwrap() {
			if strings.HasPrefix(fault.Error(), page.Source+":") {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// writeSite writes files under dir, and returns dir's absolute path.
func writeSite(dir string, files map[string][]byte) (_ string, err error) {
	if dir == "" {
		if dir, err = os.MkdirTemp("", "edo-preview-"); err != nil {
			return "", err
		}
	}
	for name, data := range files {
		file := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, data, 0o644)); err != nil {
			return "", err
		}
	}
	return filepath.Abs(dir)
}
