package educe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/score"
)

// PrologKind is the Kind of a logic program that runs beside a task's background.
const PrologKind = "prolog"

// program is a model of PrologKind.
type program struct{ logic.Program }

func programKind() kind {
	return kind{
		methods: learn.Methods(),
		learns:  func(t *Task, _ Options) bool { return t.task != nil },
		learn:   learnProgram,
		split:   splitExamples,
		open: func(path string, data []byte) (model, error) {
			p, err := logic.ParseProgram(path, string(data))
			if err == nil && len(p.Clauses) == 0 {
				err = diag.At(diag.Place{File: path}, "there is no rule in this file")
			}
			if err == nil {
				_, err = perceive.ReaderOf(p)
			}
			return program{p}, safefile.Located(path, err)
		},
	}
}

func (program) kind() string { return PrologKind }

var errNotProlog = errors.New("this model is a Prolog program, which needs a Prolog task to run on")

func (p program) test(ctx context.Context, t *Task, opts Options) (Score, error) {
	switch {
	case t.task == nil:
		return Score{}, errNotProlog
	case t.stray != nil:
		return Score{}, t.stray
	case len(t.task.Pos)+len(t.task.Neg) == 0:
		return Score{}, errors.New("there are no examples to test on; name a file of pos(...) and neg(...) with --examples")
	}
	db, examples := t.task.Background.With(p.Program), slices.Concat(t.task.Pos, t.task.Neg)
	if len(p.Clauses) > 0 && !slices.ContainsFunc(examples, func(v prove.Value) bool { return db.Defines(db.Pred(v)) }) {
		return Score{}, fmt.Errorf("the examples are of %s, but the model defines %s", db.Pred(examples[0]), p.Clauses[0].Pred())
	}
	perceived, err := t.task.Perceived(p.Program)
	if err != nil {
		return Score{}, err
	}
	s := p.scoreOf(ctx, t, score.Program(ctx, perceived, p.Program, score.Options{Threads: opts.Threads, MaxSteps: opts.MaxSteps}), opts)
	s.Warnings = distinct(t.task.Warnings, s.Warnings)
	return s, nil
}

// scoreOf puts the prover's counts in their public form.
func (p program) scoreOf(ctx context.Context, t *Task, sheet score.Sheet, opts Options) Score {
	list := func(examples []prove.Value) []string {
		texts := make([]string, min(len(examples), listedMistakes))
		for i := range texts {
			texts[i] = logic.Format(t.task.Background.Term(examples[i]))
		}
		return texts
	}
	s := Score{
		Examples: len(t.task.Pos) + len(t.task.Neg), Right: sheet.TP + sheet.TN,
		TP: sheet.TP, FN: len(sheet.Missed), TN: sheet.TN, FP: len(sheet.Covered), Undecided: len(sheet.Undecided),
		Mistakes: Mistakes{list(sheet.Missed), list(sheet.Covered), list(sheet.Undecided)},
		Warnings: sheet.Warnings,
	}
	for i, r := range sheet.Rules {
		s.Rules = append(s.Rules, RuleScore{p.Clauses[i].String(), r.Pos, r.Neg, r.Helper})
	}
	if s.Undecided > 0 {
		s.Warnings = append(s.Warnings, Message{Text: fmt.Sprintf("%d of the examples are undecided: %s", s.Undecided, cutShort(ctx, opts))})
	}
	return s.rated()
}

// cutShort says why a proof is undecided.
func cutShort(ctx context.Context, opts Options) string {
	if ctx.Err() != nil {
		return "the time ran out"
	}
	return fmt.Sprintf("a proof ran past %d steps (see --max-steps)", opts.MaxSteps)
}

// Directives returns those that the rules of m need in order to terminate, as Prolog text.
func (m *Model) Directives() []string {
	p, _ := m.model.(program)
	var directives []string
	for _, pred := range p.Tabled {
		directives = append(directives, ":- table "+logic.Format(pred.Term())+".")
	}
	return directives
}
