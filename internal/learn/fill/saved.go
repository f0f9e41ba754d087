package fill

import (
	"context"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/prove"
)

// Saved is a program read from a rule file. A person's edits count.
type Saved struct {
	logic.Program
	Target  string
	Columns []string // those that it reads, in the order of its arguments
	// native returns the same program in Go, or nil if only the prover can run it.
	native func() *Program
}

// Open returns p as a Saved, or nil if it is some other kind of program.
func Open(p logic.Program) *Saved {
	for _, note := range p.Notes {
		if args, ok := logic.Match(note, name, 2); ok {
			s := &Saved{Program: p, Target: logic.Style{}.Format(args[0])}
			columns, _ := logic.Items(args[1])
			for _, column := range columns {
				s.Columns = append(s.Columns, logic.Style{}.Format(column))
			}
			s.native = sync.OnceValue(s.recognise)
			return s
		}
	}
	return nil
}

// Answer is what a saved program gives for a row: a value, and the number of the
// clause that gave it, from 1. Both are zero where the program cannot handle the row.
type Answer struct {
	Value  string
	Clause int
}

// Run returns the answer for each row of cells, and any errors that the program's clauses raised.
func (s *Saved) Run(ctx context.Context, rows [][]string, threads int, maxSteps int64) ([]Answer, []diag.Message) {
	p := s.native()
	if p == nil {
		return s.prove(ctx, rows, threads, maxSteps)
	}
	answers := make([]Answer, len(rows))
	parallel.For(threads, len(rows), func(_, i int) {
		if clause := p.route(rows[i]); clause >= 0 {
			if value, ok := p.cases[clause].body.run(rows[i]); ok {
				answers[i] = Answer{value, clause + 1}
			}
		}
	})
	return answers, nil
}

func (s *Saved) prove(ctx context.Context, rows [][]string, threads int, maxSteps int64) ([]Answer, []diag.Message) {
	const numberedName = "fill, numbered"
	numbered := s.Program
	numbered.Clauses = slices.Clone(s.Clauses)
	for _, c := range s.Clauses {
		if c.Pred() == (logic.Pred{Name: name, Arity: len(s.Columns) + 1}) {
			number := logic.Int(len(numbered.Clauses) - len(s.Clauses) + 1)
			c.Head = logic.New(numberedName, append(slices.Clip(logic.Args(c.Head)), number)...)
			numbered.Clauses = append(numbered.Clauses, c)
		}
	}
	db := prove.NewDB().With(numbered)
	machines := make([]*prove.Machine, threads)
	for i := range machines {
		machines[i] = prove.NewMachine(db, maxSteps)
		machines[i].SetContext(ctx)
	}
	answers, pred := make([]Answer, len(rows)), db.Atom(numberedName)
	parallel.For(threads, len(rows), func(worker, i int) {
		n := len(rows[i])
		args := make([]prove.Value, n+2)
		for j, cell := range rows[i] {
			args[j] = db.Atom(cell)
		}
		machines[worker].Answers(pred, args, func(args []prove.Value) bool {
			answers[i] = Answer{logic.Style{}.Format(db.Term(args[n])), int(db.IntOf(args[n+1]))}
			return false
		})
	})
	var problems []diag.Message
	for _, m := range machines {
		for _, problem := range m.Errors() {
			problems = addNew(problems, problem)
		}
	}
	return answers, problems
}
