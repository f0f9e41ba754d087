package fill

import (
	"slices"
	"strings"
)

// This file tells a program that follows a rule from one that only spells out its
// example. Some program gives any one cell, so that alone is no evidence.

// fewParts is the most words or numbers by whose count a person would tell rows apart.
const fewParts = 4

// texts returns what each piece of c gives for a row.
func (c concat) texts(row []string) []string {
	texts := make([]string, len(c))
	for i := range c {
		texts[i] = c[i].run(row)
	}
	return texts
}

// patchwork reports whether c builds some word or number of e from scraps. Parts
// that each begin a word of the row, as in jsmith, are no scraps.
func (c concat) patchwork(e example) bool {
	texts, words := c.texts(e.row), pattern{token: &alnumRun}.matches(strings.ToLower(unaccented(strings.Join(e.row, " "))))
	begins := func(i int) bool {
		runs := pattern{token: &alnumRun}.matches(strings.ToLower(unaccented(texts[i])))
		return c[i].text == "" && len(runs) > 0 &&
			slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, runs[0]) || strings.HasPrefix(runs[0], word) })
	}
	for i := 1; i < len(c); i++ {
		if splits(lastClass(texts[i-1]), firstClass(texts[i])) == 2 && !(begins(i-1) && begins(i)) {
			return true
		}
	}
	return false
}

// spelledOut reports whether c is one example whose program is a patchwork.
func (c cluster) spelledOut() bool {
	return len(c.examples) == 1 && c.programs[0].body.patchwork(c.examples[0])
}

// copies reports whether the program of c takes more than a letter from the row.
func (c cluster) copies() bool {
	body := c.programs[0].body
	return !c.spelledOut() && slices.ContainsFunc(body, func(p piece) bool { return p.text == "" && len(p.run(c.examples[0].row)) > 1 })
}

// computes reports whether the outputs of c come from their rows, not from what the user knows.
func (c cluster) computes() bool {
	return slices.ContainsFunc(c.examples, func(e example) bool { return e.output != c.examples[0].output }) && len(c.examples) > 2 ||
		!slices.ContainsFunc(c.programs[0].body, func(p piece) bool { return len(pattern{token: &alnumRun}.find(nil, p.text)) > 0 })
}

// hasSlip reports whether some cluster is likelier a mistyped cell than a case of
// its own: a patchwork, or one in a row that the others' program handles and that nothing plain marks out.
func (l *learner) hasSlip(clusters []cluster) bool {
	main := clusters[0]
	return slices.ContainsFunc(clusters, func(c cluster) bool {
		if c.spelledOut() || len(c.examples) > 1 || len(main.examples) == 1 || main.programs[0].body.constant() {
			return c.spelledOut()
		}
		usual, handled := main.programs[0].body.run(c.examples[0].row)
		if !handled {
			return false
		}
		t, _ := l.separate(c, []cluster{main})
		word := t.pattern.text
		switch {
		case t.kind == counts:
			return c.programs[0].body.constant() || t.n > fewParts && t.pattern.token != nil && t.pattern.token.rest != 0
		case t.kind == equals || firstClass(word)&alnum == 0:
			return false
		}
		if c.programs[0].body.constant() || isScrap(word) {
			return c.programs[0].body.constant() && isScrap(word)
		}
		// A word in the copied text marks a row out only if the two programs treat it differently.
		copied := slices.ContainsFunc(main.programs[0].body, func(p piece) bool { return p.text == "" && p.column == t.column })
		return copied && strings.Count(usual, word) == strings.Count(c.examples[0].output, word)
	})
}

// warnOfGuess says so if a program from one example may only fit it by chance.
func (l *learner) warnOfGuess(c cluster) {
	if len(c.examples) > 1 {
		return
	}
	body := c.programs[0].body
	if i := slices.IndexFunc(body, func(p piece) bool { return strings.ContainsAny(p.text, "0123456789") }); i >= 0 {
		l.warn("%q is written into every row as it stands in row %d; if it should differ between rows, type a second cell", body[i].text, c.examples[0].number)
	} else if c.spelledOut() {
		l.warn("this program may fit row %d only by chance; check the result, or type a second cell", c.examples[0].number)
	}
}

func (l *learner) warnOfLoneCases(clusters []cluster) {
	for _, c := range clusters {
		if len(c.examples) == 1 {
			l.warn("row %d follows a rule of its own; check that %q is what you meant", c.examples[0].number, c.examples[0].output)
		}
	}
}
