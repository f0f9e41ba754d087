package prove

import (
	"context"
	"io"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// maxFiles bounds the files that one Loader reads.
const maxFiles = 100_000

// Loader consults Prolog files into a DB, as SWI-Prolog would, except that a
// syntax error stops it. No other goroutine may use the DB meanwhile.
type Loader struct {
	DB     *DB
	Syntax logic.Syntax
	// Directive, if set, sees each directive first, and reports whether it dealt with it.
	Directive func(goal logic.Term, at diag.Place) (bool, error)
	// Clause, if set, likewise sees each clause that is not a plain fact.
	Clause func(logic.Clause) (bool, error)
	// Divert, while it is set, takes the facts in place of the DB.
	Divert   func(fact Value)
	Warnings []diag.Message

	targets map[factKey]*target
	loaded  map[string]bool // by resolved path
	open    []string        // the files being read, outermost first
	files   int             // read so far
	owner   string          // the file being consulted, which its included files count as
	// deferred holds, as heads, the initialization goals that wait for the end of their files.
	deferred []logic.Clause
}

// NewLoader returns a loader that adds to db.
func NewLoader(db *DB) *Loader {
	return &Loader{DB: db, targets: map[factKey]*target{}, loaded: map[string]bool{}}
}

type factKey struct {
	name  Value
	arity int
}

// target is where the clauses of one predicate go.
type target struct {
	def    *Predicate // nil if they are ignored
	owner  string     // the file that defined it
	shared bool       // whether several files may add to it
}

// SetAside makes later clauses for p go to the returned definition, which is not in the DB.
func (l *Loader) SetAside(p logic.Pred) *Predicate {
	def := &Predicate{Pred: p, Facts: NewRelation(p.Arity)}
	l.targets[l.keyOf(p)] = &target{def: def, shared: true}
	return def
}

func (l *Loader) keyOf(p logic.Pred) factKey { return factKey{l.DB.Atom(string(p.Name)), p.Arity} }

// Warn adds a warning, unless it has been given.
func (l *Loader) Warn(at diag.Place, format string, args ...any) {
	const most = 20
	m := diag.At(at, format, args...)
	if len(l.Warnings) < most && !slices.ContainsFunc(l.Warnings, func(w diag.Message) bool { return w.Text == m.Text }) {
		l.Warnings = append(l.Warnings, m)
	}
}

// Consult loads the file at path.
func (l *Loader) Consult(ctx context.Context, path string) error {
	return l.consult(ctx, path, func() error { return l.readFile(ctx, path) })
}

// ConsultText loads text as if it were the file at path.
func (l *Loader) ConsultText(ctx context.Context, path, text string) error {
	return l.consult(ctx, path, func() error { return l.read(ctx, logic.NewReader(path, text), len(text)) })
}

func (l *Loader) consult(ctx context.Context, path string, read func() error) error {
	outer := l.owner
	defer func() { l.owner = outer }()
	l.owner, l.loaded[resolved(path)] = path, true
	earlier := len(l.deferred)
	err := read()
	for i := earlier; err == nil && i < len(l.deferred); i++ {
		err = l.perform(ctx, l.deferred[i].Head, l.deferred[i].Place)
	}
	l.deferred = l.deferred[:earlier]
	return err
}

// resolved returns one name for all the paths to a file.
func resolved(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

// read loads what r has left of a file of this size.
func (l *Loader) read(ctx context.Context, r *logic.Reader, size int) error {
	r.Syntax = &l.Syntax
	facts := factScanner{Loader: l, reader: r, size: size}
	var branches branches
	for {
		if err := ctx.Err(); err != nil {
			return err
		}
		if branches.active() && facts.scan() {
			continue
		}
		t, at, err := r.Next()
		if err == io.EOF {
			return branches.closed()
		} else if err != nil {
			return err
		}
		if goal, ok := logic.Directive(t); ok {
			err = l.directive(ctx, goal, at, &branches)
		} else if t == logic.Atom("end_of_file") {
			return branches.closed()
		} else if branches.active() {
			err = l.clause(t, at)
		}
		if err != nil {
			return err
		}
	}
}

func (l *Loader) clause(t logic.Term, at diag.Place) error {
	c, err := logic.ClauseOf(t, at)
	if err != nil {
		return err
	}
	if l.Clause != nil {
		if taken, err := l.Clause(c); taken || err != nil {
			return err
		}
	}
	if l.Divert != nil && len(c.Body) == 0 {
		l.Divert(l.DB.Intern(c.Head))
	} else if def := l.definition(l.keyOf(c.Pred()), func() diag.Place { return at }); def != nil {
		l.DB.addTo(def, c)
	}
	return nil
}

// definition returns where the next clause of a predicate goes, or nil if it is to be ignored.
func (l *Loader) definition(key factKey, at func() diag.Place) *Predicate {
	t := l.targets[key]
	if t == nil {
		t = l.target(logic.Pred{Name: logic.Atom(l.DB.Text(key.name)), Arity: key.arity}, at())
	}
	if t.owner == l.owner || t.def == nil {
		return t.def
	}
	if t.def.Place == (diag.Place{}) {
		t.def.Place = at()
	}
	if t.owner != "" && !t.shared && !t.def.Dynamic {
		l.Warn(at(), "this replaces the clauses of %s in %s, as it does in SWI-Prolog; to keep both, first write :- multifile %[1]s.", t.def.Pred, t.owner)
		t.def.Place = at()
		t.def.clear()
	}
	t.owner = l.owner
	return t.def
}

// target declares p, if a file may define it.
func (l *Loader) target(p logic.Pred, at diag.Place) *target {
	key := l.keyOf(p)
	if t := l.targets[key]; t != nil {
		return t
	}
	t := &target{}
	switch {
	case isDeclaration(p):
		l.Warn(at, "ignoring this fact for %s; a directive starts with :-", p)
	case Protected(p):
		l.Warn(at, "ignoring the clauses for %s, as SWI-Prolog does, since it is built in; to use them, rename it", p)
	default:
		t.def = l.DB.Declare(p, at)
	}
	l.targets[key] = t
	return t
}
