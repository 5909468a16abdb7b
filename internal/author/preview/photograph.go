package main

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/edo/edo/internal/author/preview/browser"
	"github.com/edo/edo/internal/book/lesson"
)

// A shot is a part of the page to photograph.
type shot struct {
	Name string           `json:"name"`
	Clip cdppage.Viewport `json:"clip"`
}

// listShots gives each figure, then the page in slices short enough to read.
const listShots = `(() => {
  const shots = [...document.querySelectorAll("figure")].filter((figure) => figure.checkVisibility()).map((figure, i) => {
    const box = figure.getBoundingClientRect(), x = Math.max(0, box.x - 16);
    return { name: "figure-" + (i + 1) + "-" + figure.dataset.name, clip: { x, y: box.y - 12, width: box.width + 2 * (box.x - x), height: box.height + 24, scale: 1 } };
  });
  const { clientWidth: width, scrollHeight } = document.documentElement, slice = 1800;
  for (let y = 0; y < scrollHeight; y += slice) {
    shots.push({ name: "page-" + (y / slice + 1), clip: { x: 0, y, width, height: Math.min(slice, scrollHeight - y), scale: 1 } });
  }
  return shots;
})()`

// photograph writes PNGs of a page of the site in dir, prints their paths,
// and returns the page's layout faults.
func photograph(dir string, page lesson.Page, screen browser.Screen) ([]string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	tab, stop, err := browser.Start(ctx)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := screen.Use(tab); err != nil {
		return nil, err
	}
	address := url.URL{Scheme: "file", Path: filepath.Join(dir, page.URL())}
	if err := chromedp.Do(tab, chromedp.Navigate(address.String())); err != nil {
		return nil, err
	}
	fmt.Println(address.String())
	shots, err := chromedp.Run(tab, chromedp.Evaluate[[]shot](listShots))
	if err != nil {
		return nil, err
	}
	for _, s := range shots {
		png, err := chromedp.Call(tab, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{
			Clip: &s.Clip, CaptureBeyondViewport: new(true), OptimizeForSpeed: new(true),
		})
		if err != nil {
			return nil, err
		}
		file := filepath.Join(dir, s.Name+".png")
		if err := os.WriteFile(file, png.Data, 0o644); err != nil {
			return nil, err
		}
		fmt.Println(file)
	}
	return browser.LayoutFaults(tab)
}
