// Command gradient measures the gradient learner. docs/gradient.md says what each experiment shows.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/learn/gradient"
)

type config struct {
	settings      gradient.Settings
	seeds, worlds int
	first         int
	effort, flip  float64
	data, output  string
	peer, educe   string
	only          []string
	verbose       bool
	separation    float64
	threshold     bool
}

func main() {
	experiments := map[string]func(config) error{"clean": clean, "render": render, "tiny": tiny, "noise": noise, "uncertain": uncertain, "less-than": lessThan, "joint": joint, "peer": peer}
	var c config
	flag.IntVar(&c.seeds, "seeds", 20, "runs of each task")
	flag.IntVar(&c.first, "first", 0, "the first seed, in joint")
	flag.Float64Var(&c.effort, "effort", 10, "the most work in a run, in nominal seconds")
	flag.IntVar(&c.worlds, "worlds", 0, "training worlds (default 100 in noise, and 40 in uncertain)")
	flag.Float64Var(&c.flip, "flip", 0.2, "the share of labels flipped, in noise")
	flag.BoolVar(&c.settings.NoPolish, "no-polish", false, "use descent alone")
	flag.BoolVar(&c.settings.NoDescent, "no-descent", false, "use the polish alone")
	flag.BoolVar(&c.verbose, "v", false, "print each program")
	flag.Float64Var(&c.separation, "separation", 2.5, "how well the detector tells true facts from false, in uncertain")
	flag.BoolVar(&c.threshold, "threshold", false, "round the probabilities before learning, in uncertain")
	flag.StringVar(&c.data, "data", "../shared/data/mnist", "the folder of MNIST's four files")
	flag.StringVar(&c.output, "o", "less-than.svg", "where less-than writes its plot, and render its folder")
	flag.StringVar(&c.peer, "peer", "python3 run.py --inv=3 --steps=10", "the command that runs DILP2, in peer")
	flag.StringVar(&c.educe, "educe", "", "a binary to time in place of this checkout, in peer")
	flag.Func("only", "run these tasks, separated by commas", func(names string) error {
		c.only = strings.Split(names, ",")
		return nil
	})
	flag.Parse()
	run := experiments[flag.Arg(0)]
	if run == nil || flag.NArg() != 1 {
		fmt.Fprintf(os.Stderr, "usage: gradient [flags] %s\n", strings.Join(slices.Sorted(maps.Keys(experiments)), "|"))
		os.Exit(2)
	}
	harness.Check(run(c))
}
