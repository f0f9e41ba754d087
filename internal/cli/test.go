package cli

import (
	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
)

func testCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "test MODEL SOURCE",
		Short: "Score a model on examples",
		Example: `  educe test churn.pl examples/churn/churn.csv
  educe test grandparent.pl examples/grandparent
  educe test grandparent.pl examples/grandparent --examples examples/grandparent/test.pl --json`,
		Args: operands("MODEL", "SOURCE"),
	}
	list := features()
	load := list.sourceFlags(cmd)
	stepsFlag(cmd, a)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		model, err := educe.Open(args[0])
		if err != nil {
			return err
		}
		load.For, load.Seed = model, a.options.Seed
		task, err := educe.Load(cmd.Context(), args[1], *load)
		if err != nil {
			return err
		}
		score, err := model.Test(cmd.Context(), task, a.options)
		if err != nil {
			return err
		}
		out := newReport()
		out.set("accuracy", score.Accuracy)
		out.warn(score.Warnings...)
		list.of(model).tested(out, model, score)
		return a.print(out)
	}
	return cmd
}
