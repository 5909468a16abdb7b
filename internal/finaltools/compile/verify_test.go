package compile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMachineThatWouldNotBuildStaysOnACoroutine(t *testing.T) {
	p := newProject(t)
	// Unwind cannot see the local type that the deferred call names.
	p.write("a.go", source("app", "odd", "type local int\n\t\tdefer show[local]()\n\t\treturn 1")+"\nfunc show[T any]() {}\n")
	p.write("b.go", source("app", "fine", "return 1"))
	plan, err := p.prepare(".")
	require.NoError(t, err)
	assert.Equal(t, []string{"create b.edo.go", "constrain b.go"}, plan.summary())
	require.Len(t, plan.Warnings, 1)
	assert.Contains(t, plan.Warnings[0].Reason, "would not build (undefined: local)")
}
