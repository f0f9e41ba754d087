// Popper times educe on a folder of Popper tasks, beside Popper itself or its
// recorded results, and has SWI-Prolog score every program.
//
//	go run ./bench/popper -peer popper -kind plain
//
// docs/benchmarks.md describes the flags and the output.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

type config struct {
	dir, list, baseline string
	only, skip, kind    string
	educe, args, peer   string
	swipl               string
	limit, chase        time.Duration
	runs                int
	scratch             string
}

func main() {
	log.SetFlags(0)
	var c config
	flag.StringVar(&c.dir, "dir", "../shared/data/popper", "folder with a folder for each task")
	flag.StringVar(&c.list, "tasks", "", "tasks.tsv, which says which tasks are noisy, recursive or inventing (default: the one in -dir)")
	flag.StringVar(&c.only, "only", "", "run just the tasks whose name matches this regular expression")
	flag.StringVar(&c.skip, "skip", "", "leave out the tasks whose name matches this regular expression")
	flag.StringVar(&c.kind, "kind", "all", "all, plain (neither recursion nor invention) or recursive (either)")
	flag.StringVar(&c.educe, "educe", "", "the educe binary (default: build this checkout)")
	flag.StringVar(&c.args, "args", "--strict", "flags for educe learn")
	flag.StringVar(&c.peer, "peer", "", "the command that runs Popper")
	flag.StringVar(&c.baseline, "baseline", "", "Popper's recorded results, used when there is no -peer (default: baseline.tsv beside -tasks)")
	flag.StringVar(&c.swipl, "swipl", "swipl", "the SWI-Prolog that scores programs")
	flag.DurationVar(&c.limit, "limit", 30*time.Second, "stop the peer after this long")
	flag.DurationVar(&c.chase, "chase", 3*time.Second, "educe's --timeout where the peer was stopped; 0 for none")
	flag.IntVar(&c.runs, "runs", 5, "take educe's best time of this many runs, where a run takes under a second")
	flag.Parse()
	if _, err := os.Stat(c.dir); err != nil {
		log.Printf("skipped: there are no tasks at %s", c.dir)
		return
	}
	if err := c.run(); err != nil {
		log.Fatal(err)
	}
}

func (c *config) run() error {
	bench := harness.Start(c.educe)
	defer bench.Close()
	c.educe, c.scratch = bench.Educe, bench.Scratch
	if err := c.prepare(); err != nil {
		return err
	}
	tasks, err := c.tasks()
	if err != nil {
		return err
	}
	peer, about, err := c.peerResults()
	if err != nil {
		return err
	}
	fmt.Printf("educe learn %s: wall time of the whole command, best of %d.\n%s\n\n", c.args, c.runs, about)
	printHeader()
	var rows []row
	for _, t := range tasks {
		r := row{task: t, peer: peer(t)}
		r.ours = c.runEduce(t, r.peer.status == stopped)
		r.print()
		rows = append(rows, r)
	}
	printSummary(rows)
	return nil
}

// prepare fills in the defaults that depend on other flags, and writes the scorer.
func (c *config) prepare() error {
	if c.list == "" {
		c.list = filepath.Join(c.dir, "tasks.tsv")
	}
	if c.baseline == "" {
		c.baseline = filepath.Join(filepath.Dir(c.list), "baseline.tsv")
	}
	if _, err := exec.LookPath(c.swipl); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(c.scratch, scorerFile), scorer, 0o666)
}

// peerResults returns the way to get the peer's result on a task, and a line that says which it is.
func (c *config) peerResults() (func(task) result, string, error) {
	if command := strings.Fields(c.peer); len(command) > 0 {
		_, err := exec.LookPath(command[0])
		return c.runPopper, fmt.Sprintf("Popper: wall time of one run beside it, stopped at %v.", c.limit), err
	}
	recorded, err := readBaseline(c.baseline)
	about := "Popper was NOT run: its figures are the CPU times recorded in " + c.baseline + ", so the ratios give only the scale."
	return func(t task) result { return recorded[t.name] }, about, err
}
