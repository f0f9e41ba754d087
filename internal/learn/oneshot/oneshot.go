// Package oneshot learns a program from one input-output example, or a few.
//
// It follows DeepLog (Muggleton, "Hypothesizing an algorithm from one example: the
// role of specificity", 2023). Meta-compilation finds the shortest sequences of
// primitives that give an example, and meta-interpretation threads one of them into
// the smallest program. Both are exhaustive and count work, never time.
package oneshot

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	maxDepth     = 200 // primitives in a trace
	maxLoopDepth = 8   // the same, with each loop counted once
	maxSlack     = 2
	// firstWork is what a compilation may spend at first, and what each second look at a program may.
	firstWork = fit.WorkPerSecond / 3
	// fewExamples and fewPredicates say what little evidence and little background are.
	fewExamples, fewPredicates = 3, 8
	// plainSize is the largest program without a loop that raises no doubt.
	plainSize = 3
)

type example struct{ in, out state }

type learner struct {
	*world
	positives, negatives []example
	isPositive           map[example]bool
	auxiliaries          bool
	tested               int64
	ranOut               bool // some compilation ended for want of work
}

// outcome is a program that gives every positive and no negative.
type outcome struct {
	*ranked
	verdict
	rivals []*ranked
}

// Suits reports whether t asks for this method, or is input-output examples with little or no background.
func Suits(t *task.Task, opts fit.Options) bool {
	if opts.Strict || len(t.Bias.Body) > 0 || len(t.Pos) == 0 {
		return false
	}
	if len(t.Bias.Primitives) > 0 {
		return true
	}
	db := t.Background
	if _, err := targetOf(t); err != nil {
		return false
	}
	_, args := db.Split(t.Pos[0])
	structured := slices.ContainsFunc(args, func(v prove.Value) bool { return db.Kind(v) == prove.CompoundKind })
	few := len(t.Pos) <= fewExamples && len(t.Neg) == 0
	if len(db.Preds()) == 0 {
		return structured || few
	}
	// A background of relations among the examples' constants is the search's business.
	return structured && few && len(db.Preds()) <= fewPredicates &&
		!slices.ContainsFunc(db.Preds(), func(p logic.Pred) bool { return p.Arity != 2 })
}

// targetOf returns the one predicate of the examples.
func targetOf(t *task.Task) (logic.Pred, error) {
	at := diag.Place{File: t.ExamplesFile}
	if len(t.Pos) == 0 {
		return logic.Pred{}, diag.At(at, "oneshot needs a positive example")
	}
	target := t.Background.Pred(t.Pos[0])
	if target.Arity < 2 {
		return target, diag.At(at, "oneshot needs examples with an input and an output, and %s has no room for both", target)
	}
	for _, atom := range slices.Concat(t.Pos, t.Neg) {
		if p := t.Background.Pred(atom); p != target {
			return target, diag.At(at, "oneshot learns one predicate, and the examples have %s and %s", target, p)
		} else if !t.Background.Ground(atom) {
			return target, diag.At(at, "oneshot needs examples without variables, unlike %.60s", logic.Format(t.Background.Term(atom)))
		}
	}
	return target, nil
}

// outputOf returns the place of the output: the last argument, unless the bias gives directions.
func outputOf(target logic.Pred, bias task.Bias) int {
	output := target.Arity - 1
	for _, m := range bias.Heads {
		for i, arg := range m.Args {
			if m.Pred == target && arg.Direction == task.Out {
				output = i
			}
		}
	}
	return output
}

// examplesOf splits atoms into distinct inputs and outputs. Several inputs become one pair.
func examplesOf(db *prove.DB, atoms []prove.Value, output int) (examples []example, set map[example]bool) {
	set = map[example]bool{}
	for _, atom := range atoms {
		_, args := db.Split(atom)
		e := example{out: args[output]}
		for i, arg := range slices.Backward(args) {
			if i != output && e.in == prove.Unbound {
				e.in = arg
			} else if i != output {
				e.in = db.Compound(db.Atom("-"), arg, e.in)
			}
		}
		if !set[e] {
			set[e], examples = true, append(examples, e)
		}
	}
	return examples, set
}

