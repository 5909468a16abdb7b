//go:build slow

package vet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClientsOfTheStandardLibrary(t *testing.T) { check(t, "network") }

func TestOurOwnCodeIsClean(t *testing.T) {
	findings, err := Run(t.Context(), Request{Dir: "../../..", Patterns: []string{"./..."}})
	require.NoError(t, err)
	assert.Empty(t, findings)
}
