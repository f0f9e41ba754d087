package gradient

import (
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/kernel"
	"github.com/educe-ilp/educe/internal/nn"
)

// Each slot holds a softmax over its choices, so a slot's value is a mixture of
// n by n tables and a clause is guard ∘ (left · right). A predicate is the
// saturated sum of its clauses. Forward chaining updates the predicates in turn
// for a few sweeps, and the loss's gradient is taken back through all of them.
// Eight restarts run at once, one in each lane of a vector.

const (
	// doubt is the least probability given to a label, which caps the pull of a wrong one.
	doubt = 0.05
	// spread is the standard deviation of the first logits.
	spread = 2.5
	// forbidden is the logit of a choice that a slot may not make.
	forbidden = -1e9
)

// shape is the size of the soft program in one descent.
type shape struct{ preds, clauses int }

// sweeps is how often forward chaining updates each predicate. More do worse.
const sweeps = 4

type lanes = []kernel.Lanes

// descent is eight soft programs and the state of their training.
type descent struct {
	*space
	shape
	choices int
	// One row of choices for each slot, ordered by predicate, slot and clause.
	logits, weights, gradient lanes
	adam                      *nn.Adam
	// The weights of one positive and one negative label.
	posWeight, negWeight float32

	tape
}

// tape holds the tables of one pass over a world. Each is n by n.
type tape struct {
	world *world
	cells int
	// facts has a table for each fixed choice, and mixed their mixture in each slot.
	facts, mixed, dMixed lanes
	values, dValues      lanes // a table for each learned predicate
	updates              []update
	dOperands, dSum      lanes
	dJoin, ones          lanes
}

// update records one recomputation of one predicate.
type update struct {
	operands lanes // the left tables of its clauses, then the right
	joins    lanes
	previous lanes
	slope    lanes
}

func newDescent(s *space, sh shape, rng *rand.Rand) *descent {
	d := &descent{space: s, shape: sh, choices: s.fixed() + sh.preds, posWeight: 1, negWeight: 1}
	// Short memories: with Adam's usual ones, a third as many descents find a recursive program.
	d.adam = &nn.Adam{Rate: 0.5, KeepMean: 0.2, KeepSquare: 0.6}
	size := sh.preds * slots * sh.clauses * d.choices
	d.logits, d.weights, d.gradient = make(lanes, size), make(lanes, size), make(lanes, size)
	d.updates = make([]update, sweeps*sh.preds)
	fill(d.logits, forbidden)
	for row := range size / d.choices {
		pred, slot, clause := d.place(row)
		options := slices.Clone(s.allowed[slot])
		for callee := range sh.preds {
			if slot != guard && s.mayCall(pred, callee) {
				options = append(options, s.learned(callee))
			}
		}
		for _, c := range options {
			for lane := range kernel.Width {
				d.row(d.logits, row)[c][lane] = float32(s.leaning(c, pred > 0 && clause > 0) + spread*rng.NormFloat64())
			}
		}
	}
	return d
}

// leaning returns the mean of a choice's first logit. A program starts out
// simple, since a mixture of many paths blurs what any one of them proves.
func (s *space) leaning(c choice, spareClause bool) float64 {
	switch {
	case c == never && spareClause:
		return 5
	case c == always:
		return 4
	case s.callee(c) >= 0:
		return -1
	case c >= firstReading:
		if r := s.readings[c-firstReading]; r.view > backward && s.givens[r.given].Arity == 2 {
			return -3
		}
	}
	return 0
}

func (d *descent) rows() int { return len(d.logits) / d.choices }

func (d *descent) row(of lanes, i int) lanes { return of[i*d.choices:][:d.choices] }

// place says which slot a row of weights belongs to.
func (d *descent) place(row int) (pred, slot, clause int) {
	return row / (slots * d.clauses), row / d.clauses % slots, row % d.clauses
}

// step takes one step of descent on the labels of w.
func (d *descent) step(w *world) {
	d.forward(w)
	d.seed()
	d.backward()
	d.adam.Step(kernel.Floats(d.logits), kernel.Floats(d.gradient))
}

