package trace

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/edo/edo/final/internal/observe"
)

// dumpLines dumps the runtimes that are running, all at once, since each may wait for
// a blocked worker. It returns at least one line.
func dumpLines(runtimes []*observe.Runtime) []string {
	texts := make([]string, len(runtimes))
	var dumping sync.WaitGroup
	for i, rt := range runtimes {
		if s := rt.Scheduler(); s != nil {
			dumping.Go(func() { texts[i] = fmt.Sprintf("%s: %v", strings.ReplaceAll(rt.Name, "\n", `\n`), s.Dump()) })
		}
	}
	dumping.Wait()
	if texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" }); len(texts) == 0 {
		return []string{"no runtime is running"}
	}
	return clipLines(strings.Join(texts, "\n"), maxDumpLines)
}

// chainLines returns the chain of awaits of one task, if it is waiting.
func chainLines(rt *observe.Runtime, task observe.Status) []string {
	if s := rt.Scheduler(); s != nil && task.State == observe.Idle {
		if chain := s.ChainOf(task.ID); len(chain) > 0 {
			return clipLines(chain[0].String(), maxChainLines)
		}
	}
	return nil
}

func clipLines(text string, limit int) (lines []string) {
	for line := range strings.Lines(text) {
		if len(lines) == limit {
			return append(lines, fmt.Sprint("lines that are not shown: ", strings.Count(text, "\n")-limit))
		}
		lines = append(lines, clip(strings.TrimSuffix(line, "\n")))
	}
	return lines
}
