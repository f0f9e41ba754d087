package recursive

import (
	"slices"

	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// maxSignatures bounds the kinds of invented predicate. Those of the greatest arity are left out to keep within it.
const maxSignatures = 2000

// kind is a target, or all the invented predicates that have the same types and directions.
type kind struct {
	// Space has the symbols of the background, then one for each kind that a clause may call.
	*space.Space
	mode     task.Mode
	invented bool
	preds    []*predicate

	sources []*source // of the first symbols
	callees []*kind   // of the others
	refiner space.Refiner
	widest  int                // arity among the symbols
	roots   []*clause          // just the empty body
	clauses map[uint64]*clause // by the hash of their canonical form
	fits    table[fits]
}

// predicate is one that a program defines.
type predicate struct {
	kind *kind
	id   uint32
	// rules define it in the program that is loaded.
	rules []*rule
}

// language is the predicates that programs may define, and the clauses for them.
type language struct {
	*Search
	targets []*kind
	// signatures are the kinds of invented predicate. If there are any, every program has one.
	signatures []*kind
	// directed is set if some argument must be bound before a call.
	directed bool
	examples []example

	// Scratch space.
	canoniser         space.Canoniser
	scratch, literals space.Body
	pending           []int
}

// newLanguage returns the language whose invented predicates have up to so many arguments.
func (s *Search) newLanguage(arity int) *language {
	l := &language{Search: s}
	for _, s := range s.Spaces {
		needsInput := func(symbol space.Symbol) bool { return len(symbol.Inputs) > 0 && !symbol.Tests() }
		l.directed = l.directed || s.Given != s.HeadVars() || slices.ContainsFunc(s.Symbols, needsInput)
	}
	for _, s := range s.Spaces {
		k := &kind{Space: s, mode: task.Mode{Pred: s.Head}}
		for v, t := range s.HeadTypes {
			// A call to a head with no directions may compute its last argument.
			given := s.Given.Has(v) && !(s.Undirected && v > 0 && v == s.Head.Arity-1)
			k.mode.Args = append(k.mode.Args, task.Arg{Type: s.Label(t), Direction: l.direction(given)})
		}
		l.targets = append(l.targets, k)
	}
	l.addSignatures(s.Spaces[0], arity)
	l.readExamples()
	return l
}

// arities returns the most arguments of a target, and of any predicate. Both are at least 1.
func (p *Problem) arities() (target, all int) {
	target = 1
	for _, s := range p.Spaces {
		target = max(target, s.Head.Arity)
		for _, symbol := range s.Symbols {
			all = max(all, len(symbol.Types))
		}
	}
	return target, max(target, all)
}

func (l *language) direction(given bool) task.Direction {
	switch {
	case !l.directed:
		return task.Undirected
	case given:
		return task.In
	}
	return task.Out
}

// addSignatures makes a kind for each bag of typed and directed arguments that has an input.
func (l *language) addSignatures(s *space.Space, arity int) {
	types := slices.Clone(s.HeadTypes)
	for _, symbol := range s.Symbols {
		types = append(types, symbol.Types...)
	}
	slices.Sort(types)
	types = slices.Compact(types)
	var args []task.Arg
	for _, given := range []bool{true, false} {
		for _, t := range types {
			if given || l.directed {
				args = append(args, task.Arg{Type: s.Label(t), Direction: l.direction(given)})
			}
		}
	}
	bags := [][]task.Arg{nil}
	for range min(arity, s.MaxVars, prove.MaxParams) {
		var longer [][]task.Arg
		for _, bag := range bags {
			choices := args[:len(types)]
			if len(bag) > 0 {
				choices = args[slices.Index(args, bag[len(bag)-1]):]
			}
			for _, arg := range choices {
				longer = append(longer, append(slices.Clip(bag), arg))
			}
		}
		if bags = longer; len(l.signatures)+len(bags) > maxSignatures {
			l.unsure = true
			return
		}
		for _, bag := range bags {
			mode := task.Mode{Pred: logic.Pred{Name: "inv", Arity: len(bag)}, Args: bag}
			l.signatures = append(l.signatures, &kind{Space: s, mode: mode, invented: true})
		}
	}
}

// predicate returns the nth predicate of kind k.
func (l *language) predicate(k *kind, n int) *predicate {
	if k.roots == nil {
		l.prepare(k)
	}
	for n >= len(k.preds) {
		l.preds++
		k.preds = append(k.preds, &predicate{kind: k, id: l.preds})
	}
	return k.preds[n]
}

// prepare gives k a space of its own, which has its head and the calls that it may make.
func (l *language) prepare(k *kind) {
	k.Space = k.Clone()
	if k.invented {
		datalog := k.Needed == k.HeadVars()
		k.Head, k.Needed = k.mode.Pred, 0
		k.HeadTypes, k.Given = k.typesOf(k.mode)
		if datalog {
			k.Needed = k.HeadVars()
		}
		if !l.directed {
			k.Given = k.HeadVars()
		}
	}
	for i := range k.Symbols {
		k.sources = append(k.sources, l.source(&k.Symbols[i]))
	}
	for _, callee := range slices.Concat(l.targets, l.signatures) {
		if l.mayCall(k, callee) && callee.mode.Arity <= prove.MaxParams && len(k.Symbols) < space.MaxSymbols {
			types, inputs := k.typesOf(callee.mode)
			symbol := space.Symbol{Source: k.DB.NewSource(prove.Plain(callee.mode.Pred)), Types: types}
			if inputs != 0 {
				symbol.Inputs = []uint16{uint16(inputs)}
			}
			k.Symbols, k.callees = append(k.Symbols, symbol), append(k.callees, callee)
		}
	}
	for _, symbol := range k.Symbols {
		k.widest = max(k.widest, len(symbol.Types))
	}
	k.refiner.Space, k.roots, k.clauses = k.Space, []*clause{{}}, map[uint64]*clause{}
	l.work += int64(20 * len(k.Symbols))
}

func (l *language) mayCall(caller, callee *kind) bool {
	switch {
	case callee.invented:
		return true
	case caller.invented:
		return !l.Strict && (l.Recursion || len(l.targets) > 1)
	}
	return l.Recursion || caller != callee
}

func (k *kind) typesOf(mode task.Mode) (types []space.Type, inputs space.Vars) {
	for i, arg := range mode.Args {
		if types = append(types, k.TypeOf(arg.Type)); arg.Direction == task.In {
			inputs |= 1 << i
		}
	}
	return types, inputs
}

// callee returns the kind that l calls, or nil if it is a literal of the background.
func (k *kind) callee(l space.Literal) *kind {
	if i := l.Symbol() - len(k.sources); i >= 0 {
		return k.callees[i]
	}
	return nil
}

// mayRecurse reports whether a clause of kind k may call its own predicate by the literal call.
func (l *language) mayRecurse(k *kind, call space.Literal) bool {
	var same space.Vars
	for i := range call.Arity() {
		if call.Var(i) == i {
			same |= 1 << i
		}
	}
	if !l.Recursion || k.Given&^same == 0 && (k.Given != 0 || same == k.HeadVars()) {
		return false
	}
	if !l.Strict {
		return true
	}
	crosses := call.Arity() == 2 && (call.Var(0) == 1 || call.Var(1) == 0)
	return !crosses && (k.invented || call.Vars()&^k.HeadVars() != 0)
}

// maxRecursiveCalls returns how often a clause may call its own predicate.
func (l *language) maxRecursiveCalls() int {
	if l.Strict {
		return 1
	}
	return 2
}
