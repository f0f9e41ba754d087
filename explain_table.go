package educe

import (
	"context"
	"strings"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/contrast"
	"github.com/educe-ilp/educe/internal/explain/wording"
	"github.com/educe-ilp/educe/internal/table"
)

// listOf returns the rules of m if they are a decision list.
func listOf(m model) (tableRules, bool) {
	rules, ok := m.(tableRules)
	return rules, ok && rules.List != nil
}

// tableRulesExplainer puts a table's rules into words.
func tableRulesExplainer() explainer {
	return explainer{
		form: explain.AsRules,
		suits: func(m model, q Question) bool {
			rules, ok := m.(tableRules)
			return ok && (rules.List != nil || q.Row == 0)
		},
		explain: func(ctx context.Context, m model, t *Task, q Question, _ Options) (*Explanation, error) {
			rules := m.(tableRules)
			if rules.List == nil {
				return wording.Edited(rules.Model)
			} else if q.Row == 0 {
				return wording.List(rules.Model, nil), nil
			}
			c, err := caseOf(ctx, rules, t, q.Row)
			if err != nil {
				return nil, err
			}
			return wording.List(rules.Model, &c), nil
		},
	}
}

// rowProofExplainer tests the conditions of a table's rules on one row.
func rowProofExplainer() explainer {
	return explainer{
		form: explain.AsProof,
		// To fix a column is to ask for a contrast.
		suits: func(m model, q Question) bool {
			_, ok := m.(tableRules)
			return ok && q.Row > 0 && (q.Fixed == nil || q.As != "")
		},
		explain: func(ctx context.Context, m model, t *Task, q Question, opts Options) (*Explanation, error) {
			rules := m.(tableRules)
			class, err := contrast.ClassNamed(q.Class, rules.classes())
			if err != nil {
				return nil, err
			}
			c, err := caseOf(ctx, rules, t, q.Row)
			if err != nil {
				return nil, err
			} else if rules.List == nil {
				return wording.EditedRow(ctx, rules.Model, c, class, opts.MaxSteps)
			} else if c.Evidence, err = rules.evidenceOf(ctx, t, q.Row); err != nil {
				return nil, err
			}
			return wording.Row(rules.Model, c, class), nil
		},
	}
}

// rowContrastExplainer finds the smallest change to a row that alters the answer of any rowModel.
func rowContrastExplainer() explainer {
	return explainer{
		form:  explain.AsContrast,
		suits: func(m model, q Question) bool { _, ok := m.(rowModel); return ok && q.Row > 0 },
		explain: func(ctx context.Context, m model, t *Task, q Question, opts Options) (*Explanation, error) {
			rows := m.(rowModel)
			c, err := caseOf(ctx, rows, t, q.Row)
			if err != nil {
				return nil, err
			}
			fixed, err := fixedColumns(t, c.Row, q.Fixed)
			if err != nil {
				return nil, err
			}
			asked := contrast.Model{Target: rows.predicts(), Cuts: rows.cuts}
			if asked.Classify, err = classifying(ctx, rows, c.Reference, opts); err != nil {
				return nil, err
			}
			if listed, ok := m.(interface{ classes() []string }); ok {
				asked.Classes = listed.classes()
			}
			return contrast.Row(ctx, asked, c, contrast.Options{Class: q.Class, Fixed: fixed})
		},
	}
}

// fixedColumns spells the names as the row does. A name may also be that of a
// column of the table which the model does not read, or list several between commas.
func fixedColumns(t *Task, row *table.Table, names []string) (fixed []string, err error) {
	var read []string
	for _, c := range row.Columns {
		read = append(read, c.Name)
	}
	for _, name := range names {
		if i, err := table.Find(read, name); err == nil {
			fixed = append(fixed, read[i])
			continue
		}
		reader, err := t.rows.open()
		if err != nil {
			return nil, err
		}
		reader.Close()
		var more []string
		if i, unknown := table.Find(reader.Names, name); unknown == nil {
			more = reader.Names[i : i+1]
		} else if err = unknown; strings.Contains(name, ",") {
			more, err = fixedColumns(t, row, strings.Split(name, ","))
		}
		if err != nil {
			return nil, err
		}
		fixed = append(fixed, more...)
	}
	return fixed, nil
}
