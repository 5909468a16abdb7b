package gallery

import "io"

func (g *Gallery) loader(name string) func() Picture {
	file, err := g.disk.Open(name)
	return func() Picture {
		if err != nil {
			return Picture{Err: err}
		}
		defer file.Close()
		data, err := io.ReadAll(file)
		return Picture{Value: data, Err: err}
	}
}