// work returns what a step on w costs, in the units of a fit.Budget.
func (d *descent) work(w *world) int64 {
	perCell := sweeps*(3*w.size+6*d.preds+12) + 6*d.fixed()
	return int64(d.preds * d.clauses * (w.size*w.size*perCell/16 + 20*d.choices))
}

// hardened returns the program that takes the likeliest choice in each slot of one lane.
func (d *descent) hardened(lane int) program {
	var p program
	for row := range d.rows() {
		logits, best := d.row(d.logits, row), 0
		for c := range logits {
			if logits[c][lane] > logits[best][lane] {
				best = c
			}
		}
		pred, slot, clause := d.place(row)
		p[pred][clause][slot] = choice(best)
	}
	return p
}

// load sets the tables of the fixed choices to the facts of w.
func (d *descent) load(w *world) {
	n := w.size
	d.world, d.cells = w, n*n
	d.facts, d.ones = zeros(d.facts, d.fixed()*d.cells), zeros(d.ones, 2*d.clauses*d.cells)
	fill(d.ones, 1)
	copy(d.table(d.facts, int(always)), d.ones)
	for i := range n {
		d.table(d.facts, int(same))[i*n+i] = d.ones[0]
	}
	for _, f := range w.facts {
		d.eachCell(f, n, func(c choice, row, col int) {
			cell := d.table(d.facts, int(c))[row*n+col:][:1]
			fill(cell, 1-(1-cell[0][0])*(1-f.probability()))
		})
	}
}

func (t *tape) table(tables lanes, i int) lanes { return t.tables(tables, i, 1) }

func (t *tape) tables(tables lanes, i, count int) lanes { return tables[i*t.cells:][:count*t.cells] }

func (t *tape) square(tables lanes, i int) kernel.Matrix[kernel.Lanes] {
	return kernel.Shape(t.table(tables, i), t.world.size, t.world.size)
}

// stack views tables as a matrix with one in each row.
func (t *tape) stack(tables lanes) kernel.Matrix[kernel.Lanes] {
	return kernel.Shape(tables, len(tables)/t.cells, t.cells)
}

// ofFixed returns the columns of the fixed choices in weights or their gradient.
func (d *descent) ofFixed(weights lanes) kernel.Matrix[kernel.Lanes] {
	return kernel.Shape(weights, d.rows(), d.choices).Block(0, 0, d.rows(), d.fixed())
}

// ofLearned returns the columns of the learned choices in the left and right slots of pred.
func (d *descent) ofLearned(weights lanes, pred int) kernel.Matrix[kernel.Lanes] {
	return kernel.Shape(weights, d.rows(), d.choices).Block((pred*slots+left)*d.clauses, d.fixed(), 2*d.clauses, d.preds)
}

// predAt returns the predicate of update i. The target comes last in each sweep.
func (d *descent) predAt(i int) int { return d.preds - 1 - i%d.preds }

func (d *descent) forward(w *world) {
	if w != d.world {
		d.load(w)
	}
	for i := range d.rows() {
		kernel.Softmax(d.row(d.weights, i), d.row(d.logits, i))
	}
	d.mixed = zeros(d.mixed, d.preds*slots*d.clauses*d.cells)
	kernel.Join(d.stack(d.mixed), d.ofFixed(d.weights), d.stack(d.facts))
	d.values = zeros(d.values, d.preds*d.cells)
	for i := range d.updates {
		u, pred := &d.updates[i], d.predAt(i)
		first := pred * slots * d.clauses
		u.operands = append(u.operands[:0], d.tables(d.mixed, first+d.clauses, 2*d.clauses)...)
		kernel.Join(d.stack(u.operands), d.ofLearned(d.weights, pred), d.stack(d.values))
		value := d.table(d.values, pred)
		u.previous, u.joins = append(u.previous[:0], value...), zeros(u.joins, d.clauses*d.cells)
		clear(value)
		for c := range d.clauses {
			kernel.Join(d.square(u.joins, c), d.square(u.operands, c), d.square(u.operands, d.clauses+c))
			mulAdd(value, d.table(d.mixed, first+c), d.table(u.joins, c))
		}
		u.slope = zeros(u.slope, d.cells)
		kernel.Saturate(kernel.Floats(value), kernel.Floats(u.slope))
	}
}

