package perceive

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/logic"
)

// With no labelled percepts, the symbols are found from the examples alone. The
// network starts with several outputs for each symbol, set by k-means. It is
// trained so that the outputs of an example's two percepts explain its label and
// their being paired, and outputs that behave alike are pooled until one group
// is left for each symbol. Rules then name the groups, and training goes on
// through the rules.

// maxOutputs bounds the outputs, since pooling them costs the fifth power of their number.
const maxOutputs = 48

// Example is a labelled pair of percepts. One of a single percept has it as both.
type Example struct {
	First, Second int
	Positive      bool
}

// Table holds the weight of the negative and the positive examples at each pair of symbols.
type Table [][][2]float64

func newTable(n int) Table {
	t := make(Table, n)
	for i := range t {
		t[i] = make([][2]float64, n)
	}
	return t
}

func side(positive bool) int {
	if positive {
		return 1
	}
	return 0
}

// Tabulate counts the examples by the likeliest symbols of their percepts.
func (r *Reader) Tabulate(s *Set, examples []Example) Table {
	n, rows := len(r.Symbols), perceptsOf(examples)
	likeliest, all := make([]int, len(s.Names)), r.Distributions(s, rows)
	for i, row := range rows {
		likeliest[row] = slices.Index(all[i*n:], slices.Max(all[i*n:][:n]))
	}
	table := newTable(n)
	for _, e := range examples {
		table[likeliest[e.First]][likeliest[e.Second]][side(e.Positive)]++
	}
	return table
}

