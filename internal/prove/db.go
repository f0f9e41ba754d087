// Package prove is the one prover that scores, applies and explains programs.
//
// A DB holds a background. Ground facts are rows of interned Values with indexes
// built on demand. A Join answers a conjunction over them in a planned order,
// and a Machine runs everything else as Prolog. Both count steps, never time,
// so an outcome is the same on every computer.
package prove

import (
	"maps"
	"slices"
	"sync/atomic"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Outcome is the result of trying to prove a goal.
type Outcome uint8

// A proof that ran out of steps is Undecided, which is never taken for False.
const (
	False Outcome = iota
	True
	Undecided
)

// DB is a set of predicates. Goroutines may share it once loading has ended.
type DB struct {
	*Values
	byName map[logic.Pred]*Predicate
	order  []logic.Pred
}

// Predicate is the clauses of one name and arity, in the order given.
type Predicate struct {
	logic.Pred
	Place   diag.Place // where it is first defined or declared
	Tabled  bool
	Dynamic bool
	// Facts holds the predicate while every clause is a ground fact. After that
	// it is nil, and Clauses holds them all.
	Facts   *Relation
	Clauses []logic.Clause

	compiled atomic.Pointer[clauseSet]
}

// NewDB returns an empty background.
func NewDB() *DB { return &DB{Values: NewValues(), byName: map[logic.Pred]*Predicate{}} }

// Predicate returns the definition of p, or nil if the background has none.
func (db *DB) Predicate(p logic.Pred) *Predicate { return db.byName[p] }

// Preds lists the predicates in the order of their first appearance.
func (db *DB) Preds() []logic.Pred { return db.order }

// Declare returns the definition of p, which it starts empty if there is none.
func (db *DB) Declare(p logic.Pred, at diag.Place) *Predicate {
	def := db.byName[p]
	if def == nil {
		def = &Predicate{Pred: p, Place: at, Facts: NewRelation(p.Arity)}
		db.byName[p] = def
		db.order = append(db.order, p)
	}
	return def
}

// AddFact appends the ground fact with these arguments to def.
func (db *DB) AddFact(def *Predicate, args []Value) {
	if def.Facts != nil {
		def.Facts.Add(args)
		return
	}
	def.Clauses = append(def.Clauses, db.factClause(def, args))
}

func (db *DB) factClause(def *Predicate, args []Value) logic.Clause {
	terms := make([]logic.Term, len(args))
	for i, v := range args {
		terms[i] = db.Term(v)
	}
	return logic.Clause{Head: logic.New(def.Name, terms...), Place: def.Place}
}

// Add appends c to its predicate.
func (db *DB) Add(c logic.Clause) { db.addTo(db.Declare(c.Pred(), c.Place), c) }

func (db *DB) addTo(def *Predicate, c logic.Clause) {
	if def.Facts != nil && len(c.Body) == 0 {
		if head := db.Intern(c.Head); db.Ground(head) {
			_, args := db.Split(head)
			def.Facts.Add(args)
			return
		}
	}
	def.Facts, def.Clauses = nil, append(db.ClausesOf(def), c)
}

// ClausesOf returns every clause of def, its ground facts too.
func (db *DB) ClausesOf(def *Predicate) []logic.Clause {
	if def.Facts == nil {
		return def.Clauses
	}
	clauses := make([]logic.Clause, def.Facts.Len())
	for i := range clauses {
		clauses[i] = db.factClause(def, def.Facts.Row(i))
	}
	return clauses
}

// With returns db with program loaded after it, and leaves db as it was. As in
// SWI-Prolog, the program's definition of a predicate replaces the background's
// unless that is dynamic, and a table directive of the background still holds.
func (db *DB) With(program logic.Program) *DB {
	both := &DB{Values: db.Values, byName: maps.Clone(db.byName), order: slices.Clip(db.order)}
	own := func(p logic.Pred, keep bool) *Predicate {
		def := both.Declare(p, diag.Place{})
		if def == db.byName[p] {
			fresh := &Predicate{Pred: p, Place: def.Place, Tabled: def.Tabled, Dynamic: def.Dynamic}
			if keep || def.Dynamic {
				fresh.Clauses = slices.Clip(db.ClausesOf(def))
			} else {
				fresh.Facts = NewRelation(p.Arity)
			}
			def, both.byName[p] = fresh, fresh
		}
		return def
	}
	for _, c := range slices.Concat(program.Clauses, program.Library) {
		own(c.Pred(), false)
		both.Add(c)
	}
	for _, p := range program.Tabled {
		own(p, true).Tabled = true
	}
	return both
}
