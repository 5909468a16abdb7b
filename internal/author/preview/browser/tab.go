package browser

import (
	_ "embed"
	"fmt"
	"os/exec"
	"sync"
)

// A Tab is a browser's one open page. Only one goroutine at a time may use it.
type Tab struct {
	connection
	brand   Brand
	program *exec.Cmd
	talking sync.WaitGroup // until the last of the browser's processes has closed its output
	profile string
	id      string
	screen  Screen
}

// Open goes to an address, and waits until the page has loaded.
func (t *Tab) Open(address string) error {
	err := t.call("browsingContext.navigate", object{"context": t.id, "url": address, "wait": "complete"}, nil)
	if err == nil && t.brand == Firefox && t.screen.Dark {
		return t.Use(t.screen) // Firefox forgets the colour scheme between files
	}
	return err
}

// Evaluate runs a JavaScript expression in the page, and decodes its awaited value, as JSON, into result.
func (t *Tab) Evaluate(expression string, result any) error {
	return t.evaluate(t.id, expression, result)
}

// Click scrolls to the first element that matches, and clicks the mouse on its middle.
// If the element is missing, hidden or covered, Click does nothing and says so.
func (t *Tab) Click(selector string) error {
	var at struct{ X, Y int }
	err := t.Evaluate(fmt.Sprintf(`((element) => {
		element.scrollIntoView({ block: "center", behavior: "instant" });
		const box = element.getClientRects()[0], x = Math.round(box.x + box.width / 2), y = Math.round(box.y + box.height / 2);
		if (!element.contains(document.elementFromPoint(x, y))) throw new Error("it is covered");
		return { x, y };
	})(document.querySelector(%q))`, selector), &at)
	if err != nil {
		return fmt.Errorf("cannot click %s: %w", selector, err)
	}
	return t.perform("pointer", []object{
		{"type": "pointerMove", "x": at.X, "y": at.Y}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	})
}

// Keys that have no letter, for Type.
const (
	Enter      = "\ue006"
	Escape     = "\ue00c"
	End        = "\ue010"
	ArrowLeft  = "\ue012"
	ArrowRight = "\ue014"
)

// Type presses each key in turn.
func (t *Tab) Type(keys string) error {
	var actions []object
	for _, key := range keys {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return t.perform("key", actions)
}

func (t *Tab) perform(device string, actions []object) error {
	return t.call("input.performActions", object{"context": t.id, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

// A Box is a part of the page, measured from its top left corner.
type Box struct{ X, Y, Width, Height float64 }

// Photograph returns a PNG of a part of the page.
func (t *Tab) Photograph(b Box) ([]byte, error) {
	var png struct{ Data []byte }
	clip := object{"type": "box", "x": b.X, "y": b.Y, "width": b.Width, "height": b.Height}
	err := t.call("browsingContext.captureScreenshot", object{"context": t.id, "origin": "document", "clip": clip}, &png)
	return png.Data, err
}

//go:embed layout.js
var layoutScript string

// LayoutFaults lists what is wrong with the open page that only a browser can
// see: sideways scrolling, tables that are cut off, and labels that are too small,
// collide, or leave their box or their figure.
func (t *Tab) LayoutFaults() (faults []string, err error) {
	err = t.Evaluate(layoutScript, &faults)
	return faults, err
}
