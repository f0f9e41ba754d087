package wording

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/explain"
)

// List puts the decision list of m into words: all of it, or, if c is not nil, the rule that decides that case.
func List(m *decision.Model, c *explain.Case) *explain.Explanation {
	e := &explain.Explanation{Form: explain.AsRules, Headline: "The first rule that fits a row decides " + m.Target.Name + ".",
		Quality: explain.Quality{Fidelity: 1, FidelityOf: "these rules are the model", Stability: 1, Size: m.List.Size()}}
	for _, r := range m.List.Rules {
		e.Rules = append(e.Rules, explain.Rule{Conditions: r.Words(m.Schema), Conclusion: m.Target.Name + " is " + r.Class})
	}
	e.Rules = append(e.Rules, explain.Rule{Conditions: []string{}, Conclusion: m.Target.Name + " is " + m.List.Default})
	if c != nil {
		fired := aboutRow(e, m, *c)
		if fired < len(m.List.Rules) {
			e.Rules, e.Quality.Size = e.Rules[fired:fired+1], decision.List{Rules: m.List.Rules[fired : fired+1]}.Size()
		}
	}
	return e
}

// aboutRow says in e which rule decides a case, and returns its index.
func aboutRow(e *explain.Explanation, m *decision.Model, c explain.Case) int {
	fired := int(m.List.Fire(c.Row)[0])
	e.Subject, e.Answer, e.Quality.Cost = fmt.Sprintf("row %d", c.Number), m.List.Class(fired), 1
	reason := fmt.Sprintf("rule %d is the first that fits", fired+1)
	if fired == len(m.List.Rules) {
		reason = "no rule fits, and that is the default"
	}
	e.Headline = fmt.Sprintf("For row %d, %s is %s: %s.", c.Number, m.Target.Name, e.Answer, reason)
	return fired
}

// Row says why the decision list of m gives a case its class, and why not some
// other: the one named, or, if that is empty, the one whose rule came nearest.
func Row(m *decision.Model, c explain.Case, other string) *explain.Explanation {
	e := &explain.Explanation{Form: explain.AsProof, Quality: explain.Quality{Fidelity: 1, FidelityOf: "each condition was tested on the row", Stability: 1}}
	fired, rules := aboutRow(e, m, c), m.List.Rules
	if fired < len(rules) {
		steps, _ := conditions(m, rules[fired], c)
		e.Steps = append(e.Steps, explain.Step{Text: fmt.Sprintf("Rule %d, which gives %s, fits:", fired+1, e.Answer), Steps: steps})
	}
	if other == e.Answer {
		other = ""
	}
	var nearest explain.Step
	least := [2]int{-1, 0} // conditions that fail, and less those that hold
	for i, r := range rules {
		if other == "" && (i >= fired || r.Class == e.Answer) || other != "" && r.Class != other {
			continue
		}
		steps, failed := conditions(m, r, c)
		if least[0] < 0 || cmp.Or(failed-least[0], failed-len(steps)-least[1]) < 0 {
			least, nearest = [2]int{failed, failed - len(steps)}, explain.Step{Text: fmt.Sprintf("Rule %d came nearest to giving %s:", i+1, r.Class), Steps: steps}
			if failed == 0 {
				nearest.Text = fmt.Sprintf("Rule %d would give %s, but comes after rule %d:", i+1, r.Class, fired+1)
			}
		}
	}
	if least[0] >= 0 {
		e.Steps = append(e.Steps, nearest)
	} else if other == m.List.Default {
		e.Notes = append(e.Notes, fmt.Sprintf("%s is %s only where no rule fits.", m.Target.Name, other))
	} else if other != "" {
		e.Notes = append(e.Notes, "No rule gives "+other+".")
	}
	e.Quality.Size = explain.Leaves(e.Steps)
	return e
}

// conditions tests each condition of r on a row, and counts those that fail.
func conditions(m *decision.Model, r decision.Rule, row explain.Case) (steps []explain.Step, failed int) {
	for _, c := range r.Conditions {
		column := row.Row.Column(c.Column)
		step := explain.Step{Text: c.Words(m.Schema.Field(c.Column)), Verdict: explain.Holds}
		cell := cmp.Or(column.Text(0), "missing")
		if statement := column.Statement(cell); statement != "" {
			if step.Text = statement; !c.Test(column)(0) {
				step.Verdict, step.Text = explain.Fails, statement+"; the rule needs the opposite"
				failed++
			}
		} else if !c.Test(column)(0) {
			step.Verdict = explain.Fails
			step.Text = c.Column + " is " + cell + "; the rule needs it to be " + strings.TrimPrefix(step.Text, c.Column+" is ")
			failed++
		} else if step.Text != c.Column+" is "+cell {
			step.Text += " (it is " + cell + ")"
		}
		for _, text := range row.Evidence[c.Column] {
			step.Steps = append(step.Steps, explain.Step{Text: text})
		}
		steps = append(steps, step)
	}
	return steps, failed
}
