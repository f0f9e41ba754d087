package proof

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// maxMisses bounds the failures under one goal that are compared.
	maxMisses = 4096
	// maxInstead is the most answers that are given in place of one that failed.
	maxInstead = 3
	// maxOthers bounds the other rules whose misses are given.
	maxOthers = 8
)

// miss is how near a rule came to proving a goal.
type miss struct {
	derive.Miss
	// met and unmet count the conditions before the one that failed, and from it on.
	met, unmet int
	// depth counts the goals between the rule and that condition.
	depth int
	// below is the nearest miss of the goal that failed, if that was opened, and others those of the other rules for this one.
	below  *miss
	others []*miss
	// unopened means that the goal's rules were not all tried, or only led back to it.
	unopened bool
	node     *Node
}

// nearerMiss puts first a rule that shut out the later ones, then that with the greatest share of its conditions met.
func nearerMiss(a, b *miss) int {
	if a.Committed != b.Committed {
		if a.Committed {
			return -1
		}
		return 1
	}
	return cmp.Or(b.met*a.unmet-a.met*b.unmet, a.unmet-b.unmet, a.depth-b.depth)
}

// missesOf returns the nearest miss of each rule for a goal that skips does not pass over, in the rules' order.
func (t *Tracer) missesOf(goal prove.Value, skips func(*derive.Rule) bool) (nearest []*miss, complete bool) {
	var all []*miss
	recursions := 0
	recursive := func(m derive.Miss) bool { return t.Own(m.Goal) && t.Pred(m.Goal) == t.Pred(goal) }
	complete = t.Walk(goal, derive.Visitor{
		Solve:  t.solve,
		Skips:  skips,
		Proved: func(derive.Attempt) derive.Flow { return derive.NextRule },
		Missed: func(m derive.Miss) derive.Flow {
			if all = append(all, &miss{Miss: m}); recursive(m) {
				recursions++
			}
			if t.charged += goalSteps; len(all) >= maxMisses || t.Spent() {
				return derive.NextRule
			}
			return derive.Next
		},
	})
	for _, m := range all {
		// A recursive call that was not reached is the rest of the problem, and no condition of this step.
		left := slices.DeleteFunc(slices.Clone(m.Left), func(goal logic.Term) bool { p, _ := logic.PredOf(goal); return p == m.Rule.Pred() })
		m.met, m.unmet = len(t.Steps(m.Attempt)), 1+t.weight(left...)
		// Where a recursion can go several ways, to follow one of them would be arbitrary.
		if t.Own(m.Goal) && (recursions < 2 || !recursive(m.Miss)) {
			m.below = t.nearest(m.Goal)
		}
		if m.below != nil && m.below.Rule != nil {
			m.met, m.unmet, m.depth = m.met+m.below.met, m.unmet-1+m.below.unmet, m.below.depth+1
		} else if t.Own(m.Goal) {
			m.unmet++
		}
		if last := len(nearest) - 1; last < 0 || nearest[last].Rule != m.Rule {
			nearest = append(nearest, m)
		} else if nearerMiss(m, nearest[last]) < 0 {
			nearest[last] = m
		}
	}
	return nearest, complete
}

// nearest returns the nearest miss of a goal that fails. It is nil within the search for that same miss, or once the work has run out.
func (t *Tracer) nearest(goal prove.Value) *miss {
	if m, seen := t.misses[goal]; seen || t.Spent() {
		return m
	}
	t.misses[goal] = nil
	misses, complete := t.missesOf(goal, nil)
	best := &miss{unopened: !complete}
	if len(misses) > 0 {
		// A rule that ends in fail could never prove the goal, so it is no loss that it did not apply.
		if hopeful := slices.DeleteFunc(slices.Clone(misses), func(m *miss) bool { return !m.Committed && derive.Forbids(m.Rule.Clause) }); len(hopeful) > 0 {
			misses = hopeful
		}
		best = slices.MinFunc(misses, nearerMiss)
		best.others = slices.DeleteFunc(misses, func(m *miss) bool { return m == best })
	}
	t.misses[goal] = best
	return best
}

// whyNot explains a goal that fails.
func (t *Tracer) whyNot(goal prove.Value) *Node {
	if t.Own(goal) {
		return t.missNode(goal, t.nearest(goal))
	}
	n := &Node{Goal: goal}
	if _, args := t.Split(goal); len(args) > 1 && t.Kind(args[len(args)-1]) != prove.VarKind && t.Predicate(t.Pred(goal)) != nil {
		if answers, all := t.Nearby(goal, maxInstead); all {
			n.Instead = answers
		}
	}
	return n
}

func (t *Tracer) missNode(goal prove.Value, m *miss) *Node {
	switch {
	case m == nil || m.Rule == nil:
		return &Node{Goal: goal, Unopened: m == nil || m.unopened}
	case m.node != nil:
		return m.node
	}
	// Until it is finished it stands unopened, so that a negation within it cannot make a cycle.
	m.node = &Node{Goal: goal, Unopened: true}
	n := &Node{Goal: goal, Rule: m.Rule, Committed: m.Committed && m.Rule.Number < len(t.Outline.Clauses[m.Rule.Pred()])}
	var failed *Node
	if _, negation := t.Denied(m.Goal); negation {
		failed = &Node{Goal: m.Goal, Steps: t.whyEach(m.Because)}
	} else if t.Own(m.Goal) {
		failed = t.missNode(m.Goal, m.below)
	} else {
		failed = t.whyNot(m.Goal)
	}
	n.Steps = append(t.whyEach(t.Steps(m.Attempt)), failed)
	n.Others = t.missNodes(goal, m.others)
	m.node = n
	return n
}

func (t *Tracer) missNodes(goal prove.Value, misses []*miss) (nodes []*Node) {
	for _, m := range misses[:min(len(misses), maxOthers)] {
		nodes = append(nodes, t.missNode(goal, m))
	}
	return nodes
}

func (t *Tracer) whyEach(steps []derive.Step) []*Node {
	nodes := make([]*Node, len(steps))
	for i, s := range steps {
		nodes[i] = t.why(s)
	}
	return nodes
}

// passedOver explains why no rule with a cut before the one used applied to a call.
func (t *Tracer) passedOver(call prove.Value, used *derive.Rule) []*Node {
	if t.Spent() {
		return nil
	}
	misses, _ := t.missesOf(call, func(r *derive.Rule) bool { return r.Number >= used.Number || !r.Cuts })
	return t.missNodes(call, misses)
}
