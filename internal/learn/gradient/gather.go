package gradient

import (
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// maxAnswers bounds the answers taken from a predicate that rules define.
	maxAnswers = 1 << 16
	// maxTests bounds the calls made to tabulate a predicate that needs bound arguments.
	maxTests = 1 << 18
	// maxGivens bounds the background predicates, each of which adds to the cost of every step.
	maxGivens = 256
)

// data is a task with its constants numbered: one world, which may be too large to use whole.
type data struct {
	world
	givens    []given
	constants []prove.Value
	warnings  []diag.Message

	db     *prove.DB
	number map[prove.Value]int
	// prover weighs what rules derive from uncertain facts. It is nil if there are none.
	prover *chance.Prover
}

// targetOf returns the one predicate that the examples are of.
func targetOf(t *task.Task) (logic.Pred, error) {
	if len(t.Pos) == 0 || len(t.Neg) == 0 {
		return logic.Pred{}, errors.New("--method gradient needs positive and negative examples; add --closed-world, or use --method search")
	}
	target := t.Background.Pred(t.Pos[0])
	for _, example := range slices.Concat(t.Pos, t.Neg) {
		if p := t.Background.Pred(example); p != target {
			return target, fmt.Errorf("--method gradient learns one predicate, and the examples are of %s and %s; learn each apart", target, p)
		}
	}
	if target.Arity != 1 && target.Arity != 2 {
		return target, fmt.Errorf("--method gradient learns predicates of one or two arguments, not %s; use --method search", target)
	}
	return target, nil
}

// gather numbers the facts that clauses for target may use.
func gather(t *task.Task, target logic.Pred, opts fit.Options) (*data, error) {
	d := &data{db: t.Background, number: map[prove.Value]int{}}
	d.addLabels(t)
	machine := prove.NewMachine(d.db, opts.MaxSteps)
	machine.SetContext(opts.Budget.Context())
	if len(t.Uncertain) > 0 {
		var err error
		if d.prover, err = chance.NewBackground(d.db, t.Uncertain).Prover(opts.Budget.Context(), logic.Program{}, opts.MaxSteps); err != nil {
			return nil, err
		}
		machine = d.prover.Machine
	}
	uncertain := map[logic.Pred][]chance.Fact{}
	for _, f := range t.Uncertain {
		uncertain[d.db.Pred(f.Atom)] = append(uncertain[d.db.Pred(f.Atom)], f)
	}
	var tests []logic.Pred
	for _, p := range bodyPreds(t, target) {
		def := d.db.Predicate(p)
		switch {
		case p.Arity != 1 && p.Arity != 2:
			d.leaveOut(p, "it takes predicates of one or two arguments")
		case !d.db.Defines(p):
		case def != nil && def.Facts != nil:
			d.addFacts(def, uncertain[p])
		case !d.addAnswers(p, machine):
			tests = append(tests, p)
		}
	}
	for _, p := range tests {
		d.addTest(p, machine)
	}
	if len(d.givens) > maxGivens {
		return nil, fmt.Errorf("--method gradient takes up to %d background predicates, and there are %d; list those that matter with body_pred, or use --method search", maxGivens, len(d.givens))
	}
	if !opts.Strict {
		d.addClasses()
	}
	return d, nil
}

func bodyPreds(t *task.Task, target logic.Pred) []logic.Pred {
	var preds []logic.Pred
	for _, mode := range t.Bias.Body {
		if !slices.Contains(preds, mode.Pred) {
			preds = append(preds, mode.Pred)
		}
	}
	if len(preds) == 0 {
		preds = slices.Clone(t.Background.Preds())
	}
	return slices.DeleteFunc(preds, func(p logic.Pred) bool { return p == target })
}

func (d *data) leaveOut(p logic.Pred, why string) {
	d.warn(p, "--method gradient leaves out %s: %s", p, why)
}

// warn adds a warning at the definition of p.
func (d *data) warn(p logic.Pred, format string, args ...any) {
	var at diag.Place
	if def := d.db.Predicate(p); def != nil {
		at = def.Place
	}
	d.warnings = append(d.warnings, diag.At(at, format, args...))
}