// newLearner returns a learner for t, and the place of the target's output.
func newLearner(t *task.Task, opts fit.Options) (*learner, int, error) {
	target, err := targetOf(t)
	if err != nil {
		return nil, 0, err
	}
	lib, err := newLibrary(t, target, opts.Library)
	if err != nil {
		return nil, 0, err
	}
	output := outputOf(target, t.Bias)
	l := &learner{auxiliaries: t.Bias.Invention || len(t.Bias.Primitives)+len(t.Bias.Body) == 0}
	l.positives, l.isPositive = examplesOf(t.Background, t.Pos, output)
	l.negatives, _ = examplesOf(t.Background, t.Neg, output)
	l.world = newWorld(lib, slices.Concat(l.positives, l.negatives), opts)
	return l, output, nil
}

// Learn returns the smallest program over the primitives that gives every positive and no negative.
func Learn(t *task.Task, opts fit.Options) (fit.Result, error) {
	l, output, err := newLearner(t, opts)
	if err != nil {
		return fit.Result{}, err
	}
	best := l.learn()
	if best == nil {
		return fit.Result{Status: fit.None, Tested: l.tested, Warnings: []diag.Message{{Text: fmt.Sprintf(
			"no short sequence of the %d primitives fits the examples; define the missing step in the background", len(l.names)-1)}}}, nil
	}
	return l.result(best, output, opts.Cost), nil
}

// learn tries the shortest traces, and then wider ones for as long as the program leaves a doubt.
func (l *learner) learn() (best *outcome) {
	// A trace too long for a plain search may be short with its loops folded, so the two take turns.
	compiled := false
	for work := int64(firstWork); !compiled && !l.budget.Spent(); work *= 4 {
		l.cutShort, l.ranOut = false, false
		if best, compiled = l.round(reach{depth: maxDepth}, work, nil); !compiled {
			if best, compiled = l.round(reach{loops: true, depth: maxLoopDepth}, work, nil); compiled {
				l.cutShort = true
				return best
			}
		}
		if !compiled && !l.ranOut {
			return nil
		}
	}
	if best == nil || best.doubtful() {
		best, _ = l.round(reach{loops: true, depth: maxLoopDepth}, firstWork, best)
	} else if !best.recursive() && best.size > plainSize {
		best, _ = l.round(reach{loops: true, depth: min(maxLoopDepth, best.size)}, firstWork, best)
	}
	for slack := 1; slack <= maxSlack && (best == nil || best.doubtful()); slack++ {
		best, _ = l.round(reach{slack: slack, depth: maxDepth}, firstWork, best)
	}
	return best
}

// doubtful reports that the program gives outputs which nobody asked for, though its primitives are functions.
func (o *outcome) doubtful() bool { return o.stray && !o.branches }

// round returns the better of best and the program that traces of some reach
// give, and whether so much work was enough to find a trace.
func (l *learner) round(r reach, work int64, best *outcome) (*outcome, bool) {
	whole, wasCutShort := l.budget, l.cutShort
	l.budget = whole.Share(work)
	in := &interpreter{learner: l, reach: r, traces: map[example]*trace{}}
	lead := in.chooseLead()
	l.ranOut = l.ranOut || l.budget.Spent()
	var found *outcome
	if best == nil {
		work = whole.Left() / 4
	}
	if l.budget = whole.Share(work); lead != nil {
		found = in.smallest(lead, best)
	}
	l.budget = whole
	if found == nil && lead != nil && len(lead.firstPath()) <= maxSize {
		h := unrolled(lead.firstPath())
		if v := l.judge(h, false); !v.refuted && v.missed == nil {
			found = &outcome{ranked: l.rank(h), verdict: v}
		}
	}
	if found == nil || best != nil && (found.stray && !best.stray || found.stray == best.stray && found.size >= best.size) {
		l.cutShort = wasCutShort
		return best, lead != nil
	}
	return found, true
}

// chooseLead puts first the one of the first few positives that takes most steps,
// since that is least likely to be given by a coincidence, and returns its trace.
func (in *interpreter) chooseLead() (lead *trace) {
	for i, e := range in.positives[:min(len(in.positives), fewExamples)] {
		if t := in.traceOf(e); t != nil && (lead == nil || t.length > lead.length) {
			lead, in.positives[0], in.positives[i] = t, e, in.positives[0]
		}
	}
	return lead
}

