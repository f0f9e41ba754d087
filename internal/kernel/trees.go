package kernel

//go:generate go run -C gen ./trees -out ../trees_amd64.s -stubs ../trees_amd64.go -pkg kernel

// The loops in this file carry a block of rows through a split of a tree, for TreeSHAP.
// A row is in one of three states there, and takes its constants from a Choice.
// An array has one run of the block's rows for each Choice or Fork.

// MaskRows is the most rows in a block.
const MaskRows = 256

// RowStep is the rows that the assembly takes at a time. It does only blocks that are a multiple of it.
const RowStep = 16

// Mask has a bit for each row of a block.
type Mask [MaskRows / 64]uint64

// Choice is a constant for each state of a row. The last pads it to a vector.
type Choice [4]float64

// The states: not in the hot mask, hot and not in the left mask, and in both.
const (
	Cold = iota
	HotRight
	HotLeft
)

// Fork is what the arrays of a split's two children are multiplied by: to give their Sum, and their Credit.
type Fork struct{ Sum, Credit [2]Choice }

// Split is the states of the rows at one split.
type Split struct{ Hot, Left Mask }

func (s *Split) state(row int) int {
	hot := s.Hot[row>>6&3] >> (row & 63) & 1
	return int(hot+hot&(s.Left[row>>6&3]>>(row&63))) & 3
}

// AtMost sets rows to those whose x is at most the threshold. A NaN is not.
func AtMost(rows *Mask, x []float64, threshold float64) {
	*rows = Mask{}
	for row := atMostVectors(rows, x, threshold); row < len(x); row++ {
		var bit uint64
		if x[row] <= threshold {
			bit = 1
		}
		rows[row>>6] |= bit << (row & 63)
	}
}

// Descend sets child to parent times each row's choice.
func Descend(child, parent []float64, rows int, by []Choice, s *Split) {
	if !descendVectors(child, parent, rows, by, s) {
		descendGo(child, parent, rows, by, s)
	}
}

func descendGo(child, parent []float64, rows int, by []Choice, s *Split) {
	for row := range rows {
		state := s.state(row)
		for q := range by {
			child[q*rows+row] = parent[q*rows+row] * by[q][state]
		}
	}
}

// Ascend sets sum from the arrays of two children, and adds to each row's credit. sum may be one of them.
func Ascend(sum, left, right, credit []float64, by []Fork, s *Split) {
	if !ascendVectors(sum, left, right, credit, by, s) {
		ascendGo(sum, left, right, credit, by, s)
	}
}

func ascendGo(sum, left, right, credit []float64, by []Fork, s *Split) {
	for row, total := range credit {
		state := s.state(row)
		for q := range by {
			f, i := &by[q], q*len(credit)+row
			l, r := left[i], right[i]
			sum[i] = float64(l*f.Sum[0][state]) + float64(r*f.Sum[1][state])
			total += float64(l*f.Credit[0][state]) + float64(r*f.Credit[1][state])
		}
		credit[row] = total
	}
}
