package score

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// joinRule is a clause whose goals all look up ground facts. Such a clause always
// terminates and raises no error, so a planned order answers as the written one does.
type joinRule struct {
	name  prove.Value
	arity int // the head's arguments are the first registers
	goals []prove.Goal
	// derived, if not nil, holds every atom that the clause proves, by its Value.
	derived bitset.Set
}

// manyExamples is where it is worth trying to derive all that a clause proves.
const manyExamples = 1000

// derive runs r forwards, with no argument given. That beats a join for each
// example if it takes fewer steps than there are examples; if not, it is dropped.
func (r *joinRule) derive(ctx context.Context, db *prove.DB, examples int) {
	var bound uint64
	for _, g := range r.goals {
		if g.Facts().Len() > examples {
			return
		}
		for _, register := range g.Registers[:g.Params()] {
			bound |= 1 << register
		}
	}
	join := prove.NewMemo(ctx, db, int64(examples)).NewJoin()
	if head := uint64(1)<<r.arity - 1; head&^bound != 0 || !join.Plan(r.goals, 0) {
		return
	}
	var atoms []prove.Value
	if join.Each(func() bool {
		atoms = append(atoms, db.Compound(r.name, join.Registers[:r.arity]...))
		return len(atoms) < examples/4
	}) == prove.False {
		r.derived = bitset.New(db.Len())
		for _, atom := range atoms {
			r.derived.Add(int(atom))
		}
	}
}

// joinJudge answers by joins, and leaves to a machine what they cannot decide.
type joinJudge struct {
	db       *prove.DB
	rules    []joinRule
	joins    []*prove.Join
	proved   []int
	fallback func() judge
}

// joinJudges returns nil unless every clause of p is a joinRule.
func joinJudges(ctx context.Context, background *prove.DB, p logic.Program, targets []logic.Pred, examples int, maxSteps int64, newMachine func() judge) func() judge {
	defined := map[logic.Pred]bool{}
	for _, c := range slices.Concat(p.Clauses, p.Library) {
		defined[c.Pred()] = true
	}
	// The background may have its own say about a target, and an undefined one is an error to report.
	if len(p.Library) > 0 || slices.ContainsFunc(targets, func(t logic.Pred) bool {
		def := background.Predicate(t)
		return !defined[t] || def != nil && def.Dynamic
	}) {
		return nil
	}
	rules := make([]joinRule, len(p.Clauses))
	for i, c := range p.Clauses {
		var ok bool
		if rules[i], ok = compile(background, c, defined); !ok {
			return nil
		}
	}
	for i := 0; examples >= manyExamples && i < len(rules); i++ {
		rules[i].derive(ctx, background, examples)
	}
	memo := prove.NewMemo(ctx, background, maxSteps)
	return func() judge {
		j := &joinJudge{db: background, rules: rules, fallback: sync.OnceValue(newMachine)}
		for _, r := range rules {
			join := memo.NewJoin()
			if r.derived == nil {
				join.Plan(r.goals, 1<<r.arity-1)
			}
			j.joins = append(j.joins, join)
		}
		return j
	}
}

// compiler gives a clause's variables their registers, in order of appearance.
type compiler struct {
	db   *prove.DB
	uses map[logic.Var]int
	vars []logic.Var
}

func compile(db *prove.DB, c logic.Clause, defined map[logic.Pred]bool) (joinRule, bool) {
	cc := compiler{db: db, uses: map[logic.Var]int{}}
	var body []logic.Term
	for i, arg := range logic.Args(c.Head) {
		v, isVar := arg.(logic.Var)
		if !isVar || v == logic.Anonymous || slices.Contains(cc.vars, v) {
			v = logic.Var(fmt.Sprint("argument ", i))
		}
		if arg != v && arg != logic.Anonymous {
			body = append(body, logic.New("=", v, arg))
		}
		cc.vars = append(cc.vars, v)
		cc.uses[v]++
	}
	body = append(body, c.Body...)
	for t := range logic.Subterms(logic.Conjunction(body...)) {
		if v, ok := t.(logic.Var); ok && v != logic.Anonymous {
			cc.uses[v]++
		}
	}
	r := joinRule{name: db.Atom(string(c.Pred().Name)), arity: len(cc.vars)}
	for _, literal := range body {
		goal, simple := cc.goal(literal)
		if !simple || defined[goal.Pred()] {
			return r, false
		}
		r.goals = append(r.goals, goal)
	}
	return r, max(len(cc.vars), len(r.goals)) <= prove.MaxRegisters
}

// slots describes the arguments of an atom, and lists the variables that are its parameters.
// Leaving out a variable that occurs once costs a copy of the facts, so it is done only where it must be.
func (cc *compiler) slots(atom logic.Term, negated bool) (slots []prove.Slot, vars []logic.Var, ok bool) {
	leaveOut := negated || len(logic.Args(atom)) > prove.MaxParams
	for i, arg := range logic.Args(atom) {
		var slot prove.Slot
		if v, isVar := arg.(logic.Var); !isVar {
			if slot.Constant = cc.db.Intern(arg); !cc.db.Ground(slot.Constant) {
				return nil, nil, false
			}
		} else if cc.uses[v] > 1 || !leaveOut {
			if v == logic.Anonymous {
				v = logic.Var(fmt.Sprint("anonymous ", len(cc.vars), i))
			}
			if !slices.Contains(vars, v) {
				vars = append(vars, v)
			}
			slot.Param = 1 + slices.Index(vars, v)
		}
		slots = append(slots, slot)
	}
	return slots, vars, true
}

func (cc *compiler) goal(literal logic.Term) (prove.Goal, bool) {
	inner, negated := logic.Match(literal, `\+`, 1)
	if negated {
		literal = inner[0]
	}
	pred, callable := logic.PredOf(literal)
	slots, vars, ok := cc.slots(literal, negated)
	if !callable || !ok || len(vars) > prove.MaxParams || len(slots) > prove.MaxRegisters {
		return prove.Goal{}, false
	}
	goal := prove.Goal{Source: cc.db.NewSource(prove.Pattern{Name: pred.Name, Slots: slots, Negated: negated})}
	for i, v := range vars {
		if !slices.Contains(cc.vars, v) {
			if negated { // its meaning would depend on its place
				return goal, false
			}
			cc.vars = append(cc.vars, v)
		}
		goal.Registers[i] = uint8(slices.Index(cc.vars, v))
	}
	return goal, goal.Facts() != nil
}

func (j *joinJudge) decide(example prove.Value, credit func(int)) prove.Outcome {
	if !j.db.Ground(example) {
		return j.fallback().decide(example, credit)
	}
	j.proved = j.proved[:0]
	for i := range j.rules {
		switch j.holds(i, example) {
		case prove.True:
			j.proved = append(j.proved, i)
		case prove.Undecided:
			return j.fallback().decide(example, credit)
		}
	}
	if len(j.proved) == 0 {
		return prove.False
	}
	for _, i := range j.proved {
		credit(i)
	}
	return prove.True
}

func (j *joinJudge) holds(rule int, example prove.Value) prove.Outcome {
	r := &j.rules[rule]
	if r.derived != nil {
		if r.derived.Has(int(example)) {
			return prove.True
		}
	} else if name, args := j.db.Split(example); name == r.name && len(args) == r.arity {
		return j.joins[rule].Holds(example)
	}
	return prove.False
}

func (j *joinJudge) errors() []diag.Message { return nil }
