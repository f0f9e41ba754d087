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

// draw picks some of the different examples of a target, by their places among all the examples.
func (m *maker) draw(r runner, target logic.Pred, examples []prove.Value) (drawn []*candidate) {
	seen, taken := map[prove.Value]bool{}, map[string]int{}
	for _, i := range m.random.Perm(len(examples)) {
		key, goal := yes, examples[i]
		if i >= len(r.Task.Pos) {
			key = no
		}
		if r.Task.Background.Pred(goal) == target && !seen[goal] && taken[key] < sampled*m.Items {
			seen[goal], taken[key] = true, taken[key]+1
			drawn = append(drawn, &candidate{Item: design.Item{Key: design.List{key}}, index: i})
		}
	}
	return drawn
}

func (m *maker) topic(r runner, words *wording.Writer, target logic.Pred, examples []prove.Value) topic {
	db, model, scene := r.Task.Background, r.machine(r.Program.Program), newScenery(r, target)
	t := topic{Concept: design.Concept{Name: string(target.Name)}, general: scene.general(words)}
	drawn := m.draw(r, target, examples)
	crowded := 0
	for _, c := range drawn {
		if len(scene.around(examples[c.index], true)) > fewFacts {
			crowded++
		}
	}
	for _, c := range drawn {
		goal, before := examples[c.index], model.Steps()
		outcome, facts := model.Prove(goal), scene.around(goal, 2*crowded < len(drawn))
		if outcome == prove.Undecided || !scene.suffice(facts, goal, outcome) {
			continue
		}
		c.misfit, c.effort = answerOf(outcome) != c.Key[0], float64(model.Steps()-before)+float64(len(facts))
		c.Question, c.Options = "Is this so: "+words.Atom(db.Term(goal))+"?", design.List{yes, no}
		if slices.ContainsFunc(scene.tables(), func(table *prove.Predicate) bool { return !scene.isCommon(table) }) {
			c.Text = "Nothing is known of this case."
		}
		for _, fact := range facts {
			c.Text, c.Facts = "The facts of this case:", append(c.Facts, words.Atom(db.Term(fact)))
		}
		t.pool = append(t.pool, c)
	}
	if left := len(drawn) - len(t.pool); left > 0 {
		m.warn("%d of %d examples of %s are left out, since a list of up to %d facts does not settle them", left, len(drawn), t.Name, maxFacts)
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
	// A positive is matched with others that the same clause proves.
	for i, clause := range slices.Backward(r.Clauses) {
		if clause.Pred() != target {
			continue
		}
		alone := r.machine(r.Extended(logic.Program{Clauses: []logic.Clause{{Head: logic.New("$alone", clause.Head), Body: clause.Body}}}))
		for _, c := range t.pool {
			if c.Key[0] == yes && alone.Prove(db.Compound(db.Atom("$alone"), examples[c.index])) == prove.True {
				c.rule = i
			}
		}
	}
	return t
}

func answerOf(o prove.Outcome) string {
	if o == prove.True {
		return yes
	}
	return no
}