// pair numbers the first and the last of args.
func (d *data) pair(args []prove.Value) (first, second int) {
	for _, v := range args {
		if _, ok := d.number[v]; !ok {
			d.number[v], d.constants = d.size, append(d.constants, v)
			d.size++
		}
	}
	return d.number[args[0]], d.number[args[len(args)-1]]
}

func (d *data) addLabels(t *task.Task) {
	place := map[prove.Value]int{}
	for i, example := range slices.Concat(t.Pos, t.Neg) {
		if _, ok := place[example]; !ok {
			_, args := d.db.Split(example)
			first, second := d.pair(args)
			place[example], d.labels = len(d.labels), append(d.labels, label{first: first, second: second})
		}
		if l := &d.labels[place[example]]; i < len(t.Pos) {
			l.pos++
		} else {
			l.neg++
		}
	}
}

// add records a fact of the latest given predicate.
func (d *data) add(args []prove.Value, f chance.Fact) {
	first, second := d.pair(args)
	d.facts = append(d.facts, fact{len(d.givens) - 1, first, second, f.Choice, float32(f.From), float32(f.To)})
}

// addDerived records an answer of the latest given predicate. The search takes it to be independent of other facts.
func (d *data) addDerived(args []prove.Value) {
	f := chance.Fact{Choice: -len(d.facts) - 1, To: 1}
	if d.prover != nil {
		atom := d.db.Compound(d.db.Atom(string(d.givens[len(d.givens)-1].Name)), args...)
		f.To = d.prover.Probabilities([]prove.Value{atom}, judgeWorlds)[0].Probability
	}
	d.add(args, f)
}

func (d *data) addFacts(def *prove.Predicate, uncertain []chance.Fact) {
	d.givens = append(d.givens, given{Pred: def.Pred})
	doubtful := map[[2]int]bool{}
	for _, f := range uncertain {
		_, args := d.db.Split(f.Atom)
		d.add(args, f)
		first, second := d.pair(args)
		doubtful[[2]int{first, second}] = true
	}
	for i := range def.Facts.Len() {
		if first, second := d.pair(def.Facts.Row(i)); !doubtful[[2]int{first, second}] {
			d.add(def.Facts.Row(i), chance.Fact{To: 1})
		}
	}
}

// addAnswers lists p by calling it with free arguments, and reports whether that gave a table of constants.
func (d *data) addAnswers(p logic.Pred, machine *prove.Machine) bool {
	var rows []prove.Value
	listed := true
	outcome := machine.Answers(d.db.Atom(string(p.Name)), make([]prove.Value, p.Arity), func(args []prove.Value) bool {
		rows = append(rows, args...)
		listed = len(rows) < maxAnswers*p.Arity && d.db.Ground(args[0]) && d.db.Ground(args[p.Arity-1])
		return listed
	})
	if outcome != prove.True || !listed {
		return false
	}
	d.givens = append(d.givens, given{Pred: p})
	seen := map[[2]prove.Value]bool{}
	for row := range slices.Chunk(rows, p.Arity) {
		if key := [2]prove.Value{row[0], row[p.Arity-1]}; !seen[key] {
			seen[key] = true
			d.addDerived(row)
		}
	}
	return true
}

// addTest tabulates p by calling it on all the constants.
func (d *data) addTest(p logic.Pred, machine *prove.Machine) {
	if p.Arity == 2 && d.size*d.size > maxTests {
		d.leaveOut(p, fmt.Sprintf("its answers cannot be listed, and %d constants are too many to try in pairs", d.size))
		return
	}
	d.givens = append(d.givens, given{Pred: p, test: true})
	name := d.db.Atom(string(p.Name))
	try := func(args ...prove.Value) bool {
		outcome := machine.Answers(name, args, func([]prove.Value) bool { return false })
		if outcome == prove.True {
			d.addDerived(args)
		}
		return outcome != prove.Undecided
	}
	before, decided := len(d.facts), true
	for _, a := range d.constants {
		if p.Arity == 1 {
			decided = decided && try(a)
			continue
		}
		for _, b := range d.constants {
			decided = decided && try(a, b)
		}
	}
	if !decided {
		d.givens, d.facts = d.givens[:len(d.givens)-1], d.facts[:before]
		d.leaveOut(p, "a call to it ran out of steps")
	}
}
