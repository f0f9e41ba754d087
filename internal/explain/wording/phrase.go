package wording

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/logic"
)

// phrase is how the goals of one predicate are said. {0}, {1} and so on stand for the arguments.
type phrase struct {
	yes, no string
	// none, if set, replaces no where the last argument is open.
	none string
	// nouns say what each argument is, as far as the name tells.
	nouns []string
	// role is what the last argument is to the first, in a phrase such as "{0} has piece {1}" or "the size of {0} is {1}".
	role string
	// trivial means that a goal which holds says only that a constant is itself.
	trivial bool
	// valued means that the sentence ends by giving the last argument as a value.
	valued bool
	// changes means that the second argument is made from the first.
	changes bool
}

// is makes the phrase "{0} is ...".
func is(rest string, nouns ...string) phrase {
	return phrase{yes: "{0} is " + rest, no: "{0} is not " + rest, nouns: nouns}
}

func valueOf(subject string, arity int, nouns ...string) phrase {
	last := "{" + strconv.Itoa(arity-1) + "}"
	return phrase{yes: subject + " is " + last, no: subject + " is not " + last, none: subject + " has no value", valued: true, nouns: nouns}
}

// slots lists the first n arguments.
func slots(n int) string {
	all := make([]string, n)
	for i := range all {
		all[i] = "{" + strconv.Itoa(i) + "}"
	}
	return english.Series(all, "and")
}

// neutral claims nothing of what a name means.
func neutral(name string, arity int) phrase {
	of := ""
	if arity > 0 {
		of = " of " + slots(arity)
	}
	return phrase{yes: quoted(name) + " holds" + of, no: quoted(name) + " does not hold" + of}
}

func leads(name string) phrase {
	name = quoted(name)
	return phrase{yes: name + " leads from {0} to {1}", no: name + " does not lead from {0} to {1}", none: name + " leads nowhere from {0}",
		nouns: []string{"state", "state"}, changes: true}
}

// known gives the phrase for a built-in, or for a name that Prolog's library or common use has settled.
func known(name string, arity int) (phrase, bool) {
	numbers := []string{"number", "number", "number"}
	compare := func(yes, no string) phrase {
		return phrase{yes: "{0} is " + yes + " {1}", no: "{0} is " + no + " {1}", nouns: numbers}
	}
	switch name + "/" + strconv.Itoa(arity) {
	case "</2", "#</2", "lt/2", "lessthan/2":
		return compare("less than", "not less than"), true
	case ">/2", "#>/2", "gt/2", "greaterthan/2":
		return compare("greater than", "not greater than"), true
	case ">=/2", "#>=/2", "geq/2", "gteq/2":
		return compare("at least", "not at least"), true
	case "=</2", "#=</2", "leq/2", "lteq/2":
		return compare("at most", "not at most"), true
	case "=:=/2", "#=/2":
		return compare("equal to", "not equal to"), true
	case `=\=/2`, `#\=/2`:
		return compare("not equal to", "equal to"), true
	case "=/2", "==/2", "eq/2":
		return is("{1}"), true
	case `\=/2`, `\==/2`, "dif/2", "neq/2", "different/2":
		return phrase{yes: "{0} differs from {1}", no: "{0} does not differ from {1}"}, true
	case "@</2":
		return phrase{yes: "{0} sorts before {1}", no: "{0} does not sort before {1}"}, true
	case "@>/2":
		return phrase{yes: "{0} sorts after {1}", no: "{0} does not sort after {1}"}, true
	case "is/2":
		return phrase{yes: "{0} equals {1}", no: "{0} does not equal {1}", nouns: numbers}, true
	case "succ/2", "successor/2", "increment/2", "inc/2":
		return valueOf("the one after {0}", 2, numbers...), true
	case "decrement/2", "dec/2":
		return valueOf("the one before {0}", 2, numbers...), true
	case "add/3", "plus/3":
		return valueOf("{0} plus {1}", 3, numbers...), true
	case "mult/3", "mul/3", "multiply/3", "times/3":
		return valueOf("{0} times {1}", 3, numbers...), true
	case "minus/3", "sub/3":
		return valueOf("{0} minus {1}", 3, numbers...), true
	case "prev/2", "previous/2":
		return valueOf("the one before {0}", 2), true
	case "between/3":
		return phrase{yes: "{2} is from {0} to {1}", no: "{2} is not from {0} to {1}", nouns: numbers}, true
	case "len/2":
		return relation([]string{"length"}, false), true
	case "member/2", "memberchk/2", "mem/2":
		return is("in {1}", "item", "list"), true
	case "append/3":
		return valueOf("{0} followed by {1}", 3, "list", "list", "list"), true
	case "cons/3":
		return valueOf("{0} put before {1}", 3, "item", "list", "list"), true
	case "sort/2", "msort/2":
		return valueOf("{0} in order", 2, "list", "list"), true
	case "maplist/3":
		return phrase{yes: "{0} leads from each item of {1} to that of {2}", no: "{0} does not lead from each item of {1} to that of {2}", nouns: []string{"", "list", "list"}}, true
	case "map/3":
		return phrase{yes: "{2} leads from each item of {0} to that of {1}", no: "{2} does not lead from each item of {0} to that of {1}", nouns: []string{"list", "list"}}, true
	case "true/2":
		return phrase{yes: "{1} is true in {0}", no: "{1} is not true in {0}", none: "nothing is true in {0}"}, true
	case "does/3":
		return phrase{yes: "{1} does {2} in {0}", no: "{1} does not do {2} in {0}"}, true
	case "fail/0", "false/0":
		return phrase{yes: "the rule does not forbid it", no: "the rule then forbids it"}, true
	}
	return phrase{}, false
}

