package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/safefile"
)

func exportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export MODEL [SOURCE]",
		Short: "Write rules as SQL",
		Long: `Export prints one SELECT that gives each row of a table with its prediction.

SOURCE is optional. For the rules of a table it is the database, whose types make the SQL
plainer and faster. For a Prolog program it is the task, whose background rules are taken in.`,
		Example: `  educe export churn.pl --to sql --dialect postgres --table customers
  educe export late.pl postgres://me@localhost/works --to sql`,
		Args: func(cmd *cobra.Command, args []string) error {
			return operands([]string{"MODEL", "SOURCE"}[:min(max(len(args), 1), 2)]...)(cmd, args)
		},
	}
	var o educe.SQLOptions
	flags := cmd.Flags()
	to := flags.String("to", "sql", "the `LANGUAGE`, which is sql")
	flags.StringVar(&o.Dialect, "dialect", "", "the `ENGINE`: sqlite, postgres or trino")
	flags.StringVar(&o.Table, "table", "", "the `NAME` of the table whose rows get a prediction")
	output := flags.StringP("output", "o", "", "write the query to `FILE`")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !strings.EqualFold(*to, "sql") {
			return fmt.Errorf("cannot export to %q; choose sql, or use the model's own file, which is Prolog", *to)
		}
		model, err := educe.Open(args[0])
		if err != nil {
			return err
		}
		if len(args) > 1 {
			if o.Source, err = educe.Load(cmd.Context(), args[1], educe.LoadOptions{For: model, Related: educe.RelatedOptions{Table: o.Table}}); err != nil {
				return err
			}
		}
		sql, err := model.SQL(cmd.Context(), o)
		if err != nil {
			return err
		}
		out := newReport()
		if out.set("sql", sql); *output == "" {
			out.line("%s", sql)
		} else if err := safefile.WriteString(*output, args, sql+"\n"); err != nil {
			return err
		}
		return a.print(out)
	}
	return cmd
}
