package gradient

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// When the examples are of percepts, rules are learned over the symbols that
// those show, in the one world of the background. One more clause links the two:
//
//	less(A,B) :- shows(A,X), shows(B,Y), less_of(X,Y).

// maxJointSymbols bounds the symbols that are told apart with no labelled percepts.
const maxJointSymbols = 32

// perception learns from one task with percepts.
type perception struct {
	*learner
	settings Settings
	data     *data // the background's facts, with no labels
	examples []perceive.Example
	// best explains the latest table of examples.
	best   candidate
	tested int64
	// unsettled counts the pairs of symbols on which namings that fit equally well disagree.
	unsettled int
}

func (settings Settings) perceive(t *task.Task, target logic.Pred, opts fit.Options) (fit.Result, error) {
	if shows := (logic.Pred{Name: perceive.Shows, Arity: 2}); t.Background.Defines(shows) || target == shows {
		return fit.Result{}, fmt.Errorf("%s is how rules see an image or a vector; rename the task's own", shows)
	}
	symbolic := *t
	symbolic.Pos, symbolic.Neg = nil, nil
	d, err := gather(&symbolic, target, opts)
	if err != nil {
		return fit.Result{}, err
	} else if d.size > maxSize {
		return fit.Result{}, tooLarge(d.size)
	}
	inner := logic.Pred{Name: target.Name + "_of", Arity: target.Arity}
	for t.Background.Defines(inner) {
		inner.Name += "_of"
	}
	p := &perception{learner: newLearner(t, inner, d.givens, opts), settings: settings, data: d}
	if p.examples, err = examplesOf(t); err != nil {
		return fit.Result{}, err
	}
	reader, how, err := p.learn()
	if err != nil {
		return fit.Result{}, err
	}
	program := p.prolog(&p.best.program)
	if len(program.Clauses) > 0 {
		program.Clauses = slices.Insert(program.Clauses, 0, link(target, inner.Name))
		program.Notes = append(program.Notes, reader.Note())
	}
	return fit.Result{Program: program, Status: fit.BestSoFar, Cost: p.best.bits, Tested: p.tested, Warnings: d.warnings, Figures: []fit.Figure{how}}, nil
}

func examplesOf(t *task.Task) ([]perceive.Example, error) {
	var examples []perceive.Example
	for i, atom := range slices.Concat(t.Pos, t.Neg) {
		var rows []int
		for _, arg := range logic.Args(t.Background.Term(atom)) {
			row, err := t.Percepts.Find(arg)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		examples = append(examples, perceive.Example{First: rows[0], Second: rows[len(rows)-1], Positive: i < len(t.Pos)})
	}
	return examples, nil
}

func link(target logic.Pred, inner logic.Atom) logic.Clause {
	var percepts, symbols, body []logic.Term
	for i := range target.Arity {
		percepts, symbols = append(percepts, logic.VarName(i)), append(symbols, logic.VarName(target.Arity+i))
		body = append(body, logic.New(perceive.Shows, percepts[i], symbols[i]))
	}
	return logic.Clause{Head: logic.New(target.Name, percepts...), Body: append(body, logic.New(inner, symbols...))}
}

// learn sets p.best, and returns the network that goes with it and how that was trained.
func (p *perception) learn() (*perceive.Reader, fit.Figure, error) {
	set, d := p.task.Percepts, p.data
	training := perceive.Training{Context: p.opts.Budget.Context(), Seed: p.opts.Seed, Threads: p.opts.Threads}
	if set.Labels == nil && p.settings.Reader == nil {
		if d.size < 2 || d.size > maxJointSymbols {
			return nil, fit.Figure{}, fmt.Errorf("with no labelled images the symbols are the background's constants, and there must be from 2 to %d, not %d; give some labels with --labels", maxJointSymbols, d.size)
		}
		var symbols []logic.Term
		for _, c := range d.constants {
			symbols = append(symbols, d.db.Term(c))
		}
		reader := training.Joint(set, p.examples, symbols, p.nameGroups)
		if p.unsettled > 0 {
			d.warnings = append(d.warnings, diag.Message{Text: fmt.Sprintf(
				"the examples do not settle the answer for %d pairs of symbols, so the model guesses there; add examples of more pairs, or give --labels", p.unsettled)})
		}
		return reader, fit.Figure{Key: "network", Value: "joint",
			Text: "The network was trained with the rules, on no labelled images. Its symbols may be a renaming, such as a reversal, of yours."}, nil
	}
	reader := p.settings.Reader
	if reader == nil {
		if err := p.checkLabels(); err != nil {
			return nil, fit.Figure{}, err
		}
		reader = training.Supervised(set)
	}
	var constantOf []int
	for _, symbol := range reader.Symbols {
		constant, _ := d.pair([]prove.Value{d.db.Intern(symbol)})
		constantOf = append(constantOf, constant)
	}
	p.explain(renumbered(labelsOf(reader.Tabulate(set, p.examples)), constantOf))
	return reader, fit.Figure{Key: "network", Value: "pretrained", Text: "The network was trained first, on the labelled images."}, nil
}

// checkLabels refuses more different labels than a world can hold.
func (p *perception) checkLabels() error {
	different := map[prove.Value]bool{}
	for _, label := range p.task.Percepts.Labels {
		if label != nil {
			different[p.data.db.Intern(label)] = true
		}
	}
	if len(different) > maxSize {
		return fmt.Errorf("there are %d different labels, and --method gradient takes up to %d", len(different), maxSize)
	}
	return nil
}

// labelsOf gives each pair of symbols the label of most of its examples. However
// many those are they count as one, since the network's mistakes are not
// independent. A pair with few examples gets none: they are misread pairs of other symbols.
func labelsOf(table perceive.Table) []label {
	const rare = 0.15 // of the examples that share a pair with a typical one
	var total, squares float64
	for _, cell := range slices.Concat(table...) {
		total, squares = total+cell[0]+cell[1], squares+(cell[0]+cell[1])*(cell[0]+cell[1])
	}
	var labels []label
	for x, row := range table {
		for y, cell := range row {
			if n := cell[0] + cell[1]; n > rare*squares/total && cell[0] != cell[1] {
				margin := float32((cell[1] - cell[0]) / n)
				labels = append(labels, label{x, y, counts{max(margin, 0), max(-margin, 0)}})
			}
		}
	}
	return labels
}

func renumbered(labels []label, number []int) []label {
	out := make([]label, len(labels))
	for i, l := range labels {
		out[i] = label{number[l.first], number[l.second], l.counts}
	}
	return out
}

func (p *perception) searchOn(labels []label) *search {
	return p.newSearch([]*world{{size: p.data.size, facts: p.data.facts, labels: labels}}, p.settings)
}

// explain learns rules for labelled symbols, and keeps the best of those and of rivals.
func (p *perception) explain(labels []label, rivals ...program) {
	if p.best = (candidate{}); len(labels) == 0 {
		return
	}
	s := p.searchOn(labels)
	s.opts.Budget = p.opts.Budget.Share(3 * fit.WorkPerSecond)
	p.best = s.run(func(candidate) {})[0]
	p.tested += s.tested
	for _, rival := range rivals {
		if c := s.newPolisher(s.crisp, nil).try(rival); s.better(&c, &p.best) && s.admits(&rival) {
			p.best = c
		}
	}
}
