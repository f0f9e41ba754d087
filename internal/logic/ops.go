package logic

import (
	"errors"
	"fmt"
	"strings"
)

// Priorities that the grammar fixes.
const (
	maxPriority = 1200
	argPriority = 999
)

type fixity uint8

const (
	prefix fixity = iota
	infix
	postfix
)

// op is one definition of an operator. Priority 0 is no operator.
type op struct {
	priority    int
	left, right int // the greatest priority of each operand
}

func newOp(priority int, spec Atom) op {
	o := op{priority, priority - 1, priority - 1}
	if spec[0] == 'y' {
		o.left++
	}
	if spec[len(spec)-1] == 'y' {
		o.right++
	}
	return o
}

type opKey struct {
	name Atom
	fixity
}

// Syntax is what directives can change about reading: the operators, and the
// meaning of double quotes. The zero value is SWI-Prolog's at start-up.
type Syntax struct {
	ops          map[opKey]op
	doubleQuotes Atom
}

func (s *Syntax) op(name Atom, f fixity) op {
	if s != nil && s.ops != nil {
		if o, ok := s.ops[opKey{name, f}]; ok {
			return o
		}
	}
	switch f {
	case prefix:
		return standardPrefix(name)
	case infix:
		return standardInfix(name)
	}
	return op{}
}

func (s *Syntax) isOp(name Atom) bool {
	return s.op(name, prefix).priority+s.op(name, infix).priority+s.op(name, postfix).priority > 0
}

func standardPrefix(name Atom) op {
	switch name {
	case ":-", "?-":
		return newOp(1200, "fx")
	case "dynamic", "discontiguous", "initialization", "meta_predicate", "module_transparent",
		"multifile", "public", "table", "thread_initialization", "thread_local", "volatile":
		return newOp(1150, "fx")
	case `\+`:
		return newOp(900, "fy")
	case "-", "+", `\`:
		return newOp(200, "fy")
	case "$":
		return newOp(1, "fx")
	}
	return op{}
}

func standardInfix(name Atom) op {
	switch name {
	case ":-", "-->", "=>":
		return newOp(1200, "xfx")
	case "|":
		return newOp(1105, "xfy")
	case ";":
		return newOp(1100, "xfy")
	case "->", "*->":
		return newOp(1050, "xfy")
	case ",":
		return newOp(1000, "xfy")
	case ":=":
		return newOp(800, "xfx")
	case "<", "=", "=..", "=@=", `\=@=`, "=:=", "=<", "==", `=\=`, ">", ">=", "@<", "@=<", "@>", "@>=",
		`\=`, `\==`, "as", "is", ">:<", ":<":
		return newOp(700, "xfx")
	case ":":
		return newOp(600, "xfy")
	case "+", "-", `/\`, `\/`:
		return newOp(500, "yfx")
	case "*", "/", "//", "mod", "rdiv", "<<", ">>", "rem", "div", "xor":
		return newOp(400, "yfx")
	case "**":
		return newOp(200, "xfx")
	case "^":
		return newOp(200, "xfy")
	}
	return op{}
}

// Define adds operators as op/3 does, or removes them if priority is 0.
func (s *Syntax) Define(priority int, spec Atom, names ...Atom) error {
	var f fixity
	switch spec {
	case "fx", "fy":
		f = prefix
	case "xfx", "xfy", "yfx":
		f = infix
	case "xf", "yf":
		f = postfix
	default:
		return fmt.Errorf("%s is no operator type; use xfx, xfy, yfx, fx, fy, xf or yf", Format(spec))
	}
	if priority < 0 || priority > maxPriority {
		return fmt.Errorf("an operator's priority runs from 0 to %d", maxPriority)
	}
	for _, name := range names {
		if name == "," || name == Nil || name == "{}" {
			return fmt.Errorf("%s cannot be redefined as an operator", Format(name))
		}
		s.set(priority, spec, f, name)
	}
	return nil
}

func (s *Syntax) set(priority int, spec Atom, f fixity, name Atom) {
	if s.ops == nil {
		s.ops = map[opKey]op{}
	}
	s.ops[opKey{name, f}] = newOp(priority, spec)
}

func (s *Syntax) useCLPFD() {
	for _, row := range []struct {
		priority int
		spec     Atom
		names    string
	}{
		{760, "yfx", "#<==>"}, {750, "xfy", "#==>"}, {750, "yfx", "#<=="}, {740, "yfx", `#\/`},
		{730, "yfx", `#\`}, {720, "yfx", `#/\`}, {700, "xfx", `#> #< #>= #=< #= #\= in in_set ins`},
		{450, "xfx", ".."},
	} {
		for name := range strings.FieldsSeq(row.names) {
			s.set(row.priority, row.spec, infix, Atom(name))
		}
	}
	s.set(710, "fy", prefix, `#\`)
	s.set(150, "fx", prefix, "#")
}

// Apply carries out a directive that bears on reading, and reports whether goal
// is one: op/3, the double_quotes flag, or a module's header or a library's import.
func (s *Syntax) Apply(goal Term) (bool, error) {
	p, _ := PredOf(goal)
	args := Args(goal)
	switch p {
	case Pred{"op", 3}:
		return true, s.applyOp(args)
	case Pred{"module", 2}:
		exports, _ := Items(args[1])
		for _, export := range exports {
			if args, ok := Match(export, "op", 3); ok {
				if err := s.applyOp(args); err != nil {
					return true, err
				}
			}
		}
		return true, nil
	case Pred{"set_prolog_flag", 2}:
		if args[0] != Atom("double_quotes") {
			return false, nil
		}
		switch value, _ := args[1].(Atom); value {
		case "codes", "chars", "atom", "string":
			s.doubleQuotes = value
			return true, nil
		}
		return true, errors.New("double_quotes takes codes, chars, atom or string")
	case Pred{"use_module", 1}, Pred{"use_module", 2}, Pred{"ensure_loaded", 1}:
		library, ok := Match(args[0], "library", 1)
		if ok && strings.HasSuffix(Format(library[0]), "clpfd") {
			s.useCLPFD()
		}
		return ok, nil
	}
	return false, nil
}

func (s *Syntax) applyOp(args []Term) error {
	priority, isInt := args[0].(Int)
	spec, isAtom := args[1].(Atom)
	items, isList := Items(args[2])
	if !isList {
		items = args[2:]
	}
	names := make([]Atom, 0, len(items))
	for _, item := range items {
		if name, ok := Unqualified(item).(Atom); ok {
			names = append(names, name)
		}
	}
	if !isInt || !isAtom || len(names) < len(items) {
		return errors.New("op/3 takes a priority, a type and names, as in op(700, xfx, likes)")
	}
	return s.Define(int(priority), spec, names...)
}
