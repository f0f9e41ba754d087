// Package score counts what a program gets right and wrong, by asking the
// prover. Every figure that educe reports for a Prolog task comes from here.
package score

import (
	"context"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Options bound the proofs. The result does not depend on Threads.
type Options struct {
	Threads  int
	MaxSteps int64
}

// Sheet is how a program fares on a task. Each example is in one of the five counts.
type Sheet struct {
	TP, TN int
	// Missed are the positives not proved, and Covered the negatives proved, in the task's order.
	Missed, Covered, Undecided []prove.Value
	// Rules has an entry for each clause of the program.
	Rules []Rule
	// Warnings tell of each error that the background raised, once.
	Warnings []diag.Message
}

// Rule counts the examples that have a proof starting with one clause.
type Rule struct {
	Pos, Neg int
	// Helper is set where no example is of the clause's predicate.
	Helper bool
}

// Program scores p on the examples of t. Those not reached when ctx ends are undecided.
func Program(ctx context.Context, t *task.Task, p logic.Program, opts Options) Sheet {
	sheet, _ := run(ctx, t, p, opts, false)
	return sheet
}

// Decided is Program, except that it gives up at the first undecided example,
// since each of those costs the whole step limit.
func Decided(ctx context.Context, t *task.Task, p logic.Program, opts Options) (Sheet, bool) {
	return run(ctx, t, p, opts, true)
}

// judge decides examples for one worker.
type judge interface {
	// decide calls credit with each clause that proves example.
	decide(example prove.Value, credit func(clause int)) prove.Outcome
	errors() []diag.Message
}

// batch is the examples that a worker takes at a time.
const batch = 32

func run(ctx context.Context, t *task.Task, p logic.Program, opts Options, giveUp bool) (Sheet, bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	examples := slices.Concat(t.Pos, t.Neg)
	if len(p.Clauses) == 0 {
		return tally(examples, slices.Repeat([]prove.Outcome{prove.False}, len(examples)), len(t.Pos)), true
	}
	targets := targetsOf(t.Background, examples)
	newJudge := machineJudges(ctx, t.Background, p, opts.MaxSteps)
	if len(t.Uncertain) > 0 {
		newJudge = chanceJudges(ctx, t, p, opts.MaxSteps)
	} else if faster := joinJudges(ctx, t.Background, p, targets, len(examples), opts.MaxSteps, newJudge); faster != nil {
		newJudge = faster
	}
	judges := make([]judge, opts.Threads)
	rules := make([][]Rule, opts.Threads)
	outcomes := slices.Repeat([]prove.Outcome{prove.Undecided}, len(examples))
	parallel.For(opts.Threads, (len(examples)+batch-1)/batch, func(worker, b int) {
		if judges[worker] == nil {
			judges[worker], rules[worker] = newJudge(), make([]Rule, len(p.Clauses))
		}
		i := b * batch
		credit := func(clause int) {
			if i < len(t.Pos) {
				rules[worker][clause].Pos++
			} else {
				rules[worker][clause].Neg++
			}
		}
		for ; i < min((b+1)*batch, len(examples)) && ctx.Err() == nil; i++ {
			if outcomes[i] = judges[worker].decide(examples[i], credit); giveUp && outcomes[i] == prove.Undecided {
				stop()
			}
		}
	})
	sheet := tally(examples, outcomes, len(t.Pos))
	sheet.Rules = make([]Rule, len(p.Clauses))
	for i, c := range p.Clauses {
		sheet.Rules[i].Helper = !slices.Contains(targets, c.Pred())
	}
	for worker, j := range judges {
		if j == nil {
			continue
		}
		for i, r := range rules[worker] {
			sheet.Rules[i].Pos += r.Pos
			sheet.Rules[i].Neg += r.Neg
		}
		sheet.Warnings = append(sheet.Warnings, j.errors()...)
	}
	sheet.Warnings = onePerPlace(sheet.Warnings)
	return sheet, len(sheet.Undecided) == 0
}

// targetsOf lists the predicates of the examples.
func targetsOf(db *prove.DB, examples []prove.Value) []logic.Pred {
	var targets []logic.Pred
	lastName, lastArity := prove.Unbound, 0
	for _, e := range examples {
		if name, args := db.Split(e); name != lastName || len(args) != lastArity {
			lastName, lastArity = name, len(args)
			if p := db.Pred(e); !slices.Contains(targets, p) {
				targets = append(targets, p)
			}
		}
	}
	return targets
}

func tally(examples []prove.Value, outcomes []prove.Outcome, positives int) Sheet {
	var s Sheet
	for i, outcome := range outcomes {
		switch positive := i < positives; {
		case outcome == prove.Undecided:
			s.Undecided = append(s.Undecided, examples[i])
		case positive && outcome == prove.True:
			s.TP++
		case positive:
			s.Missed = append(s.Missed, examples[i])
		case outcome == prove.True:
			s.Covered = append(s.Covered, examples[i])
		default:
			s.TN++
		}
	}
	return s
}

// onePerPlace merges the workers' messages, in an order that does not depend on who met which.
func onePerPlace(messages []diag.Message) []diag.Message {
	slices.SortFunc(messages, func(a, b diag.Message) int { return strings.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(messages, func(a, b diag.Message) bool {
		return a == b || a.Place == b.Place && a.Line != 0
	})
}
