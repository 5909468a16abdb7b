package browser

import (
	"errors"
	"fmt"
)

// A Screen is what the reader looks at the book on.
type Screen struct{ Dark, Phone, Paper, NoScript bool }

// Use makes the tab behave as that screen. NoScript holds from the next page on.
func (t *Tab) Use(s Screen) error {
	t.screen = s
	scheme, medium, size := "light", "screen", object{"width": 1360, "height": 900}
	if s.Dark {
		scheme = "dark"
	}
	if s.Paper {
		medium = "print"
	}
	if s.Phone {
		size = object{"width": 375, "height": 740}
	}
	emulate := t.emulateInChromium
	if t.brand == Firefox {
		emulate = t.emulateInFirefox
	}
	return errors.Join(emulate(scheme, medium, s.NoScript), t.call("browsingContext.setViewport", object{"context": t.id, "viewport": size}, nil))
}

func (t *Tab) emulateInChromium(scheme, medium string, noScript bool) error {
	var got struct{ Session string }
	if err := t.call("goog:cdp.getSession", object{"context": t.id}, &got); err != nil {
		return err
	}
	send := func(method string, params object) error {
		return t.call("goog:cdp.sendCommand", object{"session": got.Session, "method": method, "params": params}, nil)
	}
	return errors.Join(
		send("Emulation.setEmulatedMedia", object{"media": medium, "features": []object{{"name": "prefers-color-scheme", "value": scheme}}}),
		send("Emulation.setScriptExecutionDisabled", object{"value": noScript}),
	)
}

func (t *Tab) emulateInFirefox(scheme, medium string, noScript bool) error {
	var windows struct{ Contexts []struct{ Context string } }
	if err := t.call("browsingContext.getTree", object{"moz:scope": "chrome"}, &windows); err != nil {
		return err
	}
	return t.evaluate(windows.Contexts[0].Context, fmt.Sprintf(`void Object.assign(gBrowser.selectedBrowser.browsingContext,
		{ prefersColorSchemeOverride: %q, mediumOverride: %q, allowJavascript: %t })`, scheme, medium, !noScript), new(any))
}
