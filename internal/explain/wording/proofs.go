package wording

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/proof"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// A list of more than longList steps keeps so many at its start and its end.
	longList, firstSteps, lastSteps = 14, 6, 4
	// maxLines is the steps after which no goal that holds is opened, and maxDepth how deeply any is.
	maxLines, maxDepth = 40, 6
	// shownOthers is how many other rules get a line.
	shownOthers = 4
)

// telling is the state of one explanation of goals.
type telling struct {
	*Writer
	ctx      context.Context
	maxSteps int64
	tracer   *proof.Tracer
	// background has a tracer for each of its predicates that has been met, or nil for one that stays closed.
	background map[logic.Pred]*proof.Tracer
	things     things
	e          *explain.Explanation
	lines      int
	opened     map[logic.Pred]bool
	// told holds the primitives that this side has already said to hold.
	told map[prove.Value]bool
	// failed is the innermost condition that the latest nearest miss failed on.
	failed string
}

func (w *Writer) tell(ctx context.Context, form explain.Form, maxSteps int64) (*telling, error) {
	if w.task == nil || w.task.Background == nil {
		return nil, errors.New("a proof needs the task that holds the background")
	}
	return &telling{Writer: w, ctx: ctx, maxSteps: maxSteps, background: map[logic.Pred]*proof.Tracer{}, tracer: proof.New(ctx, w.task.Background, w.program, maxSteps), e: &explain.Explanation{
		Form: form, Quality: explain.Quality{Fidelity: 1, FidelityOf: "the prover checked every step", Stability: 1}}}, nil
}

// Why explains why a goal holds, by a shortest proof, or why it does not, by the rule that came nearest.
func (w *Writer) Why(ctx context.Context, goal logic.Term, maxSteps int64) (*explain.Explanation, error) {
	t, err := w.tell(ctx, explain.AsProof, maxSteps)
	if err != nil {
		return nil, err
	}
	n := t.trace(t.tracer.Intern(goal))
	t.e.Subject, t.e.Answer = logic.Format(goal), answerOf(n)
	t.e.Headline = [...]string{prove.False: "No: ", prove.True: "Yes: ", prove.Undecided: "It is undecided whether "}[n.Outcome] + t.claim(n) + "."
	t.e.Steps = t.account(n)
	return t.finish(), nil
}

// Contrast sets the proof of one goal beside the nearest miss of another. With
// a nil foil it looks for a goal that differs little and gets the other answer.
func (w *Writer) Contrast(ctx context.Context, goal, foil logic.Term, maxSteps int64) (*explain.Explanation, error) {
	t, err := w.tell(ctx, explain.AsContrast, maxSteps)
	if err != nil {
		return nil, err
	}
	first := t.trace(t.tracer.Intern(goal))
	var other prove.Value
	if foil != nil {
		other = t.tracer.Intern(foil)
	} else if other = t.tracer.Foil(first, slices.Concat(w.task.Neg, w.task.Pos)); other != prove.Unbound {
		foil = t.tracer.Term(other)
	} else {
		return nil, fmt.Errorf("no goal like %.80s was found that gets the other answer; name one with --against", logic.Format(goal))
	}
	second := t.trace(other)
	claims := [2]string{t.claim(first), t.claim(second)}
	t.e.Subject, t.e.Answer, t.e.Steps = logic.Format(goal), answerOf(first), t.side(first, claims[0])
	t.e.Foil = &explain.Foil{Subject: logic.Format(foil), Answer: answerOf(second), Steps: t.side(second, claims[1])}
	switch {
	case first.Outcome == prove.Undecided || second.Outcome == prove.Undecided:
		t.e.Headline = "The two cannot be contrasted, as one is undecided."
	case first.Outcome == second.Outcome:
		t.e.Headline = "There is no contrast: " + claims[0] + ", and " + claims[1] + "."
	case t.failed == "":
		t.e.Headline = "The difference: " + claims[0] + ", but " + claims[1] + "."
	default:
		t.e.Headline = "The difference: " + t.failed + "."
	}
	return t.finish(), nil
}

func answerOf(n *proof.Node) string {
	return [...]string{prove.False: "false", prove.True: "true", prove.Undecided: "undecided"}[n.Outcome]
}

