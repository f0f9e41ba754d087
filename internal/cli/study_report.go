package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/study/record"
	analysis "github.com/educe-ilp/educe/internal/study/report"
)

func studyReportCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report FILE...",
		Short: "Say whether the explanations helped",
		Long: `Report says what a study found: the explanatory and curriculum effects, dropout, sorting
strategies, written answers, and the conditions that learners ignore.

A FILE is a study file, its store, or a table of responses, of participants or of raters' codes.`,
		Example: `  educe study report study.yaml --html report.html
  educe study report trials.csv --window game.pl --task examples/noughts-and-crosses
  educe study report trials.csv --column participant=worker --control plain --where batch=2`,
		Args: func(cmd *cobra.Command, args []string) error { return operands("FILE")(cmd, args[:min(len(args), 1)]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	page := flags.String("html", "", "also write the report, with plots, to `FILE`")
	codes := flags.String("codes", "", "write the written answers to a new `FILE`, with suggested codes for a rater to confirm")
	rewards := flags.String("rewards", "", "write the effects to `FILE`, for educe recommend train --rewards")
	form := flags.String("as", "", "the `FORM` of explanation that was shown, for --rewards, if the files do not say")
	raw := flags.Bool("raw", false, "write every cell exactly, even one that a spreadsheet would run")
	var opts analysis.Options
	flags.BoolVar(&opts.PretestBand, "pretest-band", false, "keep only people within one standard deviation of their arm's mean on the pre-test")
	ruleFlag(flags, &opts.Rule)
	program := flags.String("window", "", "set the effects beside the cognitive window of this `PROGRAM`")
	task := flags.String("task", "", "the `TASK` that the program of --window solves")
	cmd.MarkFlagsRequiredTogether("window", "task")
	reading := responseFlags(flags)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		study, inputs, warnings, err := analysis.Load(args, *reading)
		if err != nil {
			return err
		}
		if *program != "" {
			window, err := windowOf(cmd.Context(), a, *program, *task, educe.LoadOptions{}, educe.WindowOptions{})
			if err != nil {
				return err
			}
			if err := analysis.Predict(study, window); err != nil {
				return err
			}
			inputs = append(inputs, *program, *task)
		}
		opts.Seed, opts.Threads = a.options.Seed, a.options.Threads
		found, err := analysis.New(study, opts)
		if err != nil {
			return err
		}
		if info, err := os.Stat(*codes); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			return diag.At(diag.Place{File: *codes}, "this file may hold a rater's work; give it as a FILE to read it, or choose another name")
		}
		err = writeAll(inputs, []output{
			{*page, found.WriteHTML},
			{*codes, func(w io.Writer) error { return found.WriteCodes(w, *raw) }},
			{*rewards, func(w io.Writer) error { return found.WriteRewards(w, explain.Form(*form)) }},
		})
		if err != nil {
			return err
		}
		out := newReport()
		out.warn(warnings...)
		if found.Simulated && *rewards != "" {
			out.warn(diag.At(diag.Place{File: *rewards}, "these effects are from simulated participants"))
		}
		out.text.WriteString(found.String())
		if err := out.setAll(found); err != nil {
			return err
		}
		return a.print(out)
	}
	return cmd
}

// responseFlags declares the flags for tables from other platforms.
func responseFlags(flags *pflag.FlagSet) *record.Options {
	opts := &record.Options{Columns: map[string]string{}, Where: map[string][]string{}}
	pair := func(name, shape, usage string, keep func(left, right string)) {
		flags.Func(name, fmt.Sprintf(usage, "`"+shape+"`"), func(text string) error {
			left, right, ok := strings.Cut(text, "=")
			if !ok {
				return errors.New("write " + shape)
			}
			keep(left, right)
			return nil
		})
	}
	pair("where", "COLUMN=VALUE", "read only rows with %s; repeat it for more columns or values", func(column, value string) {
		opts.Where[column] = append(opts.Where[column], value)
	})
	pair("column", "OURS=THEIRS", "say what a column is called, as %s (repeatable)", func(ours, theirs string) { opts.Columns[ours] = theirs })
	flags.StringVar(&opts.Control, "control", "", "the self-learning `ARM`, if its name does not show it")
	positiveFlag(flags, &opts.OutOf, "out-of", "the top score `N`, if it is not 1")
	sheetFlags(flags, &opts.Encoding, &opts.Sheet)
	return opts
}

// output is a file that was asked for, unless its path is empty.
type output struct {
	path string
	fill func(io.Writer) error
}

// writeAll makes every output before it writes any, so that a refusal leaves none.
func writeAll(inputs []string, outputs []output) error {
	texts := map[string]*bytes.Buffer{}
	for _, o := range outputs {
		if o.path == "" {
			continue
		}
		if texts[o.path] != nil {
			return diag.At(diag.Place{File: o.path}, "two outputs have this name")
		}
		texts[o.path] = new(bytes.Buffer)
		if err := errors.Join(safefile.Check(o.path, inputs), o.fill(texts[o.path])); err != nil {
			return err
		}
	}
	for _, o := range outputs {
		if o.path == "" {
			continue
		}
		if err := safefile.WriteString(o.path, inputs, texts[o.path].String()); err != nil {
			return err
		}
	}
	return nil
}
