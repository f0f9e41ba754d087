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
	clauseCopies
}

// clauseCopies names a copy of each clause, by which that clause can be tried without the others.
type clauseCopies struct {
	clauses map[logic.Pred][]int
	alone   []prove.Value
}

// withCopies returns p with the copies in its library.
func withCopies(background *prove.DB, p logic.Program) (logic.Program, clauseCopies) {
	copies := clauseCopies{clauses: map[logic.Pred][]int{}}
	p.Library = slices.Clip(p.Library)
	for i, c := range p.Clauses {
		name := "$clause" + strconv.Itoa(i)
		copies.clauses[c.Pred()] = append(copies.clauses[c.Pred()], i)
		copies.alone = append(copies.alone, background.Atom(name))
		c.Head = logic.New(logic.Atom(name), logic.Args(c.Head)...)
		p.Library = append(p.Library, c)
	}
	return p, copies
}

// credit calls each with the clauses that prove an example, which the program does.
func (c clauseCopies) credit(values *prove.Values, example prove.Value, try func(prove.Value) prove.Outcome, each func(clause int)) {
	_, args := values.Split(example)
	clauses := c.clauses[values.Pred(example)]
	for _, i := range clauses {
		if len(clauses) == 1 || try(values.Compound(c.alone[i], args...)) == prove.True {
			each(i)
		}
	}
}

func machineJudges(ctx context.Context, background *prove.DB, p logic.Program, maxSteps int64) func() judge {
	p, copies := withCopies(background, p)
	shared := machineJudge{db: background.With(p), clauseCopies: copies}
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
	if outcome == prove.True {
		j.credit(j.db.Values, example, j.crediting.Prove, credit)
	}
	return outcome
}

func (j *machineJudge) errors() []diag.Message { return j.machine.Errors() }
