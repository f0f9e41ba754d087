package compose

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/table"
)

// Rows is a model of a table, with a sample of that table.
type Rows struct {
	// Sample has just the columns that the model reads, and Labels the true class of each of its rows.
	Sample *table.Table
	Labels []string
	Target string
	// List is the model, if that is a decision list.
	List     *decision.List
	Classify func(*table.Table) ([]string, error)
	// Explainer returns a function that explains a row of the given table, counted from 1, or with 0 the whole model.
	Explainer func(*table.Table) (func(form string, row int) (*explain.Explanation, error), error)
}

const (
	// maxClasses is the most answers that a person is asked to choose among.
	maxClasses = 12
	// readableColumns is the most that an item should show.
	readableColumns = 15
)

// FromRows makes a study of the model of a table.
func FromRows(r Rows, o Options) (*Result, error) {
	if o.Display != "" {
		return nil, errors.New("--display is for the Prolog programs of the two published studies")
	}
	m, err := newMaker(o)
	if err != nil {
		return nil, err
	}
	classes := slices.Compact(slices.Sorted(slices.Values(r.Labels)))
	switch n := len(r.Sample.Columns); {
	case len(classes) > maxClasses:
		return nil, fmt.Errorf("%s has %d values, and a study can ask for one of %d at most", r.Target, len(classes), maxClasses)
	case n == 0:
		return nil, errors.New("this model reads no column, so there is no rule to teach")
	case n > readableColumns:
		m.warn("each item shows the %d columns that the model reads, which is a lot to take in", n)
	}
	answers, err := r.Classify(r.Sample)
	if err != nil {
		return nil, err
	} else if !slices.ContainsFunc(answers, func(a string) bool {
		return slices.ContainsFunc(classes, func(c string) bool { return sameClass(a, c) })
	}) {
		return nil, fmt.Errorf("the model never answers with a value of %s (%s); a study needs a model of classes, and --classes names those of an imported one", r.Target, table.Some(classes, 3))
	}
	shown, labels := r.Sample, r.Labels
	if o.RealRows {
		m.warn("participants will see real rows of the table")
	} else if shown, labels, err = m.makeUp(r); err != nil {
		return nil, err
	}
	t := topic{Concept: design.Concept{Name: r.Target}}
	all, err := r.candidates(shown, labels, &t.Concept)
	if err != nil {
		return nil, err
	}
	seen := map[string]bool{}
	for _, c := range all {
		if text := rowText(shown, c.index); !seen[text] {
			seen[text], t.pool = true, append(t.pool, c)
			c.Question, c.Options = fmt.Sprintf("What is “%s” in this case?", r.Target), classes
			for _, column := range shown.Columns {
				c.Table = append(c.Table, design.List{column.Name, cmp.Or(column.Text(c.index), "(missing)")})
			}
		}
	}
	why, err := r.Explainer(shown)
	if err != nil {
		return nil, err
	}
	if m.Forms == nil && r.List != nil {
		m.Forms = []string{string(explain.AsRules)}
	} else if m.Forms == nil {
		m.Forms = []string{string(explain.AsSHAP)}
	}
	return m.assemble([]topic{t}, func(form string, about *candidate) (*explain.Explanation, error) {
		if about == nil && form != string(explain.AsRules) {
			return nil, nil
		}
		row := 0
		if about != nil {
			row = about.index + 1
		}
		e, err := why(form, row)
		if err != nil {
			return nil, err
		}
		return forParticipants(*e, row), nil
	})
}

// forParticipants takes out of an explanation what is addressed to an analyst: the row's number, and the notes on method and fit.
func forParticipants(e explain.Explanation, row int) *explain.Explanation {
	e.Headline = strings.NewReplacer(fmt.Sprintf("row %d", row), "this case", fmt.Sprintf("Row %d", row), "This case").Replace(e.Headline)
	e.Notes, e.Rules = nil, slices.Clone(e.Rules)
	for i := range e.Rules {
		e.Rules[i].Evidence = ""
	}
	if e.Attribution != nil {
		e.Notes = []string{fmt.Sprintf("Each bar shows how far that value pushes the model towards “%s” (+), or away from it (−).", e.Attribution.Class)}
	}
	return &e
}

func rowText(t *table.Table, row int) string {
	var text strings.Builder
	for _, c := range t.Columns {
		text.WriteString(c.Text(row) + "\x00")
	}
	return text.String()
}

// sameClass allows for a model that spells its classes in another way than the table does.
func sameClass(a, b string) bool {
	x, xIsTruth := table.Truth(a)
	y, yIsTruth := table.Truth(b)
	return table.Fold(a) == table.Fold(b) || xIsTruth && yIsTruth && x == y
}

// candidates judges each row against its label. For a list, it gives the concept its conditions, and finds the near misses.
func (r Rows) candidates(rows *table.Table, labels []string, concept *design.Concept) ([]*candidate, error) {
	answers, err := r.Classify(rows)
	if err != nil {
		return nil, err
	}
	all := make([]*candidate, rows.Rows)
	for i := range all {
		all[i] = &candidate{Item: design.Item{Key: design.List{labels[i]}}, misfit: !sameClass(answers[i], labels[i]), index: i}
	}
	if r.List == nil {
		return all, nil
	}
	schema := rows.Schema()
	words := func(c decision.Condition) string { return c.Words(schema.Field(c.Column)) }
	fired := r.List.Fire(rows)
	for n, rule := range r.List.Rules {
		tests := make([]func(int) bool, len(rule.Conditions))
		for i, c := range rule.Conditions {
			if tests[i] = c.Test(rows.Column(c.Column)); !slices.Contains(concept.Conditions, words(c)) {
				concept.Conditions = append(concept.Conditions, words(c))
			}
		}
		// The effort is the conditions that a reader checks, down to the rule that decides.
		for i, c := range all {
			if c.rule = int(fired[i]); n <= c.rule {
				failed := slices.IndexFunc(tests, func(holds func(int) bool) bool { return !holds(i) })
				c.effort += float64(cmp.Or(failed+1, len(tests)))
			}
		}
	}
	for n, ignored := range concept.Conditions {
		weaker := decision.List{Rules: slices.Clone(r.List.Rules), Default: r.List.Default}
		for i, rule := range weaker.Rules {
			weaker.Rules[i].Conditions = slices.DeleteFunc(slices.Clone(rule.Conditions), func(c decision.Condition) bool { return words(c) == ignored })
		}
		for i, verdict := range weaker.Predict(rows) {
			all[i].trap(n, verdict.Class)
		}
	}
	return all, nil
}

// commonest returns the label that most of the rows have, and those rows.
func commonest(rows []int, labels []string) (string, []int) {
	byLabel := map[string][]int{}
	for _, row := range rows {
		byLabel[labels[row]] = append(byLabel[labels[row]], row)
	}
	label := slices.MaxFunc(slices.Sorted(maps.Keys(byLabel)), func(a, b string) int { return len(byLabel[a]) - len(byLabel[b]) })
	return label, byLabel[label]
}