func perceptsOf(examples []Example) []int {
	var rows []int
	for _, e := range examples {
		rows = append(rows, e.First, e.Second)
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

// Rules explains a table of groups. It returns a different symbol for each
// group, and whether its rules hold of each pair of symbols.
type Rules func(Table) (symbolOf []int, holds func(x, y int) bool)

// Joint trains a Reader of these symbols together with rules, from examples
// alone. The last call to rules is the one that the Reader agrees with.
func (how Training) Joint(s *Set, examples []Example, symbols []logic.Term, rules Rules) *Reader {
	n := len(symbols)
	groups := max(n, min(4*n, maxOutputs, int(math.Sqrt(float64(len(examples))/4))))
	j := &joint{trainer: how.newTrainer(s, groups), examples: examples, groupOf: count(groups), groups: groups}
	rows := perceptsOf(examples)
	j.classify(rows, j.kMeans(rows), stepsFor(len(rows), 0.3), 1)
	steps := stepsFor(2*len(examples), 1)
	j.relate(4*steps, 1, nil)
	j.pool((groups + 2*n) / 3)
	j.relate(2*steps, 1, nil)
	j.pool(n)
	j.relate(2*steps, 0.5, nil)
	name := func() func(x, y int) bool {
		symbolOf, holds := rules(j.tabulate())
		for output, group := range j.groupOf {
			j.groupOf[output] = symbolOf[group]
		}
		return holds
	}
	j.relate(4*steps, 0, name())
	name()
	return j.reader(symbols, j.groupOf)
}

type joint struct {
	*trainer
	examples []Example
	groupOf  []int // by output
	groups   int
}

func (j *joint) tabulate() Table {
	return j.reader(make([]logic.Term, j.groups), j.groupOf).Tabulate(j.set, j.examples)
}

// kMeans returns a cluster for each percept, of as many as there are outputs.
func (t *trainer) kMeans(rows []int) []int {
	const passes, sample = 12, 6000
	k, width := t.outputs, t.set.Width
	centres := make([]float32, 0, k*width)
	for _, i := range t.rng.Perm(max(k, len(rows)))[:k] {
		centres = append(centres, t.gather(rows[i%len(rows):][:1], 0)...)
	}
	nearest := func(points []float32) (clusters []int) {
		closeness := make([]float32, 0, len(points)/width*k)
		for centre := range slices.Chunk(centres, width) {
			var square float32
			for _, v := range centre {
				square += v * v
			}
			closeness = append(closeness, -square/2)
		}
		closeness = slices.Repeat(closeness, len(points)/width)
		kernel.MatMul(kernel.Shape(closeness, len(points)/width, k), kernel.Shape(points, len(points)/width, width), kernel.Shape(centres, k, width).T(), t.Threads)
		for row := range slices.Chunk(closeness, k) {
			clusters = append(clusters, slices.Index(row, slices.Max(row)))
		}
		return clusters
	}
	var some []int
	for _, i := range t.rng.Perm(len(rows))[:min(sample, len(rows))] {
		some = append(some, rows[i])
	}
	points := t.gather(some, 0)
	for range passes {
		sizes := make([]float32, k)
		for i, cluster := range nearest(points) {
			sizes[cluster]++
			centre := centres[cluster*width:][:width]
			for d, v := range points[i*width:][:width] {
				centre[d] += (v - centre[d]) / sizes[cluster]
			}
		}
	}
	var clusters []int
	for batch := range slices.Chunk(rows, sample) {
		clusters = append(clusters, nearest(t.gather(batch, 0))...)
	}
	return clusters
}

// relate trains the network on pairs. An example's likelihood is the sum, over
// all pairs of groups, of their probabilities times how much more often than by
// chance they come together with its label. With rules, those say which label.
func (j *joint) relate(steps int, last float64, holds func(x, y int) bool) {
	const pairs = batchSize / 2
	// The table is a running count, which forgets at this rate in each step.
	forget := min(0.1, 16*pairs/float64(max(len(j.examples), 500*j.groups)))
	table, n := j.tabulate(), j.groups
	batch, rows := make([]Example, pairs), make([]int, 2*pairs)
	var q []float32
	j.descend(steps, last, func() []int {
		for i := range batch {
			batch[i] = j.examples[j.rng.IntN(len(j.examples))]
			rows[2*i], rows[2*i+1] = batch[i].First, batch[i].Second
		}
		return rows
	}, func(outputs []float32) {
		lift := table.lift(holds)
		q = pooled(q[:0], outputs, j.groupOf, n)
		table.scale(1 - forget)
		weight := forget * float64(len(j.examples)) / pairs
		for i, e := range batch {
			first, second, label := q[2*i*n:][:n], q[(2*i+1)*n:][:n], side(e.Positive)
			byFirst, bySecond, likelihood := make([]float64, n), make([]float64, n), 0.0
			for x, p := range first {
				for y, r := range second {
					byFirst[x] += float64(r) * lift[x][y][label]
					bySecond[y] += float64(p) * lift[x][y][label]
					table[x][y][label] += weight * float64(p) * float64(r)
				}
				likelihood += float64(p) * byFirst[x]
			}
			// The derivative by a logit is the output's probability less its posterior.
			for output, group := range j.groupOf {
				outputs[2*i*j.outputs+output] *= float32(1 - byFirst[group]/likelihood)
				outputs[(2*i+1)*j.outputs+output] *= float32(1 - bySecond[group]/likelihood)
			}
		}
	})
}

func (t Table) scale(factor float64) {
	for _, row := range t {
		for y := range row {
			row[y][0], row[y][1] = factor*row[y][0], factor*row[y][1]
		}
	}
}

// margins returns the weight of each first symbol, of each second, and of all.
func (t Table) margins() (first, second []float64, total float64) {
	first, second = make([]float64, len(t)), make([]float64, len(t))
	for x, row := range t {
		for y, cell := range row {
			first[x] += cell[0] + cell[1]
			second[y] += cell[0] + cell[1]
		}
		total += first[x]
	}
	return first, second, total
}

// lift returns each weight over what chance would give the pair. If holds is not
// nil, a pair's whole weight goes to the label that it says.
func (t Table) lift(holds func(x, y int) bool) Table {
	const floor = 0.01 // keeps one wrong label from weighing much
	first, second, total := t.margins()
	lift := newTable(len(t))
	for x, row := range t {
		for y, cell := range row {
			if holds != nil {
				both := cell[0] + cell[1]
				cell = [2]float64{}
				cell[side(holds(x, y))] = both
			}
			chance := first[x]*second[y]/total + 0.1
			lift[x][y] = [2]float64{floor + cell[0]/chance, floor + cell[1]/chance}
		}
	}
	return lift
}

// information returns what the symbols of a pair tell of each other and of its label, up to a constant.
func (t Table) information() (sum float64) {
	first, second, _ := t.margins()
	for x, row := range t {
		for y, cell := range row {
			for _, weight := range cell {
				if weight > 0 {
					sum += weight * math.Log(weight/(first[x]*second[y]))
				}
			}
		}
	}
	return sum
}

// merged returns the table with b counted as a, which is less, and the new number of each symbol.
func (t Table) merged(a, b int) (Table, []int) {
	number := slices.Insert(count(len(t)-1), b, a)
	out := newTable(len(t) - 1)
	for x, row := range t {
		for y, cell := range row {
			out[number[x]][number[y]][0] += cell[0]
			out[number[x]][number[y]][1] += cell[1]
		}
	}
	return out, number
}

// pool merges groups until n are left, each time the two whose merger loses least information.
func (j *joint) pool(n int) {
	for table := j.tabulate(); j.groups > n; j.groups-- {
		bestA, bestB, most := 0, 1, math.Inf(-1)
		for b := range j.groups {
			for a := 0; a < b && j.Context.Err() == nil; a++ {
				merged, _ := table.merged(a, b)
				if kept := merged.information(); kept > most {
					bestA, bestB, most = a, b, kept
				}
			}
		}
		var number []int
		table, number = table.merged(bestA, bestB)
		for output, group := range j.groupOf {
			j.groupOf[output] = number[group]
		}
	}
}
