package table

import (
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

// Constant returns the Prolog constant that a cell names: an integer if it is written as Prolog writes one, and else an atom.
func Constant(cell string) logic.Term {
	cell = strings.TrimSpace(cell)
	if n, err := strconv.ParseInt(cell, 10, 64); err == nil && strconv.FormatInt(n, 10) == cell {
		return logic.Int(n)
	}
	return logic.Atom(cell)
}