// smallest returns the best program. If that one is doubtful, it prefers a
// functional one that is a little larger, or no larger than the trace unrolled.
func (in *interpreter) smallest(lead *trace, toBeat *outcome) *outcome {
	most := lead.length + 2*len(in.positives) + len(in.negatives)
	if len(in.positives) > 1 || len(in.negatives) > 0 {
		most = min(most, lead.length+6)
	}
	if toBeat != nil {
		in.functional, most = true, min(most, toBeat.size+2)
	}
	if in.search(1, most) == nil {
		return nil
	}
	free := in.outcome()
	if !free.doubtful() {
		return free
	}
	in.functional, in.best = true, nil
	if in.search(free.size, max(free.size+2, lead.length-1)) != nil {
		return in.outcome()
	}
	if len(in.positives) == 1 && in.budget.Spent() {
		return nil // the trace unrolled is functional
	}
	return free
}

func (in *interpreter) outcome() *outcome {
	spent := in.budget
	in.budget = fit.NewBudget(spent.Context(), math.MaxInt64) // the edges are known by now
	defer func() { in.budget = spent }()
	return &outcome{in.best, in.judge(in.best.hypothesis, false), in.rivals}
}

func (l *learner) result(best *outcome, output int, cost fit.Cost) fit.Result {
	ownPrimitive := slices.ContainsFunc(best.operators, func(o op) bool { return o != eq && !l.operators[o].stock })
	r := fit.Result{
		Program: l.program(best.hypothesis, output, best.recursive() && (best.revisits || ownPrimitive && best.stray)),
		Status:  fit.BestSoFar, Tested: l.tested, Cost: best.sz() / math.Ln2,
	}
	if cost != fit.DescriptionLength {
		r.Cost = float64(r.Program.Size())
	}
	if !l.cutShort {
		r.Status, r.LowerBound = fit.Optimal, r.Cost
	}
	// A program with no loop, that spells out letters or many steps, is the example in another form.
	memorises := !best.recursive() && best.size >= len(l.positives) && (best.letters > 0 || best.size > plainSize+len(l.positives))
	r.Figures = figures(best.hypothesis, len(l.positives), memorises)
	warn := func(format string, args ...any) {
		r.Warnings = append(r.Warnings, diag.At(diag.Place{}, format, args...))
	}
	if memorises {
		warn("this program only memorises its example, step by step; its low generality and high bound say nothing of other inputs")
	} else if len(l.positives) == 1 {
		warn("one example leaves the program uncertain; check it on another input")
	}
	if best.stray {
		warn("the program is a relation: an example's input also gives outputs that no example shows")
	}
	for _, rival := range best.rivals {
		var clauses []string
		for _, c := range l.program(rival.hypothesis, output, false).Clauses {
			clauses = append(clauses, c.String())
		}
		warn("the examples fit this as well: %s", strings.Join(clauses, " "))
	}
	return r
}

// figures states the positive-only measures of h on m examples (Muggleton, 1996).
func figures(h hypothesis, m int, memorises bool) []fit.Figure {
	exact := h.generality()
	g, _ := exact.Float64()
	posterior := h.sz() + float64(m)*math.Log(g)
	bound := max(0, 1-2*g*(2.33+2*math.Log(float64(m)))/float64(m))
	fraction := exact.RatString()
	if len(fraction) > 16 {
		fraction = fmt.Sprintf("%.3g", g)
	}
	return []fit.Figure{
		{Key: "sz", Value: h.sz(), Text: fmt.Sprintf("size sz(H) = %.3f", h.sz())},
		{Key: "generality", Value: g, Text: "generality g(H) = " + fraction},
		{Key: "posterior", Value: posterior, Text: fmt.Sprintf("posterior -ln p(H|E) = %.2f (rounded up)", math.Ceil(posterior*100)/100)},
		{Key: "expected_accuracy", Value: bound, Text: fmt.Sprintf(
			"expected accuracy bound = %.2f%% (from the program's form alone; not a measured accuracy)", math.Floor(bound*1e4)/100)},
		{Key: "memorises", Value: memorises},
	}
}
