package forest

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
)

// Rows holds a column for each feature: numbers or the codes of levels, and NaN where a value is missing.
type Rows struct {
	Columns [][]float64
	Len     int
}

// Slice returns the rows from one up to another.
func (r Rows) Slice(from, to int) Rows {
	part := Rows{make([][]float64, len(r.Columns)), to - from}
	for i, c := range r.Columns {
		part.Columns[i] = c[from:to]
	}
	return part
}

// lightGBMZero is the greatest magnitude that LightGBM takes for zero.
const lightGBMZero = float64(float32(1e-35))

// Inputs returns the rows of t, whose columns are those of the schema, as the trees read them.
func (e *Ensemble) Inputs(t *table.Table) Rows {
	rows := Rows{make([][]float64, len(t.Columns)), t.Rows}
	for i, c := range t.Columns {
		if rows.Columns[i] = c.Numbers; c.Kind.Ordered() {
			continue
		}
		rows.Columns[i] = make([]float64, t.Rows)
		for row, code := range c.Codes {
			if rows.Columns[i][row] = float64(code); code == table.Missing {
				rows.Columns[i][row] = math.NaN()
			}
		}
	}
	for _, feature := range e.zeroIsMissing {
		column := slices.Clone(rows.Columns[feature])
		for row, x := range column {
			if math.Abs(x) <= lightGBMZero {
				column[row] = math.NaN()
			}
		}
		rows.Columns[feature] = column
	}
	return rows
}

// route passes the listed rows down from node i, and calls reached for each leaf
// that gets any. It reorders the list, and spare is scratch space as long.
// Splitting a list at each node needs no branch that depends on a row.
func (t *Tree) route(i int32, x Rows, list, spare []int32, reached func(leaf int32, rows []int32)) {
	for len(list) > 1 && !t.Nodes[i].IsLeaf() {
		n := &t.Nodes[i]
		left := t.partition(n, x.Columns[n.Feature], list, spare)
		t.route(n.Left, x, list[:left], spare, reached)
		i, list = n.Left+1, list[left:]
	}
	if len(list) == 0 {
		return
	}
	for n := &t.Nodes[i]; !n.IsLeaf(); n = &t.Nodes[i] {
		i = n.Left + int32(bit(!t.GoesLeft(n, x.Columns[n.Feature][list[0]])))
	}
	reached(i, list)
}

// partition moves the rows that go left to the front of the list, and counts them.
func (t *Tree) partition(n *Node, column []float64, list, spare []int32) int {
	left, threshold := 0, n.Threshold
	spare = spare[:len(list)]
	switch {
	case n.words == 1:
		levels, missing := t.sets[n.set], bit(n.MissingLeft)
		for i, row := range list {
			goes := int(levels >> uint(int(column[row])) & 1)
			if math.IsNaN(column[row]) {
				goes = missing
			}
			list[left], spare[i-left] = row, row
			left += goes
		}
	case n.words > 1:
		for i, row := range list {
			list[left], spare[i-left] = row, row
			left += bit(t.GoesLeft(n, column[row]))
		}
	case n.MissingLeft:
		for i, row := range list {
			list[left], spare[i-left] = row, row
			left += bit(!(column[row] > threshold))
		}
	default:
		for i, row := range list {
			list[left], spare[i-left] = row, row
			left += bit(column[row] <= threshold)
		}
	}
	copy(list[left:], spare)
	return left
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// counting sets list to from, from+1 and so on.
func counting(list []int32, from int) []int32 {
	for i := range list {
		list[i] = int32(from + i)
	}
	return list
}

// add adds the tree's values for the listed rows to their outputs, of which each row has width.
func (t *Tree) add(outputs []float64, width int, x Rows, list, spare []int32) {
	t.route(0, x, list, spare, func(leaf int32, rows []int32) {
		for k, v := range t.Values[t.Nodes[leaf].Left:][:t.Width] {
			if v *= t.Weight; v != 0 {
				for _, row := range rows {
					outputs[int(row)*width+t.First+k] += v
				}
			}
		}
	})
}

// Outputs returns the sums of the trees, len(e.Base) for each row.
func (e *Ensemble) Outputs(x Rows, threads int) []float64 {
	const leastBlock, mostBlock = 64, 4096
	outputs := slices.Repeat(e.Base, x.Len)
	block := min(max((x.Len+threads-1)/threads, leastBlock), mostBlock)
	parallel.For(threads, (x.Len+block-1)/block, func(_, b int) {
		n := min(block, x.Len-b*block)
		list, spare := make([]int32, n), make([]int32, n)
		for i := range e.Trees {
			e.Trees[i].add(outputs, len(e.Base), x, counting(list, b*block), spare)
		}
	})
	return outputs
}

// OutputsFor returns each row's output for a class, as Output defines it.
func (e *Ensemble) OutputsFor(class int, x Rows, threads int) []float64 {
	index, sign, offset := e.Output(class)
	all, outputs := e.Outputs(x, threads), make([]float64, x.Len)
	for row := range outputs {
		outputs[row] = offset + sign*all[row*len(e.Base)+index]
	}
	return outputs
}

// Scores returns, for each row, the probability of each class, or else the one number predicted.
func (e *Ensemble) Scores(x Rows, threads int) []float64 {
	scores := e.Outputs(x, threads)
	for row := range slices.Chunk(scores, len(e.Base)) {
		e.link(row)
	}
	if len(e.Classes()) <= len(e.Base) {
		return scores
	}
	both := make([]float64, 0, 2*x.Len)
	for _, p := range scores {
		both = append(both, 1-p, p)
	}
	return both
}

func (e *Ensemble) link(outputs []float64) {
	top, sum := slices.Max(outputs), 0.0
	for k, v := range outputs {
		switch {
		case e.Link == Logistic:
			v = 1 / (1 + math.Exp(-v*e.Scale))
		case e.Link == Softmax:
			v = math.Exp((v - top) * e.Scale)
		case e.Link == Exp:
			v = math.Exp(v * e.Scale)
		case e.Classes() == nil:
			v *= e.Scale
		// Votes are rounded to the precision of the leaves, so that 30 in 100 are 0.3, and ties are ties.
		case e.Trainer == ONNX:
			v = math.Round(v*1e7) / 1e7
		default:
			v = math.Round(v*1e12) / 1e12
		}
		outputs[k], sum = v, sum+v
	}
	if e.Link == Softmax {
		for k := range outputs {
			outputs[k] /= sum
		}
	}
}

// Recount returns e with covers that count the given rows.
func (e *Ensemble) Recount(x Rows, threads int) *Ensemble {
	counted := *e
	counted.Trees = slices.Clone(e.Trees)
	parallel.For(threads, len(e.Trees), func(_, i int) {
		t := &counted.Trees[i]
		t.Cover = make([]float64, len(t.Nodes))
		t.route(0, x, counting(make([]int32, x.Len), 0), make([]int32, x.Len), func(leaf int32, rows []int32) { t.Cover[leaf] = float64(len(rows)) })
		t.sumCovers()
	})
	return &counted
}

// sumCovers gives each split the cover of its leaves.
func (t *Tree) sumCovers() {
	for i, n := range slices.Backward(t.Nodes) {
		if !n.IsLeaf() {
			t.Cover[i] = t.Cover[n.Left] + t.Cover[n.Left+1]
		}
	}
}
