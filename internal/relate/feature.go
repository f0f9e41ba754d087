package relate

import (
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/table"
)

// Aggregate is what a feature asks of its matches.
type Aggregate string

// With no match, Count and Sum are 0, and Max and Min are missing. Sum is rounded
// to SumDecimals, so that the order of adding cannot tip a comparison.
const (
	Exists Aggregate = "exists"
	Count  Aggregate = "count"
	Sum    Aggregate = "sum"
	Max    Aggregate = "max"
	Min    Aggregate = "min"

	SumDecimals = 6
)

// The values of an Exists column.
const (
	No  = "no"
	Yes = "yes"
)

// Root is the Step.From of a step that leaves the target row.
const Root = -1

// Step follows a link to a row that meets some conditions.
type Step struct {
	Link *Link
	// From is the index of an earlier step, or Root.
	From int
	// Earlier admits only rows dated strictly before the target row's Layout.AsOf.
	Earlier    bool
	Conditions []decision.Condition
}

// Feature sums up the matches of a target row. A match is a choice of a row for every step.
type Feature struct {
	Layout    *Layout
	Aggregate Aggregate
	Steps     []Step
	// Sum, Max and Min are of this Column of numbers in the rows of the step Of.
	Of     int
	Column string
}

// FeaturesOf returns the features of the derived fields of a schema.
func FeaturesOf(schema table.Schema) []*Feature {
	var features []*Feature
	for _, f := range schema {
		if feature, ok := f.Derived.(*Feature); ok {
			features = append(features, feature)
		}
	}
	return features
}

// Schema returns the columns of the rows of a step.
func (f *Feature) Schema(step int) table.Schema { return f.Layout.Table(f.Steps[step].Link.To).Schema }

// Field returns the column that f gives, which is named in words.
func (f *Feature) Field() table.Field {
	switch f.Aggregate {
	case Exists:
		name := "there is " + f.rows("a row", "an earlier row")
		if f.grain() == Root {
			name = f.tests(Root)
		}
		return table.Field{Name: name, Kind: table.Boolean, Levels: []string{No, Yes}, Derived: f}
	case Count:
		return table.Field{Name: "the number of " + f.rows("rows", "earlier rows"), Kind: table.Number, Derived: f}
	}
	of := f.Schema(f.Of).Field(f.Column)
	word := map[Aggregate]string{Sum: "total", Max: "highest", Min: "lowest"}[f.Aggregate]
	name := "the " + word + " " + f.qualifier(f.Of, f.grain()) + f.Column + " of " + f.rows("rows", "earlier rows")
	return table.Field{Name: name, Kind: table.Number, Unit: of.Unit, Derived: f}
}

// Tests counts the conditions on related rows.
func (f *Feature) Tests() int {
	n := 0
	for _, s := range f.Steps {
		n += decision.List{Rules: []decision.Rule{{Conditions: s.Conditions}}}.Size()
	}
	return n
}

// Denial says that there is no match. It is empty unless f is an Exists.
func (f *Feature) Denial() string {
	last := len(f.Steps) - 1
	switch conditions := f.Steps[last].Conditions; {
	case f.Aggregate != Exists:
		return ""
	case f.grain() != Root:
		return "there is no " + f.rows("row", "earlier row")
	case f.Tests() == 0 && last == 0:
		return f.Steps[0].Link.Name + " has no row"
	case f.Tests() == 1 && len(conditions) == 1 && conditions[0].Op == decision.Present:
		return f.qualifier(last, Root) + conditions[0].Column + " is missing"
	}
	return "it is not so that " + f.tests(Root)
}

// Dated reports whether any step is held to earlier rows.
func (f *Feature) Dated() bool {
	return slices.ContainsFunc(f.Steps, func(s Step) bool { return s.Earlier })
}

// grain returns the last step that may lead to several rows, or Root if f only looks a row up.
func (f *Feature) grain() int {
	for i, s := range slices.Backward(f.Steps) {
		if s.Link.Many {
			return i
		}
	}
	return Root
}

