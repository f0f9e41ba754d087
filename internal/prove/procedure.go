package prove

import (
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/logic"
)

// codeStore holds what the machines over one store of values share.
type codeStore struct {
	mu      sync.RWMutex
	symbols map[symbolKey]*symbol
	goals   map[Value]*clauseSet // control constructs given to call/1, by their outline
}

type symbolKey struct {
	functor cell
	stock   bool // as the library sees it, without the user's definitions
}

// symbol is a predicate that some goal calls. Each machine finds its meaning in its own DB.
type symbol struct {
	symbolKey
	id      int
	once    sync.Once
	builtin builtin
	library *Predicate
}

func (vs *Values) symbol(functor cell, stock bool) *symbol {
	key, store := symbolKey{functor, stock}, &vs.code
	store.mu.Lock()
	defer store.mu.Unlock()
	if store.symbols[key] == nil {
		if store.symbols == nil {
			store.symbols = map[symbolKey]*symbol{}
		}
		store.symbols[key] = &symbol{symbolKey: key, id: len(store.symbols)}
	}
	return store.symbols[key]
}

// symbol is Values.symbol behind a cache that needs no lock.
func (m *Machine) symbol(functor cell, stock bool) *symbol {
	cached := &m.symbols[uint64(functor)*hashMultiplier>>(64-symbolCacheBits)]
	if *cached == nil || (*cached).symbolKey != (symbolKey{functor, stock}) {
		*cached = m.values.symbol(functor, stock)
	}
	return *cached
}

const symbolCacheBits = 7

// procedure is what a symbol means in one DB: a built-in, a predicate, or nothing.
type procedure struct {
	linked  bool
	stock   bool
	builtin builtin
	def     *Predicate
	scan    []*compiledClause // set by the first call, if a call has only to try these in turn
}

func (m *Machine) procedure(s *symbol) *procedure {
	if s.id >= len(m.procedures) || !m.procedures[s.id].linked {
		m.link(s)
	}
	return &m.procedures[s.id]
}

func (m *Machine) link(s *symbol) {
	if s.id >= len(m.procedures) {
		m.procedures = append(m.procedures, make([]procedure, s.id+16-len(m.procedures))...)
	}
	p := m.values.predOf(s.functor)
	if def := m.db.Predicate(p); def != nil && !s.stock {
		m.procedures[s.id] = procedure{linked: true, def: def}
		return
	}
	if !s.stock && isPrivate(p) {
		m.procedures[s.id] = procedure{linked: true}
		return
	}
	stock := m.values.symbol(s.functor, true)
	stock.once.Do(func() {
		if stock.builtin = builtinFor(p); stock.builtin == nil {
			stock.library = libraryPredicate(p)
		}
	})
	m.procedures[s.id] = procedure{linked: true, stock: true, builtin: stock.builtin, def: stock.library}
}

// Defines reports whether a goal can call p: it is the user's, the library's or built in.
func (db *DB) Defines(p logic.Pred) bool {
	return db.Predicate(p) != nil || !isPrivate(p) && (builtinFor(p) != nil || libraryPredicate(p) != nil)
}

// clauseSet is the compiled clauses of a predicate.
type clauseSet struct {
	all   []*compiledClause
	byKey map[cell][]*compiledClause // those that may match each first argument; nil if a scan will do
	open  []*compiledClause          // those that match any first argument
}

// clauses returns def compiled, which it does once unless a directive ran while def was still being loaded.
func (vs *Values) clauses(def *Predicate, stock bool) *clauseSet {
	if set := def.compiled.Load(); set != nil && len(set.all) == len(def.Clauses) {
		return set
	}
	set := &clauseSet{all: make([]*compiledClause, len(def.Clauses))}
	for i, clause := range def.Clauses {
		c := compiler{values: vs, stock: stock}
		if !stock {
			c.origin = &origin{def.Pred, clause.Place}
		}
		set.all[i] = c.compile(vs.Intern(logic.New(":-", clause.Head, logic.Conjunction(clause.Body...))))
	}
	set.index()
	def.compiled.Store(set)
	return set
}

