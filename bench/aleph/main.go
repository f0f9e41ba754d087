// Aleph cross-validates educe on tasks in Aleph's format, with their own folds, beside Aleph itself.
//
//	go run ./bench/aleph -aleph aleph_orig.pl -tuned alzheimer_amine alzheimer_toxic
//
// A task NAME is a folder with NAME.b, and folds/testK.f and folds/testK.n for K from 1.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/logic"
)

// tuning is settings under which Aleph generalises on noisy data. With its defaults it mostly lists the examples.
const tuning = "set(clauselength,6),set(i,3),set(noise,10),set(minpos,2),set(minacc,0.7)"

type bench struct {
	harness.Bench
	aleph string
	tuned bool
	limit time.Duration
}

// tally is a learner's results on held-out examples, summed over folds.
type tally struct {
	TP, FN, TN, FP int
	seconds        float64
	stopped        int
}

func (t *tally) add(u tally) {
	*t = tally{t.TP + u.TP, t.FN + u.FN, t.TN + u.TN, t.FP + u.FP, t.seconds + u.seconds, t.stopped + u.stopped}
}

func (t tally) String() string {
	if t.stopped > 0 {
		return fmt.Sprintf("stopped on %d folds", t.stopped)
	}
	return fmt.Sprintf("accuracy %.1f%%, F1 %.2f, %.2f s", 100*float64(t.TP+t.TN)/float64(t.TP+t.FN+t.TN+t.FP),
		2*float64(t.TP)/float64(2*t.TP+t.FN+t.FP), t.seconds)
}

func main() {
	log.SetFlags(0)
	var b bench
	dir := flag.String("dir", "../shared/data/aleph", "folder with a folder for each task")
	educe := flag.String("educe", "", "the educe binary (default: build this checkout)")
	folds := flag.Int("folds", 100, "test on just so many of the folds")
	flag.StringVar(&b.aleph, "aleph", "", "Aleph 5's source file, to run in SWI-Prolog")
	flag.BoolVar(&b.tuned, "tuned", false, "give Aleph "+tuning)
	flag.DurationVar(&b.limit, "limit", time.Minute, "stop a learner after this long on a fold")
	flag.Parse()
	if _, err := os.Stat(*dir); err != nil {
		log.Printf("skipped: there are no tasks at %s", *dir)
		return
	}
	b.Bench = harness.Start(*educe)
	defer b.Close()
	for _, name := range flag.Args() {
		b.compare(filepath.Join(*dir, name), name, *folds)
	}
}

func (b bench) compare(dir, name string, most int) {
	paths, err := filepath.Glob(filepath.Join(dir, "folds", "test*.f"))
	harness.Check(err)
	read := func(path ...string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, filepath.Join(path...)))
		harness.Check(err)
		return data
	}
	train, test := b.Write("train.b", read(name+".b")), b.Write("test.b", read(name+".b"))
	var ours, theirs tally
	for fold := 1; fold <= min(most, len(paths)); fold++ {
		for _, sign := range []string{".f", ".n"} {
			var rest []byte
			for k := 1; k <= len(paths); k++ {
				if data := read("folds", fmt.Sprint("test", k, sign)); k == fold {
					b.Write("test"+sign, data)
				} else {
					rest = append(rest, data...)
				}
			}
			b.Write("train"+sign, rest)
		}
		ours.add(b.runEduce(train, test))
		if b.aleph != "" {
			theirs.add(b.runAleph(train, test))
		}
	}
	fmt.Printf("%s, %d of %d folds\n  educe: %v\n", name, min(most, len(paths)), len(paths), ours)
	if b.aleph != "" {
		fmt.Printf("  Aleph: %v\n", theirs)
	}
}

func (b bench) runEduce(train, test string) (t tally) {
	model := filepath.Join(b.Scratch, "model.pl")
	t.seconds = harness.Run(b.limit, b.Educe, "learn", train, "-o", model).Must().Wall
	harness.Check(json.Unmarshal([]byte(harness.Run(b.limit, b.Educe, "test", model, test, "--json").Must().Stdout), &t))
	return t
}

func (b bench) runAleph(train, test string) (t tally) {
	stem := func(path, suffix string) string {
		return logic.Format(logic.Atom(strings.TrimSuffix(path, ".b") + suffix))
	}
	settings := "true"
	if b.tuned {
		settings = tuning
	}
	goal := fmt.Sprintf(`read_all(%s), %s, induce, test(%s, noshow, TP, P), test(%s, noshow, FP, N),
		FN is P - TP, TN is N - FP, format("~ncounts ~w ~w ~w ~w~n", [TP, FN, TN, FP])`, stem(train, ""), settings, stem(test, ".f"), stem(test, ".n"))
	r := harness.Run(b.limit, "swipl", "-q", "-g", goal, "-t", "halt", b.aleph)
	if r.Stopped {
		return tally{stopped: 1}
	}
	_, counts, _ := strings.Cut(r.Must().Stdout, "\ncounts ")
	_, err := fmt.Sscan(counts, &t.TP, &t.FN, &t.TN, &t.FP)
	harness.Check(err)
	t.seconds = r.Wall
	return t
}
