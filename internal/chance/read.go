package chance

import (
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/table"
)

// rounding is how far from 1 the probabilities of a choice may sum, having been rounded.
const rounding = 0.02

// Reader collects uncertain facts for a database.
type Reader struct {
	// Examples names the file in which pos/1 and neg/1 are examples.
	Examples string

	db      *prove.DB
	facts   []Fact
	choices int
}

// NewReader returns a Reader that takes, from what loader consults, the facts
// written as in ProbLog: 0.9::link(a,b), or 0.6::is(a,x); 0.4::is(a,y) for a choice.
func NewReader(loader *prove.Loader) *Reader {
	r := &Reader{db: loader.DB}
	if err := loader.Syntax.Define(700, "xfx", "::"); err != nil {
		panic(err)
	}
	loader.Clause = r.clause
	return r
}

// alternative is a fact and its probability, as read.
type alternative struct {
	atom        prove.Value
	probability float64
}

func (r *Reader) clause(c logic.Clause) (taken bool, err error) {
	var choice []alternative
	for rest := c.Head; rest != nil; {
		term := rest
		if either, ok := logic.Match(rest, ";", 2); ok {
			term, rest = either[0], either[1]
		} else {
			rest = nil
		}
		sides, ok := logic.Match(term, "::", 2)
		if choice == nil && (!ok || len(c.Body) > 0 && math.IsNaN(r.number(sides[0]))) {
			return false, nil // an ordinary clause, or a rule for the file's own ::/2
		} else if !ok {
			return true, diag.At(c.Place, "%.40s has no probability, unlike the alternatives before it", logic.Format(term))
		}
		p, atom := r.number(sides[0]), r.db.Intern(sides[1])
		_, callable := logic.PredOf(sides[1])
		switch {
		case !(p >= 0 && p <= 1):
			return true, diag.At(c.Place, "the probability of %.40s is %.20s; it must be a number from 0 to 1", logic.Format(sides[1]), logic.Format(sides[0]))
		case c.Place.File == r.Examples && isExample(sides[1]):
			return true, diag.At(c.Place, "an example cannot have a probability; write it as pos(Atom) or neg(Atom), since wrong labels are allowed for")
		case len(c.Body) > 0 || !callable || !r.db.Ground(atom):
			return true, diag.At(c.Place, "only a fact with no variables can have a probability, as in 0.9::link(a, b)")
		}
		choice = append(choice, alternative{atom, p})
	}
	if sum := total(choice); sum > 1+rounding {
		return true, diag.At(c.Place, "the probabilities of these alternatives sum to %.3g, which is more than 1", sum)
	}
	r.add(choice, c.Place)
	return true, nil
}

func isExample(t logic.Term) bool {
	pred, _ := logic.PredOf(t)
	return pred.Arity == 1 && (pred.Name == "pos" || pred.Name == "neg")
}

// number returns the value of a number or a fraction, and NaN for any other term.
func (r *Reader) number(t logic.Term) float64 {
	if parts, ok := logic.Match(t, "/", 2); ok {
		return r.number(parts[0]) / r.number(parts[1])
	} else if v, ok := r.db.Number(r.db.Intern(t)); ok {
		return v
	}
	return math.NaN()
}

func total(choice []alternative) (sum float64) {
	for _, a := range choice {
		sum += a.probability
	}
	return sum
}

func (r *Reader) add(choice []alternative, at diag.Place) {
	from, scale := 0.0, max(1, total(choice))
	for _, a := range choice {
		r.db.Declare(r.db.Pred(a.atom), at)
		if to := min(1, from+a.probability/scale); to > from {
			r.facts, from = append(r.facts, Fact{a.atom, r.choices, from, to}), to
		}
	}
	r.choices++
}

func probabilityColumn(names []string) int {
	for _, wanted := range []string{"probability", "prob", "confidence", "p"} {
		if i := slices.IndexFunc(names, func(name string) bool { return table.Fold(name) == wanted }); i >= 0 {
			return i
		}
	}
	return -1
}

