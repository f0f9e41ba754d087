package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/learn/gradient"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/nn"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// digits is a set of labelled images, and those of each digit.
type digits struct {
	*perceive.Set
	of [10][]int
}

func readDigits(images, labels string) (*digits, error) {
	set, err := perceive.Read(context.Background(), images)
	if err == nil {
		err = set.ReadLabels(labels)
	}
	d := &digits{Set: set}
	for row, label := range set.Labels {
		d.of[label.(logic.Int)] = append(d.of[label.(logic.Int)], row)
	}
	return d, err
}

func (c config) mnist() (train, test *digits, err error) {
	read := func(part string) (*digits, error) {
		return readDigits(filepath.Join(c.data, part+"-images-idx3-ubyte.gz"), filepath.Join(c.data, part+"-labels-idx1-ubyte.gz"))
	}
	if train, err = read("train"); err == nil {
		test, err = read("t10k")
	}
	return train, test, err
}

// draw returns n examples of less-than, spread evenly over pairs, each of which is ten times one digit plus another.
func (d *digits) draw(rng *rand.Rand, pairs []int, n int) []perceive.Example {
	examples := make([]perceive.Example, n)
	for i := range examples {
		x, y := pairs[i%len(pairs)]/10, pairs[i%len(pairs)]%10
		examples[i] = perceive.Example{First: d.of[x][rng.IntN(len(d.of[x]))], Second: d.of[y][rng.IntN(len(d.of[y]))], Positive: x < y}
	}
	return examples
}

// task returns the examples over zero and succ. The images have no labels.
func (d *digits) task(examples []perceive.Example) *task.Task {
	set := *d.Set
	set.Labels = nil
	t := &task.Task{Background: prove.NewDB(), Percepts: &set}
	t.Background.Add(logic.Clause{Head: logic.New("zero", logic.Int(0))})
	for i := range logic.Int(9) {
		t.Background.Add(logic.Clause{Head: logic.New("succ", i, i+1)})
	}
	for _, e := range examples {
		if atom := t.Background.Intern(logic.New("less", d.Names[e.First], d.Names[e.Second])); e.Positive {
			t.Pos = append(t.Pos, atom)
		} else {
			t.Neg = append(t.Neg, atom)
		}
	}
	return t
}

const testPairs = 4000

// joint trains the network with the rules, on half the pairs of digits and no digit labels.
func joint(c config) error {
	train, test, err := c.mnist()
	if err != nil {
		return err
	}
	sum := 0.0
	for seed := c.first; seed < c.first+c.seeds; seed++ {
		rng := rand.New(rand.NewPCG(uint64(seed), 2))
		pairs := rng.Perm(100)
		t, start := train.task(train.draw(rng, pairs[:50], 60_000)), cpuTime()
		found, err := gradient.Learn(t, c.options(seed))
		if err != nil {
			return err
		}
		took := cpuTime() - start
		var wrong [2]float64
		for half := range wrong {
			if wrong[half], err = errorRate(test.task(test.draw(rng, pairs[50*half:][:50], testPairs)), found.Program); err != nil {
				return err
			}
		}
		sum += 1 - wrong[1]
		fmt.Printf("seed %d: right on %.3f of seen pairs and %.3f of unseen, CPU %.1f s; a perfect reader could expect %.3f\n",
			seed, 1-wrong[0], 1-wrong[1], took.Seconds(), attainable(pairs[:50], pairs[50:]))
		if c.verbose {
			fmt.Println(found.Program.Clauses)
		}
	}
	fmt.Printf("mean on unseen pairs: %.3f\n", sum/float64(c.seeds))
	return nil
}

