package main

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/book/lesson"
)

// A shot is a part of the page to photograph.
type shot struct {
	Name string
	Clip browser.Box
}

// listShots gives each figure, then the page in slices short enough to read.
const listShots = `(() => {
  const shots = [...document.querySelectorAll("figure")].filter((figure) => figure.checkVisibility()).map((figure, i) => {
    const box = figure.getBoundingClientRect(), x = Math.max(0, box.x - 16);
    return { name: "figure-" + (i + 1) + "-" + figure.dataset.name, clip: { x, y: box.y - 12, width: box.width + 2 * (box.x - x), height: box.height + 24 } };
  });
  const { clientWidth: width, scrollHeight } = document.documentElement, slice = 1800;
  for (let y = 0; y < scrollHeight; y += slice) {
    shots.push({ name: "page-" + (y / slice + 1), clip: { x: 0, y, width, height: Math.min(slice, scrollHeight - y) } });
  }
  return shots;
})()`

// photograph writes PNGs of a page of the site in dir, prints their paths,
// and returns the page's layout faults.
func photograph(dir string, page lesson.Page, brand browser.Brand, screen browser.Screen) ([]string, error) {
	tab, err := browser.Start(brand)
	if err != nil {
		return nil, err
	}
	defer tab.Close()
	if err := tab.Use(screen); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: filepath.Join(dir, page.URL())}
	if err := tab.Open(address.String()); err != nil {
		return nil, err
	}
	fmt.Println(address.String())
	var shots []shot
	if err := tab.Evaluate(listShots, &shots); err != nil {
		return nil, err
	}
	for _, s := range shots {
		png, err := tab.Photograph(s.Clip)
		if err != nil {
			return nil, err
		}
		file := filepath.Join(dir, s.Name+".png")
		if err := os.WriteFile(file, png, 0o644); err != nil {
			return nil, err
		}
		fmt.Println(file)
	}
	return tab.LayoutFaults()
}
