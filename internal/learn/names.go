package learn

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/task"
)

// nameVariables names each of a learner's variables A, B, C... after its type in
// the bias, where it has one: Train, Car, Car2. Other names are the learner's choice, and stay.
func nameVariables(p logic.Program, bias task.Bias) logic.Program {
	modes := slices.Concat(bias.Heads, bias.Body)
	p.Clauses = slices.Clone(p.Clauses)
	for i, c := range p.Clauses {
		names := chooseNames(c, modes)
		body := make([]logic.Term, len(c.Body))
		for j, goal := range c.Body {
			body[j] = logic.Substitute(goal, names)
		}
		p.Clauses[i].Head, p.Clauses[i].Body = logic.Substitute(c.Head, names), body
	}
	return p
}

func chooseNames(c logic.Clause, modes []task.Mode) map[logic.Var]logic.Var {
	var vars []logic.Var
	uses := map[logic.Var]int{}
	stems := map[logic.Var]string{}
	for t := range logic.Subterms(c.Term()) {
		if v, ok := t.(logic.Var); ok {
			if uses[v]++; uses[v] == 1 {
				vars = append(vars, v)
			}
		}
		for i, arg := range logic.Args(t) {
			if v, ok := arg.(logic.Var); ok && stems[v] == "" && isPlain(v) {
				stems[v] = stemOf(typeAt(modes, t, i))
			}
		}
	}
	// A variable that occurs once is written _, and so takes no number.
	renamed := func(v logic.Var) bool { return stems[v] != "" && uses[v] > 1 }
	taken := map[logic.Var]bool{}
	for _, v := range vars {
		taken[v] = !renamed(v)
	}
	names := map[logic.Var]logic.Var{}
	for _, v := range vars {
		if renamed(v) {
			stem := stems[v]
			name := logic.Var(stem)
			if unicode.IsDigit(rune(stem[len(stem)-1])) {
				stem += "_"
			}
			for n := 2; taken[name]; n++ {
				name = logic.Var(stem + strconv.Itoa(n))
			}
			names[v], taken[name] = name, true
		}
	}
	return names
}

// isPlain reports whether v is a name that logic.VarName gives.
func isPlain(v logic.Var) bool {
	letter := strings.TrimRight(string(v), "0123456789")
	return len(letter) == 1 && 'A' <= letter[0] && letter[0] <= 'Z'
}

// typeAt returns the type of one argument of goal, or "" unless all its modes agree.
func typeAt(modes []task.Mode, goal logic.Term, arg int) string {
	pred, _ := logic.PredOf(goal)
	found := ""
	for _, m := range modes {
		if m.Pred != pred || arg >= len(m.Args) {
			continue
		}
		if found != "" && found != m.Args[arg].Type {
			return ""
		}
		found = m.Args[arg].Type
	}
	return found
}

// stemOf turns cell_value into CellValue. It returns "" for a type that would
// make no variable in every Prolog and locale, or say no more than a letter does.
func stemOf(typeName string) string {
	if strings.ContainsFunc(typeName, func(r rune) bool { return r > unicode.MaxASCII }) {
		return ""
	}
	var stem string
	for word := range strings.FieldsFuncSeq(typeName, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		stem += strings.ToUpper(word[:1]) + word[1:]
	}
	if len(stem) < 2 || unicode.IsDigit(rune(stem[0])) {
		return ""
	}
	return stem
}
