package wording

// The rules of a table that a person has edited beyond a decision list are explained as the Prolog that they are.

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

func tableWriter(m *decision.Model, t *task.Task) (*Writer, error) {
	row, column, value := logic.Var("Row"), logic.Var("C"), logic.Var("V")
	says := func(goal logic.Term, text string) logic.Term { return logic.New("says", goal, logic.String(text)) }
	cell, prediction := logic.New("cell", row, column, value), logic.New("prediction", row, value)
	target := strings.NewReplacer("{", "(", "}", ")").Replace(m.Target.Name)
	p := m.Program
	p.Notes = append(slices.Clip(p.Notes),
		says(cell, "{C} is {V}"), says(logic.New(`\+`, cell), "{C} is not {V}"),
		says(prediction, target+" is {V}"), says(logic.New(`\+`, prediction), target+" is not {V}"))
	return New(p, t)
}

// Edited puts the whole of such rules into words.
func Edited(m *decision.Model) (*explain.Explanation, error) {
	w, err := tableWriter(m, nil)
	if err != nil {
		return nil, err
	}
	e := w.Program()
	e.Headline, e.Notes = "The first rule that fits a row decides "+m.Target.Name+".", nil
	return e, nil
}

// EditedRow proves the class that such rules give a case, or, if another is named, says why it is not that one.
func EditedRow(ctx context.Context, m *decision.Model, c explain.Case, other string, maxSteps int64) (*explain.Explanation, error) {
	db := prove.NewDB()
	db.Declare(logic.Pred{Name: "cell", Arity: 3}, diag.Place{})
	for fact := range decision.Facts(c.Row, c.Number) {
		db.Add(fact)
	}
	verdicts, err := m.Predict(ctx, c.Row, maxSteps)
	if err != nil {
		return nil, err
	}
	w, err := tableWriter(m, &task.Task{Background: db})
	if err != nil {
		return nil, err
	}
	var class logic.Term = logic.Var("Class")
	if other != "" && other != verdicts[0].Class {
		class = table.LevelTerm(other)
	}
	e, err := w.Why(ctx, logic.New("prediction", logic.Int(c.Number), class), maxSteps)
	if err != nil {
		return nil, err
	}
	if !logic.IsVar(class) && e.Answer == "true" {
		e.Notes = append(e.Notes, "These rules could give "+other+", but an earlier answer comes first.")
	}
	e.Subject, e.Answer = fmt.Sprintf("row %d", c.Number), verdicts[0].Class
	if e.Headline = fmt.Sprintf("For row %d, %s is %s.", c.Number, m.Target.Name, e.Answer); e.Answer == "" {
		e.Headline = fmt.Sprintf("For row %d, no rule fits.", c.Number)
	}
	return e, nil
}
