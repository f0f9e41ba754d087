package search

import (
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// assumptions tells what the search took for granted, and what it proved short of optimality.
func (l *learner) assumptions(t *task.Task) (figures []fit.Figure) {
	if l.best.from == nil {
		return nil
	}
	if widening := l.best.from.stage.widening; widening != "" {
		figures = append(figures, fit.Figure{Key: "widened", Value: widening, Text: "The bias was widened to allow " + widening + "."})
	}
	j, inBits := l.judge.(bitsJudge)
	switch {
	case j.random:
		share := float64(l.best.wrong) / float64(len(l.Neg))
		figures = append(figures, fit.Figure{Key: "unlisted_covered", Value: share, Text: fmt.Sprintf(
			"With no negatives, the positives were taken as a random sample of what is true. The program covers %.1f%% of the atoms not listed.", 100*share)})
	case len(t.Neg) == 0 && len(l.Neg) > 0:
		figures = append(figures, fit.Figure{Key: "other_classes_covered", Value: l.best.wrong, Text: fmt.Sprintf(
			"With no negatives, each case was taken to have just the class listed. The program allows %d of the %d others.", l.best.wrong, len(l.Neg))})
	case len(t.Neg) == 0 && !inBits:
		figures = append(figures, fit.Figure{Text: "With no negatives, this cost lets a rule be as general as it likes. The default cost, or --closed-world, does not."})
	case inBits && len(t.Neg) > 0 && !l.struck && l.best.perfect() && l.proved() && !l.optimal() && len(l.Slow) == 0:
		figures = append(figures, fit.Figure{Key: "smallest_exact_fit", Value: true, Text: "No smaller program of this bias fits every example."})
	}
	return figures
}

// Alternative is another program that fits as well.
type Alternative struct {
	Program string `json:"program"`
	// Example is an atom that is not among the examples, and that only one of the two programs covers.
	Example string `json:"example"`
	// Covers reports whether it is the alternative that covers it.
	Covers bool `json:"covers"`
}

// alternatives returns programs that differ from the best in one rule and have
// the same errors, smallest first. Each differs from all before it on some unlisted atom.
func (l *learner) alternatives() []fit.Figure {
	found, atoms := []Alternative{}, l.unlabelled()
	best := l.covered(l.best.program, atoms)
	seen := []bitset.Set{best}
	var lines []string
	for longer := 0; longer <= 2; longer++ {
		for _, program := range l.variants(longer) {
			covered := l.covered(program, atoms)
			if len(found) == l.opts.Alternatives || slices.ContainsFunc(seen, func(s bitset.Set) bool { return slices.Equal(s, covered) }) {
				continue
			}
			seen = append(seen, covered)
			i := 0
			for covered.Has(i) == best.Has(i) {
				i++
			}
			clauses := clauseLines(l.opts.Spell(program))
			a := Alternative{strings.Join(clauses, "\n"), logic.Format(l.Background.Term(atoms[i])), covered.Has(i)}
			found = append(found, a)
			lines = append(lines, fmt.Sprintf("Alternative %d, which fits as well. To choose, label %s, which it %s:", len(found), a.Example,
				map[bool]string{true: "alone covers", false: "alone leaves out"}[a.Covers]))
			for _, clause := range clauses {
				lines = append(lines, "  "+clause)
			}
		}
	}
	if len(found) == 0 {
		lines = []string{"No other program was found that fits as well and differs on an unlisted example."}
	}
	figures := []fit.Figure{{Key: "alternatives", Value: found}}
	for _, line := range lines {
		figures = append(figures, fit.Figure{Text: line})
	}
	return figures
}

// variants returns programs with the errors of the best, and at most so many more literals.
func (l *learner) variants(longer int) (programs []logic.Program) {
	for _, c := range l.runnersUp {
		if c.missed == l.best.missed && c.wrong == l.best.wrong && (c.size <= l.best.size+longer || longer == 2) {
			programs = append(programs, c.program)
		}
	}
	for i := range l.best.rules {
		work := 100 * millisecond / int64(len(l.best.rules))
		others := l.substitutes(i, longer, work)
		if longer == 2 {
			others = append(others, l.narrowings(i, work)...)
		}
		for _, r := range others {
			rules := slices.Clone(l.best.rules)
			rules[i] = r
			programs = append(programs, flatCandidate(rules, 0, 0, nil).program)
		}
	}
	return programs
}

// narrowings returns rule i of the best program with each further literal that changes nothing on the examples.
func (l *learner) narrowings(i int, work int64) (rules []rule) {
	old, until := l.best.rules[i], l.opts.Budget.Used()+work
	if len(old.body) >= old.MaxBody || old.Constraints.Other != nil {
		return nil
	}
	own := slices.Concat(l.own(i, l.Pos), l.own(i, l.Neg))
	refiner := space.Refiner{Space: old.Space}
	refiner.Start(old.body)
	for symbol := 0; symbol < len(old.Symbols) && l.opts.Budget.Used() < until && !l.opts.Budget.Stopped(); symbol++ {
		for _, literal := range refiner.Literals(symbol, nil) {
			body := append(slices.Clip(old.body), literal)
			if old.Symbol(literal).Facts() == nil || literal.Vars()&^old.body.Vars() != 0 || old.Stuck(body) != 0 {
				continue
			}
			if r := (rule{old.Space, old.Order(body)}); l.coverage(r, own).Count() == len(own) {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

// covered returns the atoms that program proves.
func (l *learner) covered(program logic.Program, atoms []prove.Value) bitset.Set {
	m, covered := l.memo.MachineFor(l.Background.With(program)), bitset.New(len(atoms))
	m.SetMaxSteps(min(l.opts.MaxSteps, 20_000))
	for i, atom := range atoms {
		if m.Prove(atom) == prove.True {
			covered.Add(i)
		}
	}
	return covered
}

func clauseLines(p logic.Program) (lines []string) {
	for _, c := range p.Clauses {
		lines = append(lines, c.String())
	}
	return lines
}
