package gallery

import (
	"io"
	"io/fs"

	future "github.com/edo/edo/chapters/01-future"
	executor "github.com/edo/edo/chapters/02-executor"
	budget "github.com/edo/edo/chapters/07-budget"
)

//edo:wrong hunts.1 closes-on-the-worker "was in memory, but the visitor"
func (g *Gallery) Get(name string) future.Future[Picture] {
	return executor.Async(func(co *executor.Co) Picture {
		if data, ok := g.recall(name); ok {
			return Picture{Value: data}
		}
		var file fs.File
		picture := executor.Await(co, budget.SpawnBlocking(g.rt.Pool, func() (p Picture) {
			if file, p.Err = g.disk.Open(name); p.Err == nil {
				p.Value, p.Err = io.ReadAll(file)
			}
			return p
		}))
		if picture.Err == nil {
			file.Close()
			g.keep(name, picture.Value)
		}
		return picture
	})
}

//edo:wrong hunts.1 more-threads "was in memory, but the visitor"
func New(rt *budget.Runtime, disk fs.FS) *Gallery {
	rt.Pool = budget.NewPool(100)
	return &Gallery{rt: rt, disk: disk, memory: map[string][]byte{}}
}

func (g *Gallery) loader(name string) func() Picture {
	data, err := fs.ReadFile(g.disk, name)
	return func() Picture { return Picture{Value: data, Err: err} }
}

//edo:right hunts.1 reads-the-whole-file
func (g *Gallery) loader(name string) func() Picture {
	return func() Picture {
		data, err := fs.ReadFile(g.disk, name)
		return Picture{Value: data, Err: err}
	}
}
