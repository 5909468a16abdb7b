// Package wine tells Wine from Windows, so that a test can skip what only Wine lacks.
package wine

// Running reports whether this is a Windows program that runs under Wine.
func Running() bool { return running() }
