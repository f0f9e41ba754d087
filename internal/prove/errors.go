package prove

import (
	"fmt"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Error is an exception that no catch/3 caught, or the reason that a constraint was left undecided.
type Error struct {
	diag.Message
	// Instantiation says that the call might work with more of its arguments bound.
	Instantiation bool
}

// errorKey makes errors the same if they differ only in the offending value.
type errorKey struct {
	origin origin
	callee cell
	kind   cell
	detail Value
}

// maxErrors bounds the distinct errors that a machine keeps.
const maxErrors = 1000

// Errors returns the distinct errors of all proofs so far, the earliest first.
func (m *Machine) Errors() []diag.Message {
	messages := make([]diag.Message, len(m.errors))
	for i, e := range m.errors {
		messages[i] = e.Message
	}
	return messages
}

// LastError returns the error that ended the latest proof, or nil. Its text is
// that of the first error of its kind at its place.
func (m *Machine) LastError() *Error { return m.lastError }

func (m *Machine) throw(ball cell) {
	m.ball = m.intern(ball)
	panic(thrown)
}

// raise throws a standard error term.
func (m *Machine) raise(formal cell) { m.throw(m.compound("error", formal, m.newVar())) }

func (m *Machine) typeError(want string, culprit cell) {
	m.raise(m.compound("type_error", m.atom(want), m.need(culprit)))
}

func (m *Machine) domainError(want string, culprit cell) {
	m.raise(m.compound("domain_error", m.atom(want), m.need(culprit)))
}

func (m *Machine) indicator(functor cell) cell {
	return m.compound("/", atomCell(functor.name()), intCell(functor.arity()))
}

// need returns c, which must not be a variable.
func (m *Machine) need(c cell) cell {
	if c.isVar() {
		m.raise(m.atom("instantiation_error"))
	}
	return c
}

// callable returns the functor of a goal.
func (m *Machine) callable(c cell) cell {
	if !c.isCallable() {
		m.typeError("callable", c)
	}
	return m.functor(c)
}

// integer returns an integer that serves as a count or a position. One too large to be either is clipped.
func (m *Machine) integer(c cell) int {
	switch {
	case c.tag() == intTag:
		return int(c.int())
	case !m.isInteger(c):
		m.typeError("integer", c)
	}
	return m.number(c).sign() << 58
}

// unwind takes m.ball to the innermost running catch/3 that matches it.
func (m *Machine) unwind() bool {
	ball, running := m.load(m.ball), m.frame
	for n := len(m.choices) - 1; n > m.bottom; n-- {
		c := &m.choices[n]
		if c.kind != catchChoice {
			continue
		}
		for running > c.frame {
			running = m.frames[running].parent
		}
		// One whose goal has exited is not running. As in SWI-Prolog, a catcher is tried before bindings are undone.
		if running == c.frame && m.unifiable(m.saved[c.saved], ball) {
			args := m.restore(n)
			m.next, m.frame = m.frames[running].next, m.frames[running].parent
			return m.unify(args[0], m.load(m.ball)) && m.callGoal(args[1], nil)
		}
	}
	m.record(m.ball)
	if len(m.choices) > m.bottom+1 {
		m.dropChoices(m.bottom + 1)
	}
	return false
}

// record notes the error that ends this proof.
func (m *Machine) record(ball Value) {
	vs := m.values
	formal := ball
	if name, args := vs.Split(ball); len(args) == 2 && vs.Text(name) == "error" {
		formal = args[0]
	}
	key := errorKey{callee: m.goal}
	if m.site != nil {
		key.origin = *m.site.origin
		if m.site.callee != nil {
			key.callee = m.site.callee.functor
		}
	}
	name, args := vs.Split(formal)
	if formal != ball && vs.Kind(name) == AtomKind {
		key.kind = functorCell(name, len(args))
		if len(args) > 0 {
			key.detail = args[0]
		}
		if len(args) == 2 && vs.Text(name) == "existence_error" {
			key.detail = args[1]
		}
	}
	if m.failure = m.errorOf[key]; m.failure != nil {
		return
	}
	m.failure = m.describe(key, formal)
	if m.errorOf == nil {
		m.errorOf = map[errorKey]*Error{}
	}
	if len(m.errors) < maxErrors {
		m.errorOf[key], m.errors = m.failure, append(m.errors, m.failure)
	}
}

func (m *Machine) describe(key errorKey, formal Value) *Error {
	vs := m.values
	caller, callee := "the goal", "a term"
	if key.origin.pred.Name != "" {
		caller = key.origin.pred.String()
	}
	if key.callee != noCell {
		callee = vs.predOf(key.callee).String()
	}
	_, args := vs.Split(formal)
	arg := func(i int) string { return logic.Style{Quoted: true}.Format(vs.sketch(args[i], sketchDepth)) }
	e := &Error{Message: diag.Message{Place: key.origin.place}}
	kind, problem := "", ""
	if key.kind != noCell {
		kind = vs.predOf(key.kind).String()
	}
	switch kind {
	case "instantiation_error/0":
		problem, e.Instantiation = "needs a value where it was given a free variable", true
	case "undecided_constraint/0":
		e.Text = fmt.Sprintf("%s leaves a constraint on free variables, so the proof is undecided; bind them first", caller)
		e.Instantiation = true
		return e
	case "type_error/2", "domain_error/2":
		if problem = fmt.Sprintf("expected %s but found %s", arg(0), arg(1)); arg(0) == "evaluable" {
			problem = fmt.Sprintf("expected a number or an arithmetic function but found %s", arg(1))
		}
	case "evaluation_error/1":
		if problem = "has no result: " + arg(0); arg(0) == "zero_divisor" {
			problem = "divides by zero"
		}
	case "existence_error/2":
		problem = fmt.Sprintf("finds no %s %s", arg(0), arg(1))
		if _, parts := vs.Split(args[1]); arg(0) == "procedure" && len(parts) == 2 && vs.Kind(parts[0]) == AtomKind {
			callee, problem = fmt.Sprintf("%s/%d", vs.Text(parts[0]), vs.IntOf(parts[1])), "is not defined"
		}
	case "permission_error/3":
		if problem = fmt.Sprintf("may not %s the %s %s", arg(0), arg(1), arg(2)); arg(1) == "sandboxed" {
			callee, problem = arg(2), "is not allowed: a task cannot run commands, use files or the network, or stop educe"
		}
	default:
		problem = "throws " + logic.Format(vs.sketch(formal, sketchDepth))
	}
	e.Text = fmt.Sprintf("%s calls %s, which %s", caller, callee, problem)
	return e
}

const sketchDepth = 6

// sketch returns the top of a term, short enough for a message.
func (vs *Values) sketch(v Value, depth int) logic.Term {
	name, args := vs.Split(v)
	switch k := vs.Kind(v); {
	case k == VarKind:
		return logic.Anonymous
	case k == AtomKind || k == StringKind || k == BigIntKind:
		if len(vs.Text(v)) > 200 {
			return logic.Atom("...")
		}
	case k == CompoundKind && depth <= 0:
		return logic.Atom("...")
	}
	if len(args) == 0 {
		return vs.Term(v)
	}
	terms := make([]logic.Term, min(len(args), sketchDepth))
	for i := range terms {
		terms[i] = vs.sketch(args[i], depth-1-len(terms)/3)
	}
	return logic.New(logic.Atom(vs.Text(name)), terms...)
}
