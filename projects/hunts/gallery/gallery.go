// Package gallery serves pictures from a disk, and keeps the latest in memory.
package gallery

import (
	"io"
	"io/fs"
	"path"
	"slices"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
	"github.com/edo/edo/internal/kit/sync"
)

// Kept is how many pictures stay in memory.
const Kept = 8

// A Picture is a file's bytes, or the reason why it could not be read.
type Picture = future.Result[[]byte]

// A Gallery may be used by any number of tasks.
type Gallery struct {
	rt   *budget.Runtime
	disk fs.FS

	mu     sync.Mutex // guards the fields below
	memory map[string][]byte
	recent []string // the names in memory; the last was used most recently
}

// New returns a gallery of the pictures on disk.
func New(rt *budget.Runtime, disk fs.FS) *Gallery {
	return &Gallery{rt: rt, disk: disk, memory: map[string][]byte{}}
}

// Get returns the future of the named picture.
func (g *Gallery) Get(name string) future.Future[Picture] {
	return executor.Async(func(co *executor.Co) Picture {
		name := path.Clean(name)
		if data, ok := g.recall(name); ok {
			return Picture{Value: data}
		}
		picture := executor.Await(co, budget.SpawnBlocking(g.rt.Pool, g.loader(name)))
		if picture.Err == nil {
			g.keep(name, picture.Value)
		}
		return picture
	})
}

func (g *Gallery) recall(name string) ([]byte, bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	data, ok := g.memory[name]
	if ok {
		g.touch(name)
	}
	return data, ok
}

// loader returns the job that reads a picture.
func (g *Gallery) loader(name string) func() Picture {
	return func() Picture {
		file, err := g.disk.Open(name)
		if err != nil {
			return Picture{Err: err}
		}
		defer file.Close()
		data, err := io.ReadAll(file)
		return Picture{Value: data, Err: err}
	}
}

// keep puts a picture in memory. Two tasks may both have loaded it.
func (g *Gallery) keep(name string, data []byte) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.memory[name] = data
	g.touch(name)
	for len(g.recent) > Kept {
		delete(g.memory, g.recent[0])
		g.recent = g.recent[1:]
	}
}

// touch makes name the most recent. The caller holds mu.
func (g *Gallery) touch(name string) {
	g.recent = slices.DeleteFunc(g.recent, func(other string) bool { return other == name })
	g.recent = append(g.recent, name)
}
