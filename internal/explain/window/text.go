package window

import (
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/educe-ilp/educe/internal/english"
)

// String writes r for a terminal.
func (r *Report) String() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	for _, c := range r.Concepts {
		line("%s: %s; %s.", c.Predicate, c.Prediction, c.Because)
	}
	line("")
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "concept\tclauses\tprograms of that size\tcost\tcost from primitives")
	for _, c := range r.Concepts {
		fmt.Fprintf(columns, "%s\t%d\t10^%.1f\t%s\t%s\n", c.Predicate, c.Clauses, c.Space, figure(c.Cost, c.AtLeast && c.BaselineCost == 0), figure(c.BaselineCost, c.AtLeast))
	}
	columns.Flush()
	line("\nThe bound is 10^%.1f programs: %s from %s of up to %s, over %d predicate symbols. --capacity changes it.",
		r.Space.Bound, english.Count(r.Capacity, "clause"), english.Count(r.Space.Metarules, "metarule"), english.Count(r.Space.BodyLiterals, "body literal"), r.Space.Symbols)
	if b := r.Baseline; b != nil && b.Origin == "itself" {
		line("No solution from fewer primitives was found, so the program is its own baseline. --baseline gives another.")
	} else if b != nil {
		line("The solution from primitives was %s. It uses %s, and gets %s wrong:", b.Origin, english.Series(b.Primitives, "and"), english.Count(b.Errors, "example"))
		line("  %s", strings.Join(b.Clauses, "\n  "))
	}
	if len(r.Lessons) > 1 || !r.Lessons[0].Fits {
		line("\nA teaching order:")
		for i, lesson := range r.Lessons {
			line("%d. %s", i+1, lesson.heading())
			line("     %s", strings.Join(lesson.Clauses, "\n     "))
		}
	}
	for _, q := range r.Sequences {
		verdict := "is preferred"
		if !q.Preferred {
			verdict = "is not expected to help"
		}
		line("Teaching %s before %s %s: the search for it is then %d ln %d = %.1f, against %d ln %d = %.1f.",
			english.Series(q.After, "and"), q.Concept, verdict, q.Clauses, q.Symbols, q.Search, q.DirectClauses, q.DirectSymbols, q.DirectSearch)
	}
	if r.Baseline != nil {
		line("\nCost is the mean over the task's examples. %s", r.Convention)
	}
	line("\n%s", r.Caveat)
	return text.String()
}

func figure(cost float64, atLeast bool) string {
	switch {
	case cost == 0:
		return "-"
	case atLeast:
		return "over " + strconv.FormatFloat(cost, 'f', 0, 64)
	}
	return strconv.FormatFloat(cost, 'f', 0, 64)
}

func (l Lesson) heading() string {
	heading := l.Teaches
	if l.PartOf != "" {
		heading += ", a part of " + l.PartOf + " that needs a name"
	}
	if heading += " (" + english.Count(len(l.Clauses), "new clause"); !l.Fits {
		heading += ", too many, but they call one another"
	}
	return heading + ")"
}
