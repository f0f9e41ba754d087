package compose

import (
	"errors"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/study/design"
)

// The answers to a question about a goal.
const (
	yes = "Yes"
	no  = "No"
)

// sampled is the most examples of one concept and one answer that are looked at, for each item wanted.
const sampled = 40

// inWords makes a study that asks whether each example holds, and lists the facts that bear on it.
func (m *maker) inWords(r runner) (*Result, error) {
	if len(r.Task.Neg) == 0 {
		return nil, errors.New("a study needs negative examples too; add some, or take all that is not listed as negative with --closed-world")
	}
	words, err := wording.New(r.Program.Program, r.Task)
	if err != nil {
		return nil, err
	}
	var targets []logic.Pred
	for _, example := range r.Task.Pos {
		if p := r.Task.Background.Pred(example); r.defines(p) && !slices.Contains(targets, p) {
			targets = append(targets, p)
		}
	}
	if targets == nil {
		return nil, errors.New("the model has no rule for the positive examples of this task")
	}
	examples := slices.Concat(r.Task.Pos, r.Task.Neg)
	var topics []topic
	for _, target := range targets {
		topics = append(topics, m.topic(r, words, target, examples))
	}
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if m.Forms == nil {
		m.Forms = []string{string(explain.AsProof)}
	}
	return m.assemble(topics, func(form string, about *candidate) (*explain.Explanation, error) {
		switch whole := form == string(explain.AsRules); {
		case about == nil && (whole || form == string(explain.AsProof)):
			return r.Explain(string(explain.AsRules), "")
		case about == nil || whole:
			return nil, nil
		}
		return r.Explain(form, logic.Format(r.Task.Background.Term(examples[about.index])))
	})
}

func (m *maker) topic(r runner, words *wording.Writer, target logic.Pred, examples []prove.Value) topic {
	t, db := topic{Concept: design.Concept{Name: string(target.Name)}}, r.Task.Background
	model, scene, taken := r.machine(r.Program.Program), newScenery(r, target), map[string]int{}
	seen, hidden := map[prove.Value]bool{}, 0
	for _, i := range m.random.Perm(len(examples)) {
		key, goal := yes, examples[i]
		if i >= len(r.Task.Pos) {
			key = no
		}
		if db.Pred(goal) != target || seen[goal] || taken[key] == sampled*m.Items {
			continue
		}
		seen[goal] = true
		taken[key]++
		before := model.Steps()
		outcome := model.Prove(goal)
		facts, enough := scene.around(goal, outcome)
		if outcome == prove.Undecided || !enough {
			hidden++
			continue
		}
		c := &candidate{Item: design.Item{Key: design.List{key}}, misfit: answerOf(outcome) != key, effort: float64(model.Steps()-before) + float64(len(facts)), index: i}
		c.Question, c.Options = "Is this so: "+words.Atom(db.Term(goal))+"?", design.List{yes, no}
		for _, fact := range facts {
			c.Facts = append(c.Facts, words.Atom(db.Term(fact)))
		}
		if c.Facts != nil {
			c.Text = "The facts of this case:"
		}
		t.pool = append(t.pool, c)
	}
	if hidden > 0 {
		m.warn("%d of the %d examples of %s that were tried are left out, since %d facts around them do not settle the answer", hidden, len(seen), t.Name, maxFacts)
	}
	for _, cond := range r.conditions(target) {
		text := words.Conditions(r.Clauses[cond.clause])[cond.literal]
		if !slices.Contains(t.Conditions, text) {
			t.Conditions = append(t.Conditions, text)
		}
		weaker := r.without(cond)
		for _, c := range t.pool {
			if outcome := weaker.Prove(examples[c.index]); outcome != prove.Undecided && weaker.LastError() == nil {
				c.trap(slices.Index(t.Conditions, text), answerOf(outcome))
			}
		}
	}
	// A positive is set against others that the same clause proves.
	for i, clause := range slices.Backward(r.Clauses) {
		if clause.Pred() == target {
			alone := logic.Clause{Head: logic.New("$alone", clause.Head), Body: clause.Body}
			machine := r.machine(r.Extended(logic.Program{Clauses: []logic.Clause{alone}}))
			for _, c := range t.pool {
				if c.Key[0] == yes && machine.Prove(db.Compound(db.Atom("$alone"), examples[c.index])) == prove.True {
					c.rule = i
				}
			}
		}
	}
	t.help = scene.general(words)
	return t
}

func answerOf(o prove.Outcome) string {
	if o == prove.True {
		return yes
	}
	return no
}
