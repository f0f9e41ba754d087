// Warehouse measures learning across tables.
//
//	go run ./bench/warehouse public                     keys found, and accuracy beside the target table alone
//	go run ./bench/warehouse [-rows N] ENGINE...        planted rules in sqlite, postgres or trino
//
// It fails if a planted rule is not recovered.
package main

import (
	"encoding/json"
	"flag"
	"log"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/sqltext"
)

// learned is what educe learn prints.
type learned struct {
	educe.RelatedResult
	Rules, Conditions int
	Clauses           []educe.RuleScore
	Train             struct{ Rows, FN, FP int }
	HeldOut           struct{ Accuracy, Baseline float64 } `json:"held_out"`
	harness.Result    `json:"-"`
}

func learn(b harness.Bench, args ...string) (l learned) {
	l.Result = harness.Run(time.Hour, append([]string{b.Educe, "learn", "--json"}, args...)...).Must()
	harness.Check(json.Unmarshal([]byte(l.Stdout), &l))
	return l
}

func main() {
	binary := flag.String("educe", "", "the `BINARY` to measure (default: build this checkout)")
	data := flag.String("data", "../shared/data/relational", "the `FOLDER` of public databases")
	rows := flag.Int("rows", 10_000_000, "the rows of the three tables together")
	sample := flag.Int("sample", 0, "pass this as --sample, for tables that would be read whole")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("name what to measure: public, sqlite, postgres or trino")
	}
	b, recovered := harness.Start(*binary), true
	for _, name := range flag.Args() {
		if name == "public" {
			public(b, *data)
			continue
		}
		d, err := sqltext.DialectNamed(name)
		harness.Check(err)
		recovered = planted(b, d, *rows, *sample) && recovered
	}
	if b.Close(); !recovered {
		log.Fatal("a planted rule was not recovered")
	}
}
