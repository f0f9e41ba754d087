package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/safefile"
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
				out.line("On these %s: root mean square error %.4g, mean absolute error %.4g, R² %.3f.", count(s.Examples, "row"), r.RMSE, r.MAE, r.R2)
				return
			}
			for key, value := range scoreFields(s) {
				out.set(key, value)
			}
			out.line("On these %s: %s", count(s.Examples, "row"), verdict(s))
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

// numberFlag declares a flag that takes any finite number, and is nil unless it is given.
func numberFlag(flags *pflag.FlagSet, number **float64, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		value, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
			return errors.New("give a number")
		}
		*number = &value
		return nil
	})
}

func forestLearned(out *report, t *educe.Task, r *educe.Result) error {
	found := r.Forest
	out.set("trees", found.Trees)
	out.set("leaves", found.Leaves)
	out.set("columns", t.Columns())
	out.set("train", scoreFields(r.Train))
	out.line("A forest of %s with %d leaves, from %s.", count(found.Trees, "tree"), found.Leaves, count(r.Train.Examples, "row"))
	if s := found.OutOfBag; s != nil {
		out.set("out_of_bag", scoreFields(*s))
		out.line("Out of bag (each row by the trees that did not see it): %s", verdict(*s))
	}
	out.line("")
	showColumns(out, t.Columns())
	return nil
}

// sharesFeature prints the SHAP or LIME values of a whole table.
func sharesFeature() feature {
	var raw bool
	return feature{
		explainFlags: func(flags *pflag.FlagSet, q *educe.Question) {
			flags.StringVar(&q.Unit, "unit", "", "the `UNIT` to share out: raw (such as log-odds; SHAP's default) or probability")
			positiveFlag(flags, &q.Samples, "samples", "`N` samples for LIME (default 5000), or coalitions for KernelSHAP (2048)")
			flags.BoolVar(&raw, "raw", false, "write every column's name exactly, even one that a spreadsheet would run")
		},
		explain: func(ctx context.Context, a *app, r explanationRequest) (bool, error) {
			if r.task == nil || r.question.Row != 0 || r.model.Kind() == educe.PrologKind || !slices.Contains([]string{"shap", "lime"}, strings.ToLower(r.question.As)) {
				return false, nil
			}
			return true, r.printShares(ctx, a, raw)
		},
	}
}

// printShares streams the values of every row, then says on standard error what they are.
func (r explanationRequest) printShares(ctx context.Context, a *app, raw bool) (err error) {
	if r.html != "" {
		if err := safefile.Check(r.html, r.inputs); err != nil {
			return err
		}
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	progress := newProgress(a.stderr, a.started)
	a.options.Progress = progress.callback()
	out := newReport()
	var e *educe.Explanation
	if a.json {
		var values [][]float64
		e, err = r.model.Share(ctx, r.task, r.question, a.options, func(columns []string, rows []educe.Shares) error {
			for _, row := range rows {
				values = append(values, append(row.Effects, row.Baseline))
			}
			out.set("columns", append(columns, "baseline"))
			out.set("rows", values)
			return nil
		})
	} else {
		e, err = r.model.WriteShares(ctx, r.task, r.question, a.options, underProgress{a, progress}, raw)
	}
	if progress.clear(); errors.Is(err, context.Canceled) {
		return errors.New(strings.TrimPrefix(err.Error(), context.Canceled.Error()+": ")) // which says how many rows were written
	} else if err != nil {
		return err
	}
	if r.html != "" {
		if err := safefile.Write(r.html, r.inputs, e.WriteHTML); err != nil {
			return err
		}
	}
	if !a.json {
		fmt.Fprintf(a.stderr, "%s\n%s\n", e.Attribution.Caption(), strings.Join(e.Notes, "\n"))
	}
	out.warn(e.Warnings...)
	if err := out.setAll(e); err != nil {
		return err
	}
	return a.print(out)
}

// underProgress writes straight to standard output, once the progress bar is out of the way.
type underProgress struct {
	app      *app
	progress *progress
}

func (w underProgress) Write(text []byte) (int, error) {
	w.progress.clear()
	n, _ := w.app.stdout.Write(text) // Flush gives any error again
	return n, w.app.stdout.Flush()
}
