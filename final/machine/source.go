package machine

import (
	"fmt"
	"hash/fnv"
	"io/fs"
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

// Between returns the name of a source file in dir that sorts between a source and its twin,
// or "" if there is none.
func Between(dir fs.FS, source, twin string) string {
	names, _ := fs.Glob(dir, "*.go") // it fails only for a bad pattern
	for _, name := range names {
		isTwin := strings.HasSuffix(name, ".edo.go") || strings.HasSuffix(name, ".edo_test.go")
		if min(source, twin) < name && name < max(source, twin) && !isTwin {
			return name
		}
	}
	return ""
}

// InOrder panics if there is such a file, since Go would then initialize the package in
// another order than without the tag. It returns a value as [Fresh] does.
func InOrder(dir fs.FS, source, twin string) bool {
	if name := Between(dir, source, twin); name != "" {
		panic(fmt.Sprintf("edo: %s is newer than %s, and would be initialized out of turn: run `edo compile` on its package, or build without -tags edo", name, twin))
	}
	return true
}
