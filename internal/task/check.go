package task

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// checker gathers what is wrong with a task.
type checker struct {
	*Task
	warnings []diag.Message
	errors   diag.List
}

// Check looks for mistakes in t before a search, in one pass over its facts and
// examples. Published tasks often have harmless flaws, so the error is kept for
// what is plainly a mistake, and the rest gets a warning for each kind.
func (t *Task) Check() ([]diag.Message, error) {
	c := checker{Task: t}
	if len(t.Pos) == 0 {
		return nil, diag.At(diag.Place{File: t.ExamplesFile}, "there is no positive example, so there is nothing to learn; write each as in pos(target(a, b)).")
	}
	c.checkTargets()
	c.checkOwnership()
	c.checkLeftRecursion()
	c.checkContradictions()
	c.checkDefined()
	c.checkTypeNames()
	c.checkVariables()
	c.checkTouched()
	return c.warnings, c.errors.Err()
}

// Suspicions returns what may be why no program fits t. Tasks that can be
// learned have such traits too, so they are to be shown only after a failure.
func (t *Task) Suspicions() []diag.Message {
	c := checker{Task: t}
	c.suspectTypes()
	c.suspectConstants()
	c.suspectUnlisted()
	if c.hasMetarules() && len(t.Bias.Body) == 0 {
		c.warn(diag.Place{}, "the metarules have no predicate to use; declare each as in body_pred(parent/2).")
	}
	return c.warnings
}

func (c *checker) warn(at diag.Place, format string, args ...any) {
	c.warnings = append(c.warnings, diag.At(at, format, args...))
}

func (c *checker) fail(at diag.Place, format string, args ...any) {
	c.errors = append(c.errors, diag.At(at, format, args...))
}

// several writes the first few of items, and counts the others.
func several[T any](items []T) string {
	const shown = 3
	var texts []string
	for _, item := range items[:min(shown, len(items))] {
		texts = append(texts, fmt.Sprint(item))
	}
	return strings.Join(texts, ", ") + andMore(len(items)-shown, " and %d more")
}

// andMore formats n, if it is positive.
func andMore(n int, format string) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(format, n)
}

func (c *checker) text(v prove.Value) string {
	return fmt.Sprintf("%.80s", logic.Style{Quoted: true}.Format(c.Background.Term(v)))
}

// placeOf returns the first line of the examples' file that spells out example, or else just the file.
func (c *checker) placeOf(example prove.Value) diag.Place {
	at := diag.Place{File: c.ExamplesFile}
	if info, err := os.Stat(at.File); err != nil || !info.Mode().IsRegular() {
		return at
	}
	text, _ := prove.ReadText(at.File)
	for _, spelling := range []string{c.text(example), logic.Format(c.Background.Term(example))} {
		if before, _, found := strings.Cut(text, spelling); found {
			at.Line = 1 + strings.Count(before, "\n")
			break
		}
	}
	return at
}

// exampleCount is how many examples one predicate has.
type exampleCount struct {
	logic.Pred
	first prove.Value
	count int
}

// countExamples counts the examples of each predicate, positives first.
func (c *checker) countExamples() []*exampleCount {
	var counts []*exampleCount
	var current *exampleCount
	byPred, last := map[logic.Pred]*exampleCount{}, prove.Unbound
	for _, examples := range [][]prove.Value{c.Pos, c.Neg} {
		for _, example := range examples {
			if name, args := c.Background.Split(example); name != last || len(args) != current.Arity {
				p := c.Background.Pred(example)
				if byPred[p] == nil {
					byPred[p] = &exampleCount{Pred: p, first: example}
					counts = append(counts, byPred[p])
				}
				current, last = byPred[p], name
			}
			current.count++
		}
	}
	return counts
}

func declares(modes []Mode, p logic.Pred) bool {
	return slices.ContainsFunc(modes, func(m Mode) bool { return m.Pred == p })
}

