package lime

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/educe-ilp/educe/internal/table"
)

func madeUp() *table.Table {
	rng := rand.New(rand.NewPCG(1, 1))
	a, b := &table.Column{Field: table.Field{Name: "a", Kind: table.Number}}, &table.Column{Field: table.Field{Name: "b", Kind: table.Number}}
	c := &table.Column{Field: table.Field{Name: "c", Kind: table.Category, Levels: []string{"x", "y", "z"}}}
	for range 400 {
		a.Numbers, b.Numbers, c.Codes = append(a.Numbers, rng.Float64()), append(b.Numbers, float64(rng.IntN(3))), append(c.Codes, rng.Int32N(4)-1)
	}
	return &table.Table{Columns: []*table.Column{a, b, c}, Rows: 400}
}

func model(_ context.Context, t *table.Table) (outputs []float64, _ error) {
	for row := range t.Rows {
		outputs = append(outputs, t.Columns[0].Numbers[row]*t.Columns[1].Numbers[row]+float64(t.Columns[2].Codes[row]&1))
	}
	return outputs, nil
}

func explainRow(t *testing.T, rows *table.Table, seed uint64) (*Explainer, []float64, []float64, float64) {
	e, err := New(t.Context(), model, rows, 700, seed)
	if err != nil {
		t.Fatal(err)
	}
	d, err := e.Detail(t.Context(), rows.Select([]int32{5}), 1)
	if err != nil {
		t.Fatal(err)
	}
	return e, append(d.Effects, d.Baseline), d.Errors, d.Fit
}

// The twin is least squares by QR on dense rows, with the penalty as further rows.
func TestFitEqualsWeightedRidgeRegression(t *testing.T) {
	rows := madeUp()
	e, got, _, fit := explainRow(t, rows, 0)
	row := rows.Select([]int32{5})
	own, _ := model(t.Context(), row)
	outputs := append(e.pool.outputs, own[0])
	n := len(outputs)
	inputs, weights := mat.NewDense(n, 4, nil), make([]float64, n)
	x, y := mat.NewDense(n+3, 4, nil), mat.NewVecDense(n+3, nil)
	for s := range n {
		same := []float64{1, 1, 1, 1}
		for i, c := range row.Columns {
			if s < n-1 && e.pool.bins[i][s] != e.binnings[i].bins(c)[0] {
				same[i] = 0
			}
		}
		weights[s] = math.Exp(-(3 - same[0] - same[1] - same[2]) / (2 * 0.75 * 0.75 * 3))
		inputs.SetRow(s, same)
		for i, v := range same {
			x.Set(s, i, v*math.Sqrt(weights[s]))
		}
		y.SetVec(s, outputs[s]*math.Sqrt(weights[s]))
	}
	for i := range 3 {
		x.Set(n+i, i, 1)
	}
	var want, fitted mat.VecDense
	if err := want.SolveVec(x, y); err != nil {
		t.Fatal(err)
	}
	fitted.MulVec(inputs, &want)
	if r2 := stat.RSquaredFrom(fitted.RawVector().Data, outputs, weights); !mat.EqualApprox(mat.NewVecDense(4, got), &want, 1e-10) || math.Abs(fit-r2) > 1e-10 {
		t.Errorf("got %v with R² %v, want %v with %v", got, fit, want.RawVector().Data, r2)
	}
}

func TestErrorsMatchTheSpreadOverSeeds(t *testing.T) {
	rows := madeUp()
	var effects, errs [3][]float64
	for seed := range uint64(60) {
		_, got, errors, _ := explainRow(t, rows, seed)
		for i := range effects {
			effects[i], errs[i] = append(effects[i], got[i]), append(errs[i], errors[i])
		}
	}
	for i := range effects {
		if ratio := stat.Mean(errs[i], nil) / stat.StdDev(effects[i], nil); ratio < 0.75 || ratio > 1.6 {
			t.Errorf("the error of column %d is %.2f times its spread", i, ratio)
		}
	}
}
