// Package browser opens the book in headless Chromium, for previews and tests.
package browser

import (
	"context"
	_ "embed"
	"errors"
	"os/exec"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// ErrNotInstalled is Start's error when there is no browser to start.
var ErrNotInstalled = errors.New("neither chromium nor google-chrome is on PATH")

// Start starts the browser and returns its tab. Calling stop ends the browser.
func Start(ctx context.Context) (tab context.Context, stop func(), err error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		program, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		ctx, stopBrowser := chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.Flag("disable-component-update", true))...)
		tab, stopTab := chromedp.NewContext(ctx)
		stop := func() { stopTab(); stopBrowser() }
		if err := chromedp.Do(tab); err != nil {
			stop()
			return nil, nil, err
		}
		return tab, stop, nil
	}
	return nil, nil, ErrNotInstalled
}

// A Screen is what the reader looks at the book on.
type Screen struct{ Dark, Phone bool }

// Use makes the tab behave as that screen.
func (s Screen) Use(tab context.Context) error {
	scheme, width, height := "light", int64(1360), int64(900)
	if s.Dark {
		scheme = "dark"
	}
	if s.Phone {
		width, height = 375, 740
	}
	_, err := chromedp.Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	return errors.Join(err, chromedp.Do(tab, chromedp.EmulateViewport(width, height)))
}

//go:embed layout.js
var layoutScript string

// LayoutFaults lists what is wrong with the open page that only a browser can
// see: sideways scrolling, and labels that collide or leave their figure.
func LayoutFaults(tab context.Context) ([]string, error) {
	return chromedp.Run(tab, chromedp.Evaluate[[]string](layoutScript))
}
