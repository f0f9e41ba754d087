// Metagol times educe beside Metagol on the tasks in a checkout of Metagol, and
// times the two curricula among educe's examples.
//
//	go run ./bench/metagol -metagol ../metagol
//
// Times are CPU seconds for the whole process. docs/performance.md has the figures.
package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

// job is one call of the learner. Goal is empty if the file makes the call itself.
type job struct{ path, goal string }

type result struct {
	seconds float64
	clauses int // 0 for no program
	stopped bool
}

func (r result) String() string {
	if r.stopped {
		return fmt.Sprintf("stopped\t%.3f", r.seconds)
	}
	return fmt.Sprintf("%d\t%.3f", r.clauses, r.seconds)
}

func main() {
	log.SetFlags(0)
	checkout := flag.String("metagol", "", "a checkout of Metagol, of any version")
	educe := flag.String("educe", "", "the educe binary (default: build this checkout)")
	limit := flag.Int("limit", 20, "stop Metagol after this many CPU seconds; 0 to leave it out")
	only := flag.String("only", "", "run just the tasks whose name matches this regular expression")
	flag.Parse()
	if err := run(*checkout, *educe, *only, *limit); err != nil {
		log.Fatal(err)
	}
}

func run(checkout, educe, only string, limit int) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	bench := harness.Start(educe)
	defer bench.Close()
	jobs, err := findJobs(checkout)
	if err != nil {
		return err
	}
	fmt.Println("task\tclauses\tseconds\tMetagol's clauses\tMetagol's seconds")
	var ratios []float64
	lost := 0
	for _, j := range append(jobs, job{path: "examples/noughts-and-crosses"}, job{path: "examples/merge-sort"}) {
		name := strings.TrimSpace(filepath.Base(j.path) + " " + j.goal)
		if !wanted.MatchString(name) {
			continue
		}
		ours, err := runEduce(bench.Educe, j)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if limit == 0 || filepath.Ext(j.path) != ".pl" {
			fmt.Printf("%s\t%v\n", name, ours)
			continue
		}
		theirs := runMetagol(j, limit)
		fmt.Printf("%s\t%v\t%v\n", name, ours, theirs)
		if theirs.clauses > 0 && (ours.clauses == 0 || ours.clauses > theirs.clauses) {
			lost++
		} else if theirs.clauses > 0 {
			ratios = append(ratios, theirs.seconds/ours.seconds)
		}
	}
	if both := len(ratios); both+lost > 0 {
		fmt.Printf("Metagol solved %d. educe solved %d of those with no more clauses, %.1f times as fast (geometric mean).\n",
			both+lost, both, harness.GeometricMean(ratios))
	}
	return nil
}

// findJobs lists each task once if a directive starts it, and otherwise once for each of its helpers a, b and so on.
func findJobs(checkout string) (jobs []job, err error) {
	if checkout == "" {
		log.Print("skipping Metagol's tasks: name its checkout with -metagol")
		return nil, nil
	}
	paths, err := filepath.Glob(filepath.Join(checkout, "examples", "*.pl"))
	if err != nil {
		return nil, err
	}
	directive := regexp.MustCompile(`(?m)^:-\s*(time\(a\)|a\.|[^.]*\blearn(_seq)?\()`)
	helper := regexp.MustCompile(`(?m)^([a-z])\s*:-`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		switch {
		case err != nil:
			return nil, err
		case filepath.Base(path) == "tests.pl":
		case directive.Match(text):
			jobs = append(jobs, job{path: path})
		default:
			for _, match := range helper.FindAllSubmatch(text, -1) {
				jobs = append(jobs, job{path, string(match[1])})
			}
		}
	}
	return jobs, nil
}

func runEduce(educe string, j job) (result, error) {
	run := harness.Measure(exec.Command(educe, "learn", "--json", "--goal", j.goal, j.path))
	var report struct {
		Status  string
		Clauses []json.RawMessage
		Train   struct{ FN, FP, Undecided int }
	}
	if json.Unmarshal([]byte(run.Stdout), &report) != nil || report.Status == "" {
		return result{}, fmt.Errorf("%w: %s", run.Err, run.Stdout)
	}
	r := result{seconds: run.CPU}
	if report.Train.FN+report.Train.FP+report.Train.Undecided == 0 {
		r.clauses = len(report.Clauses)
	}
	return r, nil
}

func runMetagol(j job, limit int) result {
	// The shell bounds the CPU time, which a busy machine does not stretch.
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Duration(limit)*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", `ulimit -t "$0" && exec swipl -q -g "${1:-true}" -t halt "$2"`, fmt.Sprint(limit), j.goal, j.path)
	run := harness.Measure(cmd)
	clause := regexp.MustCompile(`(?m)^[a-z]\w*\(.*\.$`)
	return result{run.CPU, len(clause.FindAllString(run.Stdout, -1)), cmd.ProcessState != nil && !cmd.ProcessState.Exited()}
}
