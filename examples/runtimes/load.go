package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/edo/edo/final/future"
)

const (
	clients    = 16
	writeEvery = 10   // one query in this many is a write
	stepSize   = 1024 // vertices in one step of a background job
)

// startClients starts the clients. Each asks again as soon as it is answered.
func (db *database) startClients(delays *samples) {
	leader := db.startLeader()
	for id := range uint64(clients) {
		s, random := db.newSession(leader), rand.New(rand.NewPCG(id, 0))
		db.start(planning, "client", func(co *future.Co) error {
			for n := 1; ; n++ {
				verb := "near"
				if n%writeEvery == 0 {
					verb = "note"
				}
				text, asked := fmt.Sprint(verb, " ", random.IntN(vertices), random.IntN(vertices)), time.Now()
				if _, err := s.query(co, text); err != nil {
					return err
				}
				delays.add(time.Since(asked))
			}
		})
	}
}

// startCompaction starts a background job that never ends. Like a storage engine's,
// it sorts one run of edges after another. It yields after each run.
func (db *database) startCompaction(steps *atomic.Int64) {
	db.start(background, "compaction", func(co *future.Co) error {
		var run []vertex
		for first := 0; ; first = (first + stepSize) % vertices {
			run = run[:0]
			for _, edges := range db.graph[first : first+stepSize] {
				run = append(run, edges...)
			}
			slices.Sort(run)
			steps.Add(1)
			future.Await(co, future.Yield())
		}
	})
}
