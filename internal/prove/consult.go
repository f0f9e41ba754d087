package prove

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unsafe"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Limits on what one Loader reads.
const (
	maxFileBytes = 1 << 30
	maxFiles     = 100_000
)

// Loader consults Prolog files into a DB, as SWI-Prolog would, except that a
// syntax error stops it. No other goroutine may use the DB meanwhile.
type Loader struct {
	DB     *DB
	Syntax logic.Syntax
	// Directive, if set, sees each directive first, and reports whether it dealt with it.
	Directive func(goal logic.Term, at diag.Place) (bool, error)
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

// ReadText returns the contents of a source file. Its errors are diag.Messages.
func ReadText(path string) (string, error) {
	data, err := readLimited(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return "", diag.At(diag.Place{File: path}, "%v", err)
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), nil
}

func readLimited(path string) ([]byte, error) {
	tooLarge := errors.New("the file is larger than 1 GiB; split it, and consult the parts")
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	} else if info.Size() > maxFileBytes {
		return nil, tooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(f, maxFileBytes+1)); err != nil {
		return nil, err
	} else if data.Len() > maxFileBytes {
		return nil, tooLarge
	}
	return data.Bytes(), nil
}

// Consult loads the file at path.
func (l *Loader) Consult(ctx context.Context, path string) error {
	text, err := ReadText(path)
	if err != nil {
		return err
	}
	return l.ConsultText(ctx, path, text)
}

// ConsultText loads text as if it were the file at path.
func (l *Loader) ConsultText(ctx context.Context, path, text string) error {
	outer := l.owner
	defer func() { l.owner = outer }()
	l.owner, l.loaded[resolved(path)] = path, true
	earlier := len(l.deferred)
	err := l.read(ctx, path, text)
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

func (l *Loader) read(ctx context.Context, path, text string) error {
	l.open = append(l.open, path)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	r := logic.NewReader(path, text)
	r.Syntax = &l.Syntax
	facts := factScanner{Loader: l, reader: r, size: len(text)}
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
