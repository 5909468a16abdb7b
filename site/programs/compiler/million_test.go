//go:build edo && slow && !race

package main

import "testing"

func TestAMillionSleepers(t *testing.T) { testSleepers(t, 1_000_000) }
