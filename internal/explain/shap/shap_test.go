package shap

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/table"
)

// randomRows has numbers with many ties, every third column a category, and a tenth of the cells missing.
func randomRows(rng *rand.Rand, rows, columns int) *table.Table {
	t := &table.Table{Rows: rows}
	for i := range columns {
		c := &table.Column{Field: table.Field{Name: strconv.Itoa(i), Kind: table.Number}}
		if i%3 == 2 {
			c.Kind, c.Levels = table.Category, []string{"a", "b", "c", "d"}
		}
		for range rows {
			code, number := rng.Int32N(4), float64(rng.IntN(6))
			if rng.IntN(10) == 0 {
				code, number = table.Missing, math.NaN()
			}
			if c.Kind.Ordered() {
				c.Numbers = append(c.Numbers, number)
			} else {
				c.Codes = append(c.Codes, code)
			}
		}
		t.Columns = append(t.Columns, c)
	}
	return t
}

// randomForest learns random labels, so that its trees are as deep as they are allowed.
func randomForest(rng *rand.Rand, columns, depth int) *forest.Ensemble {
	rows := randomRows(rng, 300, columns)
	target := &table.Column{Field: table.Field{Kind: table.Category, Levels: []string{"x", "y", "z"}}}
	for range rows.Rows {
		target.Codes = append(target.Codes, rng.Int32N(3))
	}
	e, _ := forest.Train(context.Background(), rows, target, forest.Settings{Trees: 2, MaxDepth: depth, Seed: rng.Uint64()})
	return e
}

// bySubsets is Shapley's definition: the mean, over all orders of the players, of what each adds.
func bySubsets(players int, worth func(known uint) float64) []float64 {
	worths, values := make([]float64, 1<<players), make([]float64, players)
	for known := range worths {
		worths[known] = worth(uint(known))
	}
	for known := range worths {
		size := float64(bits.OnesCount(uint(known)))
		for i := range values {
			if known>>i&1 == 0 {
				values[i] += math.Gamma(size+1) * math.Gamma(float64(players)-size) / math.Gamma(float64(players)+1) * (worths[known|1<<i] - worths[known])
			}
		}
	}
	return values
}

// expectation follows the row on known features. On the others it follows the partner, or both sides by their covers if that is negative.
func expectation(e *forest.Ensemble, class int, x forest.Rows, row int, reference forest.Rows, partner int, known uint) (sum float64) {
	for _, tree := range e.Trees {
		var walk func(i int32) float64
		walk = func(i int32) float64 {
			n := &tree.Nodes[i]
			if n.IsLeaf() {
				return tree.Value(n, class)
			}
			value := x.Columns[n.Feature][row]
			if known>>n.Feature&1 == 0 && partner < 0 {
				return (tree.Cover[n.Left]*walk(n.Left) + tree.Cover[n.Left+1]*walk(n.Left+1)) / tree.Cover[i]
			} else if known>>n.Feature&1 == 0 {
				value = reference.Columns[n.Feature][partner]
			}
			if tree.GoesLeft(n, value) {
				return walk(n.Left)
			}
			return walk(n.Left + 1)
		}
		sum += walk(0)
	}
	return sum
}

func share(t *testing.T, m attribution.Method, rows *table.Table) []attribution.Shares {
	t.Helper()
	shares, err := m.Share(t.Context(), rows, 2)
	if err != nil {
		t.Fatal(err)
	}
	return shares
}

func near(t *testing.T, what string, got, want []float64, within float64) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
		t.Fatalf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func outputOf(e *forest.Ensemble, class int) attribution.Output {
	return func(_ context.Context, rows *table.Table) ([]float64, error) {
		return e.OutputsFor(class, e.Inputs(rows), 1), nil
	}
}

func TestValuesEqualSubsetEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, shape := range [][2]int{{1, 3}, {3, 1}, {4, 20}, {7, 5}, {10, 8}, {11, 30}} {
		columns, class := shape[0], rng.IntN(3)
		e, rows, reference := randomForest(rng, columns, shape[1]), randomRows(rng, 270, columns), randomRows(rng, 133, columns)
		x, z := e.Inputs(rows), e.Inputs(reference)
		path, interventional := share(t, PathDependent(e, class, 2), rows), share(t, Interventional(e, class, reference, 2), rows)
		k, err := NewKernel(t.Context(), outputOf(e, class), reference, 0, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range []int{0, 100, 269} {
			near(t, "path-dependent", path[row].Effects, bySubsets(columns, func(known uint) float64 { return expectation(e, class, x, row, z, -1, known) }), 1e-12)
			want := bySubsets(columns, func(known uint) (mean float64) {
				for partner := range z.Len {
					mean += expectation(e, class, x, row, z, partner, known) / float64(z.Len)
				}
				return mean
			})
			near(t, "interventional", interventional[row].Effects, want, 1e-12)
			near(t, "KernelSHAP", share(t, k, rows.Select([]int32{int32(row)}))[0].Effects, want, 1e-12)
		}
		for row := range rows.Rows {
			near(t, "residuals", []float64{path[row].Residual(), interventional[row].Residual()}, []float64{0, 0}, 1e-12)
		}
	}
}

// Which method a tree gets depends on its shape and on the processor, so each is also run where it would not be chosen.
func TestMethodsAgree(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	e, rows := randomForest(rng, 8, 12), randomRows(rng, 300, 8)
	x := e.Inputs(rows)
	blocks := e.Blocks(x, kernel.MaskRows)
	by := func(method func(credits)) (values []float64) {
		to := credits{make([]float64, 8*padded(x.Len)), padded(x.Len)}
		method(to)
		for feature := range int32(8) {
			values = append(values, to.of(feature)[:x.Len]...)
		}
		return values
	}
	s := PathDependent(e, 0, 1)
	near(t, "tables against quadrature", by(func(to credits) { newPatternWalk(s).credit(&s.plans[0], blocks, to) }),
		by(func(to credits) { newQuadratureWalk(s).credit(&s.plans[0], blocks, to) }), 1e-12)
	s = Interventional(e, 0, randomRows(rng, 150, 8), 1)
	pairs := by(func(to credits) { s.creditPairs(t.Context(), &s.plans[0], x, to) })
	near(t, "tables against pairs", by(func(to credits) { newPatternWalk(s).credit(&s.plans[0], blocks, to) }), pairs, 1e-12)
	near(t, "the walk against pairs", by(func(to credits) { newReferenceWalk(s).credit(t.Context(), &s.plans[0], x, to) }), pairs, 1e-12)
}

func TestListShortcutChangesNoValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, columns := range []int{6, 15} {
		list := &decision.List{Default: "a"}
		for i := range columns {
			r := decision.Rule{Class: []string{"a", "b", "c"}[rng.IntN(3)]}
			for _, column := range []int{i, rng.IntN(columns)} {
				c := decision.Condition{Column: strconv.Itoa(column), Op: decision.Op(rng.IntN(4)), Value: float64(rng.IntN(6))}
				if column%3 == 2 {
					c.Op, c.Levels = decision.In+decision.Op(rng.IntN(3)), []string{"b", "d"}
				}
				r.Conditions = append(r.Conditions, c)
			}
			list.Rules = append(list.Rules, r)
		}
		k, err := NewKernel(t.Context(), func(_ context.Context, rows *table.Table) ([]float64, error) {
			outputs := make([]float64, rows.Rows)
			for row, v := range list.Predict(rows) {
				if v.Class == "a" {
					outputs[row] = 1
				}
			}
			return outputs, nil
		}, randomRows(rng, 70, columns), 256, 0)
		if err != nil {
			t.Fatal(err)
		}
		rows := randomRows(rng, 4, columns)
		want := share(t, k, rows)
		k.ForList(list, "a")
		for row, got := range share(t, k, rows) {
			near(t, "by bits", got.Effects, want[row].Effects, 1e-12)
		}
	}
}

func TestSampledValuesLieWithinTheirErrors(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	e, row, reference := randomForest(rng, 20, 6), randomRows(rng, 1, 20), randomRows(rng, 20, 20)
	k, err := NewKernel(t.Context(), outputOf(e, 1), reference, 0, 0)
	if err != nil {
		t.Fatal(err)
	}
	got, want := share(t, k, row)[0], share(t, Interventional(e, 1, reference, 1), row)[0]
	squares := 0.0
	for i, effect := range got.Effects {
		squares += math.Pow((effect-want.Effects[i])/got.Errors[i], 2)
	}
	if typical := math.Sqrt(squares / 20); typical < 0.4 || typical > 2 || slices.Max(got.Errors) > 0.005 || math.Abs(got.Residual()) > 1e-12 {
		t.Errorf("the values are off by %.2f standard errors, of up to %.2g, with a residual of %.1g", typical, slices.Max(got.Errors), got.Residual())
	}
}
