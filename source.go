// Package edo carries the book's source inside the edo command, so that an
// installed binary needs no checkout beside it.
package edo

import (
	"embed"
	"io/fs"
)

//go:embed LICENSE go.mod go.sum bench/internal/edo chapters examples final internal projects site
var source embed.FS

// Source returns the files that workspaces and the site are made from, under
// their paths in the repository. The layout is not part of the API.
func Source() fs.FS { return source }
