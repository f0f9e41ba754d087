package cli

import (
	"errors"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe/internal/study/trace"
)

func ruleFlag(flags *pflag.FlagSet, rule *trace.Rule) {
	*rule = trace.Calibrated
	flags.Func("rule", "the `RULE` that names a sorting strategy: calibrated (the default) names one for under 5% of random sorters, published uses the paper's thresholds",
		func(name string) (err error) {
			*rule, err = trace.ParseRule(name)
			return err
		})
}

func studyTraceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "trace --weights LIST --comparisons LIST",
		Short: "Name the sorting strategy that someone's comparisons follow",
		Example: `  educe study trace --weights "4 6 5 2 3 1" --comparisons "4-6 5-2 2-4 4-5 5-6 3-1 1-2 2-3 3-4"
  educe study trace --weights "4 6 5 2 3 1" --labels "A D C B F E" --comparisons "A-D C-A C-D B-A F-B F-A E-B" --rule published`,
		Args: operands(),
	}
	flags := cmd.Flags()
	weights := flags.String("weights", "", "the `LIST` of the items' weights, in the order in which they were presented")
	labels := flags.String("labels", "", "a `LIST` of names for the items, for comparisons such as A-D")
	comparisons := flags.String("comparisons", "", "the `LIST` of pairs compared, in order, such as \"4-6 5-2\"")
	var rule trace.Rule
	ruleFlag(flags, &rule)
	cmd.RunE = func(*cobra.Command, []string) error {
		if !flags.Changed("weights") || !flags.Changed("comparisons") {
			return errors.New("give --weights and --comparisons; see educe study trace --help")
		}
		items, err := trace.ParseItems(*weights, *labels)
		if err != nil {
			return err
		}
		pairs, err := items.ParseComparisons(*comparisons)
		if err != nil {
			return err
		}
		classifier := trace.NewClassifier(items, rule, a.options.Seed)
		result := classifier.Classify(pairs)
		out := newReport()
		out.set("category", result.Category)
		out.set("matches", result.Matches)
		out.set("rule", rule)
		out.set("threshold", classifier.Threshold)
		out.line("%s: %s", result.Category, result.Category.Words())
		out.line("%s", classifier.Reason(result))
		listMatches(out, result.Matches)
		return a.print(out)
	}
	return cmd
}

func listMatches(out *report, matches []trace.Match) {
	const most = 8
	if len(matches) == 0 {
		return
	}
	w := tabwriter.NewWriter(&out.text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "\nalgorithm\tcategory\tneither/person/algorithm/both\tχ²\tp\tρ\tp\tsimilarity")
	for _, m := range matches[:min(len(matches), most)] {
		if m.Alphabetical {
			m.Algorithm += ", by label"
		}
		fmt.Fprintf(w, "%s\t%s\t%d/%d/%d/%d\t%.1f\t%.2g\t%.3g\t%.2g\t%.2f\n",
			m.Algorithm, m.Category, m.Table[0], m.Table[1], m.Table[2], m.Table[3], m.Chi2, m.Chi2P, m.Rho, m.RhoP, m.Similarity)
	}
	w.Flush()
	if len(matches) > most {
		out.line("and %d more, which --json lists", len(matches)-most)
	}
}
