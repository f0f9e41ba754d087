package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// Fit is a linear model with an intercept, fitted by least squares.
type Fit struct {
	// Residual is the sum of squares that is left, and DF its degrees of freedom.
	Residual, DF float64
	// basis is an orthonormal basis of the columns, and along holds y's part in each of its vectors.
	basis [][]float64
	along []float64
	// columns gives each column in that basis, the intercept first. One that added a vector ends with it.
	columns [][]float64
}

// negligible is the share of a vector's length below which what is left of it counts as rounding error.
const negligible = 1e-9

// Regress fits y to an intercept and the columns, by Gram-Schmidt. Columns may depend on each other.
func Regress(y []float64, columns ...[]float64) *Fit {
	f := &Fit{}
	for _, column := range slices.Concat([][]float64{slices.Repeat([]float64{1}, len(y))}, columns) {
		parts, rest, length := f.split(column)
		if length > 0 {
			floats.Scale(1/length, rest)
			f.basis, parts = append(f.basis, rest), append(parts, length)
		}
		f.columns = append(f.columns, parts)
	}
	along, _, length := f.split(y)
	f.along, f.Residual, f.DF = along, length*length, float64(len(y)-len(f.basis))
	return f
}

// split returns the parts of v along the basis, what is left, and the length of that.
func (f *Fit) split(v []float64) (parts, rest []float64, length float64) {
	rest = slices.Clone(v)
	for _, unit := range f.basis {
		part := floats.Dot(unit, rest)
		floats.AddScaled(rest, -part, unit)
		parts = append(parts, part)
	}
	if length = floats.Norm(rest, 2); length <= negligible*floats.Norm(v, 2) {
		length = 0
	}
	return parts, rest, length
}

// Contrast estimates the sum of the first columns' coefficients, each times its weight; so
// Contrast(1) is the first coefficient. It is NaN if the data cannot tell that sum from another.
func (f *Fit) Contrast(weights ...float64) Estimate {
	var solved []float64 // the contrast as a combination of the basis
	for i, column := range f.columns {
		rest := 0.0
		if i > 0 && i <= len(weights) {
			rest = weights[i-1]
		}
		rest -= floats.Dot(column[:len(solved)], solved)
		if len(column) > len(solved) {
			solved = append(solved, rest/column[len(solved)])
		} else if math.Abs(rest) > math.Sqrt(negligible) {
			return NewEstimate(math.NaN(), math.NaN(), f.DF)
		}
	}
	return NewEstimate(floats.Dot(solved, f.along), floats.Norm(solved, 2)*f.Spread(), f.DF)
}

// Spread is the standard deviation of y about the fit.
func (f *Fit) Spread() float64 { return math.Sqrt(f.Residual / f.DF) }

// FTest is the test of one term in an analysis of variance.
type FTest struct {
	F       Number `json:"f"`
	DF      Number `json:"df"`
	ErrorDF Number `json:"error_df"`
	P       Number `json:"p"`
}

// Term tests what the model with a term explains beyond the model without it, against the error of f.
func (f *Fit) Term(without, with *Fit) FTest {
	df := without.DF - with.DF
	ratio, p := math.NaN(), math.NaN()
	if df > 0 && f.DF > 0 && f.Residual > 0 {
		ratio = max(without.Residual-with.Residual, 0) / df / (f.Residual / f.DF)
		p = distuv.F{D1: df, D2: f.DF}.Survival(ratio)
	}
	return FTest{Number(ratio), Number(df), Number(f.DF), Number(p)}
}
