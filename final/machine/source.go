package machine

import (
	"fmt"
	"hash/fnv"
	"strings"
)

// Sum returns the fingerprint of a source file. Line endings and a byte order mark
// do not count, since a checkout may change them.
func Sum(source string) string {
	h := fnv.New64a()
	h.Write([]byte(strings.ReplaceAll(strings.TrimPrefix(source, "\ufeff"), "\r\n", "\n")))
	return fmt.Sprintf("%016x", h.Sum64())
}

// Fresh panics unless the named file, as it was when the program was built, is the
// one from which its twin was generated. It returns a value so that it can be
// called while the package's variables are initialized.
func Fresh(name, source, sum string) bool {
	if Sum(source) != sum {
		panic(fmt.Sprintf("edo: the code generated from %s is stale: run `edo compile` on its package, or build without -tags edo", name))
	}
	return true
}
