package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
)

// shownDoubts is how many of the rows in doubt the text lists.
const shownDoubts = 5

func fillCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fill TABLE",
		Short: "Fill in a column from one or two typed cells",
		Long: `Fill learns a program from the filled cells of one column, fills the blank ones, and prints the table as CSV.

On standard error it gives the program in words, the rows that it left blank, and the rows on
which likely programs disagree: type one of those next. Rows count from 1, below the header.`,
		Example: `  educe fill examples/contacts.csv > filled.csv
  educe fill examples/contacts.csv --target label -o label.pl
  educe apply label.pl more-contacts.csv`,
		Args: operands("TABLE"),
	}
	var load educe.LoadOptions
	flags := cmd.Flags()
	var shared pflag.FlagSet
	tableFlags(&shared, &load)
	for _, name := range []string{"target", "ignore", "encoding", "sheet"} {
		flags.AddFlag(shared.Lookup(name))
	}
	flags.Lookup("target").Usage = "the `COLUMN` to fill (default: the last)"
	output := flags.StringP("output", "o", "", "save the program in `FILE`, for apply")
	raw := flags.Bool("raw", false, "write every cell exactly, even one that a spreadsheet would run")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, stop := interruptible(cmd.Context())
		defer stop()
		f, err := educe.Fill(ctx, args[0], load, a.options)
		if errors.Is(err, educe.ErrNoProgram) {
			out := newReport()
			out.set("status", educe.None)
			out.warn(diag.Messages(err)...)
			return cmp.Or(a.print(out), errNoProgram)
		}
		if err == nil && *output != "" {
			err = f.Model.Save(*output)
		}
		if err != nil {
			return err
		}
		if !a.json {
			if err := f.WriteCSV(a.stdout, *raw); err != nil {
				return err
			}
			fmt.Fprint(a.stderr, fillSummary(f))
		}
		return a.print(fillReport(f))
	}
	return cmd
}

func fillReport(f *educe.Filling) *report {
	out := newReport()
	out.set("program", f.Model.String())
	out.set("words", f.Words)
	out.set("target", f.Target)
	out.set("cells", f.Cells)
	out.set("given", f.Given)
	out.set("filled", f.Filled)
	out.set("unhandled", append([]int{}, f.Unhandled...))
	out.set("doubts", append([]educe.Doubt{}, f.Doubts...))
	out.warn(f.Warnings...)
	return out
}

func fillSummary(f *educe.Filling) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%sFilled %s from %s.\n", f.Words, english.Count(f.Filled, "cell"), english.Count(f.Given, "example"))
	if len(f.Doubts) > 0 {
		fmt.Fprintf(&b, "Likely programs disagree on %s. Type the right value in one and run again:\n", english.Count(len(f.Doubts), "row"))
	}
	for _, d := range f.Doubts[:min(len(f.Doubts), shownDoubts)] {
		fmt.Fprintf(&b, "  row %d: %q", d.Row, english.Shorten(d.Value, 60))
		for _, other := range d.Others {
			fmt.Fprintf(&b, " or %q", english.Shorten(other, 60))
		}
		b.WriteString("\n")
	}
	return b.String()
}

// fillFeature runs the programs that fill saved. Applying one is as for a table's rules.
func fillFeature(tables feature) feature {
	return feature{
		shows: func(m *educe.Model) bool { return m.Kind() == educe.FillKind },
		tested: func(out *report, _ *educe.Model, s educe.Score) {
			out.set("rows", s.Examples)
			out.line("Right on %d of %s (%s).", s.Right, english.Count(s.Examples, "filled cell"), english.Percent(s.Accuracy))
		},
		apply: tables.apply,
	}
}
