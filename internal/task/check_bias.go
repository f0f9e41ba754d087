package task

import (
	"slices"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// slip reports whether two names differ as a typing mistake makes them: in case,
// a plural, two swapped letters or one inner character. Names of one family, such
// as x_pos and y_pos or row1 and row2, differ otherwise.
func slip(first, second string) bool {
	a, b := []rune(strings.ToLower(first)), []rune(strings.ToLower(second))
	var before, after rune
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		before, a, b = a[0], a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		after, a, b = a[len(a)-1], a[:len(a)-1], b[:len(b)-1]
	}
	changed := string(a) + string(b)
	switch {
	case strings.ContainsFunc(changed, unicode.IsDigit):
		return false
	case changed == "" || changed == "s" && before != 0 || changed == string(before):
		return true
	case len(a) == 2 && len(b) == 2:
		return a[0] == b[1] && a[1] == b[0] && len(first) > 3
	}
	return len(a) <= 1 && len(b) <= 1 && unicode.IsLetter(before) && unicode.IsLetter(after) && len(first) > 3
}

// unlisted returns the background's predicates that the bias does not name.
func (c *checker) unlisted() []logic.Pred {
	listed := map[logic.Pred]bool{}
	for _, m := range slices.Concat(c.Bias.Heads, c.Bias.Body) {
		listed[m.Pred] = true
	}
	return slices.DeleteFunc(slices.Clone(c.Background.Preds()), func(p logic.Pred) bool { return listed[p] })
}

// checkDefined finds body predicates with no definition. A bias that is shared
// among tasks has many, so one is a mistake only if there are few, and the
// background defines something very like it that the bias leaves out.
func (c *checker) checkDefined() {
	const few = 2
	var undefined []Mode
	for _, m := range c.Bias.Body {
		if !c.Background.Defines(m.Pred) && !declares(c.Bias.Heads, m.Pred) && !declares(undefined, m.Pred) {
			undefined = append(undefined, m)
		}
	}
	if len(undefined) == 0 {
		return
	}
	unlisted := c.unlisted()
	var dropped []logic.Pred
	for _, m := range undefined {
		i := slices.IndexFunc(unlisted, func(p logic.Pred) bool {
			return p.Name == m.Name || p.Arity == m.Arity && slip(string(m.Name), string(p.Name))
		})
		if i >= 0 && len(undefined) <= few {
			c.fail(m.Place, "the background does not define %s; did you mean %s?", m.Pred, unlisted[i])
		} else {
			dropped = append(dropped, m.Pred)
		}
	}
	if len(dropped) > 0 {
		c.warn(undefined[0].Place, "leaving out %s, which the background does not define%s", several(dropped), suggestPred(dropped, unlisted))
	}
}

// suggestPred names one of candidates that the first few of preds may be a misspelling of.
func suggestPred(preds, candidates []logic.Pred) string {
	for _, p := range preds[:min(3, len(preds))] {
		var names []string
		for _, candidate := range candidates {
			if candidate.Name == p.Name {
				return "; it does define " + candidate.String()
			} else if candidate.Arity == p.Arity {
				names = append(names, string(candidate.Name))
			}
		}
		if near, ok := diag.Nearest(string(p.Name), names); ok {
			return "; it does define " + logic.Pred{Name: logic.Atom(near), Arity: p.Arity}.String()
		}
	}
	return ""
}

// suspectUnlisted names the facts that no rule can reach.
func (c *checker) suspectUnlisted() {
	unlisted := c.unlisted()
	hasRules := func(p logic.Pred) bool { return c.Background.Predicate(p).Facts == nil }
	if len(c.Bias.Body) > 0 && len(unlisted) > 0 && !slices.ContainsFunc(c.Background.Preds(), hasRules) {
		c.warn(diag.Place{File: c.Bias.Body[0].Place.File}, "the background defines %s, which the bias does not list", several(unlisted))
	}
}

// typeUse is the first argument that has some type.
type typeUse struct {
	name  string
	mode  Mode
	arg   int
	count int // of all the arguments that have it
}

// typeUses lists the declared types, in the order of their first use.
func (c *checker) typeUses() []*typeUse {
	var uses []*typeUse
	byName := map[string]*typeUse{}
	for _, m := range slices.Concat(c.Bias.Heads, c.Bias.Body) {
		for i, arg := range m.Args {
			if arg.Type == "" || arg.Constant == MustBeConstant {
				continue
			}
			if byName[arg.Type] == nil {
				byName[arg.Type] = &typeUse{name: arg.Type, mode: m, arg: i}
				uses = append(uses, byName[arg.Type])
			}
			byName[arg.Type].count++
		}
	}
	return uses
}

// valuesAt returns the values at an argument, in the facts or the examples.
func (c *checker) valuesAt(use *typeUse) map[prove.Value]bool {
	values := map[prove.Value]bool{}
	if def := c.Background.Predicate(use.mode.Pred); def != nil && def.Facts != nil {
		for i := range def.Facts.Len() {
			values[def.Facts.Row(i)[use.arg]] = true
		}
	}
	if declares(c.Bias.Heads, use.mode.Pred) {
		for _, example := range slices.Concat(c.Pos, c.Neg) {
			if _, args := c.Background.Split(example); c.Background.Pred(example) == use.mode.Pred {
				values[args[use.arg]] = true
			}
		}
	}
	return values
}

// alike reports whether most of the smaller of two sets is in the other.
func alike(a, b map[prove.Value]bool) bool {
	shared := 0
	for v := range a {
		if b[v] {
			shared++
		}
	}
	return 2*shared > min(len(a), len(b))
}

// loneTypes calls visit with each type that is used once, and each other type.
func (c *checker) loneTypes(visit func(lone, other *typeUse)) {
	uses := c.typeUses()
	for i, lone := range uses {
		for j := 0; lone.count == 1 && j < len(uses); j++ {
			if uses[j].count > 1 || j < i {
				visit(lone, uses[j])
			}
		}
	}
}

const loneType = "the type %s of %s is used nowhere else, and holds the same values as %s of %s; if they are one type, spell them alike"

// checkTypeNames finds a misspelt type, which forbids the joins that it was meant to allow.
func (c *checker) checkTypeNames() {
	c.loneTypes(func(lone, other *typeUse) {
		if slip(lone.name, other.name) && alike(c.valuesAt(lone), c.valuesAt(other)) {
			c.fail(lone.mode.Place, loneType, lone.name, lone.mode.Pred, other.name, other.mode.Pred)
		}
	})
}

// suspectTypes finds a type used once that has the values, or nearly the name, of another.
func (c *checker) suspectTypes() {
	const most = 3
	values := map[string]map[prove.Value]bool{}
	for _, use := range c.typeUses() {
		values[use.name] = c.valuesAt(use)
	}
	c.loneTypes(func(lone, other *typeUse) {
		switch {
		case len(c.warnings) >= most:
		case alike(values[lone.name], values[other.name]):
			c.warn(lone.mode.Place, loneType, lone.name, lone.mode.Pred, other.name, other.mode.Pred)
		case slip(lone.name, other.name):
			c.warn(lone.mode.Place, "the type %s of %s is used nowhere else; did you mean %s?", lone.name, lone.mode.Pred, other.name)
		}
	})
}