// checkTargets compares the predicates of the examples with each other, and with the declared heads.
func (c *checker) checkTargets() {
	counts, heads := c.countExamples(), c.Bias.Heads
	commonest := slices.MaxFunc(counts, func(a, b *exampleCount) int { return a.count - b.count })
	if len(heads) > 0 && !slices.ContainsFunc(c.Pos, func(v prove.Value) bool { return declares(heads, c.Background.Pred(v)) }) {
		c.fail(heads[0].Place, "the target is declared as %s, but the positive examples in %s are for %s", heads[0].Pred, c.ExamplesFile, counts[0].Pred)
		return
	}
	for _, n := range counts {
		resembles := n != commonest && (n.Name == commonest.Name || slip(string(n.Name), string(commonest.Name)))
		if len(heads) > 0 && !declares(heads, n.Pred) {
			c.warn(c.placeOf(n.first), "%s is an example of %s, which is not declared as a target%s", c.text(n.first), n.Pred, andMore(n.count-1, "; so are %d more"))
			break
		} else if len(heads) == 0 && resembles {
			c.warn(c.placeOf(n.first), "%s is an example of %s, but most are of %s", c.text(n.first), n.Pred, commonest.Pred)
			break
		}
	}
	for _, head := range heads {
		if !slices.ContainsFunc(counts, func(n *exampleCount) bool { return n.Pred == head.Pred }) {
			c.warn(head.Place, "the target %s has no examples", head.Pred)
			break
		}
	}
}

// hasMetarules reports whether this is a Metagol task, whose examples may hold variables or be unsatisfiable on purpose.
func (c *checker) hasMetarules() bool { return len(c.Bias.Meta.Metarules) > 0 }

func (c *checker) checkContradictions() {
	unopposed := bitset.New(c.Background.Len())
	for _, example := range c.Pos {
		unopposed.Add(int(example))
	}
	var both []prove.Value
	for _, example := range c.Neg {
		if unopposed.Has(int(example)) {
			unopposed.Remove(int(example))
			both = append(both, example)
		}
	}
	if len(both) == 0 {
		return
	}
	if unopposed.Count() == 0 && !c.hasMetarules() {
		c.fail(c.placeOf(both[0]), "every positive example, such as %s, is also a negative one", c.text(both[0]))
		return
	}
	c.warn(c.placeOf(both[0]), "%s is both a positive and a negative example%s", c.text(both[0]), andMore(len(both)-1, "; so are %d more"))
}

// checkVariables finds names that were meant as constants, but start with a capital.
func (c *checker) checkVariables() {
	for _, examples := range [][]prove.Value{c.Pos, c.Neg} {
		if i := slices.IndexFunc(examples, func(v prove.Value) bool { return !c.Background.Ground(v) }); i >= 0 && !c.hasMetarules() {
			c.warn(diag.Place{File: c.ExamplesFile}, "the example %s holds a variable; a name that starts with a capital needs quotes", c.text(examples[i]))
			break
		}
	}
	for _, p := range c.Background.Preds() {
		for _, clause := range c.Background.Predicate(p).Clauses {
			if name, ok := capitalised(clause); ok {
				c.warn(clause.Place, "%s is a variable, so this fact holds of anything; for a name, write '%[1]s'", name)
				return
			}
		}
	}
}

// capitalised returns an argument of a fact that is a lone variable, and spelt like a word.
func capitalised(clause logic.Clause) (logic.Var, bool) {
	for _, arg := range logic.Args(clause.Head) {
		v, ok := arg.(logic.Var)
		if !ok || len(clause.Body) > 0 || v[0] == '_' || strings.ToUpper(string(v)) == string(v) {
			continue
		}
		uses := 0
		for t := range logic.Subterms(clause.Head) {
			if t == v {
				uses++
			}
		}
		if uses == 1 {
			return v, true
		}
	}
	return "", false
}

