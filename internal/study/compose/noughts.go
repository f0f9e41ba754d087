package compose

import (
	"maps"
	"slices"
	"strings"
)

// board is a position of noughts and crosses: nine of x, o and e, row by row.
type board string

// line is three cells that win, with its name in the Island Game.
type line struct {
	name  string
	cells []int
}

func lines() []line {
	return []line{
		{"Island 1", []int{0, 1, 2}}, {"Island 2", []int{3, 4, 5}}, {"Island 3", []int{6, 7, 8}},
		{"Castle", []int{0, 3, 6}}, {"Forest", []int{1, 4, 7}}, {"Cornfield", []int{2, 5, 8}},
		{"Water", []int{0, 4, 8}}, {"Fish", []int{2, 4, 6}},
	}
}

func (b board) free() []int {
	var cells []int
	for i, mark := range b {
		if mark == 'e' {
			cells = append(cells, i)
		}
	}
	return cells
}

func (b board) with(cell int, mark byte) board { return b[:cell] + board(mark) + b[cell+1:] }

// held returns the lines in which a side has n cells and the other has none.
func (b board) held(side byte, n int) []line {
	return slices.DeleteFunc(lines(), func(l line) bool {
		marks := string([]byte{b[l.cells[0]], b[l.cells[1]], b[l.cells[2]]})
		return strings.Count(marks, string(side)) != n || strings.Count(marks, "e") != 3-n
	})
}

// winsIn reports whether x, by taking a cell, is sure to win within n moves, this one included.
func (b board) winsIn(n, cell int) bool {
	after := b.with(cell, 'x')
	if won := len(after.held('x', 3)) > 0; won || n == 1 || len(after.free()) == 0 {
		return won
	}
	for _, reply := range after.free() {
		next := after.with(reply, 'o')
		if len(next.held('o', 3)) > 0 || len(next.winning(n-1)) == 0 {
			return false
		}
	}
	return true
}

// winning returns the cells with which x is sure to win within n moves.
func (b board) winning(n int) []int {
	return slices.DeleteFunc(b.free(), func(cell int) bool { return !b.winsIn(n, cell) })
}

// images returns the different boards that turning and mirroring b give, in order.
func (b board) images() []board {
	pick := func(from board, cells ...int) (to board) {
		for _, cell := range cells {
			to += from[cell : cell+1]
		}
		return to
	}
	all := map[board]bool{}
	for range 4 {
		b = pick(b, 6, 3, 0, 7, 4, 1, 8, 5, 2)
		all[b], all[pick(b, 2, 1, 0, 5, 4, 3, 8, 7, 6)] = true, true
	}
	return slices.Sorted(maps.Keys(all))
}

// puzzles returns, up to symmetry, the positions with 2n+1 free cells in which x is
// to move, some moves lose the win, and all the others win in exactly n moves.
func puzzles(n int) []board {
	level := map[board]bool{"eeeeeeeee": true}
	for turn := range 8 - 2*n {
		next, mark := map[board]bool{}, "xo"[turn%2]
		for b := range level {
			for _, cell := range b.free() {
				if after := b.with(cell, mark); len(after.held(mark, 3)) == 0 {
					next[after.images()[0]] = true
				}
			}
		}
		level = next
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(level)), func(b board) bool {
		wins := len(b.winning(n))
		return wins == 0 || wins == len(b.free()) || wins != len(b.winning(n+1)) || n > 1 && len(b.winning(n-1)) > 0
	})
}
