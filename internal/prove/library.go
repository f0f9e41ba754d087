package prove

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/logic"
)

// The library is Prolog text. All the clauses of one name stand together, each
// starting a line with that name, and a blank line follows the last. So one
// predicate can be found and read without reading the rest.
var (
	//go:embed library/control.pl
	controlLibrary string
	//go:embed library/lists.pl
	listLibrary string
	//go:embed library/text.pl
	textLibrary string
	//go:embed library/constraints.pl
	constraintLibrary string
	//go:embed library/state.pl
	stateLibrary string
)

// isPrivate reports whether p is for the library's own use.
func isPrivate(p logic.Pred) bool { return strings.HasPrefix(string(p.Name), "$") }

// libraryPredicate reads the library's definition of p, or returns nil.
func libraryPredicate(p logic.Pred) *Predicate {
	name := string(p.Name)
	if name == "" || strings.ContainsAny(name, "\n(") {
		return nil
	}
	if name[0] < 'a' || name[0] > 'z' {
		name = "'" + strings.ReplaceAll(name, `\`, `\\`) + "'"
	}
	if p.Arity > 0 {
		name += "("
	} else {
		name += " :-"
	}
	for _, text := range []string{listLibrary, controlLibrary, textLibrary, constraintLibrary, stateLibrary} {
		start := strings.Index(text, "\n"+name)
		if start < 0 {
			continue
		}
		text, _, _ = strings.Cut(text[start:], "\n\n")
		clauses, err := logic.ParseClauses("library", text)
		if err != nil {
			panic(err)
		}
		if clauses = slices.DeleteFunc(clauses, func(c logic.Clause) bool { return c.Pred() != p }); len(clauses) > 0 {
			return &Predicate{Pred: p, Clauses: clauses}
		}
	}
	return nil
}
