package fit

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/cognition"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// Burden ranks the programs that fit equally well, for Options.Comprehensible. Less is
// better: first the clauses beyond what a person takes in, then the clauses times the mean
// cognitive cost of deciding an example of t, so that one more clause must earn its place.
func (o Options) Burden(t *task.Task, p logic.Program) float64 {
	const startWork, callWork, stepWork, clauseBurden = 10_000, 200, 3, 1e12
	m := cognition.New(o.Budget.Context(), t.Background, p, o.MaxSteps)
	cost, complete := m.Mean(cognition.Sample(slices.Concat(t.Pos, t.Neg)))
	o.Budget.Charge(startWork + callWork*m.Calls + stepWork*m.Machine.Steps())
	if !complete {
		return math.Inf(1)
	}
	return clauseBurden*float64(max(0, len(p.Clauses)-cognition.Capacity)) + float64(len(p.Clauses))*cost
}
