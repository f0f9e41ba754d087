// Package proof says why a goal holds, by a shortest proof, or why it does not,
// by the rule that came nearest. Every verdict is the prover's. The work of
// opening goals up is bounded, and a goal beyond the bound is left Unopened.
package proof

import (
	"cmp"
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// spareSteps is the work allowed for one tree beyond a few times that of the goal's own proof.
	spareSteps = 400_000
	// goalSteps is what it costs, in the prover's steps, to open a goal or to keep a way through a rule.
	goalSteps = 40
)

// Node is a goal, with what shows that it holds or fails. Nodes may be shared.
type Node struct {
	// Goal is canonical. If it holds it is the answer, and otherwise the call.
	Goal    prove.Value
	Outcome prove.Outcome
	// Rule, for a goal of the program, proved it or came nearest. It is nil if no head fits, or if the goal is Unopened.
	Rule     *derive.Rule
	Unopened bool
	// Steps are the rule's literals as far as it got: all hold, except the last under a goal that fails.
	// Under a negation they show why the goal that it denies fails, or holds.
	Steps []*Node
	// Others are the nearest misses of other rules: under a goal that holds, only of earlier rules with a cut.
	Others []*Node
	// Committed means that the rule failed after a cut, so that no later one was tried.
	Committed bool
	// Instead, for a primitive that fails, lists all the answers that differ from it in the last argument, if they are few.
	Instead []prove.Value
}

// Tracer makes the trees for one program. It belongs to one goroutine.
type Tracer struct {
	*derive.Walker
	maxSteps int64
	// pure means that no rule depends on how far its arguments are bound.
	pure bool
	// limit is the work at which no more goals are opened, and charged the part of the work that is not the prover's.
	limit, charged int64

	goals   map[derive.Step]*goalNode
	misses  map[prove.Value]*miss
	weights map[logic.Pred]int
	// tables holds all the answers of some calls to the tabled predicates. It is nil once a call has had too many to list.
	tabled []logic.Pred
	tables map[prove.Value][]prove.Value
}

// New returns a tracer for p beside a background. A proof is undecided after maxSteps.
func New(ctx context.Context, background *prove.DB, p logic.Program, maxSteps int64) *Tracer {
	t := &Tracer{Walker: derive.New(ctx, background, p, maxSteps), maxSteps: maxSteps, pure: true, weights: map[logic.Pred]int{},
		tabled: p.Tabled, tables: map[prove.Value][]prove.Value{}}
	for _, c := range p.Clauses {
		for term := range logic.Subterms(logic.Conjunction(c.Body...)) {
			if pred, _ := logic.PredOf(term); slices.Contains([]logic.Atom{"!", "->", "*->", `\+`, "not", "once", "var", "nonvar", "==", `\==`, `\=`, "findall", "forall"}, pred.Name) {
				t.pure = false
			}
		}
	}
	return t
}

// Work returns the steps taken so far.
func (t *Tracer) Work() int64 { return t.Machine.Steps() + t.charged }

// Spent reports whether the work for the latest tree has run out, so that a shorter proof or a nearer miss may exist.
func (t *Tracer) Spent() bool { return t.Work() > t.limit }

// solve is Ask, except that it keeps the answers of tabled calls, which the prover would work out afresh each time.
// One list serves all the goals that differ only in their last argument.
func (t *Tracer) solve(goal prove.Value, yield func(prove.Value) bool) prove.Outcome {
	open := t.Opened(goal)
	if !t.pure || t.tables == nil || !t.Own(goal) || !slices.Contains(t.tabled, t.Pred(goal)) || goal != open && !t.Ground(goal) {
		return t.Ask(goal, yield)
	}
	answers, known := t.tables[open]
	if !known {
		var all bool
		if answers, all = t.Nearby(goal, maxWays); !all || slices.ContainsFunc(answers, func(a prove.Value) bool { return !t.Ground(a) }) {
			t.tables = nil
			return t.Ask(goal, yield)
		}
		t.tables[open] = answers
	}
	outcome := prove.False
	for _, answer := range answers {
		if goal == open || goal == answer {
			if outcome = prove.True; !yield(answer) {
				break
			}
		}
	}
	return outcome
}

// Trace explains the first answer to a goal, or why there is none. If the goal
// is undecided because of an error in the program or its background, that is returned too.
func (t *Tracer) Trace(goal prove.Value) (*Node, *diag.Message) {
	t.goals, t.misses = map[derive.Step]*goalNode{}, map[prove.Value]*miss{}
	before, answer := t.Work(), goal
	outcome := t.Ask(goal, func(found prove.Value) bool { answer = found; return false })
	t.limit = t.Work() + 4*(t.Work()-before) + spareSteps
	switch failure := t.Machine.LastError(); {
	case failure != nil:
		return &Node{Goal: goal, Outcome: prove.Undecided}, &failure.Message
	case outcome == prove.True:
		step := derive.Step{Call: goal, Answer: answer, Goal: answer}
		n := t.why(step)
		if t.Spent() && t.pure && t.tabled != nil && t.Own(goal) {
			n = cmp.Or(t.hopeful(step), n)
		}
		return n, nil
	case outcome == prove.False:
		return t.whyNot(goal), nil
	}
	return &Node{Goal: goal, Outcome: prove.Undecided}, nil
}

// Denied returns the goal that a negation denies.
func (t *Tracer) Denied(goal prove.Value) (prove.Value, bool) {
	name, args := t.Split(goal)
	if len(args) != 1 || t.Text(name) != `\+` {
		return goal, false
	}
	return args[0], true
}

// Holds reports the prover's outcome for a goal.
func (t *Tracer) Holds(goal prove.Value) prove.Outcome {
	return t.Ask(goal, func(prove.Value) bool { return false })
}

// Nearby returns up to limit answers that differ from goal at most in the last argument, and whether those are all.
func (t *Tracer) Nearby(goal prove.Value, limit int) (answers []prove.Value, all bool) {
	defer t.Machine.SetMaxSteps(t.maxSteps)
	t.Machine.SetMaxSteps(min(t.maxSteps, spareSteps/4))
	all = true
	outcome := t.Ask(t.Opened(goal), func(answer prove.Value) bool {
		if !slices.Contains(answers, answer) {
			if all = len(answers) < limit; all {
				answers = append(answers, answer)
			}
		}
		return all
	})
	return answers, all && outcome != prove.Undecided
}

// weight counts the conditions of some goals, with each predicate of the program taken as its shortest rule.
func (t *Tracer) weight(goals ...logic.Term) (sum int) {
	for _, goal := range goals {
		pred, _ := logic.PredOf(goal)
		if _, known := t.weights[pred]; !known {
			t.weights[pred] = 1 // for a primitive, or a call within itself
			var sizes []int
			for _, c := range t.Outline.Clauses[pred] {
				sizes = append(sizes, max(1, t.weight(c.Body...)))
			}
			if sizes != nil {
				t.weights[pred] = min(slices.Min(sizes), unproved)
			}
		}
		if pred.Name != "!" {
			sum += t.weights[pred]
		}
	}
	return sum
}
