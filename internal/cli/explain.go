package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/safefile"
)

// explanationRequest is what the explain command was asked, with its inputs open.
type explanationRequest struct {
	model    *educe.Model
	task     *educe.Task // nil if no source was named
	question educe.Question
	html     string   // the page to write, if any
	inputs   []string // the files that it must not replace
}

func explainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain MODEL [SOURCE]",
		Short: "Put a model into words, or say why it gives an answer",
		Example: `  educe explain grandparent.pl
  educe explain grandparent.pl examples/grandparent --query 'grandparent(ada, Who)'
  educe explain churn.pl examples/churn/churn.csv --row 7 --as contrast --fixed months
  educe explain churn.forest examples/churn/churn.csv --row 7 --as shap --html row.html
  educe explain churn.forest examples/churn/churn.csv --as lime > shares.csv`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return nil
			} else if len(args) == 0 {
				return operands("MODEL")(cmd, args)
			}
			return operands("MODEL", "SOURCE")(cmd, args)
		},
	}
	var r explanationRequest
	flags, q := cmd.Flags(), &r.question
	flags.StringVar(&q.Query, "query", "", "say why this Prolog `GOAL` holds, or why not")
	flags.StringVar(&q.Against, "against", "", "contrast the query with this `GOAL`")
	positiveFlag(flags, &q.Row, "row", "explain row `N` of a table, counted from 1")
	flags.StringVar(&q.As, "as", "", "the `FORM`: proof, contrast, rules, shap or lime")
	flags.StringVar(&q.Class, "class", "", "the `CLASS` to explain; for a contrast, the answer wanted")
	flags.StringArrayVar(&q.Fixed, "fixed", nil, "a contrast must leave this `COLUMN` alone (repeatable)")
	reference := flags.String("reference", "", "a `TABLE` of usual rows: it makes SHAP interventional, and LIME and rules draw on it")
	flags.StringVar(&r.html, "html", "", "also write the explanation as a page to `FILE`")
	stepsFlag(cmd, a)
	list := features()
	load := list.sourceFlags(cmd)
	list.declare(cmd, func(f feature) {
		if f.explainFlags != nil {
			f.explainFlags(flags, q)
		}
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if flags.Changed("query") && q.Query == "" {
			return errors.New("the query is empty")
		}
		if r.model, err = educe.Open(args[0]); err != nil {
			return err
		}
		r.inputs, load.For, load.Seed = args[:1:1], r.model, a.options.Seed
		if len(args) > 1 {
			if r.task, err = educe.Load(cmd.Context(), args[1], *load); err != nil {
				return err
			}
			r.inputs = append(r.inputs, r.task.Files()...)
		}
		if *reference != "" {
			if q.Reference, err = educe.Load(cmd.Context(), *reference, *load); err != nil {
				return err
			}
			r.inputs = append(r.inputs, q.Reference.Files()...)
		}
		return r.run(cmd.Context(), a, list)
	}
	return cmd
}

func (r explanationRequest) run(ctx context.Context, a *app, list featureList) error {
	for _, f := range list {
		if f.explain != nil {
			if done, err := f.explain(ctx, a, r); done || err != nil {
				return err
			}
		}
	}
	e, err := r.model.Explain(ctx, r.task, r.question, a.options)
	if err != nil {
		return err
	}
	return r.show(a, e)
}

// show prints an explanation, and writes its page if one was asked for.
func (r explanationRequest) show(a *app, e *educe.Explanation) error {
	if r.html != "" {
		if err := safefile.Write(r.html, r.inputs, e.WriteHTML); err != nil {
			return err
		}
	}
	out := newReport()
	out.warn(e.Warnings...)
	out.text.WriteString(e.String())
	if err := out.setAll(e); err != nil {
		return err
	}
	return a.print(out)
}
