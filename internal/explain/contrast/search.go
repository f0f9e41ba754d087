package contrast

// The search tries every change of one cell, then of two, and so on while that
// takes few enough rows. Past that it starts from rows that have the answer
// wanted, and undoes or shortens their differences for as long as it can.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

const (
	// roundCells bounds the cells of the rows tried for one number of changes.
	roundCells = 100_000
	// numberMoves bounds the values tried for one number, of which a forest may tell tens of thousands apart. shorten then draws on them all.
	numberMoves = 512
	// starts is how many distant rows are brought nearer, and randomRows how many are made up to find some.
	starts, randomRows = 6, 512
)

// variant is the row with some cells changed, in the order of the columns.
type variant struct {
	moves  []move
	answer string
}

func (v variant) distance() (sum float64) {
	for _, m := range v.moves {
		sum += m.distance
	}
	return sum
}

func nearer(a, b variant) int {
	return cmp.Or(cmp.Compare(len(a.moves), len(b.moves)), cmp.Compare(a.distance(), b.distance()))
}

type search struct {
	ctx            context.Context
	model          Model
	row            *table.Table
	answer, wanted string
	axes           []*axis
	asked          int
	// proved means that no change of fewer cells than the one found alters the answer.
	proved bool
}

func (s *search) run(reference *table.Table) (*variant, error) {
	s.proved = !slices.ContainsFunc(s.axes, func(a *axis) bool { return !a.complete })
	var found []variant
	for size := 1; size <= len(s.axes) && found == nil; size++ {
		tries, all := s.ofSize(size)
		var err error
		if found, err = s.altering(tries); err != nil {
			return nil, err
		}
		if s.proved = s.proved && (all || found != nil); tries == nil {
			break
		}
	}
	if found == nil && !s.proved {
		var err error
		if found, err = s.altering(s.distant(reference)); err != nil {
			return nil, err
		}
	}
	if found == nil {
		return nil, nil
	}
	found = found[:min(starts, len(found))]
	for i := range found {
		if err := s.shorten(&found[i]); err != nil {
			return nil, err
		}
	}
	return new(slices.MinFunc(found, nearer)), nil
}

// ofSize lists changes of so many cells, and reports whether those are all. It thins the moves to keep within a round.
func (s *search) ofSize(size int) (tries []variant, all bool) {
	limit := float64(max(roundCells/len(s.row.Columns), 2000))
	count := func(each int) float64 {
		ways := make([]float64, size+1)
		ways[0] = 1
		for _, a := range s.axes {
			for k := size; k > 0; k-- {
				ways[k] += ways[k-1] * float64(min(each, len(a.moves)))
			}
		}
		return ways[size]
	}
	each := 0
	for _, a := range s.axes {
		each = max(each, len(a.moves))
	}
	for all = true; size > 1 && count(each) > limit; all = false {
		if each = each * 3 / 4; each < 2 {
			return nil, false
		}
	}
	moves := make([][]move, len(s.axes))
	for i, a := range s.axes {
		most, ordered := each, s.row.Columns[a.column].Kind.Ordered()
		if ordered {
			most = min(each, numberMoves)
		}
		moves[i] = a.thinned(most, ordered)
		all = all && len(moves[i]) == len(a.moves)
	}
	var extend func(from int, chosen []move)
	extend = func(from int, chosen []move) {
		if len(chosen) == size {
			tries = append(tries, variant{moves: slices.Clone(chosen)})
			return
		}
		for i := from; i <= len(moves)-size+len(chosen); i++ {
			for _, m := range moves[i] {
				extend(i+1, append(chosen, m))
			}
		}
	}
	extend(0, make([]move, 0, size))
	return tries, all
}

// distant returns the reference's rows with the fixed cells kept, and some made-up rows.
func (s *search) distant(reference *table.Table) []variant {
	var tries []variant
	for row := 0; reference != nil && row < min(reference.Rows, table.BatchRows/4); row++ {
		var v variant
		for _, a := range s.axes {
			if cell := s.row.Columns[a.column]; reference.Column(cell.Name) != nil {
				if m, differs := a.towards(cell, reference.Column(cell.Name), row); differs {
					v.moves = append(v.moves, m)
				}
			}
		}
		tries = append(tries, v)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range randomRows {
		var v variant
		for _, a := range s.axes {
			if i := random.IntN(len(a.moves) + 1); i < len(a.moves) {
				v.moves = append(v.moves, a.moves[i])
			}
		}
		tries = append(tries, v)
	}
	return tries
}

// shorten undoes v's moves one at a time, then shortens them, until any further step would lose the answer.
func (s *search) shorten(v *variant) error {
	for {
		var tries []variant
		for i := range v.moves {
			tries = append(tries, variant{moves: slices.Delete(slices.Clone(v.moves), i, i+1)})
		}
		better, err := s.altering(tries)
		if better == nil && err == nil {
			better, err = s.altering(s.shorter(*v))
		}
		if better == nil {
			return err
		}
		*v = better[0]
	}
}

// shorter lists the ways of replacing one move of v by a shorter one.
func (s *search) shorter(v variant) (tries []variant) {
	for i, long := range v.moves {
		a := s.axes[slices.IndexFunc(s.axes, func(a *axis) bool { return a.column == long.column })]
		n, _ := slices.BinarySearchFunc(a.moves, long.distance, func(m move, d float64) int { return cmp.Compare(m.distance, d) })
		for _, m := range spaced(a.moves[:n], usualValues/2) {
			moves := slices.Clone(v.moves)
			moves[i] = m
			tries = append(tries, variant{moves: moves})
		}
	}
	return tries
}

// altering returns those of the tries that get the answer wanted, nearest first, or nil.
func (s *search) altering(tries []variant) (found []variant, err error) {
	for batch := range slices.Chunk(tries, table.BatchRows) {
		answers, err := s.model.Classify(s.ctx, s.rowsOf(batch))
		if err = cmp.Or(err, s.ctx.Err()); err != nil {
			return nil, err
		}
		s.asked += len(batch)
		for i, answer := range answers {
			if answer != s.answer && answer != "" && (s.wanted == "" || answer == s.wanted) {
				found = append(found, variant{batch[i].moves, answer})
			}
		}
	}
	slices.SortStableFunc(found, nearer)
	return found, nil
}

func (s *search) rowsOf(variants []variant) *table.Table {
	rows := s.row.Select(make([]int32, len(variants)))
	for row, v := range variants {
		for _, m := range v.moves {
			switch c := rows.Columns[m.column]; {
			case c.Kind.Ordered():
				c.Numbers[row] = m.value
			case math.IsNaN(m.value):
				c.Codes[row] = table.Missing
			default:
				c.Codes[row] = int32(m.value)
			}
		}
	}
	return rows
}
