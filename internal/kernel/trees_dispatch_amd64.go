//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

// Vectorised reports whether Descend and Ascend run in assembly.
func Vectorised() bool { return cpu.X86.HasAVX2 }

func hasAVX512() bool { return cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL }

func atMostVectors(rows *Mask, x []float64, threshold float64) int {
	n := min(len(x), MaskRows) &^ (RowStep - 1)
	switch {
	case n == 0 || !Vectorised():
		return 0
	case hasAVX512():
		atMostAVX512(&rows[0], &x[0], threshold, n)
	default:
		atMostAVX2(&rows[0], &x[0], threshold, n)
	}
	return n
}

func descendVectors(child, parent []float64, rows int, by []Choice, s *Split) bool {
	if rows%RowStep != 0 || !Vectorised() {
		return false
	}
	last := rows*len(by) - 1
	if _, _ = child[last], parent[last]; hasAVX512() {
		descendAVX512(&child[0], &parent[0], &by[0][0], &s.Hot[0], rows, len(by))
	} else {
		descendAVX2(&child[0], &parent[0], &by[0][0], &s.Hot[0], rows, len(by))
	}
	return true
}

func ascendVectors(sum, left, right, credit []float64, by []Fork, s *Split) bool {
	if len(credit)%RowStep != 0 || !Vectorised() {
		return false
	}
	last := len(credit)*len(by) - 1
	if _, _, _ = sum[last], left[last], right[last]; hasAVX512() {
		ascendAVX512(&sum[0], &left[0], &right[0], &credit[0], &by[0].Sum[0][0], &s.Hot[0], len(credit), len(by))
	} else {
		ascendAVX2(&sum[0], &left[0], &right[0], &credit[0], &by[0].Sum[0][0], &s.Hot[0], len(credit), len(by))
	}
	return true
}
