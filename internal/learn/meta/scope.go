package meta

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
)

// maxTables bounds the calls remembered. Past it they are forgotten, which costs only time.
const maxTables = 1 << 16

// scope is a call, with the last calls that follow from it, all of which answer
// to one place. It keeps the search from going on twice from the same state:
// with the same answer or the same last call, under the same program.
type scope struct {
	caller place       // has no frame at the root of a proof
	then   func() bool // what follows the root
	args   []ref
	entry  version
	closed bool // the arguments were ground
	seen   set

	// These are set when the table may lack an answer. Partial spreads to all the calls around.
	partial, unfit bool
	// answering is set while the proof has left the call.
	answering bool
	// table, if not nil, collects the answers that left the program as it was.
	table *table
}

// table holds the answers of a recursive call under one program.
type table struct {
	prove.Answers
	running *scope // nil once the answers are complete
	looped  bool   // the call met itself, and used the answers so far
}

func (s *search) open(p place, args []ref) *scope {
	sc := s.scopes.push()
	sc.seen.reset()
	sc.caller, sc.then, sc.args, sc.entry, sc.table = p, nil, args, s.version, nil
	sc.partial, sc.unfit, sc.answering = false, false, false
	sc.closed = !slices.ContainsFunc(args, func(r ref) bool { return !r.ground() })
	return sc
}

// close ends sc, and passes on a stop unless that was meant for sc.
func (s *search) close(sc *scope, stop bool) bool {
	s.scopes.pop()
	if s.settled == sc {
		s.settled = nil
		return false
	}
	return stop
}

// spoil marks sc and the calls around it as partial.
func (sc *scope) spoil() {
	for ; !sc.partial; sc = sc.caller.scope {
		if sc.partial = true; sc.caller.frame == nil {
			return
		}
	}
}

// giveUp abandons a branch that has met a limit. It stops a deduction, which is then undecided.
func (s *search) giveUp(sc *scope) bool {
	sc.spoil()
	s.cutShort = true
	return s.deducing
}

// key hashes terms up to renaming, and leaves them in frozen. A hole is no mere
// variable, since binding it changes the program.
func (s *search) key(seed uint64, terms, more []ref) uint64 {
	s.frozen = s.freeze(s.frozen[:0], terms...)
	for _, r := range more {
		s.frozen = append(s.frozen, s.intern(r))
	}
	for _, v := range s.frozen {
		seed = mix(seed, uint64(v))
	}
	for _, at := range s.numbered {
		seed = mix(seed, uint64(s.slots[at].hole))
	}
	return seed
}

// answer returns from sc, unless that answer was given before: by this program,
// or by the one that the call began with, which can still grow into this one.
func (s *search) answer(sc *scope) bool {
	unchanged, base := s.version == sc.entry, len(s.shortcuts)
	if !s.vague {
		key := s.key(0, sc.args, nil)
		if !unchanged && sc.seen.has(key+sc.entry.hash) || !sc.seen.add(key+s.hash) {
			return false
		}
		if t := sc.table; t != nil && unchanged {
			t.Cells, t.Count, t.Open = append(t.Cells, s.frozen...), t.Count+1, t.Open || len(s.numbered) > 0
		}
		s.shorten(sc.args)
	}
	sc.unfit = sc.unfit || !unchanged
	sc.answering = true
	var stop bool
	if sc.then != nil {
		stop = sc.then()
	} else {
		stop = s.run(sc.caller.after())
	}
	sc.answering = false
	for _, sh := range slices.Backward(s.shortcuts[base:]) {
		s.slots[sh.slot].ref = sh.was
	}
	s.shortcuts = s.shortcuts[:base]
	if !stop && unchanged && sc.closed {
		// A ground call has no other answer, and needs no more clauses.
		s.settled = sc
		return true
	}
	return stop
}

// shortcut is a variable that holds an interned term in place of an equal one.
type shortcut struct {
	slot int32
	was  ref
}

// shorten gives each output that was built piece by piece its frozen form, so that later calls do not walk it again.
func (s *search) shorten(args []ref) {
	for i, arg := range args {
		if arg.isVar() && !s.slots[arg.env].ground() && s.values.Ground(s.frozen[i]) {
			s.shortcuts = append(s.shortcuts, shortcut{arg.env, s.slots[arg.env].ref})
			s.slots[arg.env].ref = constant(s.frozen[i])
		}
	}
}

