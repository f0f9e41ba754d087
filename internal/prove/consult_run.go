package prove

import (
	"context"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// loadSteps bounds a goal that runs while a task is loaded.
const loadSteps = 50_000_000

// LoadingMachine returns a machine for goals that run while a task is loaded.
func LoadingMachine(ctx context.Context, db *DB) *Machine {
	m := NewMachine(db, loadSteps)
	m.SetContext(ctx)
	return m
}

// CutShort returns the error for a goal at some place that a LoadingMachine left undecided.
func CutShort(ctx context.Context, at diag.Place) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return diag.At(at, "this does not finish within %d steps", loadSteps)
}

// holds reports whether the condition of a :- if is true.
func (l *Loader) holds(ctx context.Context, goal logic.Term, at diag.Place) (bool, error) {
	m := LoadingMachine(ctx, l.DB)
	outcome := m.Prove(l.DB.Intern(goal))
	if outcome == Undecided {
		return false, CutShort(ctx, at)
	} else if e := m.LastError(); e != nil {
		l.Warn(at, "taking this condition as false: %s", e.Text)
	}
	return outcome == True, nil
}

// run proves a directive once, and keeps what it asserts and retracts.
func (l *Loader) run(ctx context.Context, goal logic.Term, at diag.Place) error {
	// As in Prolog, the changes stand even if the goal then fails.
	verdict := logic.Var("the verdict")
	attempt := logic.New(";", logic.New("->", goal, logic.New("=", verdict, logic.Atom("true"))), logic.Atom("true"))
	m := LoadingMachine(ctx, l.DB)
	var changed []logic.Pred
	succeeded := false
	outcome := m.Solve(logic.New(",", logic.New("=", verdict, verdict), attempt), func(answer logic.Term) bool {
		succeeded = logic.Args(logic.Args(answer)[0])[0] == logic.Atom("true")
		for functor := range m.side().asserted {
			changed = append(changed, l.DB.predOf(functor))
		}
		return false
	})
	switch e := m.LastError(); {
	case e != nil:
		l.Warn(at, "ignoring this directive: %s", e.Text)
		return nil
	case outcome == Undecided:
		return CutShort(ctx, at)
	case !succeeded && len(changed) == 0:
		l.Warn(at, "the directive %.60s failed", logic.Format(goal))
	}
	slices.SortFunc(changed, func(a, b logic.Pred) int { return strings.Compare(a.String(), b.String()) })
	return l.keepChanges(ctx, attempt, changed, at)
}

// keepChanges repeats goal and stores the clauses that it leaves for preds, since a proof's changes end with it.
func (l *Loader) keepChanges(ctx context.Context, goal logic.Term, preds []logic.Pred, at diag.Place) error {
	if len(preds) == 0 {
		return nil
	}
	head, body, choice := logic.Var("the head"), logic.Var("the body"), logic.Term(logic.Atom("fail"))
	for _, p := range preds {
		call := logic.New(p.Name, slices.Repeat([]logic.Term{logic.Anonymous}, p.Arity)...)
		choice = logic.New(";", choice, logic.New("=", head, call))
	}
	each := logic.New(",", choice, logic.New("clause", head, body))
	query := logic.New(",", goal, logic.New("findall", logic.New(":-", head, body), each, logic.Anonymous))
	var clauses []logic.Term
	if LoadingMachine(ctx, l.DB).Solve(query, func(answer logic.Term) bool {
		clauses, _ = logic.Items(logic.Args(logic.Args(answer)[1])[2])
		return false
	}) != True {
		return CutShort(ctx, at)
	}
	for _, p := range preds {
		if def := l.target(p, at).def; def != nil && def == l.DB.Predicate(p) {
			def.Dynamic = true
			def.clear()
		}
	}
	for _, t := range clauses {
		if err := l.assert(t, at); err != nil {
			return err
		}
	}
	return nil
}

// assert adds a clause to a dynamic predicate.
func (l *Loader) assert(t logic.Term, at diag.Place) error {
	c, err := logic.ClauseOf(t, at)
	if err != nil {
		return err
	}
	if def := l.target(c.Pred(), at).def; def != nil {
		def.Dynamic = true
		l.DB.addTo(def, c)
	}
	return nil
}

func (def *Predicate) clear() {
	def.Facts, def.Clauses = NewRelation(def.Arity), nil
	def.compiled.Store(nil)
}
