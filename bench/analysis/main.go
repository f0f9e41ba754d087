// Command analysis times educe study report and trace beside their peers, and measures
// how often each rule names a strategy for a random sorter. All its participants are simulated.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/study/trace"
)

//go:embed peer.py
var peer []byte

const limit = 2 * time.Minute

type bench struct {
	harness.Bench
	python, scripts, peer string
	random                *rand.Rand
}

func main() {
	educe := flag.String("educe", "", "a binary to use in place of this checkout")
	python := flag.String("python", "", "a Python with pandas and statsmodels; without it no peer is run")
	scripts := flag.String("scripts", "", "the folder data/scripts of github.com/lun-ai/sequential-teaching")
	flag.Parse()
	b := bench{Bench: harness.Start(*educe), python: *python, scripts: *scripts, random: rand.New(rand.NewPCG(11, 0))}
	defer b.Close()
	b.peer = b.Write("peer.py", peer)
	for _, people := range []int{130, 1300, 13_000} {
		b.effects(people)
	}
	for _, traces := range []int{1, 120, 12_000} {
		b.traces(traces)
	}
	for _, n := range []int{6, 7, 8, 10, 20} {
		b.falseNames(n)
	}
}

func show(name string, r harness.Result) {
	fmt.Printf("  %-22s %8.3f s %6.0f MB\n", name, r.Wall, r.Megabytes)
}

// best runs educe three times.
func (b bench) best(name string, args ...string) (best harness.Result) {
	for i := range 3 {
		if r := harness.Run(limit, append([]string{b.Educe, "study"}, args...)...).Must(); i == 0 || r.Wall < best.Wall {
			best = r
		}
	}
	show(name, best)
	return best
}

func (b bench) effects(people int) {
	rows := bytes.NewBufferString("participant,arm,concept,phase,item,score\n")
	for p := range people {
		ability := 0.3 + 0.4*b.random.Float64()
		for item := range 42 {
			phase, score := item%2, 0
			if b.random.Float64() < ability+0.02*float64(p%2*phase) {
				score = 1
			}
			fmt.Fprintf(rows, "p%d,%s,c%d,%s,q%d,%d\n", p, [...]string{"control", "rules"}[p%2], item%3, [...]string{"pre", "post"}[phase], item, score)
		}
	}
	path := b.Write("responses.csv", rows.Bytes())
	fmt.Printf("%d people, %d responses\n", people, 42*people)
	var report struct {
		Effects []struct{ Effect struct{ Value, P float64 } }
	}
	harness.Check(json.Unmarshal([]byte(b.best("educe", "report", path, "--json").Stdout), &report))
	b.best("educe --html", "report", path, "--html", b.Scratch+"/report.html")
	if b.python == "" {
		return
	}
	theirs := harness.Run(limit, b.python, b.peer, "effects", path).Must()
	show("statsmodels", theirs)
	printed := strings.NewReader(theirs.Stdout)
	for _, e := range report.Effects[:3] {
		var value, p float64
		if _, err := fmt.Fscan(printed, &value, &p); err != nil || math.Abs(value-e.Effect.Value)+math.Abs(p-e.Effect.P) > 1e-9 {
			log.Fatalf("educe gives %v, and statsmodels %v %v (%v)", e.Effect, value, p, err)
		}
	}
}

// list returns n items in a random order, with letters in another.
func (b bench) list(n int) (items trace.Items, weights, labels string) {
	weights = strings.Trim(fmt.Sprint(b.random.Perm(n)), "[]")
	for _, letter := range b.random.Perm(n) {
		labels += string(rune('A'+letter)) + " "
	}
	items, err := trace.ParseItems(weights, labels)
	harness.Check(err)
	return items, weights, labels
}

// traces uses twelve lists, of the published study's sizes.
func (b bench) traces(n int) {
	rows := bytes.NewBufferString("participant,arm,weights,labels,comparisons,score\n")
	var one []string
	for _, size := range []int{10, 10, 10, 10, 8, 8, 7, 7, 7, 6, 6, 6}[:min(n, 12)] {
		items, weights, labels := b.list(size)
		sorter := trace.NewRandomSorter(items.Weights, b.random)
		for p := range max(n/12, 1) {
			comparisons := ""
			for _, pair := range sorter.Sort() {
				comparisons += items.Labels[pair[0]] + "-" + items.Labels[pair[1]] + " "
			}
			fmt.Fprintf(rows, "p%d,control,%s,%s,%s,1\n", p, weights, labels, comparisons)
			one = []string{"trace", "--weights", weights, "--labels", labels, "--comparisons", comparisons}
		}
	}
	path := b.Write("traces.csv", rows.Bytes())
	args := []string{"report", path}
	if n == 1 {
		args = one
	}
	fmt.Printf("traces: %d\n", n)
	b.best("educe", args...)
	b.best("educe --rule published", append(args, "--rule", "published")...)
	if b.python != "" && b.scripts != "" && n <= 120 {
		show("the published scripts", harness.Run(limit, b.python, b.peer, "traces", path, b.scripts).Must())
	}
}

func (b bench) falseNames(n int) {
	const lists, sorters = 20, 500
	fmt.Printf("%d random sorters of %d items are named:", lists*sorters, n)
	for _, rule := range []trace.Rule{trace.Calibrated, trace.Published} {
		named := 0
		for range lists {
			items, _, _ := b.list(n)
			classifier, sorter := trace.NewClassifier(items, rule, 0), trace.NewRandomSorter(items.Weights, b.random)
			for range sorters {
				if classifier.Classify(sorter.Sort()).Category != trace.Other {
					named++
				}
			}
		}
		fmt.Printf(" %s %.1f%%", rule, 100*float64(named)/(lists*sorters))
	}
	fmt.Println()
}
