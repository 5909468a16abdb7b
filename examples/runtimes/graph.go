package main

import "math/rand/v2"

const (
	vertices  = 1 << 15
	maxDegree = 24
	nearHops  = 3
)

type vertex uint16

// A graph lists each vertex's neighbours. It never changes, so it needs no lock.
type graph [][]vertex

// newGraph makes the same random graph every time.
func newGraph() graph {
	random := rand.New(rand.NewPCG(1, 1))
	g := make(graph, vertices)
	for v := range g {
		g[v] = make([]vertex, 1+random.IntN(maxDegree))
		for i := range g[v] {
			g[v][i] = vertex(random.IntN(vertices))
		}
	}
	return g
}

// estimate guesses how much is near v, from its first two hops.
func (g graph) estimate(v vertex) (paths int) {
	for _, next := range g[v] {
		paths += len(g[next])
	}
	return paths
}

// shared counts the vertices that are near both first and second.
func (g graph) shared(first, second vertex) (count int) {
	var marked [vertices]bool
	g.walk(first, nearHops, func(v vertex) { marked[v] = true })
	g.walk(second, nearHops, func(v vertex) {
		if marked[v] {
			marked[v] = false
			count++
		}
	})
	return count
}

// walk visits each vertex within the given number of hops of v, once for each path
// to it.
func (g graph) walk(v vertex, hops int, visit func(vertex)) {
	visit(v)
	if hops > 0 {
		for _, next := range g[v] {
			g.walk(next, hops-1, visit)
		}
	}
}
