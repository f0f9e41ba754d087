package cli

import (
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
)

// forestFeature trains and runs tree ensembles. Applying one is as for a table's rules.
func forestFeature(tables feature) feature {
	return feature{
		learnFlags: func(flags *pflag.FlagSet, o *educe.Options) {
			positiveFlag(flags, &o.Forest.Trees, "trees", "grow `N` trees with --method forest (default 100)")
			positiveFlag(flags, &o.Forest.MaxDepth, "max-depth", "at most `N` splits from a tree's root to a leaf")
			positiveFlag(flags, &o.Forest.MinLeaf, "min-leaf", "at least `N` rows in a leaf (default 1)")
		},
		modelFlags: ensembleFlags,
		shows:      func(m *educe.Model) bool { return m.Kind() == educe.ForestKind },
		learned:    forestLearned,
		tested: func(out *report, _ *educe.Model, s educe.Score) {
			if r := s.Regression; r != nil {
				delete(out.fields, "accuracy")
				for key, value := range map[string]any{"rows": s.Examples, "rmse": r.RMSE, "mae": r.MAE, "r2": r.R2} {
					out.set(key, value)
				}
				out.line("On these %s: root mean square error %.4g, mean absolute error %.4g, R² %.3f.", english.Count(s.Examples, "row"), r.RMSE, r.MAE, r.R2)
				return
			}
			for key, value := range scoreFields(s) {
				out.set(key, value)
			}
			out.line("On these %s: %s", english.Count(s.Examples, "row"), verdict(s))
		},
		apply: tables.apply,
	}
}

func ensembleFlags(flags *pflag.FlagSet, load *educe.LoadOptions) {
	o := &load.Ensemble
	flags.StringSliceVar(&o.Features, "features", nil, "the table's `COLUMNS`, between commas, in the order of the model's features")
	flags.StringSliceVar(&o.Classes, "classes", nil, "`NAMES`, between commas, for the model's classes 0, 1 and so on")
	numberFlag(flags, &o.Missing, "missing", "the model was trained with this `NUMBER`, such as -999, for a missing value")
	numberFlag(flags, &o.Threshold, "threshold", "give the positive class from this `PROBABILITY` up (default: above 0.5)")
}

func forestLearned(out *report, t *educe.Task, r *educe.Result) error {
	found := r.Forest
	out.set("trees", found.Trees)
	out.set("leaves", found.Leaves)
	out.set("columns", t.Columns())
	out.set("train", scoreFields(r.Train))
	out.line("A forest of %s with %d leaves, from %s.", english.Count(found.Trees, "tree"), found.Leaves, english.Count(r.Train.Examples, "row"))
	if s := found.OutOfBag; s != nil {
		out.set("out_of_bag", scoreFields(*s))
		out.line("Out of bag (each row by the trees that did not see it): %s", verdict(*s))
	}
	out.line("")
	showColumns(out, t.Columns())
	return nil
}
