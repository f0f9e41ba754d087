package contrast

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

const (
	// fewRows is the size under which a reference says little of a column's range and decimals.
	fewRows = 30
	// usualValues is how many values are tried of a column whose cuts are not known.
	usualValues = 128
	// maxDecimals bounds the digits after the point in a proposed number.
	maxDecimals = 6
	// toMissing is the distance to an empty cell, which is more than to any other category.
	toMissing = 3
)

// move is a new value for one cell: a number, or the code of a level. NaN is missing.
type move struct {
	column   int
	value    float64
	distance float64
}

// axis holds the moves of one column, nearest first.
type axis struct {
	column int
	moves  []move
	// complete means that the moves reach every range of values that the model tells apart.
	complete bool
}

func newAxis(index int, cell *table.Column, reference *table.Table, cuts func(string) []float64) *axis {
	a, usual := &axis{column: index, complete: true}, cell
	if reference != nil && reference.Column(cell.Name) != nil {
		usual = reference.Column(cell.Name)
	}
	if !cell.Kind.Ordered() {
		a.addLevels(cell, usual)
	} else if cuts != nil {
		a.addNumbers(cell, usual, cuts(cell.Name))
	} else {
		a.addNumbers(cell, usual, nil)
	}
	if !cell.IsMissing(0) && (slices.ContainsFunc(usual.Numbers, math.IsNaN) || slices.Contains(usual.Codes, table.Missing)) {
		a.moves = append(a.moves, move{index, math.NaN(), toMissing})
	}
	slices.SortStableFunc(a.moves, func(x, y move) int { return cmp.Compare(x.distance, y.distance) })
	return a
}

// addLevels puts each other level at a distance from 1 to 2, the commonest nearest.
func (a *axis) addLevels(cell, usual *table.Column) {
	share := map[string]float64{}
	for code, n := range usual.Counts() {
		share[usual.Levels[code]] = float64(n) / float64(usual.Len())
	}
	for code, level := range cell.Levels {
		if int32(code) != cell.Codes[0] {
			a.moves = append(a.moves, move{a.column, float64(code), 2 - share[level]})
		}
	}
}

// addNumbers takes the values next to each cut, written as finely as the column is. Distance is in standard deviations.
func (a *axis) addNumbers(cell, usual *table.Column, cuts []float64) {
	seen := slices.DeleteFunc(slices.Clone(usual.Numbers), math.IsNaN)
	slices.Sort(seen)
	var values []float64
	if a.complete = cuts != nil; !a.complete {
		values = spaced(slices.Compact(slices.Clone(seen)), usualValues)
	}
	written := seen
	if len(seen) < fewRows {
		written = slices.Concat(seen, cuts)
	}
	up, down := grid(cell.Kind, written)
	for _, cut := range cuts {
		k := cut / up * down
		if math.Abs(k-math.Round(k)) < 1e-9 {
			values = append(values, cut)
			k = math.Round(k)
		}
		values = append(values, (math.Ceil(k)-1)*up/down, (math.Floor(k)+1)*up/down)
	}
	slices.Sort(values)
	from, spread := cell.Numbers[0], deviation(written)
	for _, v := range slices.Compact(values) {
		if v == from || math.IsInf(v, 0) || math.IsNaN(v) || v < 0 && len(seen) >= fewRows && seen[0] >= 0 {
			continue
		}
		distance := math.Abs(v-from) / spread
		if math.IsNaN(from) {
			distance = 1
		}
		a.moves = append(a.moves, move{a.column, v + 0, distance})
	}
}

// grid returns the coarsest step, up/down, of which all the values are multiples.
func grid(kind table.Kind, values []float64) (up, down float64) {
	fits := func(up, down float64) bool {
		return !slices.ContainsFunc(values, func(v float64) bool { return math.Round(v/up*down)*up/down != v })
	}
	if kind == table.Date && fits(table.Day, 1) {
		return table.Day, 1
	}
	decimals := 0
	for decimals < maxDecimals && !fits(1, math.Pow10(decimals)) {
		decimals++
	}
	return 1, math.Pow10(decimals)
}

// deviation returns the standard deviation of values, or 1 if they do not vary.
func deviation(values []float64) float64 {
	var mean, squares float64
	for i, v := range values {
		step := v - mean
		mean += step / float64(i+1)
		squares += step * (v - mean)
	}
	if squares > 0 {
		return math.Sqrt(squares / float64(len(values)))
	}
	return 1
}

// spaced returns at most n of the items, evenly spaced from the first to the last.
func spaced[T any](items []T, n int) []T {
	if len(items) <= n {
		return items
	}
	some := make([]T, n)
	for i := range some {
		some[i] = items[i*(len(items)-1)/max(n-1, 1)]
	}
	return some
}

// thinned returns about n of the moves, spread over the column's range.
func (a *axis) thinned(n int, ordered bool) []move {
	if len(a.moves) <= n || !ordered {
		return a.moves[:min(n, len(a.moves))]
	}
	return spaced(slices.SortedFunc(slices.Values(a.moves), func(x, y move) int { return cmp.Compare(x.value, y.value) }), n)
}

// towards returns the move that gives the cell another row's value. It is false if they agree, or if that is a level unknown here.
func (a *axis) towards(cell, other *table.Column, row int) (move, bool) {
	m := move{a.column, math.NaN(), toMissing}
	switch {
	case other.IsMissing(row):
		return m, !cell.IsMissing(0)
	case !cell.Kind.Ordered():
		code := slices.Index(cell.Levels, other.Levels[other.Codes[row]])
		m.value, m.distance = float64(code), 2
		return m, code >= 0 && int32(code) != cell.Codes[0]
	}
	// It counts as further than any listed move, so that one of those replaces it if it can.
	m.value, m.distance = other.Numbers[row], a.moves[len(a.moves)-1].distance+1
	return m, m.value != cell.Numbers[0]
}