// truth returns the soft truth of a labelled atom, its derivative by each of
// the target's cells that it rests on, and the range of those cells.
func (d *descent) truth(l label) (value, slope kernel.Lanes, from, to int) {
	n := d.world.size
	if d.target.Arity == 2 {
		cell := l.first*n + l.second
		return d.values[cell], d.ones[0], cell, cell + 1
	}
	from, to = l.first*n, (l.first+1)*n
	for _, cell := range d.values[from:to] {
		for lane := range value {
			value[lane] += cell[lane]
		}
	}
	kernel.Saturate(value[:], slope[:])
	return value, slope, from, to
}

// seed starts the backward pass with the derivative of the labels' cross-entropy.
func (d *descent) seed() {
	d.dValues = zeros(d.dValues, d.preds*d.cells)
	for _, l := range d.world.labels {
		value, slope, from, to := d.truth(l)
		pos, neg := l.pos*d.posWeight, l.neg*d.negWeight
		for lane, v := range value {
			slope[lane] *= (neg*(doubt+v) - pos*(doubt+1-v)) / ((doubt + v) * (doubt + 1 - v))
		}
		for cell := from; cell < to; cell++ {
			d.dValues[cell] = slope
		}
	}
}

// backward undoes the updates in turn, and leaves the loss's derivative by the logits in gradient.
func (d *descent) backward() {
	clear(d.gradient)
	d.dMixed = zeros(d.dMixed, len(d.mixed))
	for i := len(d.updates) - 1; i >= 0; i-- {
		u, pred := &d.updates[i], d.predAt(i)
		first := pred * slots * d.clauses
		d.dSum, d.dOperands = zeros(d.dSum, d.cells), zeros(d.dOperands, len(u.operands))
		mulAdd(d.dSum, d.table(d.dValues, pred), u.slope)
		clear(d.table(d.dValues, pred))
		copy(d.table(d.values, pred), u.previous)
		for c := range d.clauses {
			mulAdd(d.table(d.dMixed, first+c), d.dSum, d.table(u.joins, c))
			d.dJoin = zeros(d.dJoin, d.cells)
			mulAdd(d.dJoin, d.dSum, d.table(d.mixed, first+c))
			dJoin := d.square(d.dJoin, 0)
			kernel.Join(d.square(d.dOperands, c), dJoin, d.square(u.operands, d.clauses+c).T())
			kernel.Join(d.square(d.dOperands, d.clauses+c), d.square(u.operands, c).T(), dJoin)
		}
		mulAdd(d.tables(d.dMixed, first+d.clauses, 2*d.clauses), d.dOperands, d.ones)
		kernel.Join(d.ofLearned(d.gradient, pred), d.stack(d.dOperands), d.stack(d.values).T())
		kernel.Join(d.stack(d.dValues), d.ofLearned(d.weights, pred).T(), d.stack(d.dOperands))
	}
	kernel.Join(d.ofFixed(d.gradient), d.stack(d.dMixed), d.stack(d.facts).T())
	for row := range d.rows() {
		kernel.SoftmaxGradient(d.row(d.gradient, row), d.row(d.weights, row))
	}
}

func mulAdd(sum, a, b lanes) { kernel.MulAdd(kernel.Floats(sum), kernel.Floats(a), kernel.Floats(b)) }

func zeros(buffer lanes, n int) lanes { return append(buffer[:0], make(lanes, n)...) }

func fill(x lanes, v float32) {
	for i := range x {
		x[i] = kernel.Lanes{v, v, v, v, v, v, v, v}
	}
}
