package score

import (
	"context"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// machineJudge runs the program as Prolog, with its goals in the order written.
type machineJudge struct {
	db      *prove.DB
	machine *prove.Machine
	// crediting tries the clauses alone. Its errors are not reported, since the program as a whole may never meet them.
	crediting *prove.Machine
	clauses   map[logic.Pred][]int
	// alone names a copy of each clause, by which that clause can be tried without the others.
	alone []prove.Value
}

func machineJudges(ctx context.Context, background *prove.DB, p logic.Program, maxSteps int64) func() judge {
	shared := machineJudge{clauses: map[logic.Pred][]int{}}
	p.Library = slices.Clip(p.Library)
	for i, c := range p.Clauses {
		name := "$clause" + strconv.Itoa(i)
		shared.clauses[c.Pred()] = append(shared.clauses[c.Pred()], i)
		shared.alone = append(shared.alone, background.Atom(name))
		c.Head = logic.New(logic.Atom(name), logic.Args(c.Head)...)
		p.Library = append(p.Library, c)
	}
	shared.db = background.With(p)
	return func() judge {
		j := shared
		j.machine, j.crediting = prove.NewMachine(j.db, maxSteps), prove.NewMachine(j.db, maxSteps)
		j.machine.SetContext(ctx)
		j.crediting.SetContext(ctx)
		return &j
	}
}

func (j *machineJudge) decide(example prove.Value, credit func(int)) prove.Outcome {
	outcome := j.machine.Prove(example)
	if outcome != prove.True {
		return outcome
	}
	_, args := j.db.Split(example)
	clauses := j.clauses[j.db.Pred(example)]
	for _, i := range clauses {
		if len(clauses) == 1 || j.crediting.Prove(j.db.Compound(j.alone[i], args...)) == prove.True {
			credit(i)
		}
	}
	return outcome
}

func (j *machineJudge) errors() []diag.Message { return j.machine.Errors() }
