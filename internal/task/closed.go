package task

import (
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// closedWorldSize bounds the negatives made for one target, unless it has more positives than that.
const closedWorldSize = 50_000

// CloseWorld makes a negative of each atom of a target that is not listed, over
// the constants seen at each argument's type. Where those are too many it takes
// a sample, half of which differ from a positive in one argument, and warns.
func (t *Task) CloseWorld(seed uint64) {
	w := t.unlisted(closedWorldSize, true, seed)
	t.Neg, t.Warnings = append(t.Neg, w.found...), append(t.Warnings, w.warnings...)
}

// Unlisted returns the atoms that CloseWorld would make negative, or an even sample of about limit for each target.
func (t *Task) Unlisted(limit int, seed uint64) []prove.Value {
	return t.unlisted(limit, false, seed).found
}

func (t *Task) unlisted(limit int, near bool, seed uint64) *world {
	w := &world{Task: t, limit: limit, near: near, listed: map[prove.Value]bool{}, random: rand.New(rand.NewPCG(seed, 0))}
	var targets []logic.Pred
	positives := map[logic.Pred][]prove.Value{}
	for _, e := range t.Pos {
		p := t.Background.Pred(e)
		if positives[p] = append(positives[p], e); len(positives[p]) == 1 {
			targets = append(targets, p)
		}
	}
	w.examples = slices.Concat(t.Pos, t.Neg)
	for _, e := range w.examples {
		w.listed[e] = true
	}
	for _, p := range targets {
		w.close(p, positives[p])
	}
	return w
}

type world struct {
	*Task
	examples []prove.Value // as the user gave them
	listed   map[prove.Value]bool
	random   *rand.Rand
	limit    int
	near     bool // half of a sample differs from a positive in one argument
	found    []prove.Value
	warnings []diag.Message
}

func (w *world) close(target logic.Pred, positives []prove.Value) {
	domains := make([][]prove.Value, target.Arity)
	atoms := 1.0
	for i := range domains {
		domains[i] = w.domain(target, i)
		atoms *= float64(len(domains[i]))
	}
	name, args := w.Background.Atom(string(target.Name)), make([]prove.Value, target.Arity)
	limit, before := max(w.limit, len(positives)), len(w.found)
	if atoms <= float64(limit+len(positives)) {
		for n := range int(atoms) {
			for i, domain := range slices.Backward(domains) {
				args[i], n = domain[n%len(domain)], n/len(domain)
			}
			w.add(w.Background.Compound(name, args...))
		}
		return
	}
	for try := 0; len(w.found)-before < limit && try < 8*limit; try++ {
		_, near := w.Background.Split(positives[w.random.IntN(len(positives))])
		changed := w.random.IntN(len(args))
		for i, domain := range domains {
			if args[i] = near[i]; i == changed || try%2 == 0 || !w.near {
				args[i] = domain[w.random.IntN(len(domain))]
			}
		}
		w.add(w.Background.Compound(name, args...))
	}
	w.warnings = append(w.warnings, diag.At(diag.Place{},
		"the closed world of %s has %.0f atoms; its negatives are a sample of %d", target, atoms, len(w.found)-before))
}

func (w *world) add(atom prove.Value) {
	if !w.listed[atom] && w.Background.Ground(atom) {
		w.listed[atom] = true
		w.found = append(w.found, atom)
	}
}

// domain lists the constants of one argument's type, in order of appearance: those
// in the examples, and those in each column of facts that has that type. Where a
// type is not declared, sharing a constant with the examples stands for having it.
func (w *world) domain(target logic.Pred, arg int) []prove.Value {
	db, wanted := w.Background, declaredType(w.Bias.Heads, target, arg)
	var domain []prove.Value
	rank := map[prove.Value]int{} // from 1
	include := func(v prove.Value) {
		if rank[v] == 0 {
			domain = append(domain, v)
			rank[v] = len(domain)
		}
	}
	for _, e := range w.examples {
		if db.Pred(e) != target {
			continue
		}
		_, args := db.Split(e)
		for i, v := range args {
			if i == arg || wanted != "" && declaredType(w.Bias.Heads, target, i) == wanted {
				include(v)
			}
		}
	}
	fromExamples := len(domain)
	for _, p := range db.Preds() {
		facts := db.Predicate(p).Facts
		for column := 0; facts != nil && column < p.Arity; column++ {
			declared := declaredType(w.Bias.Body, p, column)
			same := declared != "" && declared == wanted
			for row := 0; !same && (declared == "" || wanted == "") && row < facts.Len(); row++ {
				r := rank[facts.Row(row)[column]]
				same = 0 < r && r <= fromExamples
			}
			for row := 0; same && row < facts.Len(); row++ {
				include(facts.Row(row)[column])
			}
		}
	}
	return domain
}

func declaredType(modes []Mode, p logic.Pred, arg int) string {
	for _, m := range modes {
		if m.Pred == p && arg < len(m.Args) {
			return m.Args[arg].Type
		}
	}
	return ""
}