// guess makes a phrase from a predicate's name. Stepping says that its two arguments seem to be a state and the next.
func guess(name string, arity int, stepping bool) phrase {
	w := words(name)
	if p, ok := known(name, arity); ok {
		return p
	} else if p, ok := known(strings.Join(w, "_"), arity); ok {
		return p
	} else if len(w) == 0 {
		return neutral(strings.NewReplacer("{", "(", "}", ")").Replace(name), arity)
	}
	text, first, last := strings.Join(w, " "), w[0], w[len(w)-1]
	switch {
	case first == "not" && len(w) > 1:
		p := guess(strings.Join(w[1:], "_"), arity, stepping)
		return phrase{yes: p.no, no: p.yes, nouns: p.nouns}
	case (first == "next" || first == "true") && last != "to" && len(w) > 1 && arity > 1:
		return valueOf("the "+text+" for "+slots(arity-1), arity)
	case arity == 0 || opaque.has(first) && last != "to":
		return neutral(text, arity)
	case arity == 1:
		return property(w)
	case arity == 2:
		return relation(w, stepping)
	case slices.Contains(w, "of") && last != "of":
		return valueOf("the "+text+" for "+slots(arity-1), arity)
	case functions.has(last) && arity == 3:
		return valueOf("the "+text+" of "+slots(arity-1), arity)
	}
	return neutral(text, arity)
}

// verbal makes the phrase for a name that starts with a verb.
func verbal(w []string, object string) (phrase, bool) {
	rest := strings.TrimRight(" "+strings.Join(w[1:], " "), " ") + object
	if auxiliaries.has(w[0]) && rest != "" {
		if w[0] == "is" && len(w) == 2 && isKind(w[1]) && object == "" {
			rest = " " + article(w[1])
		}
		return phrase{yes: "{0} " + w[0] + rest, no: strings.Replace("{0} "+w[0]+" not"+rest, " can not", " cannot", 1)}, true
	}
	verb, ok := plainVerb(w[0])
	return phrase{yes: "{0} " + w[0] + rest, no: "{0} does not " + verb + rest}, ok
}

// property makes the phrase for a predicate of one argument.
func property(w []string) phrase {
	text, first, last := strings.Join(w, " "), w[0], w[len(w)-1]
	has := func(what string) phrase { return phrase{yes: "{0} has " + what, no: "{0} does not have " + what} }
	if p, ok := verbal(w, ""); ok {
		return p
	}
	switch {
	case len(strings.TrimRight(first, "0123456789")) < 2:
		return neutral(text, 1)
	case numerals.has(first) && len(w) > 1, possessions.has(last), endsIn(last, "tion", "ness", "itis"):
		return has(text)
	case decisions.has(text):
		return is(strings.TrimSuffix(text, "e") + "ed")
	case len(w) == 2 && parts.has(last):
		return has(article(text))
	case len(w) == 2 && !prepositions.has(first) && first != "all" && !endsIn(first, "ly", "ed") && (endsIn(last, "ed") || last == "open" || last == "flat"):
		return has("its " + text)
	case prepositions.has(first) && len(w) == 2:
		return is(first + " the " + last)
	case isKind(last):
		return is(article(text))
	}
	return is(text)
}

