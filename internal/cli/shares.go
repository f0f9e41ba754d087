package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/safefile"
)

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
		e, err = r.model.Shares(ctx, r.task, r.question, a.options, func(columns []string, rows []educe.Shares) error {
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
