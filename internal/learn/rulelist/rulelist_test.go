package rulelist

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

func options(threads int) fit.Options {
	return fit.Options{Threads: threads, Budget: fit.NewBudget(context.Background(), fit.DefaultEffort)}
}

// planted makes a table of numbers x0 to x2 from 0 to 100, and categories k0 to k2 of the values a to d.
func planted(rows int, classes string, label func(x []float64, k []int32, rng *rand.Rand) int) *task.Table {
	rng := rand.New(rand.NewPCG(3, uint64(rows)))
	t := &task.Table{
		Features: &table.Table{Rows: rows},
		Target:   &table.Column{Field: table.Field{Name: "y", Kind: table.Category, Levels: strings.Fields(classes)}},
	}
	for i := range 3 {
		t.Features.Columns = append(t.Features.Columns,
			&table.Column{Field: table.Field{Name: fmt.Sprint("x", i), Kind: table.Number}},
			&table.Column{Field: table.Field{Name: fmt.Sprint("k", i), Kind: table.Category, Levels: []string{"a", "b", "c", "d"}}})
	}
	x, k := make([]float64, 3), make([]int32, 3)
	for range rows {
		for i := range 3 {
			number, category := t.Features.Columns[2*i], t.Features.Columns[2*i+1]
			x[i], k[i] = 100*rng.Float64(), rng.Int32N(4)
			number.Numbers, category.Codes = append(number.Numbers, x[i]), append(category.Codes, k[i])
		}
		t.Target.Codes = append(t.Target.Codes, int32(label(x, k, rng)))
	}
	return t
}

func one(b bool) int {
	if b {
		return 1
	}
	return 0
}

