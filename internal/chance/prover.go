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
	db       *prove.DB
	maxSteps int64
	facts    map[prove.Value][]Fact
	// doubtful holds the predicates that depend on an uncertain fact.
	doubtful map[logic.Pred]bool
	// ruled holds those of them that have rules.
	ruled map[logic.Pred]bool
	nodes map[prove.Value]*node
	walks int
}

// instance names a copy of each rule that gives its head and the doubtful goals of its body.
const instance = "$instance"

// Prover returns a prover for program, whose proofs end with ctx.
func (b *Background) Prover(ctx context.Context, program logic.Program, maxSteps int64) (*Prover, error) {
	db := b.possible.With(program)
	p := &Prover{maxSteps: maxSteps, facts: b.facts, doubtful: dependants(db, b.preds), ruled: map[logic.Pred]bool{}, nodes: map[prove.Value]*node{}}
	var rules []logic.Clause
	for _, pred := range db.Preds() {
		if def := db.Predicate(pred); p.doubtful[pred] && def.Facts == nil {
			p.ruled[pred], rules = true, append(rules, b.certain(db, def.Clauses)...)
		}
	}
	var copies logic.Program
	fillsTables := slices.ContainsFunc(program.Tabled, func(pred logic.Pred) bool { return !p.ruled[pred] })
	for _, c := range rules {
		goals, err := p.doubtfulGoals(c)
		if err != nil {
			return nil, err
		}
		body := p.grounding(c)
		copies.Clauses = append(copies.Clauses, logic.Clause{Head: logic.New(instance, c.Head, logic.New("goals", goals...)), Body: body, Place: c.Place})
		fillsTables = fillsTables || slices.ContainsFunc(body, func(goal logic.Term) bool {
			pred, _ := logic.PredOf(goal)
			return slices.Contains(program.Tabled, pred)
		})
	}
	if fillsTables {
		db = b.possible.With(solved(ctx, b.possible, db, program, maxSteps))
	}
	p.db = db.With(copies)
	for _, pred := range program.Tabled {
		p.db.Declare(pred, diag.Place{}) // it may have no answers
	}
	p.Machine = prove.NewMachine(p.db, maxSteps)
	p.SetContext(ctx)
	return p, nil
}

// grounding returns the goals of c that must run to list its instances. A last goal that binds
// nothing need not: it becomes an atom of the ground program, which is proved once for all its callers.
func (p *Prover) grounding(c logic.Clause) []logic.Term {
	if len(c.Body) == 0 {
		return nil
	}
	before, last := c.Body[:len(c.Body)-1], c.Body[len(c.Body)-1]
	if pred, _ := logic.PredOf(last); !p.ruled[pred] {
		return c.Body
	}
	earlier := slices.Collect(logic.Subterms(logic.New("before", append([]logic.Term{c.Head}, before...)...)))
	for t := range logic.Subterms(last) {
		if _, free := t.(logic.Var); free && (t == logic.Anonymous || !slices.Contains(earlier, t)) {
			return c.Body
		}
	}
	return before
}

// solved returns program with the answers of its tabled predicates in place of
// their rules, if forward chaining can list them. Each of many proofs would
// otherwise fill the same tables again.
func solved(ctx context.Context, background, db *prove.DB, program logic.Program, maxSteps int64) logic.Program {
	const proofs = 20 // the listing may take the steps of this many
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
