package sums

import (
	"testing"

	"github.com/edo/edo/internal/kit/harness"
)

func TestStep1_01_Abs(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		harness.IfStuck("Abs did not return.")
		if Abs(-2) != 2 || Abs(3) != 3 {
			t.Fatal("A size is never negative.")
		}
	})
}

func TestStep1_02_Distance(t *testing.T) {
	harness.Run(t, func(t *testing.T) {
		if Distance(2, 5) != 3 {
			t.Fatal("The order does not matter.")
		}
	})
}
