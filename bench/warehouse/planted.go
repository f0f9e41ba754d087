package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/database/scratch"
	"github.com/educe-ilp/educe/internal/sqltext"
)

// planted learns the rules of scratch.Works, and reports whether just those were found.
func planted(b harness.Bench, d sqltext.Dialect, rows, sample int) (recovered bool) {
	db, err := scratch.New(d, b.Scratch)
	harness.Check(err)
	defer func() { harness.Check(db.Drop()) }()
	harness.Check(db.Works(rows / 5))
	model := filepath.Join(b.Scratch, "model.pl")
	run := func(target, other string, want ...string) bool {
		args := []string{db.Address, "--target", "jobs." + target, "--ignore", other, "-o", model}
		if sample > 0 {
			args = append(args, "--sample", strconv.Itoa(sample))
		}
		l := learn(b, args...)
		fmt.Printf("%s, %d rows, %s labels: %.1f s, of which educe used %.1f CPU s and %.0f MB; sample %d; errors by round %v\n",
			d, rows, target, l.Wall, l.CPU, l.Megabytes, l.Sample, l.Errors)
		for _, c := range l.Clauses {
			fmt.Printf("  %s (%d right, %d wrong)\n", c.Text, c.Right, c.Wrong)
		}
		return l.Rules == len(want) && l.Train.Rows == rows/5 && !slices.ContainsFunc(want, func(rule string) bool {
			return !slices.ContainsFunc(l.Clauses, func(c educe.RuleScore) bool { return strings.HasPrefix(c.Text, "If "+rule+", then") })
		})
	}
	recovered = run("noisy", "clean", scratch.UsualRule)
	recovered = run("clean", "noisy", scratch.UsualRule, scratch.RareRule) && recovered
	return recovered && applies(b, model, db.Address, rows/5)
}

// applies reports whether apply gives every job its clean label.
func applies(b harness.Bench, model, address string, jobs int) bool {
	r := harness.Run(time.Hour, b.Educe, "apply", model, address).Must()
	right := strings.Count(r.Stdout, ",yes,yes,1\n") + strings.Count(r.Stdout, ",yes,yes,2\n") + strings.Count(r.Stdout, ",no,no,default\n")
	fmt.Printf("  apply: %.1f s, of which educe used %.1f CPU s and %.0f MB; right on %d of %d jobs\n", r.Wall, r.CPU, r.Megabytes, right, jobs)
	return right == jobs
}
