package chance

import (
	"context"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// Background is a database with uncertain facts. Goroutines may share it.
type Background struct {
	// possible holds every fact that has any chance.
	possible *prove.DB
	facts    map[prove.Value][]Fact
	preds    []logic.Pred
}

// NewBackground adds facts to db. Any of them that db already holds becomes uncertain.
func NewBackground(db *prove.DB, facts []Fact) *Background {
	b := &Background{facts: map[prove.Value][]Fact{}}
	var all logic.Program
	for _, f := range facts {
		if b.facts[f.Atom] == nil && f.Probability() > 0 {
			all.Clauses = append(all.Clauses, logic.Clause{Head: db.Term(f.Atom)})
		}
		if f.Probability() > 0 {
			b.facts[f.Atom] = append(b.facts[f.Atom], f)
		}
		if p := db.Pred(f.Atom); !slices.Contains(b.preds, p) {
			b.preds = append(b.preds, p)
		}
	}
	for _, p := range b.preds {
		if def := db.Predicate(p); def != nil {
			all.Clauses = append(all.Clauses, b.certain(db, db.ClausesOf(def))...)
		}
	}
	b.possible = db.With(all)
	return b
}

// certain returns clauses less the uncertain facts.
func (b *Background) certain(db *prove.DB, clauses []logic.Clause) []logic.Clause {
	return slices.DeleteFunc(slices.Clone(clauses), func(c logic.Clause) bool {
		return len(c.Body) == 0 && b.facts[db.Intern(c.Head)] != nil
	})
}

// Prover gives probabilities under one program. It is for one goroutine.
type Prover struct {
	// Machine runs the program over every fact that has any chance.
	*prove.Machine
	db    *prove.DB
	facts map[prove.Value][]Fact
	// doubtful holds the predicates that depend on an uncertain fact.
	doubtful map[logic.Pred]bool
	// ruled holds those of them that have rules.
	ruled map[logic.Pred]bool
	nodes map[prove.Value]*node
	walks int
}

// node is an atom of the ground program.
type node struct {
	atom     prove.Value
	expanded bool
	// undecided is set if the steps ran out before all the bodies were found.
	undecided bool
	// The atom holds if one of facts does, or all the atoms of one of bodies.
	facts  []Fact
	bodies [][]*node

	walk  int // the latest walk that reached it
	holds *worldSet
}

// instance names a copy of each rule that gives its head and the doubtful goals of its body.
const instance = "$instance"

// Prover returns a prover for program, whose proofs end with ctx.
func (b *Background) Prover(ctx context.Context, program logic.Program, maxSteps int64) (*Prover, error) {
	db := b.possible.With(program)
	p := &Prover{facts: b.facts, doubtful: dependants(db, b.preds), ruled: map[logic.Pred]bool{}, nodes: map[prove.Value]*node{}}
	var copies logic.Program
	for _, pred := range db.Preds() {
		if def := db.Predicate(pred); p.doubtful[pred] && def.Facts == nil {
			p.ruled[pred] = true
			for _, c := range b.certain(db, def.Clauses) {
				goals, err := p.doubtfulGoals(c)
				if err != nil {
					return nil, err
				}
				copies.Clauses = append(copies.Clauses, logic.Clause{Head: logic.New(instance, c.Head, logic.New("goals", goals...)), Body: c.Body, Place: c.Place})
			}
		}
	}
	p.db = b.possible.With(solved(ctx, b.possible, db, program, maxSteps)).With(copies)
	for _, pred := range program.Tabled {
		p.db.Declare(pred, diag.Place{}) // it may have no answers
	}
	p.Machine = prove.NewMachine(p.db, maxSteps)
	p.SetContext(ctx)
	return p, nil
}

// solved returns program with the answers of its tabled predicates in place of
// their rules, if forward chaining can list them. Each of many proofs would
// otherwise fill the same tables again.
func solved(ctx context.Context, background, db *prove.DB, program logic.Program, maxSteps int64) logic.Program {
	const proofs = 100 // the listing may take the steps of this many
	if len(program.Tabled) == 0 || slices.ContainsFunc(program.Tabled, func(p logic.Pred) bool { return !pure(db, p, map[logic.Pred]bool{}) }) {
		return program
	}
	known := logic.Program{Library: slices.Clip(program.Library)}
	for _, c := range program.Clauses {
		if slices.Contains(program.Tabled, c.Pred()) {
			c.Head = logic.New("$derived", c.Head)
		}
		known.Library = append(known.Library, c)
	}
	seen := map[prove.Value]bool{}
	for left := proofs * min(maxSteps, math.MaxInt64/proofs); ; {
		before, now := len(seen), background.With(known)
		for _, pred := range program.Tabled {
			now.Declare(pred, diag.Place{})
		}
		machine := prove.NewMachine(now, left)
		machine.SetContext(ctx)
		outcome := machine.Answers(db.Atom("$derived"), []prove.Value{prove.Unbound}, func(args []prove.Value) bool {
			if !seen[args[0]] {
				seen[args[0]], known.Clauses = true, append(known.Clauses, logic.Clause{Head: db.Term(args[0])})
			}
			return true
		})
		if left -= machine.Steps() + int64(len(seen)); outcome == prove.Undecided || left <= 0 || len(seen) == 0 {
			return program
		} else if len(seen) == before {
			return known
		}
	}
}

// pure reports whether pred leads to no built-in, which may answer a call with free arguments wrongly.
func pure(db *prove.DB, pred logic.Pred, seen map[logic.Pred]bool) bool {
	def := db.Predicate(pred)
	if def == nil || seen[pred] {
		return def != nil
	}
	seen[pred] = true
	for _, c := range def.Clauses {
		for _, goal := range c.Body {
			if callee, _ := logic.PredOf(goal); !pure(db, callee, seen) {
				return false
			}
		}
	}
	return true
}

// dependants returns preds and the predicates whose clauses lead to them.
func dependants(db *prove.DB, preds []logic.Pred) map[logic.Pred]bool {
	found := map[logic.Pred]bool{}
	for _, p := range preds {
		found[p] = true
	}
	for known := 0; known < len(found); {
		known = len(found)
		for _, p := range db.Preds() {
			for _, c := range db.Predicate(p).Clauses {
				if !found[p] && mentions(logic.Conjunction(c.Body...), found) {
					found[p] = true
				}
			}
		}
	}
	return found
}

func mentions(goal logic.Term, preds map[logic.Pred]bool) bool {
	for t := range logic.Subterms(goal) {
		if p, ok := logic.PredOf(t); ok && preds[p] {
			return true
		}
	}
	return false
}

// doubtfulGoals returns the goals of c that depend on uncertain facts, which must be plain calls.
func (p *Prover) doubtfulGoals(c logic.Clause) (goals []logic.Term, err error) {
	for _, goal := range c.Body {
		switch pred, _ := logic.PredOf(goal); {
		case p.doubtful[pred]:
			goals = append(goals, goal)
		case pred.Name == "!" || mentions(goal, p.doubtful):
			return nil, diag.At(c.Place, "%s depends on uncertain facts, so it cannot use %s on them; write it as plain clauses", c.Pred(), pred)
		}
	}
	return goals, nil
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

// expand finds the ways in which n may hold.
func (p *Prover) expand(n *node) {
	n.expanded = true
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
		if !seen[args[1]] {
			seen[args[1]] = true
			_, goals := p.db.Split(args[1])
			var body []*node
			for _, goal := range goals {
				body = append(body, p.node(goal))
			}
			n.bodies = append(n.bodies, body)
		}
		return true
	})
	n.undecided = outcome == prove.Undecided
}

// cone returns the atoms that roots depend on, each after those it needs unless
// they form a cycle. It gives up, returning nil, when enter refuses an atom.
func (p *Prover) cone(roots []*node, enter func(*node) bool) (order []*node) {
	p.walks++
	var visit func(n *node) bool
	visit = func(n *node) bool {
		if n.walk == p.walks {
			return true
		}
		if n.walk = p.walks; !n.expanded {
			p.expand(n)
		}
		if !enter(n) {
			return false
		}
		for _, body := range n.bodies {
			for _, goal := range body {
				if !visit(goal) {
					return false
				}
			}
		}
		order = append(order, n)
		return true
	}
	for _, root := range roots {
		if !visit(root) {
			return nil
		}
	}
	return order
}
