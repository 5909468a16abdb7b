// Casestudy measures examples/runtimes, stores the result, and rewrites from it
// the plots and tables of the page "How many runtimes?". Run it at the root of a
// checkout, on a quiet Linux machine. It takes about a minute.
//
//	go run ./bench/casestudy
//
// With -redraw it measures nothing, and uses the stored result.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"os"
	"path/filepath"

	"github.com/edo/edo/bench/internal/report"
)

const resultFile = "site/pages/figures/runtimes.json"

var section = report.Section{File: "site/pages/90-runtimes.md", Name: "bench/casestudy"}

func main() {
	log.SetFlags(0)
	redraw := flag.Bool("redraw", false, "measure nothing, and use the stored result")
	flag.Parse()
	if flag.NArg() > 0 {
		log.Fatalf("unexpected argument %q", flag.Arg(0))
	}
	if err := run(*redraw); err != nil {
		log.Fatal(err)
	}
}

func run(redraw bool) error {
	if !redraw {
		s, err := measure()
		if err != nil {
			return err
		}
		data, err := json.MarshalIndent(s, "", " ")
		if err != nil {
			return err
		}
		if err := os.WriteFile(resultFile, append(data, '\n'), 0o666); err != nil {
			return err
		}
	}
	files, err := derive(".")
	if err != nil {
		return err
	}
	return files.Write(".")
}

// derive returns the files that follow from the stored result.
func derive(root string) (report.Files, error) {
	data, err := os.ReadFile(filepath.Join(root, resultFile))
	if err != nil {
		return nil, err
	}
	var s study
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, err
	}
	page, err := section.With(root, s.tables())
	if err != nil {
		return nil, err
	}
	return report.Files{
		section.File:                            page,
		"site/pages/figures/runtimes-costs.svg": s.plot("What the hand-offs cost.", crossWakes, switches, queries),
		"site/pages/figures/runtimes-waits.svg": s.plot("Who waited, and what the background got done.", heartbeatP99, queryP99, steps),
	}, nil
}
