package fill

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/educe-ilp/educe/internal/logic"
)

//go:embed text.pl
var primitivesText string

// primitives is text.pl, and the tables of tokens and accents as facts.
var primitives = sync.OnceValue(func() []logic.Clause {
	clauses, err := logic.ParseClauses("text.pl", primitivesText)
	if err != nil {
		panic(err)
	}
	chars := func(text string) logic.Term {
		var items []logic.Term
		for _, r := range text {
			items = append(items, logic.Atom(r))
		}
		return logic.List(items...)
	}
	for _, t := range tokens {
		signs := ""
		if t.sign {
			signs = "-"
		}
		clauses = append(clauses, logic.Clause{Head: logic.New("token_kinds", logic.Atom(t.name), t.first.term(), t.rest.term(), chars(t.glue), chars(signs))})
	}
	for entry := range strings.FieldsSeq(accents) {
		plain, letters, _ := strings.Cut(entry, ":")
		clauses = append(clauses, logic.Clause{Head: logic.New("plain_letters", logic.Atom(plain), logic.Atom(letters))})
	}
	return clauses
})

func (c class) term() logic.Term {
	var kinds []logic.Term
	for i, name := range []logic.Atom{"digit", "upper", "lower", "space", "mark"} {
		if c>>i&1 != 0 {
			kinds = append(kinds, name)
		}
	}
	return logic.List(kinds...)
}

// A saved program defines fill(Cell, ..., Value), and its note is fill(Target, [Column, ...]).
const name logic.Atom = "fill"

// Mark stands in the file of every saved program.
const Mark = "% educe note: fill("

// Prolog returns p as a rule file's program, over just the columns that it reads.
func (p *Program) Prolog() logic.Program {
	w := &writer{}
	cells := make([]logic.Term, len(p.columns))
	for i := range cells {
		cells[i] = logic.Var(fmt.Sprint("Cell", i+1))
	}
	bodies := make([][]logic.Term, len(p.cases))
	read := map[logic.Term]bool{}
	for i, c := range p.cases {
		if c.when.kind != always {
			bodies[i] = []logic.Term{c.when.goal(cells), logic.Atom("!")}
		}
		bodies[i] = append(bodies[i], w.goals(c.body, cells)...)
		for t := range logic.Subterms(logic.Conjunction(bodies[i]...)) {
			read[t] = true
		}
	}
	var args, columns []logic.Term
	numbered := map[logic.Var]logic.Term{}
	for i, cell := range cells {
		if read[cell] {
			numbered[variable(cell)] = cells[len(args)]
			args, columns = append(args, cells[len(args)]), append(columns, logic.Atom(p.columns[i]))
		}
	}
	var clauses []logic.Clause
	for _, body := range bodies {
		for i, goal := range body {
			body[i] = logic.Substitute(goal, numbered)
		}
		clauses = append(clauses, logic.Clause{Head: logic.New(name, append(slices.Clip(args), result)...), Body: body})
	}
	clauses = append(clauses, w.loops...)
	note := logic.New(name, logic.Atom(p.target), logic.List(columns...))
	return logic.Program{Clauses: clauses, Library: logic.Needed(clauses, primitives()), Notes: []logic.Term{note}}
}

const result logic.Var = "Value"

var stepNames = [...]logic.Atom{
	opMatch: "nth_match", opField: "nth_field", opInside: "inside_match", opBefore: "before_match", opAfter: "after_match",
	opFrom: "from_match", opThrough: "through_match", opFirst: "first_chars", opLast: "last_chars",
	opDropFirst: "without_first", opDropLast: "without_last", opTrim: "trimmed", opUpper: "upper_case", opLower: "lower_case",
	opTitle: "capital_words", opHeadline: "title_case", opCapitalise: "capital_first", opReverse: "backwards",
	opUncapitalise: "small_first", opSwapCase: "case_swapped", opPlain: "without_accents", opSwap: "words_swapped", opOrdinal: "as_ordinal",
	opReplace: "replaced", opEachMatch: "all_matches", opEachField: "all_fields", opDate: "date_format", opNumber: "number_format",
}

var testNames = [...]logic.Atom{
	blank: "filled", equals: "==", contains: "has_match", starts: "starts_with_match", ends: "ends_with_match", counts: "match_count",
}

// writer turns pieces into goals, and keeps the clauses of their loops.
type writer struct{ loops []logic.Clause }

