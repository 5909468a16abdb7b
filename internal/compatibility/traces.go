package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
)

// traces lists the samples that final/trace keeps of each format, with digests:
// the record holds no copy, so it must notice a sample that is written again.
func (p product) traces() (string, error) {
	source := os.DirFS(p.root)
	names, err := fs.Glob(source, "final/trace/testdata/format-*.json")
	list := ""
	for _, name := range names {
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return "", err
		}
		list += fmt.Sprintf("%s %x\n", name, sha256.Sum256(data))
	}
	return list, err
}
