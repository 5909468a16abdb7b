package main

import (
	gotesting "testing"

	_ "github.com/edo/edo/chapters/07-budget" // tells the harness which chapters the project needs
	edowire "github.com/edo/edo/internal/kit/wire"
)

// TestMain lets the tests run your main as a process of its own. The imports
// have odd names so that they cannot collide with names of yours.
func TestMain(m *gotesting.M) { edowire.Main(m, main) }
