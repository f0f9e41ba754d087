package record

import (
	"math"
	"strings"
)

// The conditions of win_2 in the Island Game.
const (
	twoPairs     = "I have two pairs"
	noOtherPairs = "the opponent has no pair"
)

// readIsland reads a response in the layout of the published Island Game data, which gives the moves needed
// to win, a board of nine cells by rows (x for the person, o for the opponent, e for empty), and the cell taken.
func (in *input) readIsland(r *Response) {
	depth, _ := in.number(colDepth)
	move, _ := in.number(colMove)
	board := strings.ToLower(in.text(colBoard))
	if math.IsNaN(depth) {
		in.refuse(colDepth, "write the number of moves needed to win")
	}
	concept := in.readConcept("win_" + number(depth))
	r.Concept = concept.Name
	if depth != 2 || len(board) != 9 {
		return
	}
	concept.Conditions = []string{twoPairs, noOtherPairs}
	if r.Phase == Written {
		return
	}
	r.Answer = number(move)
	var probed, broke [2]bool
	for cell := range board {
		if board[cell] == 'e' {
			after := board[:cell] + "x" + board[cell+1:]
			fails := [2]bool{pairs(after, 'x') != 2, pairs(after, 'o') != 0}
			probed[0], probed[1] = probed[0] || fails[0] && !fails[1], probed[1] || fails[1] && !fails[0]
			if float64(cell) == move {
				broke = fails
			}
		}
	}
	for i, condition := range concept.Conditions {
		if probed[i] {
			r.Probes = append(r.Probes, condition)
			if broke[i] {
				r.Broke = append(r.Broke, condition)
			}
		}
	}
}

// pairs counts the lines in which a player has two cells and the third is empty.
func pairs(board string, player byte) (n int) {
	for _, line := range [...][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}} {
		cells := string([]byte{board[line[0]], board[line[1]], board[line[2]]})
		if strings.Count(cells, string(player)) == 2 && strings.Contains(cells, "e") {
			n++
		}
	}
	return n
}