// goals returns those that bind result to what c gives for the cells.
func (w *writer) goals(c concat, cells []logic.Term) []logic.Term {
	var goals, texts, checked []logic.Term
	variables := 0
	fresh := func() logic.Term {
		variables++
		return logic.VarName(variables - 1)
	}
	for _, p := range c {
		if p.text != "" {
			texts = append(texts, logic.Atom(p.text))
			continue
		}
		text := cells[p.column]
		if !slices.Contains(checked, text) {
			goals, checked = append(goals, logic.New("filled", text)), append(checked, text)
		}
		for _, s := range p.steps {
			out := fresh()
			goals, text = append(goals, w.stepGoals(s, text, out, cells, fresh)...), out
		}
		texts = append(texts, text)
	}
	if len(texts) == 1 {
		return append(goals, logic.New("=", result, texts[0]))
	}
	return append(goals, logic.New("atomic_list_concat", logic.List(texts...), result))
}

func (w *writer) stepGoals(s step, in, out logic.Term, cells []logic.Term, fresh func() logic.Term) []logic.Term {
	pred := stepNames[s.op]
	var goals []logic.Term
	args := []logic.Term{in}
	if s.searches() {
		args = append(args, s.pattern.term())
	}
	switch {
	case s.nColumn != 0:
		n := fresh()
		goals, args = append(goals, logic.New("cell_count", cells[s.nColumn-1], n)), append(args, n)
	case s.n != 0:
		args = append(args, logic.Int(s.n))
	case s.op == opReplace:
		args = append(args, logic.Atom(s.text))
	case s.op == opSwap:
		var pairs []logic.Term
		for _, w := range s.swaps {
			pairs = append(pairs, logic.New("-", logic.Atom(w.from), logic.Atom(w.to)))
		}
		args = append(args, logic.List(pairs...))
	case s.op == opDate:
		args = append(args, logic.Atom(s.date.order), s.date.term())
	case s.op == opNumber:
		args = append(args, s.number.term())
	case s.body != nil:
		item := logic.Var("Item")
		body := w.goals(s.body, []logic.Term{item})
		loop, items, results := logic.Atom(fmt.Sprint(name, "_item_", len(w.loops)+1)), fresh(), fresh()
		w.loops = append(w.loops, logic.Clause{Head: logic.New(loop, item, result), Body: body})
		return []logic.Term{
			logic.New(pred, append(args, items)...), logic.New("maplist", loop, items, results), logic.New("joined", results, logic.Atom(s.text), out),
		}
	}
	return append(goals, logic.New(pred, append(args, out)...))
}

func (p pattern) term() logic.Term {
	switch {
	case p.token != nil:
		return logic.Atom(p.token.name)
	case p.block == repeats:
		return logic.Atom("repeats")
	case p.block != 0:
		return logic.New("block", logic.Int(p.block))
	case p.close != "":
		return logic.New("enclosed", logic.Atom(p.text), logic.Atom(p.close))
	}
	return logic.New("text", logic.Atom(p.text))
}

func (f *dateFormat) term() logic.Term {
	items := make([]logic.Term, len(f.layout))
	for i, item := range f.layout {
		if items[i] = logic.New("text", logic.Atom(item.text)); item.part != nil {
			items[i] = logic.Atom(item.part.name)
		}
	}
	return logic.List(items...)
}

func (f *numberFormat) term() logic.Term {
	var decimals logic.Term = logic.Int(f.decimals)
	switch f.decimals {
	case allDecimals:
		decimals = logic.Atom("all")
	case typedDecimals:
		decimals = logic.Atom("typed")
	}
	return logic.List(
		logic.New("reads", logic.Atom(f.readMark)), logic.New("shift", logic.Int(f.shift)), logic.New("decimals", decimals),
		logic.New("width", logic.Int(f.width)), logic.New("group", logic.Atom(f.group)), logic.New("mark", logic.Atom(f.mark)))
}

func (t test) goal(cells []logic.Term) logic.Term {
	args := []logic.Term{cells[t.column]}
	switch t.kind {
	case blank:
		t.negated = !t.negated
	case equals:
		args = append(args, logic.Atom(t.pattern.text))
	case counts:
		args = append(args, t.pattern.term(), logic.Int(t.n))
	default:
		args = append(args, t.pattern.term())
	}
	goal := logic.New(testNames[t.kind], args...)
	if t.negated {
		return logic.New(`\+`, goal)
	}
	return goal
}
