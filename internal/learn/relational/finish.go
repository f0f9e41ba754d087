package relational

import (
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

// gather returns the values of c in some rows, under another name. The value of row -1 is missing.
func gather(c *table.Column, name string, rows []int32) *table.Column {
	out := &table.Column{Field: c.Field}
	out.Name = name
	for _, row := range rows {
		switch {
		case c.Kind.Ordered() && row < 0:
			out.Numbers = append(out.Numbers, math.NaN())
		case c.Kind.Ordered():
			out.Numbers = append(out.Numbers, c.Numbers[row])
		case row < 0:
			out.Codes = append(out.Codes, table.Missing)
		default:
			out.Codes = append(out.Codes, c.Codes[row])
		}
	}
	return out
}

// finish says "there is" or "there is no" wherever a condition means that, and keeps only the derived columns that are used.
// A test of a column that is looked up is said so too, which keeps its meaning if a key is later repeated.
func (l *learner) finish(m *decision.Model) *decision.Model {
	schema, list := l.Features.Schema(), decision.List{Default: m.List.Default}
	for _, r := range m.List.Rules {
		rule := decision.Rule{Class: r.Class}
		for _, c := range r.Conditions {
			field := *m.Schema.Field(c.Column)
			if f, holds := l.existence(field, c); f != nil {
				field = f.Field()
				c = decision.Condition{Column: field.Name, Op: decision.In, Levels: []string{relate.No}}
				if holds {
					c.Levels[0] = relate.Yes
				}
			}
			if rule.Conditions = append(rule.Conditions, c); schema.Field(c.Column) == nil {
				schema = append(schema, field)
			}
		}
		list.Rules = append(list.Rules, rule)
	}
	finished := decision.NewModel(list, schema, m.Target, m.Positive)
	finished.Program.Notes = append(finished.Program.Notes, l.Layout.Notes(relate.FeaturesOf(schema))...)
	return finished
}

// existence returns the Exists feature that a condition is about, if any, and whether the condition says that it holds.
func (l *learner) existence(field table.Field, c decision.Condition) (*relate.Feature, bool) {
	// with returns the feature whose matches take these steps, and meet c in a column of one.
	with := func(steps []relate.Step, step int, column string) (*relate.Feature, bool) {
		holds := c.Op != decision.Missing
		if c.Column, steps = column, slices.Clone(steps); !holds {
			c.Op = decision.Present
		}
		steps[step].Conditions = append(slices.Clip(steps[step].Conditions), c)
		return &relate.Feature{Layout: l.Layout, Aggregate: relate.Exists, Steps: steps}, holds
	}
	f, derived := field.Derived.(*relate.Feature)
	if looked, ok := l.lookups[field.Name]; ok {
		return with(looked.steps, len(looked.steps)-1, looked.column)
	}
	switch {
	case !derived:
	case f.Aggregate == relate.Exists:
		return f, (c.Levels[0] == relate.Yes) == (c.Op == decision.In)
	case f.Aggregate == relate.Count && c.Op.Holds(0, c.Value) != c.Op.Holds(1, c.Value) && (c.Op < decision.Equal || c.Value == 0):
		return &relate.Feature{Layout: l.Layout, Aggregate: relate.Exists, Steps: f.Steps}, c.Op.Holds(1, c.Value)
	case f.Aggregate == relate.Max && c.Op == decision.AtLeast, f.Aggregate == relate.Min && c.Op == decision.AtMost,
		c.Op == decision.Missing, c.Op == decision.Present:
		return with(f.Steps, f.Of, f.Column)
	}
	return nil, false
}
