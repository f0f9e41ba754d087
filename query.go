package educe

import (
	"context"
	"errors"
	"fmt"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Answers are the instances of a goal that hold.
type Answers struct {
	// Goals holds each distinct instance as Prolog text, in the order found.
	Goals []string
	// Probabilities has one for each goal if the task has uncertain facts or images, and is otherwise nil.
	Probabilities []float64
	// Complete is false if an error or a limit cut the search short, so that there may be more.
	Complete bool
	Warnings []Message
}

// Query runs a Prolog goal against m and the background of t. Of the options it uses MaxSteps.
func (m *Model) Query(ctx context.Context, t *Task, goal string, opts Options) (Answers, error) {
	p, ok := m.model.(program)
	if !ok {
		return Answers{}, errors.New("only a Prolog program can be queried")
	} else if t.task == nil {
		return Answers{}, errNotProlog
	}
	term, err := readGoal("query", goal)
	if err != nil {
		return Answers{}, err
	}
	opts = opts.withDefaults()
	perceived, err := t.task.Perceived(p.Program)
	if err != nil {
		return Answers{}, err
	}
	db := perceived.Background.With(p.Program)
	for _, goal := range logic.Conjuncts(term) {
		if pred, ok := logic.PredOf(goal); ok && !db.Defines(pred) {
			return Answers{}, undefined(db, pred)
		}
	}
	if len(perceived.Uncertain) > 0 {
		return p.probabilities(ctx, perceived, term, opts)
	}
	machine := prove.NewMachine(db, opts.MaxSteps)
	machine.SetContext(ctx)
	answers := Answers{Goals: []string{}}
	seen := map[string]bool{}
	outcome := machine.Solve(term, func(answer logic.Term) bool {
		if text := logic.Format(answer); !seen[text] {
			seen[text] = true
			answers.Goals = append(answers.Goals, text)
		}
		return true
	})
	answers.Complete = outcome != prove.Undecided && machine.LastError() == nil
	answers.Warnings = distinct(t.task.Warnings, machine.Errors())
	if !answers.Complete && machine.LastError() == nil {
		answers.Warnings = append(answers.Warnings, Message{Text: "there may be more answers: " + cutShort(ctx, opts)})
	}
	if doubts := p.floundering(logic.Conjuncts(term)[0]); doubts != nil {
		answers.Complete, answers.Warnings = false, append(answers.Warnings, doubts...)
	}
	return answers, nil
}

// readGoal reads the text of a flag, with or without a prompt and a full stop.
func readGoal(flag, text string) (logic.Term, error) {
	goal, err := logic.NewReader(flag, text).Only()
	if err != nil {
		return nil, err
	} else if asked, ok := logic.Match(goal, "?-", 1); ok {
		goal = asked[0]
	}
	if _, ok := logic.PredOf(goal); !ok {
		return nil, fmt.Errorf("the query %s is no goal", text)
	}
	return goal, nil
}

// floundering warns if p would negate or compare a variable of goal that nothing has bound.
func (p program) floundering(goal logic.Term) []Message {
	for _, c := range p.Clauses {
		if test := derive.Flounders(c, goal); test != nil {
			return []Message{{Text: fmt.Sprintf(
				"answers may be wrong or missing, since %s is tested before its variables are bound; give their values in the query", logic.Format(test))}}
		}
	}
	return nil
}

// undefined says that db has no pred, and suggests what may have been meant.
func undefined(db *prove.DB, pred logic.Pred) error {
	var known []string
	for _, p := range db.Preds() {
		known = append(known, p.String())
	}
	hint := ""
	if near, ok := diag.Nearest(pred.String(), known); ok {
		hint = "; did you mean " + near + "?"
	}
	return fmt.Errorf("neither the model nor the background defines %s%s", pred, hint)
}
