package cli

import (
	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
)

func applyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "apply MODEL SOURCE",
		Short:   "Run a model on new cases",
		Example: `  educe apply grandparent.pl examples/grandparent --query 'grandparent(ada, Who)'`,
		Args:    operands("MODEL", "SOURCE"),
	}
	list := features()
	load := list.sourceFlags(cmd)
	stepsFlag(cmd, a)
	list.declare(cmd, func(f feature) {
		if f.applyFlags != nil {
			f.applyFlags(cmd.Flags())
		}
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		model, err := educe.Open(args[0])
		if err != nil {
			return err
		}
		load.For, load.Seed = model, a.options.Seed
		return list.of(model).apply(cmd.Context(), a, model, args[1], *load)
	}
	return cmd
}
