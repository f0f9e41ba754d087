package proof

// A shortest proof is the smallest tree in the AND-OR graph of goals that hold.
// The graph is opened where the best tree still has unopened goals, each counted
// as one step, so when it has none it is the shortest. Cycles do no harm, since
// each goal is opened once and a tree is larger than its parts.

import (
	"slices"

	"github.com/educe-ilp/educe/internal/derive"

	"github.com/educe-ilp/educe/internal/prove"
)

const (
	// unproved is the size of an unopened goal once the work has run out, and endless that of a goal with no tree yet.
	unproved, endless = 1 << 20, 1 << 60
	// maxWays bounds the ways of proving one goal that are compared.
	maxWays = 256
)

// goalNode is a goal of the program that holds, and the ways found of proving it.
type goalNode struct {
	derive.Step
	opened bool
	ways   []way
	best   int
	size   int64
	node   *Node
}

type way struct {
	rule  *derive.Rule
	steps []derive.Step
	below []*goalNode
}

// graph is the goals met under one root, in the order met.
type graph struct {
	*Tracer
	goals []*goalNode
	met   map[*goalNode]bool
	// hoping takes each ground call to a tabled predicate into the graph without asking the prover whether it holds.
	hoping bool
}

// hopeful looks again for a proof, where asking the prover about each goal cost too much, as it does on a large
// graph. Goals that do not hold get no tree, so a finished tree is a proof. Without one the result is nil.
func (t *Tracer) hopeful(s derive.Step) *Node {
	t.goals, t.limit = map[derive.Step]*goalNode{}, t.Work()+8*spareSteps
	root, g := t.goalOf(s), &graph{Tracer: t, met: map[*goalNode]bool{}, hoping: true}
	g.meet(root)
	if g.search(root); root.size >= unproved {
		t.limit = 0
		return nil
	}
	return t.tree(root)
}

func (g *graph) answer(goal prove.Value, yield func(prove.Value) bool) prove.Outcome {
	if g.hoping && g.Ground(goal) && g.Own(goal) && slices.Contains(g.tabled, g.Pred(goal)) {
		yield(goal)
		return prove.True
	}
	return g.solve(goal, yield)
}

func (t *Tracer) goalOf(s derive.Step) *goalNode {
	if t.pure {
		s.Call, s.Answer = s.Goal, s.Goal
	}
	if t.goals[s] == nil {
		t.goals[s] = &goalNode{Step: s}
	}
	return t.goals[s]
}

// why explains a step that holds.
func (t *Tracer) why(s derive.Step) *Node {
	if denied, ok := t.Denied(s.Goal); ok && t.Own(denied) {
		return &Node{Goal: s.Goal, Outcome: prove.True, Steps: []*Node{t.whyNot(denied)}}
	} else if !t.Own(s.Goal) {
		return &Node{Goal: s.Goal, Outcome: prove.True}
	}
	root := t.goalOf(s)
	if root.node == nil {
		g := &graph{Tracer: t, met: map[*goalNode]bool{}}
		g.meet(root)
		g.search(root)
	}
	return t.tree(root)
}

func (g *graph) meet(n *goalNode) {
	for todo := []*goalNode{n}; len(todo) > 0; todo = todo[1:] {
		if n := todo[0]; !g.met[n] {
			g.met[n], g.goals = true, append(g.goals, n)
			for _, w := range n.ways {
				todo = append(todo, w.below...)
			}
		}
	}
}

func (g *graph) search(root *goalNode) {
	for next := 0; !g.Spent(); {
		g.measure(1)
		tips := unopened(root, map[*goalNode]bool{})
		if len(tips) == 0 {
			return
		}
		for _, n := range tips {
			g.open(n)
		}
		// Opening more in the order met pays for the next measuring.
		for quota := len(g.goals) / 4; quota > 0 && next < len(g.goals); next++ {
			if !g.goals[next].opened {
				g.open(g.goals[next])
				quota--
			}
		}
	}
	g.measure(unproved)
}

// open finds the ways of proving n. It may find none, as when a rule needs a constraint or a side effect to carry between its literals.
func (g *graph) open(n *goalNode) {
	if g.Spent() {
		return
	}
	n.opened = true
	g.charged += goalSteps
	shortest := unproved // of the ways that call nothing of the program
	g.Walk(n.Call, derive.Visitor{
		Solve: g.answer,
		Skips: func(r *derive.Rule) bool { return g.pure && !r.Branches && len(r.Body) >= shortest },
		Proved: func(a derive.Attempt) derive.Flow {
			if g.charged += goalSteps; g.Head(a) == n.Answer {
				w := way{rule: a.Rule, steps: g.Steps(a)}
				for _, s := range w.steps {
					if g.Own(s.Goal) {
						w.below = append(w.below, g.goalOf(s))
						g.meet(g.goalOf(s))
					}
				}
				if n.ways = append(n.ways, w); w.below == nil && !a.Rule.Branches {
					shortest = min(shortest, len(w.steps))
					return derive.NextRule
				}
			}
			if len(n.ways) == maxWays || g.Spent() {
				return derive.Stop
			}
			return derive.Next
		},
	})
}

// measure finds the smallest tree under each goal, given the size of an unopened one.
func (g *graph) measure(stub int64) {
	for _, n := range g.goals {
		switch {
		case n.node != nil: // its tree has been chosen
		case !n.opened:
			n.size = stub
		case n.ways == nil:
			n.size = unproved
		default:
			n.size, n.best = endless, -1
		}
	}
	for changed := true; changed; {
		changed = false
		for _, n := range slices.Backward(g.goals) {
			for i, w := range n.ways {
				size := int64(1 + len(w.steps) - len(w.below))
				for _, below := range w.below {
					size = min(size+below.size, endless)
				}
				if size < n.size && n.node == nil {
					n.size, n.best, changed = size, i, true
				}
			}
		}
	}
}

// chosen returns the way of the smallest tree under n, or nil if it has none.
func (n *goalNode) chosen() *way {
	if n.ways == nil || n.best < 0 {
		return nil
	}
	return &n.ways[n.best]
}

func unopened(n *goalNode, seen map[*goalNode]bool) (tips []*goalNode) {
	if seen[n] || n.node != nil {
		return nil
	} else if seen[n] = true; !n.opened {
		return []*goalNode{n}
	}
	if w := n.chosen(); w != nil {
		for _, below := range w.below {
			tips = append(tips, unopened(below, seen)...)
		}
	}
	return tips
}

// tree makes the Nodes of the smallest tree under n. It fixes the whole shape
// before it explains any negation, which may open more of the graph.
func (t *Tracer) tree(n *goalNode) *Node {
	var later []func()
	var build func(n *goalNode) *Node
	build = func(n *goalNode) *Node {
		if n.node != nil {
			return n.node
		}
		w := n.chosen()
		node := &Node{Goal: n.Goal, Outcome: prove.True, Unopened: w == nil}
		if n.node = node; w == nil {
			return node
		}
		node.Rule, node.Steps = w.rule, make([]*Node, len(w.steps))
		for i, s := range w.steps {
			if t.Own(s.Goal) {
				node.Steps[i] = build(t.goalOf(s))
			} else {
				later = append(later, func() { node.Steps[i] = t.why(s) })
			}
		}
		if slices.ContainsFunc(t.Outline.Clauses[w.rule.Pred()][:w.rule.Number-1], derive.Cuts) {
			later = append(later, func() { node.Others = t.passedOver(n.Call, w.rule) })
		}
		return node
	}
	root := build(n)
	for _, fill := range later {
		fill()
	}
	return root
}