func (t *telling) trace(goal prove.Value) *proof.Node {
	n, failure := t.tracer.Trace(goal)
	if failure != nil {
		t.e.Warnings = append(t.e.Warnings, *failure)
	} else if n.Outcome == prove.Undecided {
		t.e.Warnings = append(t.e.Warnings, diag.Message{Text: "the proof was cut short; if the program ends, allow more with --max-steps"})
	} else if note := "Tracing reached its limit, so a shorter proof or a nearer miss may exist."; t.tracer.Spent() && !slices.Contains(t.e.Notes, note) {
		t.e.Notes = append(t.e.Notes, note)
	}
	if n.Outcome == prove.False {
		t.warnOfSpelling(goal)
	}
	return t.downToFacts(n)
}

func (t *telling) finish() *explain.Explanation {
	t.e.Things, t.e.Quality.Size, t.e.Quality.Cost = t.things.list, explain.Leaves(t.e.Steps), t.tracer.Work()
	if t.e.Foil != nil {
		t.e.Quality.Size += explain.Leaves(t.e.Foil.Steps)
	}
	return t.e
}

// claim says what the prover found of a goal.
func (t *telling) claim(n *proof.Node) string {
	goal := t.tracer.Term(n.Goal)
	denied, negation := derive.Negated(goal)
	if _, isControl := t.sayControl(cmp.Or(denied, goal), &things{inline: true}); !isControl {
		return t.say(goal, n.Outcome == prove.False, &t.things)
	} else if negation && n.Outcome == prove.False && len(n.Steps) > 0 {
		var witnesses []string
		for _, s := range n.Steps {
			witnesses = append(witnesses, t.claim(s))
		}
		return english.Series(witnesses, "and")
	}
	goal, letters := lettered(goal)
	if denied, _ := derive.Negated(goal); negation && letters != nil && n.Outcome == prove.True {
		return "there is no " + english.Series(letters, "and") + " such that " + t.say(denied, false, &t.things)
	}
	return t.say(goal, n.Outcome == prove.False, &t.things)
}

// side is one half of a contrast: a heading, and the steps that bear it out.
func (t *telling) side(n *proof.Node, claim string) []explain.Step {
	t.lines, t.opened, t.told = 0, map[logic.Pred]bool{}, map[prove.Value]bool{}
	if n.Outcome == prove.Undecided {
		return []explain.Step{t.step(n, "it is undecided whether "+claim)}
	}
	heading := t.step(n, "Why "+claim+":")
	if heading.Verdict, heading.Steps = "", t.under(n, 0); heading.Steps == nil {
		heading.Steps = []explain.Step{t.step(n, t.bare(n))}
	}
	return []explain.Step{heading}
}

// bare says how a goal with no steps is known.
func (t *telling) bare(n *proof.Node) string {
	switch {
	case n.Unopened:
		return "the prover finds so, but its steps could not be traced"
	case n.Outcome == prove.True && n.Rule != nil:
		return "the program states it"
	case n.Outcome == prove.True:
		return "the background gives it"
	case t.tracer.Own(n.Goal):
		return "no rule of the program is about such a case"
	}
	return "the background does not give it"
}

// account returns the steps for a goal that is explained alone.
func (t *telling) account(n *proof.Node) []explain.Step {
	if n.Outcome == prove.Undecided {
		return nil
	}
	steps := t.side(n, "")
	rules := len(t.outline.Clauses[t.tracer.Pred(n.Goal)])
	switch heading := &steps[0]; {
	case len(n.Steps) == 0 && len(n.Others) == 0:
		return heading.Steps
	case n.Outcome == prove.True:
		heading.Text = "Because:"
	case n.Committed:
		heading.Text = "A rule applies that shuts out the later ones:"
	case rules > 1:
		heading.Text = fmt.Sprintf("Of its %d rules, this came nearest:", rules)
	default:
		heading.Text = "This is as near as its rule comes:"
	}
	if n.Outcome == prove.True || len(n.Others) == 0 {
		return steps
	}
	others := explain.Step{Text: "Where the other rules stop:"}
	for _, other := range n.Others[:min(len(n.Others), shownOthers)] {
		flat := t.flatten(other)
		if step := t.leaf(flat[len(flat)-1]); !slices.ContainsFunc(others.Steps, func(s explain.Step) bool { return s.Text == step.Text }) && !t.said(step.Text, steps) {
			step.Source, others.Steps = other.Rule.Place.String(), append(others.Steps, step)
		}
	}
	if others.Steps == nil {
		return steps
	}
	return append(steps, others)
}