// mentioned returns the terms that occur in the background, and whether it is all ground facts.
func (c *checker) mentioned() (set bitset.Set, factsOnly bool) {
	db := c.Background
	set, factsOnly = bitset.New(db.Len()), true
	var mark func([]prove.Value)
	mark = func(values []prove.Value) {
		for _, v := range values {
			for !set.Has(int(v)) {
				set.Add(int(v))
				if _, args := db.Split(v); len(args) > 0 {
					mark(args[:len(args)-1])
					v = args[len(args)-1]
				}
			}
		}
	}
	for _, f := range c.Uncertain {
		mark([]prove.Value{f.Atom})
	}
	if c.Percepts != nil {
		mark(c.Pos)
		mark(c.Neg)
	}
	for _, p := range db.Preds() {
		facts := db.Predicate(p).Facts
		if factsOnly = facts != nil; !factsOnly {
			break
		}
		for i := range facts.Len() {
			mark(facts.Row(i))
		}
	}
	return set, factsOnly
}

// untouched returns the positives whose arguments are all names that no fact mentions, and the terms that facts do mention.
func (c *checker) untouched() (untouched []prove.Value, mentioned bitset.Set) {
	mentioned, factsOnly := c.mentioned()
	if !factsOnly {
		return nil, nil
	}
	for _, example := range c.Pos {
		_, args := c.Background.Split(example)
		if len(args) > 0 && !slices.ContainsFunc(args, func(v prove.Value) bool {
			kind := c.Background.Kind(v)
			return mentioned.Has(int(v)) || kind != prove.AtomKind && kind != prove.StringKind
		}) {
			untouched = append(untouched, example)
		}
	}
	return untouched, mentioned
}

// Untouched reports whether the rules may call only facts, none of which says anything of a positive.
func (t *Task) Untouched() bool {
	untouched, _ := (&checker{Task: t}).untouched()
	return len(untouched) == len(t.Pos) && !slices.ContainsFunc(t.Bias.Body, func(m Mode) bool { return t.Background.Predicate(m.Pred) == nil })
}

// checkTouched finds positives that no fact says anything about.
func (c *checker) checkTouched() {
	untouched, mentioned := c.untouched()
	if len(untouched) > 0 && mentioned.Count() > 0 {
		_, args := c.Background.Split(untouched[0])
		c.warn(c.placeOf(untouched[0]), "nothing in the background mentions an argument of the positive example %s%s%s",
			c.text(untouched[0]), andMore(len(untouched)-1, ", nor of %d more"), c.suggestConstant(args[0], mentioned))
	}
}

// suspectConstants finds an argument of a positive that no fact mentions, where the others at its position are.
func (c *checker) suspectConstants() {
	if len(c.Background.Preds())+len(c.Bias.Body)+len(c.Uncertain) == 0 && c.Percepts == nil {
		c.warn(diag.Place{}, "there is no background to build rules from; put it in bk.pl beside the examples, or name its file with --bk")
		return
	} else if c.Untouched() {
		return // as checkTouched has said
	}
	mentioned, factsOnly := c.mentioned()
	factsOnly = factsOnly && mentioned.Count() > 0
	_, known := c.Background.Split(c.Pos[0])
	for i := 0; factsOnly && i < len(known); i++ {
		var strays []prove.Value
		for _, example := range c.Pos {
			if _, args := c.Background.Split(example); i < len(args) && !mentioned.Has(int(args[i])) {
				strays = append(strays, example)
			}
		}
		if len(strays) > 0 {
			_, args := c.Background.Split(strays[0])
			c.warn(c.placeOf(strays[0]), "the background never mentions %s, of the positive example %s%s%s", c.text(args[i]), c.text(strays[0]),
				andMore(len(strays)-1, ", nor that argument of %d more"), c.suggestConstant(args[i], mentioned))
		}
	}
}

// suggestConstant names a mentioned constant that looks like v: a misspelling, or a number in quotes.
func (c *checker) suggestConstant(v prove.Value, mentioned bitset.Set) string {
	plain := func(v prove.Value) string {
		if c.Background.Kind(v) == prove.AtomKind {
			return c.Background.Text(v)
		}
		return logic.Style{}.Format(c.Background.Term(v))
	}
	var near []string
	word := plain(v)
	for other := range mentioned.All() {
		if other := prove.Value(other); c.Background.Kind(other) != prove.CompoundKind && slip(word, plain(other)) {
			near = append(near, c.text(other))
		}
	}
	if len(near) == 0 {
		return ""
	}
	return "; did you mean " + slices.Min(near) + "?"
}