// attainable returns how many of the unseen pairs a perfect reader of digits gets right,
// if it answers as most of the orders do that agree with the seen pairs.
func attainable(seen, unseen []int) float64 {
	var earlier [10]int // for each digit, a set of digits
	for _, pair := range seen {
		if x, y := pair/10, pair%10; x != y {
			earlier[max(x, y)] |= 1 << min(x, y)
		}
	}
	// orders counts those in which x comes before y.
	orders := func(x, y int) float64 {
		earlier, ways := earlier, [1 << 10]float64{1}
		earlier[y] |= 1 << x
		for placed := range ways {
			for d := range 10 {
				if placed>>d&1 == 0 && earlier[d]&^placed == 0 {
					ways[placed|1<<d] += ways[placed]
				}
			}
		}
		return ways[len(ways)-1]
	}
	right := 0.0
	for _, pair := range unseen {
		low, high := min(pair/10, pair%10), max(pair/10, pair%10)
		if agree, differ := orders(low, high), orders(high, low); low == high || agree > differ {
			right++
		} else if agree == differ {
			right += 0.5
		}
	}
	return right / float64(len(unseen))
}

// ruleless trains a network to tell less-than from what reader makes of two images, and returns its error on some examples.
func ruleless(rng *rand.Rand, reader *perceive.Reader, train *digits, examples []perceive.Example) func(*digits, []perceive.Example) float64 {
	const width, batch, steps = 20, 64, 1500
	inputs := func(d *digits, examples []perceive.Example) []float32 {
		var rows []int
		for _, e := range examples {
			rows = append(rows, e.First, e.Second)
		}
		return reader.Distributions(d.Set, rows)
	}
	net, adam, all := nn.New(rng, width, 64, 2), nn.NewAdam(0.01), inputs(train, examples)
	pass := net.NewPass(1)
	for range steps {
		first := rng.IntN(len(examples) - batch)
		outputs := pass.Forward(all[first*width:][:batch*width])
		nn.Softmax(outputs, 2)
		for i, e := range examples[first:][:batch] {
			if e.Positive {
				outputs[2*i+1]--
			} else {
				outputs[2*i]--
			}
		}
		adam.Step(net.Weights, pass.Backward(outputs))
	}
	return func(d *digits, examples []perceive.Example) (wrong float64) {
		outputs := pass.Forward(inputs(d, examples))
		for i, e := range examples {
			if outputs[2*i+1] > outputs[2*i] != e.Positive {
				wrong++
			}
		}
		return wrong / float64(len(examples))
	}
}

// lessThan plots the error on unseen images against the share of the pairs of digits seen in training.
func lessThan(c config) error {
	train, test, err := c.mnist()
	if err != nil {
		return err
	}
	c.settings.Reader = perceive.Training{Context: context.Background(), Threads: 1}.Supervised(train.Set)
	series := []chart.Series{{Name: "educe"}, {Name: "network with no rules"}}
	fmt.Println("pairs seen   educe   no rules   (% wrong on the pairs not seen; at 100, on all)")
	for _, seen := range []int{10, 20, 30, 40, 60, 80, 100} {
		var wrong [2]float64
		for seed := range c.seeds {
			rng := rand.New(rand.NewPCG(uint64(seed), uint64(seen)))
			pairs := rng.Perm(100)
			examples, held := train.draw(rng, pairs[:seen], 3000), test.draw(rng, pairs[seen%100:], testPairs)
			found, err := c.settings.Learn(train.task(examples), c.options(seed))
			if err != nil {
				return err
			}
			rate, err := errorRate(test.task(held), found.Program)
			if err != nil {
				return err
			}
			wrong[0] += 100 * rate / float64(c.seeds)
			wrong[1] += 100 * ruleless(rng, c.settings.Reader, train, examples)(test, held) / float64(c.seeds)
		}
		fmt.Printf("%10d %7.1f %10.1f\n", seen, wrong[0], wrong[1])
		for i := range series {
			series[i].X, series[i].Y = append(series[i].X, float64(seen)), append(series[i].Y, wrong[i])
		}
	}
	svg := string(chart.Lines("Less-than on MNIST", chart.Axis{Label: "pairs of digits seen", Unit: "%"}, chart.Axis{Label: "test error", Unit: "%"}, series...))
	svg = strings.Replace(svg, "<svg", `<svg xmlns="http://www.w3.org/2000/svg"`, 1) // a file needs what a page does not
	return os.WriteFile(c.output, []byte(svg), 0o666)
}