func (t *telling) said(text string, steps []explain.Step) bool {
	return slices.ContainsFunc(steps, func(s explain.Step) bool { return s.Text == text || t.said(text, s.Steps) })
}

func (t *telling) step(n *proof.Node, text string) explain.Step {
	s := explain.Step{Text: text, Goal: logic.Format(t.tracer.Term(n.Goal)),
		Verdict: [...]explain.Verdict{prove.False: explain.Fails, prove.True: explain.Holds, prove.Undecided: explain.Undecided}[n.Outcome]}
	if n.Rule != nil {
		s.Source = n.Rule.Place.String()
	}
	return s
}

// flatten lists the steps under n, with those of each invented predicate and of
// each recursive call in its place. A step that holds is listed once.
func (t *telling) flatten(n *proof.Node) (flat []*proof.Node) {
	own, seen := t.tracer.Pred(n.Goal), map[prove.Value]bool{}
	var add func(*proof.Node)
	add = func(n *proof.Node) {
		if n.Outcome == prove.True {
			flat = append(flat, n.Others...)
		}
		for _, s := range n.Steps {
			pred := t.tracer.Pred(s.Goal)
			switch {
			case s.Outcome == prove.True && (seen[s.Goal] || pred == logic.Pred{Name: "=", Arity: 2}):
			case s.Rule != nil && (t.hidden(pred) || t.outline.Stock(pred)):
				seen[s.Goal] = true
				add(s)
			case pred == own && len(s.Steps) > 0:
				// The call itself is said only where the steps would not show it: its result is used later, or it is all that its rule does.
				seen[s.Goal] = true
				alone := &proof.Node{Goal: s.Goal, Outcome: s.Outcome}
				if len(n.Steps) == 1 {
					flat = append(flat, alone)
				}
				if add(s); s != n.Steps[len(n.Steps)-1] {
					flat = append(flat, alone)
				}
			default:
				seen[s.Goal], flat = true, append(flat, s)
			}
		}
	}
	add(n)
	return flat
}

// under words the steps under n, and sums up the middle of a long list.
func (t *telling) under(n *proof.Node, depth int) (steps []explain.Step) {
	flat := t.flatten(n)
	turn, remark := t.departure(flat)
	var skipped []*proof.Node
	t.lines += min(len(flat), longList)
	for i, s := range flat {
		if len(flat) > longList && i >= firstSteps && i < len(flat)-lastSteps && i != turn {
			skipped = append(skipped, s)
			continue
		} else if skipped != nil {
			steps, skipped = append(steps, t.summary(skipped)), nil
		}
		if n.Outcome == prove.True && s.Outcome == prove.False && s.Rule != nil {
			steps = append(steps, t.passedOver(s))
			continue
		}
		if s.Outcome == prove.True && depth == 0 && t.told[s.Goal] || len(flat) > 1 && s.Outcome == prove.True && t.phraseOf(t.tracer.Term(s.Goal)).trivial {
			continue
		}
		t.told[s.Goal] = true
		step := t.leaf(s)
		if i == turn {
			step.Text += remark
		}
		if s.Outcome == prove.False && n.Outcome == prove.False {
			t.failed = step.Text
		}
		pred := t.tracer.Pred(s.Goal)
		if depth < maxDepth && (s.Outcome == prove.False || t.lines < maxLines && !(t.opened[pred] && len(flat) > lastSteps)) {
			t.opened[pred] = true
			step.Steps = t.beneath(s, depth+1)
		}
		steps = append(steps, step)
	}
	return steps
}

// beneath words what bears out a step. What a negation denies has been said with it, so only its own steps follow.
func (t *telling) beneath(s *proof.Node, depth int) []explain.Step {
	if _, negation := t.tracer.Denied(s.Goal); !negation && s.Steps == nil {
		return t.under(t.downToFacts(s), depth)
	} else if !negation {
		return t.under(s, depth)
	}
	failed := t.failed
	defer func() { t.failed = failed }()
	var steps []explain.Step
	for _, inner := range s.Steps {
		steps = append(steps, t.under(inner, depth)...)
	}
	return steps
}

// passedOver says why an earlier rule, which would have shut out the one used, did not apply.
func (t *telling) passedOver(miss *proof.Node) explain.Step {
	flat := t.flatten(miss)
	failed := flat[len(flat)-1]
	step := t.leaf(failed)
	step.Text += ", so an earlier rule does not apply"
	step.Verdict, step.Goal, step.Source = explain.Holds, logic.Format(logic.New(`\+`, t.tracer.Term(failed.Goal))), miss.Rule.Place.String()
	return step
}

