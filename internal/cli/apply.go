package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
)

func applyCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply MODEL SOURCE",
		Short: "Run a model on new cases",
		Long: `Apply prints the rows of a table as CSV, each with its prediction and the rule that fired, or
with a forest's probabilities. For a Prolog program it prints the answers to --query.`,
		Example: `  educe apply churn.pl examples/churn/new.csv -o predicted.csv
  educe apply late.pl jobs.csv --related lines.csv --related parts.csv
  educe apply grandparent.pl examples/grandparent --query 'grandparent(ada, Who)'`,
		Args: operands("MODEL", "SOURCE"),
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
		if isProlog := model.Kind() == educe.PrologKind; !isProlog && cmd.Flags().Changed("query") {
			return errors.New("--query is for a Prolog program; this model predicts the rows of a table")
		} else if isProlog && slices.ContainsFunc([]string{"output", "facts", "raw"}, cmd.Flags().Changed) {
			return errors.New("-o, --facts and --raw are for the model of a table; a Prolog program answers --query")
		}
		switch program := model.Kind() == educe.PrologKind; {
		case program && (cmd.Flags().Changed("raw") || cmd.Flags().Changed("facts")):
			return errors.New("--raw and --facts are for the model of a table; ask a Prolog program with --query GOAL")
		case !program && cmd.Flags().Changed("query"):
			return errors.New("--query is for a Prolog program; the model of a table is applied to every row")
		}
		load.For, load.Seed = model, a.options.Seed
		return list.of(model).apply(cmd.Context(), a, model, args[0], args[1], *load)
	}
	return cmd
}