// qualifier gives the links to a step, each followed by a dot, from the step base if that is on the way.
func (f *Feature) qualifier(step, base int) string {
	if step == base || step == Root {
		return ""
	}
	return f.qualifier(f.Steps[step].From, base) + f.Steps[step].Link.Name + "."
}

// rows describes the matches by one of two nouns.
func (f *Feature) rows(noun, earlier string) string {
	grain := f.grain()
	if grain == Root {
		grain = 0
	}
	if f.Dated() {
		noun = earlier
	}
	text := noun + " of " + strings.TrimSuffix(f.qualifier(grain, Root), ".")
	if tests := f.tests(grain); tests != "" {
		text += " (where " + tests + ")"
	}
	return text
}

// tests puts the conditions into words, naming each column as it is seen from the step base.
func (f *Feature) tests(base int) string {
	var phrases []string
	for i, s := range f.Steps {
		qualifier := f.qualifier(i, base)
		for _, phrase := range (decision.Rule{Conditions: s.Conditions}).Words(f.Schema(i)) {
			phrases = append(phrases, qualifier+phrase)
		}
		leadsOn := slices.ContainsFunc(f.Steps, func(later Step) bool { return later.From == i })
		if len(s.Conditions) == 0 && !leadsOn && i != base && (f.Column == "" || i != f.Of) {
			phrases = append(phrases, strings.TrimSuffix(qualifier, ".")+" has a row")
		}
	}
	return strings.Join(phrases, " and ")
}

// Conditions counts what a reader of a list sees, the conditions on related rows included.
func Conditions(l decision.List, schema table.Schema) int {
	n := l.Size()
	for _, r := range l.Rules {
		for _, c := range r.Conditions {
			if f, ok := schema.Field(c.Column).Derived.(*Feature); ok && f.Aggregate == Exists {
				n += max(f.Tests()-1, 0)
			} else if ok {
				n += f.Tests()
			}
		}
	}
	return n
}

// Need is what some features read of one table.
type Need struct {
	Table string
	// Keys are the columns that are joined on, and Schema those that are tested or summed up.
	Keys   []string
	Schema table.Schema
	// Date is the column that dates the rows, if that matters.
	Date *table.Field
}

// Needs lists the target table and then the related ones. It is empty if there are no features.
type Needs []*Need

// NeedsOf returns what the features read.
func NeedsOf(features []*Feature) Needs {
	var needs Needs
	need := func(name string, keys ...string) *Need {
		n := needs.Of(name)
		if !slices.Contains(needs, n) {
			needs = append(needs, n)
		}
		for _, key := range keys {
			if !slices.Contains(n.Keys, key) {
				n.Keys = append(n.Keys, key)
			}
		}
		return n
	}
	for _, f := range features {
		for i, s := range f.Steps {
			need(s.Link.From, s.Link.FromColumns...)
			n := need(s.Link.To, s.Link.ToColumns...)
			if s.Earlier {
				needs[0].Date, n.Date = f.Layout.AsOf, f.Layout.Table(n.Table).Dated
			}
			for _, column := range f.Columns(i) {
				if n.Schema.Field(column) == nil {
					n.Schema = append(n.Schema, *f.Schema(i).Field(column))
				}
			}
		}
	}
	return needs
}

// Columns returns those that f tests or sums up in the rows of a step.
func (f *Feature) Columns(step int) []string {
	columns := decision.List{Rules: []decision.Rule{{Conditions: f.Steps[step].Conditions}}}.Columns()
	if f.Column != "" && step == f.Of && !slices.Contains(columns, f.Column) {
		columns = append(columns, f.Column)
	}
	return columns
}

// Of returns what is needed of a table, which may be nothing.
func (needs Needs) Of(name string) *Need {
	if i := slices.IndexFunc(needs, func(n *Need) bool { return n.Table == name }); i >= 0 {
		return needs[i]
	}
	return &Need{Table: name}
}

// Columns names each column that is read, once.
func (n *Need) Columns() []string {
	columns := slices.Clone(n.Keys)
	for _, f := range n.Schema {
		columns = append(columns, f.Name)
	}
	if n.Date != nil {
		columns = append(columns, n.Date.Name)
	}
	slices.Sort(columns)
	return slices.Compact(columns)
}