// leaf words one step by itself.
func (t *telling) leaf(n *proof.Node) explain.Step {
	goal := t.tracer.Term(n.Goal)
	var text string
	if _, negation := derive.Negated(goal); negation && n.Outcome == prove.False && len(n.Steps) == 1 {
		text = t.claim(n.Steps[0])
	} else {
		text = t.claim(n)
	}
	_, templated := t.templateFor(goal, false)
	p, args := t.phraseOf(goal), logic.Args(goal)
	if _, negation := derive.Negated(goal); negation && n.Outcome == prove.False {
		text += ", which the rule forbids"
	} else if n.Unopened && n.Outcome == prove.True {
		text += " (not traced further)"
	} else if n.Outcome == prove.True && templated == nil && p.changes && t.things.nounOf(args[0]) != "" {
		if list := changes(args[0], args[1]); len(list) > 0 && len(list) <= fewChanges && !strings.HasPrefix(spell(args[0]), "[") {
			text += " (" + strings.Join(list, "; ") + ")"
		}
	}
	if len(n.Instead) == 0 {
		return t.step(n, text)
	}
	var others []string
	if templated != nil || !p.valued && !p.changes && p.role == "" {
		for _, answer := range n.Instead {
			others = append(others, t.say(t.tracer.Term(answer), false, &t.things))
		}
		if templated != nil || len(others) == 1 {
			text += "; instead, " + english.Series(others, "and")
		}
		return t.step(n, text)
	}
	for _, answer := range n.Instead {
		others = append(others, t.things.name(lastOf(t.tracer.Term(answer)), t.placeOf(t.tracer.Pred(n.Goal), p, len(args)-1)))
	}
	switch series := english.Series(others, "and"); {
	case p.valued:
		text += ", but " + series
	case p.changes:
		text += ", only to " + series
	default:
		text += ", only " + series
	}
	return t.step(n, text)
}

func lastOf(goal logic.Term) logic.Term {
	if args := logic.Args(goal); args != nil {
		return args[len(args)-1]
	}
	return goal
}

// departure finds, where a sequence of steps ends in one result and not the one
// asked for, the first step that made the part in which they differ. It returns -1 if there is none.
func (t *telling) departure(flat []*proof.Node) (int, string) {
	if len(flat) < 3 || len(flat[len(flat)-1].Instead) != 1 {
		return -1, ""
	}
	end := flat[len(flat)-1]
	asked, made := lastOf(t.tracer.Term(end.Goal)), lastOf(t.tracer.Term(end.Instead[0]))
	path, _ := clash(asked, made)
	if len(path) == 0 {
		return -1, ""
	}
	// It is the start of the last run of steps whose results have that part.
	part, turn := spell(partAt(made, path)), len(flat)-1
	for i := turn - 1; i >= 0 && len(flat)-i < maxLines*maxLines; i-- {
		here := partAt(lastOf(t.tracer.Term(flat[i].Goal)), path)
		if here == nil || spell(here) != part {
			break
		}
		turn = i
	}
	return turn, fmt.Sprintf(". Here the answer goes wrong: this step gives %s where the answer has %s",
		shortened(part, longTerm), shortened(spell(partAt(asked, path)), longTerm))
}

// summary counts steps by predicate.
func (t *telling) summary(skipped []*proof.Node) explain.Step {
	var order, parts []string
	counts := map[string]int{}
	for _, n := range skipped {
		name := t.tracer.Pred(n.Goal).Name
		label := cmp.Or(t.labels[name], strings.Join(words(string(name)), " "), string(name))
		if name == `\+` {
			label = "not"
		}
		if counts[label]++; counts[label] == 1 {
			order = append(order, label)
		}
	}
	if len(order) == 1 {
		return explain.Step{Text: fmt.Sprintf("… %s of %s", english.Count(len(skipped), "more step"), quoted(order[0]))}
	}
	for _, label := range order[:min(len(order), fewChanges)] {
		parts = append(parts, fmt.Sprintf("%d of %s", counts[label], quoted(label)))
	}
	if len(order) > fewChanges {
		parts = append(parts, "others")
	}
	return explain.Step{Text: fmt.Sprintf("… %s: %s", english.Count(len(skipped), "more step"), english.Series(parts, "and"))}
}
