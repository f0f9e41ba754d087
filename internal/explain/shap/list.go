package shap

import (
	"math/bits"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
)

// listGame values coalitions for a decision list without building their rows. A condition on a
// column of the coalition holds for all the reference rows or for none, and otherwise for a fixed set of them.
type listGame struct {
	list  *decision.List
	class string
	// holding gives those sets, by rule and condition.
	holding [][]bitset.Set
}

// ForList tells k that its model gives 1 where a decision list says a class, and else 0. That makes it far quicker.
func (k *Kernel) ForList(list *decision.List, class string) {
	k.list = &listGame{list: list, class: class}
	for _, r := range list.Rules {
		var sets []bitset.Set
		for _, c := range r.Conditions {
			sets = append(sets, c.Rows(k.reference))
		}
		k.list.holding = append(k.list.holding, sets)
	}
}

func (l *listGame) worths(g game, coalitions []bitset.Set) []float64 {
	type condition struct {
		player int // negative if the row is like every reference row in this column
		ofRow  bool
		rows   bitset.Set
	}
	m, rules := g.reference.Rows, make([][]condition, len(l.list.Rules))
	for i, r := range l.list.Rules {
		for j, c := range r.Conditions {
			column := g.both.Column(c.Column)
			rules[i] = append(rules[i], condition{slices.Index(g.players, slices.Index(g.both.Columns, column)), c.Test(column)(m), l.holding[i][j]})
		}
	}
	wanted := make([]bool, len(rules)+1)
	for i := range wanted {
		wanted[i] = l.list.Class(i) == l.class
	}
	worths, everyone := make([]float64, len(coalitions)), bitset.Full(m)
	for k, coalition := range coalitions {
		for w, undecided := range everyone {
			var said uint64
			for i := 0; i < len(rules) && undecided != 0; i++ {
				fits := undecided
				for _, c := range rules[i] {
					if c.player < 0 || !coalition.Has(c.player) {
						fits &= c.rows[w]
					} else if !c.ofRow {
						fits = 0
					}
				}
				if undecided &^= fits; wanted[i] {
					said |= fits
				}
			}
			if wanted[len(rules)] {
				said |= undecided
			}
			worths[k] += float64(bits.OnesCount64(said))
		}
		worths[k] = worths[k]/float64(m) - g.baseline
	}
	return worths
}