func (s *search) callLearned(p place, sym int, args []ref) bool {
	recursive := !s.vague && (s.symbols[sym].loops > 0 || s.mutual)
	if p.last() {
		if recursive && !s.firstVisit(p, uint64(sym), args) {
			return false
		}
		return s.expand(sym, args, p.child(p.scope))
	}
	if recursive {
		return s.callTabled(p, sym, args)
	}
	sc := s.open(p, args)
	return s.close(sc, s.expand(sym, args, p.child(sc)))
}

// firstVisit reports whether the last call at p is new to its scope. The scope's
// own arguments are in the key because they are what it answers with.
func (s *search) firstVisit(p place, callee uint64, args []ref) bool {
	return p.scope.seen.add(s.key(mix(s.hash, callee), args, p.scope.args))
}

// callTabled proves a recursive call once for each program. A call that meets
// itself takes the answers so far, and is run again until there are no new ones.
func (s *search) callTabled(p place, sym int, args []ref) bool {
	key := s.key(mix(s.hash, s.mode()<<8|uint64(sym)), args, nil)
	known := s.tables[key]
	switch {
	case known == nil:
	case known.running == nil:
		return s.replay(p, args, &known.Answers)
	case !known.running.answering:
		return s.loop(p, args, known)
	}

	if len(s.tables) >= maxTables {
		clear(s.tables)
	}
	sc := s.open(p, args)
	t := &table{running: sc}
	sc.table, s.tables[key] = t, t
	stop := s.expand(sym, args, p.child(sc))
	for had := 0; !stop && t.looped && t.Count > had; {
		had = t.Count
		sc.seen.reset()
		s.remember(sc)
		stop = s.expand(sym, args, p.child(sc))
	}
	t.running = nil
	if stop && s.settled != sc || sc.partial || sc.unfit {
		if delete(s.tables, key); known != nil {
			s.tables[key] = known
		}
	}
	return s.close(sc, stop)
}

// loop answers a call from the table of the same call, within which it stands.
func (s *search) loop(p place, args []ref, t *table) bool {
	for sc := p.scope; sc != t.running; sc = sc.caller.scope {
		sc.unfit = true
	}
	if slices.EqualFunc(args, t.running.args, func(a, b ref) bool { return a == s.deref(b) }) {
		return false // it could only repeat the outer call's answers
	}
	t.looped = true
	// Answers that need a longer program are not in the table.
	s.cutShort = s.cutShort || !s.deducing && (s.spare > 0 || s.holes > 0)
	return s.replay(p, args, &t.Answers)
}

// remember marks the answers in the table of sc as seen.
func (s *search) remember(sc *scope) {
	m := s.mark()
	for row := range slices.Chunk(sc.table.Cells, max(1, len(sc.args))) {
		env := s.fresh(row...)
		for k, arg := range sc.args {
			s.unify(arg, s.at(row[k], env))
		}
		sc.seen.add(s.key(0, sc.args, nil) + s.hash)
		s.undo(m)
	}
}

// mode sums up what, beside the program, decides the answers of a call.
func (s *search) mode() uint64 {
	mode := uint64(s.spare) << 2
	if s.deducing && s.holes > 0 {
		mode |= 1
	}
	if s.ignoreSides {
		mode |= 2
	}
	return mode
}

// set holds hashes. Most sets are tiny, and those cost no hashing.
type set struct {
	few  []uint64
	many map[uint64]struct{}
}

const maxFew = 32

func (s *set) reset() { s.few, s.many = s.few[:0], nil }

func (s *set) has(key uint64) bool {
	_, found := s.many[key]
	return found || slices.Contains(s.few, key)
}

// add reports whether key is new.
func (s *set) add(key uint64) bool {
	switch {
	case s.has(key):
		return false
	case len(s.few) < maxFew:
		s.few = append(s.few, key)
	case s.many == nil || len(s.many) >= maxSet:
		s.many = map[uint64]struct{}{key: {}}
	default:
		s.many[key] = struct{}{}
	}
	return true
}

// maxSet bounds a set. Past it most keys are forgotten, which costs only time.
const maxSet = 1 << 18