func learn(t *testing.T, data *task.Table, s Settings) *Outcome {
	out, err := FromTask(data, s, options(2))
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestPlantedRules(t *testing.T) {
	for _, c := range []struct {
		rows  int
		label func(x []float64, k []int32, rng *rand.Rand) bool
		want  string
	}{
		// A class of 2%, with 1% of all labels flipped.
		{10_000, func(x []float64, k []int32, rng *rand.Rand) bool {
			return (x[0] >= 92 && k[1] == 2) != (rng.Float64() < 0.01)
		},
			"If x0 is at least 92 and k1 is c, then y is hit. Otherwise, y is miss."},
		// A class that lies within one bin of equal size.
		{20_000, func(x []float64, _ []int32, _ *rand.Rand) bool { return x[1] >= 99.9 },
			"If x1 is at least 99.9, then y is hit. Otherwise, y is miss."},
		{2000, func(x []float64, k []int32, _ *rand.Rand) bool { return x[2] >= 30 && x[2] <= 55 && k[0] != 1 },
			"If x2 is from 30 to 55 and k0 is not b, then y is hit. Otherwise, y is miss."},
		{1000, func(_ []float64, _ []int32, rng *rand.Rand) bool { return rng.Float64() < 0.3 }, "In every row, y is miss."},
	} {
		data := planted(c.rows, "miss hit", func(x []float64, k []int32, rng *rand.Rand) int { return one(c.label(x, k, rng)) })
		if got := strings.Join(learn(t, data, Settings{NoHeldOut: true}).Model.Sentences(), " "); got != c.want {
			t.Errorf(" got %s\nwant %s", got, c.want)
		}
	}
}

func TestClassesMixedAtRandomGetNoRules(t *testing.T) {
	data := planted(1000, "a b c d e f", func(x []float64, _ []int32, rng *rand.Rand) int { return 2*int(x[0]/34) + rng.IntN(2) })
	if out := learn(t, data, Settings{NoHeldOut: true}); out.Size() != 2 || !slices.Equal(out.Columns(), []string{"x0"}) {
		t.Error(out.Model.Sentences())
	}
}

func TestTheTellingFewOfManyLevels(t *testing.T) {
	const rows, levels = 12_000, 600
	data := planted(rows, "no yes", func([]float64, []int32, *rand.Rand) int { return 0 })
	store := data.Features.Column("k0")
	store.Levels = nil
	for i := range levels {
		store.Levels = append(store.Levels, fmt.Sprint("s", i))
	}
	for row := range rows {
		store.Codes[row], data.Target.Codes[row] = int32(row%levels), int32(one(row%100 == 99))
	}
	if got := learn(t, data, Settings{NoHeldOut: true}).Model.Sentences()[0]; got != "If k0 is one of s199, s299, s399, s499, s599 or s99, then y is yes." {
		t.Error(got)
	}
}

func TestTestsThatOnlyPayTogether(t *testing.T) {
	data := planted(800, "no yes", func(_ []float64, k []int32, _ *rand.Rand) int { return one(k[0] == k[1]) })
	if out := learn(t, data, Settings{}); out.HeldOut.Accuracy() != 1 || out.Size() > 8 {
		t.Error(out.HeldOut.Accuracy(), out.Model.Sentences())
	}
}

func TestAlwaysNoDoesNotWin(t *testing.T) {
	data := planted(4000, "miss hit", func(x []float64, _ []int32, rng *rand.Rand) int { return one(x[0] > 90 && rng.Float64() < 0.3) })
	for _, s := range []Settings{{}, {Costs: map[string]float64{"": 10}}, {Costs: map[string]float64{"MISS": 0.1}}} {
		out := learn(t, data, s)
		if found, all, _ := out.HeldOut.Of("hit"); found < all*3/4 || !slices.Equal(out.Columns(), []string{"x0"}) {
			t.Error(s, found, all, out.Model.Sentences())
		}
	}
}

func manyClasses() *task.Table {
	return planted(250, "p q r s t", func(x []float64, k []int32, rng *rand.Rand) int {
		return (int(x[0]+x[1])/50 + one(k[0] < 2) + one(rng.IntN(20) == 0)) % 5
	})
}

func TestLimitsHold(t *testing.T) {
	for _, s := range []Settings{{MaxRules: 1}, {MaxRules: 3}, {MaxConditions: 1}, {MaxConditions: 5}, {MaxRules: 2, MaxConditions: 3}} {
		s.NoHeldOut = true
		out := learn(t, manyClasses(), s)
		if n := len(out.Rules); n == 0 || s.MaxRules > 0 && n > s.MaxRules || s.MaxConditions > 0 && out.Size() > s.MaxConditions {
			t.Error(s, out.Model.Sentences())
		}
	}
}

func TestThreadsAndColumnOrderDoNotMatter(t *testing.T) {
	data := manyClasses()
	first, _ := FromTask(data, Settings{}, options(1))
	slices.Reverse(data.Features.Columns)
	second, _ := FromTask(data, Settings{}, options(4))
	if !reflect.DeepEqual(first.List, second.List) || !reflect.DeepEqual(first.HeldOut.Counts, second.HeldOut.Counts) {
		t.Error(first.List, second.List)
	}
}

func TestWeightsCount(t *testing.T) {
	// Half of the rows follow one rule, and half another.
	data := planted(1000, "no yes", func(x []float64, k []int32, _ *rand.Rand) int { return one(x[k[0]%2] > 50) })
	for half := range int32(2) {
		var weights []float64
		for row, k := range data.Features.Column("k0").Codes {
			weights = append(weights, (0.5+float64(row%97)/50)*math.Pow(0.001, float64((k+half)%2)))
		}
		columns := []*table.Column{data.Features.Column("x0"), data.Features.Column("x1")}
		r := Learn(Problem{Columns: columns, Target: data.Target, Weights: weights}, options(1))
		if r.Size() != 1 || r.Columns()[0] != fmt.Sprint("x", half) {
			t.Error(half, r.List)
		}
	}
}

// With one condition allowed, the search must do as well as trying them all.
func TestOneConditionAgainstBruteForce(t *testing.T) {
	for rows := 100; rows < 120; rows++ {
		data := planted(rows, "no yes", func(x []float64, k []int32, rng *rand.Rand) int {
			return one(x[rows%3]+30*float64(k[0])+20*rng.NormFloat64() > 95)
		})
		best := 0.0
		for _, column := range data.Features.Columns {
			for row := range rows {
				c := decision.Condition{Column: column.Name, Op: decision.In, Levels: []string{column.Text(row)}}
				if column.Kind.Ordered() {
					c = decision.Condition{Column: column.Name, Op: decision.AtLeast, Value: column.Numbers[row]}
				}
				accuracy := decision.List{Rules: []decision.Rule{{Conditions: []decision.Condition{c}, Class: "yes"}}, Default: "no"}.Tally(data.Features, data.Target).Accuracy()
				best = max(best, accuracy, 1-accuracy)
			}
		}
		opts := options(1)
		opts.Cost = fit.Exact
		r := Learn(Problem{Columns: data.Features.Columns, Target: data.Target, MaxConditions: 1}, opts)
		if got := r.Tally(data.Features, data.Target).Accuracy(); got < best-1e-9 {
			t.Errorf("%d rows: %v, but one condition gets %v", rows, got, best)
		}
	}
}

func TestGroupsStayOnOneSide(t *testing.T) {
	// The class follows the group, so only a split that mixes groups can predict it.
	data := planted(600, "no yes", func(_ []float64, k []int32, _ *rand.Rand) int { return int(k[0] % 2) })
	mixed := learn(t, data, Settings{}).HeldOut.Accuracy()
	data.Groups = data.Features.Column("k0")
	if apart := learn(t, data, Settings{}).HeldOut.Accuracy(); mixed != 1 || apart > 0.6 {
		t.Error(mixed, apart)
	}
	data.Groups = &table.Column{Field: table.Field{Name: "day", Kind: table.Date}}
	for row := range 600 {
		data.Groups.Numbers = append(data.Groups.Numbers, float64(row%10*table.Day))
	}
	out := learn(t, data, Settings{})
	if _, all := out.HeldOut.Totals(); all != 120 || out.HeldOutBy != "day from 1970-01-09 on" {
		t.Error(all, out.HeldOutBy)
	}
}

func TestStoppedSearchReturnsAList(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	out, err := FromTask(manyClasses(), Settings{}, fit.Options{Threads: 1, Budget: fit.NewBudget(ctx, fit.DefaultEffort)})
	if err != nil || out.Default == "" || out.HeldOut != nil || len(out.Warnings) != 1 {
		t.Error(out, err)
	}
}