// scanned is the most clauses that are not worth an index, and the most that one repeats under every key.
const scanned = 8

func (set *clauseSet) index() {
	set.byKey, set.open = nil, nil
	if len(set.all) > scanned {
		set.byKey = map[cell][]*compiledClause{}
		for _, c := range set.all {
			set.file(c)
		}
	}
}

// file adds c to the end of the index.
func (set *clauseSet) file(c *compiledClause) {
	switch {
	case set.byKey == nil:
	case c.key != noCell && set.byKey[c.key] == nil:
		set.byKey[c.key] = append(slices.Clip(set.open), c)
	case c.key != noCell:
		set.byKey[c.key] = append(set.byKey[c.key], c)
	case len(set.open) == scanned:
		set.byKey = nil
	default:
		set.open = append(set.open, c)
		for key, clauses := range set.byKey {
			set.byKey[key] = append(clauses, c)
		}
	}
}

// candidates returns the clauses that may match args.
func (m *Machine) candidates(set *clauseSet, args []cell) []*compiledClause {
	if set.byKey == nil {
		return set.all
	}
	key := m.firstKey(args)
	if key == noCell {
		return set.all
	}
	if clauses, ok := set.byKey[key]; ok {
		return clauses
	}
	return set.open
}

// firstKey returns the functor or constant that the first argument starts with, or noCell.
func (m *Machine) firstKey(args []cell) cell {
	if len(args) == 0 {
		return noCell
	}
	switch c := m.deref(args[0]); c.tag() {
	case refTag:
		return noCell
	case structTag:
		return m.heap[c.address()]
	case groundTag:
		return m.functor(c)
	default:
		return c
	}
}

// callControl runs a control construct as the body of a clause. The clause is
// compiled from the construct's outline, in which every argument of every goal is a parameter.
func (m *Machine) callControl(goal cell) bool {
	var args []cell
	outline := m.outline(goal, &args)
	store := &m.values.code
	store.mu.RLock()
	set := store.goals[outline]
	store.mu.RUnlock()
	if set == nil {
		head := m.values.Compound(callAtom, m.parameters(0, len(args))...)
		clause := compiler{values: m.values}.compile(m.values.Compound(neckAtom, head, outline))
		set = &clauseSet{all: []*compiledClause{clause}}
		store.mu.Lock()
		if store.goals == nil {
			store.goals = map[Value]*clauseSet{}
		}
		store.goals[outline] = set
		store.mu.Unlock()
	}
	return m.resolve(set.all, args)
}

func (m *Machine) outline(goal cell, args *[]cell) Value {
	goal = m.unqualified(goal)
	first, f := len(*args), m.functor(goal)
	switch {
	case goal.isVar():
		*args = append(*args, goal)
		return m.values.Var(first)
	case f == noCell:
		m.typeError("callable", goal)
	case !isControl(f):
		*args = m.appendArgs(*args, goal)
		return m.values.Compound(f.name(), m.parameters(first, len(*args))...)
	}
	m.descend(ticksPerStep)
	var parts [2]Value
	for i := range f.arity() {
		parts[i] = m.outline(m.arg(goal, i), args)
	}
	m.depth--
	return m.values.Compound(f.name(), parts[:f.arity()]...)
}

func (m *Machine) parameters(from, to int) []Value {
	vars := make([]Value, to-from)
	for i := range vars {
		vars[i] = m.values.Var(from + i)
	}
	return vars
}

// unqualified drops the module from Module:Goal, since there is only one.
func (m *Machine) unqualified(goal cell) cell {
	for m.functor(goal) == colonFunctor {
		m.spend(1)
		goal = m.arg(goal, 1)
	}
	return goal
}
