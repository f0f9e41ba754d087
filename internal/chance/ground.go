package chance

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// maxNodes bounds the ground program to about a gigabyte.
const maxNodes = 1 << 22

// node is an atom of the ground program.
type node struct {
	atom prove.Value
	// The atom holds if one of facts does, or all the atoms of one of bodies.
	facts  []Fact
	bodies [][]*node

	grounded, possible bool
	// undecided is set if the steps ran out before all the bodies under it were found.
	undecided bool
	walk      int // the latest walk that reached it
	// holds has a bit for each of some worlds: those of the sample from word number start on, unless that is listed.
	holds []uint64
	start int
}

func (p *Prover) node(atom prove.Value) *node {
	if !p.db.Ground(atom) {
		atom = p.db.Intern(p.db.Term(atom)) // numbers its variables from 0
	}
	if p.nodes[atom] == nil {
		p.nodes[atom] = &node{atom: atom, facts: p.facts[atom]}
	}
	return p.nodes[atom]
}

// ground adds goal and all that it rests on to the ground program, less the bodies that hold in no world.
func (p *Prover) ground(goal prove.Value) *node {
	root, before := p.node(goal), p.Steps()
	fresh := p.cone([]*node{root}, func(n *node) bool {
		if n.grounded {
			return false
		}
		n.grounded = true
		if n.undecided = p.Steps()-before > p.maxSteps || len(p.nodes) > maxNodes; !n.undecided {
			p.expand(n)
		}
		n.possible = n.facts != nil || n.undecided
		return true
	})
	impossible := func(body []*node) bool {
		return slices.ContainsFunc(body, func(goal *node) bool { return !goal.possible })
	}
	for changed := true; changed; {
		changed = false
		for _, n := range fresh {
			for _, body := range n.bodies {
				undecided := n.undecided || slices.ContainsFunc(body, func(goal *node) bool { return goal.undecided })
				if (!n.possible || undecided != n.undecided) && !impossible(body) {
					n.possible, n.undecided, changed = true, undecided, true
				}
			}
		}
	}
	for _, n := range fresh {
		n.bodies = slices.DeleteFunc(n.bodies, impossible)
	}
	return root
}

// expand finds the ways in which n may hold.
func (p *Prover) expand(n *node) {
	if !p.ruled[p.db.Pred(n.atom)] {
		if n.facts == nil {
			outcome := p.Prove(n.atom)
			if n.undecided = outcome == prove.Undecided; outcome == prove.True {
				n.bodies = [][]*node{nil}
			}
		}
		return
	}
	seen := map[prove.Value]bool{}
	outcome := p.Answers(p.db.Atom(instance), []prove.Value{n.atom, prove.Unbound}, func(args []prove.Value) bool {
		if goals := args[1]; !seen[goals] {
			seen[goals] = true
			_, atoms := p.db.Split(goals)
			body := make([]*node, len(atoms))
			for i, atom := range atoms {
				body[i] = p.node(atom)
			}
			n.bodies = append(n.bodies, body)
		}
		return true
	})
	n.undecided = outcome == prove.Undecided
}

// cone returns the atoms that roots depend on, each after those it needs unless
// they form a cycle. It leaves out, and does not look under, an atom that enter refuses.
func (p *Prover) cone(roots []*node, enter func(*node) bool) (order []*node) {
	p.walks++
	var visit func(n *node)
	visit = func(n *node) {
		if n.walk == p.walks {
			return
		}
		if n.walk = p.walks; !enter(n) {
			return
		}
		for _, body := range n.bodies {
			for _, goal := range body {
				visit(goal)
			}
		}
		order = append(order, n)
	}
	for _, root := range roots {
		visit(root)
	}
	return order
}