// IsTable reports whether path is a table with a column of probabilities.
func IsTable(path string) bool {
	if !table.IsFile(path) {
		return false
	}
	rows, err := table.Open(path, table.Options{})
	if err != nil {
		return false
	}
	defer rows.Close()
	return probabilityColumn(rows.Names) >= 0
}

// Table reads a fact from each row of a table. The file names the predicate, and
// the columns other than the probability are its arguments. If the rows of each
// first argument sum to 1, as a classifier's outputs do, they are alternatives.
func (r *Reader) Table(path string) error {
	sheet, _, err := table.Read(path, table.Options{})
	if err != nil {
		return err
	}
	at, column := diag.Place{File: path}, probabilityColumn(sheet.Names)
	var arguments []int
	for i := range sheet.Names {
		if i != column && !(i == 0 && numbersRows(sheet)) {
			arguments = append(arguments, i)
		}
	}
	if column < 0 || len(arguments) == 0 {
		return diag.At(at, "a table of uncertain facts needs a column for each argument, and one named probability")
	}
	pred := logic.Pred{Name: logic.Atom(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))), Arity: len(arguments)}
	r.db.Declare(pred, at)
	name := r.db.Atom(string(pred.Name))
	var groups [][]alternative
	groupOf := map[prove.Value]int{}
	for row, cell := range sheet.Columns[column].All() {
		digits, percent := strings.CutSuffix(strings.TrimSpace(cell), "%")
		p, ok := table.ParseNumber(strings.Replace(digits, ",", ".", 1))
		if percent {
			p /= 100
		}
		if !ok || !(p >= 0 && p <= 1) {
			return diag.At(sheet.Place(row), "the probability is %.20q; it must be a number from 0 to 1", cell)
		}
		var args []prove.Value
		for _, i := range arguments {
			text := sheet.Columns[i].At(row)
			if strings.TrimSpace(text) == "" {
				return diag.At(sheet.Place(row), "%s is empty, and a fact needs all its arguments", sheet.Names[i])
			}
			args = append(args, r.db.Intern(table.Constant(text)))
		}
		if _, seen := groupOf[args[0]]; !seen {
			groupOf[args[0]], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[args[0]]] = append(groups[groupOf[args[0]]], alternative{r.db.Compound(name, args...), p})
	}
	if slices.ContainsFunc(groups, func(g []alternative) bool { return math.Abs(total(g)-1) > rounding }) {
		groups = slices.Collect(slices.Chunk(slices.Concat(groups...), 1))
	}
	for _, g := range groups {
		r.add(g, at)
	}
	return nil
}

// numbersRows reports whether the first column is the nameless one of row numbers that pandas and R write.
func numbersRows(sheet *table.Sheet) bool {
	if sheet.Header[0] != "" || len(sheet.Names) < 3 {
		return false
	}
	for _, cell := range sheet.Columns[0].All() {
		if _, ok := table.Constant(cell).(logic.Int); !ok {
			return false
		}
	}
	return true
}

// Finish adds the likely facts to the database, and returns those read that are not certain.
func (r *Reader) Finish() []Fact {
	certain, absent := map[prove.Value]bool{}, map[prove.Value]float64{}
	listed := map[logic.Pred]bool{}
	for _, f := range r.facts {
		if p := r.db.Pred(f.Atom); !listed[p] {
			listed[p] = true
			for _, c := range r.db.ClausesOf(r.db.Predicate(p)) {
				certain[r.db.Intern(c.Head)] = certain[r.db.Intern(c.Head)] || len(c.Body) == 0
			}
		}
		absent[f.Atom] = 1
	}
	for _, f := range r.facts {
		before := absent[f.Atom]
		absent[f.Atom] *= 1 - f.Probability()
		if !certain[f.Atom] && !Likely(1-before) && Likely(1-absent[f.Atom]) {
			r.db.Add(logic.Clause{Head: r.db.Term(f.Atom)})
		}
	}
	return slices.DeleteFunc(r.facts, func(f Fact) bool { return certain[f.Atom] || absent[f.Atom] == 0 })
}