func holder(role string) phrase {
	return phrase{yes: "{0} has " + role + " {1}", no: "{0} does not have " + role + " {1}", none: "{0} has no " + role, role: role, nouns: []string{"", role}}
}

// relation makes the phrase for a predicate of two arguments.
func relation(w []string, stepping bool) phrase {
	text, first, last := strings.Join(w, " "), w[0], w[len(w)-1]
	if first == "has" && len(w) > 1 {
		return holder(strings.Join(w[1:], " "))
	} else if p, ok := verbal(w, " {1}"); ok && !actions.has(first) {
		return p
	}
	switch {
	case text == "mother" || text == "father":
		return is("the "+text+" of {1}", "person", "person")
	case roles.has(last) || last == "of" && len(w) > 1 && roles.has(w[len(w)-2]):
		return is(article(strings.TrimSuffix(text, " of"))+" of {1}", "person", "person")
	case text == "step" && !stepping:
		return holder(text)
	case links.has(last) || moves.has(last):
		noun := map[bool]string{true: "place", false: "state"}[links.has(last)]
		return phrase{yes: "there is " + article(text) + " from {0} to {1}", no: "there is no " + text + " from {0} to {1}", none: "there is no " + text + " from {0}",
			nouns: []string{noun, noun}, changes: true}
	case ofLists.has(text) && text != "element":
		result := map[string]string{"length": "number", "tail": "list", "rest": "list", "reverse": "list"}[text]
		return valueOf("the "+text+" of {0}", 2, "list", cmp.Or(result, "item"))
	case functions.has(last) && !actions.has(first) && first != "same" && !strings.HasPrefix(first, "great"):
		p := valueOf("the "+text+" of {0}", 2, "", text)
		p.role = text
		return p
	case actions.has(first):
		return leads(text)
	case isComparative(first) && (len(w) == 1 || len(w) == 2 && last == "of"):
		return is(first + " than {1}")
	case prepositions.has(last) && len(w) > 1 && isKind(w[len(w)-2]):
		return is(article(text) + " {1}")
	case prepositions.has(last) || prepositions.has(first):
		return is(text + " {1}")
	case first == "less" || first == "more":
		return is(text + " than {1}")
	case first == "same" && len(w) > 1:
		return phrase{yes: "{0} and {1} have the " + text, no: "{0} and {1} do not have the " + text}
	case text == "reachable":
		return phrase{yes: "{0} can reach {1}", no: "{0} cannot reach {1}", nouns: []string{"place", "place"}}
	case likenesses.has(text):
		return is(text + " to {1}")
	case len(w) == 1 && endsIn(text, "ed") && !endsIn(text, "eed"):
		return phrase{yes: "{0} " + text + " {1}", no: "{0} has not " + text + " {1}"}
	case stepping:
		return leads(text)
	case len(text) < 3 || strings.HasPrefix(first, "great") || strings.HasPrefix(first, "same") || endsIn(text, "to", "of"):
		return neutral(text, 2)
	}
	return holder(text)
}

// fill replaces each {name} in text by what say gives for it, in the order of reading. Other braces stay.
func fill(text string, say func(name string) (string, bool)) string {
	var out strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return out.String() + text
		}
		if said, ok := say(name); ok {
			out.WriteString(before + said)
			text = after
		} else {
			out.WriteString(before + "{")
			text = rest
		}
	}
}

// matches reports whether t is an instance of pattern, and adds the values of the pattern's variables.
func matches(pattern, t logic.Term, values map[logic.Var]logic.Term) bool {
	switch p := pattern.(type) {
	case logic.Var:
		if earlier, seen := values[p]; seen && p != logic.Anonymous {
			return logic.Format(earlier) == logic.Format(t)
		}
		values[p] = t
		return true
	case *logic.Compound:
		args, ok := logic.Match(t, p.Name, len(p.Args))
		for i := 0; ok && i < len(args); i++ {
			ok = matches(p.Args[i], args[i], values)
		}
		return ok
	}
	return pattern == t
}
