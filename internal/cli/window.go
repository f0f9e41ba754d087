package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
)

func windowCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "window PROGRAM TASK",
		Short: "Say whether a person is likely to be helped by being taught a program",
		Example: `  educe window game.pl examples/noughts-and-crosses
  educe window game.pl examples/noughts-and-crosses --primitives move,won --capacity 7`,
		Args: operands("PROGRAM", "TASK"),
	}
	var how educe.WindowOptions
	flags := cmd.Flags()
	positiveFlag(flags, &how.Capacity, "capacity", "people can take in `N` clauses at once (default 4)")
	baseline := flags.String("baseline", "", "set costs against the program in `FILE`, which uses primitives alone")
	flags.StringSliceVar(&how.Primitives, "primitives", nil, "learn the baseline from these `PREDICATES` (default: as few as will do)")
	stepsFlag(cmd, a)
	load := features().sourceFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if flags.Changed("baseline") {
			var err error
			if how.Baseline, err = educe.Open(*baseline); err != nil {
				return err
			}
		}
		window, err := windowOf(cmd.Context(), a, args[0], args[1], *load, how)
		if err != nil {
			return err
		}
		out := newReport()
		out.text.WriteString(window.String())
		if err := out.setAll(window); err != nil {
			return err
		}
		return a.print(out)
	}
	return cmd
}

func windowOf(ctx context.Context, a *app, program, source string, load educe.LoadOptions, how educe.WindowOptions) (*educe.Window, error) {
	model, err := educe.Open(program)
	if err != nil {
		return nil, err
	}
	load.For, load.WithBias, load.Seed = model, true, a.options.Seed
	task, err := educe.Load(ctx, source, load)
	if err != nil {
		return nil, err
	}
	return model.Window(ctx, task, how, a.options)
}
