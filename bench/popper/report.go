package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
)

// row is both programs' results on one task.
type row struct {
	task       task
	ours, peer result
}

// ratio is how many times as fast educe was, or 0 unless the peer finished and both gave a program.
func (r row) ratio() float64 {
	if r.peer.status != finished || r.peer.size == 0 || r.ours.size == 0 {
		return 0
	}
	return r.peer.seconds / r.ours.seconds
}

// better names who has the better program under the task's cost.
func (r row) better() string {
	if r.ours.status == failed {
		return "peer"
	}
	positives := max(r.ours.train.tp+r.ours.train.fn, r.peer.train.tp+r.peer.train.fn)
	cost := func(x result) []int {
		if missed := positives - x.train.tp; !r.task.noisy {
			return []int{x.train.fp, missed, x.size}
		}
		return []int{x.size + positives - x.train.tp + x.train.fp}
	}
	return [...]string{"educe", "same", "peer"}[1+slices.Compare(cost(r.ours), cost(r.peer))]
}

const layout = "%-36s %-11s %8s %5s %-17s %5s | %-8s %7s %5s %-17s %5s | %7s %s\n"

func printHeader() {
	fmt.Printf(layout, "task", "educe", "s", "MB", "size fn fp", "test%", "peer", "s", "MB", "size fn fp", "test%", "ratio", "better")
}

func (r row) print() {
	cells := []any{r.task.name}
	for i, x := range []result{r.ours, r.peer} {
		program, test := "-", "-"
		if x.size > 0 {
			program = fmt.Sprintf("%d %d %d", x.size, x.train.fn, x.train.fp)
		}
		if x.train.undecided > 0 {
			program += fmt.Sprintf(" (%d?)", x.train.undecided)
		}
		if x.test.total() > 0 {
			test = fmt.Sprintf("%.1f", 100*float64(x.test.tp+x.test.tn)/float64(x.test.total()))
		}
		cells = append(cells, cmp.Or(x.status, "-"), fmt.Sprintf("%.*f", 4-2*i, x.seconds), fmt.Sprintf("%.0f", x.megabytes), program, test)
	}
	ratio := "-"
	if r.ratio() > 0 {
		ratio = fmt.Sprintf("%.1f", r.ratio())
	}
	fmt.Printf(layout, append(cells, ratio, r.better())...)
}

func printSummary(rows []row) {
	fmt.Println()
	for _, group := range []struct {
		name string
		has  func(task) bool
	}{
		{"plain", func(t task) bool { return !t.recursive }},
		{"recursive or inventing", func(t task) bool { return t.recursive }},
		{"all", func(task) bool { return true }},
	} {
		timed := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !group.has(r.task) || r.ratio() == 0 })
		if len(timed) == 0 {
			continue
		}
		var ratios []float64
		for _, r := range timed {
			ratios = append(ratios, r.ratio())
		}
		least := slices.MinFunc(timed, func(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) })
		fmt.Printf("Speed on %s tasks that the peer finished (%d): geometric mean %.1f times, least %.1f (%s)\n",
			group.name, len(timed), harness.GeometricMean(ratios), least.ratio(), least.task.name)
	}
	list := func(title string, has func(row) bool) {
		var names []string
		for _, r := range rows {
			if has(r) {
				names = append(names, r.task.name)
			}
		}
		fmt.Printf("%s: %d of %d  %s\n", title, len(names), len(rows), strings.Join(names, " "))
	}
	list("educe has the better program", func(r row) bool { return r.better() == "educe" })
	list("The peer has the better program", func(r row) bool { return r.better() == "peer" })
	list("educe is slower", func(r row) bool { return r.ratio() > 0 && r.ratio() < 1 })
	list("educe gave an error", func(r row) bool { return r.ours.status == failed })
	most := slices.MaxFunc(rows, func(a, b row) int { return cmp.Compare(a.ours.megabytes, b.ours.megabytes) })
	fmt.Printf("educe's peak memory: %.0f MB (%s)\n", most.ours.megabytes, most.task.name)
}
