package decision

import (
	"context"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/table"
)

// Verdict is what a model says of a row. An edited model may say nothing; Rule is then NoRule.
type Verdict struct {
	Class string
	Rule  int // an index into Model.Sentences
}

// NoRule is the Rule of a row that no clause fits.
const NoRule = -1

// Predict returns the verdict on each row of t, which has the columns that m Needs.
// A program that is no list is run by the Prolog machine, for at most maxSteps a row.
func (m *Model) Predict(ctx context.Context, t *table.Table, maxSteps int64) ([]Verdict, error) {
	if m.List == nil {
		return m.prove(ctx, t, maxSteps)
	}
	return m.List.Predict(t), nil
}

// Predict returns the verdict on each row of t.
func (l List) Predict(t *table.Table) []Verdict {
	verdicts := make([]Verdict, t.Rows)
	for row, rule := range l.Fire(t) {
		verdicts[row] = Verdict{l.Class(int(rule)), int(rule)}
	}
	return verdicts
}

// prove takes the first answer for each row, from a copy of the clauses that also gives their numbers.
func (m *Model) prove(ctx context.Context, t *table.Table, maxSteps int64) ([]Verdict, error) {
	const numbered = "$numbered prediction"
	p, rules := m.Program, m.rules()
	p.Library = slices.Clip(p.Library)
	for i, c := range rules {
		c.Head = logic.New(numbered, append(slices.Clip(logic.Args(c.Head)), logic.Int(i))...)
		p.Library = append(p.Library, c)
	}
	db := prove.NewDB()
	db.Declare(logic.Pred{Name: cell, Arity: 3}, diag.Place{})
	for fact := range Facts(t, 1) {
		db.Add(fact)
	}
	machine := prove.NewMachine(db.With(p), maxSteps)
	machine.SetContext(ctx)
	verdicts := make([]Verdict, t.Rows)
	for row := range verdicts {
		v := Verdict{Rule: NoRule}
		outcome := machine.Solve(logic.New(numbered, logic.Int(row+1), logic.Var("Class"), logic.Var("Rule")), func(answer logic.Term) bool {
			args := logic.Args(answer)
			class, ok := table.LevelOf(args[1])
			if !ok {
				class = logic.Format(args[1])
			}
			v = Verdict{class, int(args[2].(logic.Int))}
			return false
		})
		if errs := machine.Errors(); len(errs) > 0 {
			return nil, diag.List(errs)
		}
		if v.Rule == NoRule && outcome == prove.Undecided {
			return nil, diag.At(rules[0].Place, "the rules gave no answer within %d steps (see --max-steps)", maxSteps)
		}
		verdicts[row] = v
	}
	return verdicts, nil
}
