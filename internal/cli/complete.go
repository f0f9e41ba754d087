package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/table"
)

// completions gives what a shell offers for the value of a flag. A key is the flag's name, or
// "COMMAND NAME" where commands differ. Any other flag is completed with the names of files.
func completions() map[string]cobra.CompletionFunc {
	words := func(list ...string) cobra.CompletionFunc { return amongCommas(list) }
	return map[string]cobra.CompletionFunc{
		"method":          words(append([]string{"auto"}, educe.Methods()...)...),
		"prefer":          words(educe.Smallest, educe.Cheapest, educe.Comprehensible),
		"as":              words("proof", "contrast", "rules", "shap", "lime"),
		"unit":            words(educe.RawUnit, educe.ProbabilityUnit),
		"decimal":         words("point", "comma"),
		"dates":           words("dmy", "mdy"),
		"dialect":         words("sqlite", "postgres", "trino"),
		"export to":       words("sql"),
		"explain to":      words("justify", "debug", "learn"),
		"display":         words("island", "fruit"),
		"rule":            words("calibrated", "published"),
		"env":             words("explanations", "interest-evolution"),
		"simulate policy": words("slateq", "sarsa", "myopic", "fullslate", "random", "oracle", "goal-blind", "always-shap", "always-lime", "nearest", "all"),
		"slate":           words("exact", "greedy", "topk"),
		"choice":          words("learned", "given"),
		"tastes":          words("mixed", "opposed"),
		"reward":          words("paper", "graded"),
		"target":          completeColumn,
		"ignore":          completeColumn,
		"fixed":           completeColumn,
		"split-by":        completeColumn,
		"as-of":           completeColumn,
		"class":           completeClass,
	}
}

// offerCompletions registers completions on cmd and the commands under it.
func offerCompletions(cmd *cobra.Command, all map[string]cobra.CompletionFunc) {
	for key, complete := range all {
		if name := strings.TrimPrefix(key, cmd.Name()+" "); cmd.Flags().Lookup(name) != nil {
			cmd.RegisterFlagCompletionFunc(name, complete)
		}
	}
	for _, sub := range cmd.Commands() {
		offerCompletions(sub, all)
	}
}

// amongCommas offers the words. Where a flag takes a list, it offers those not yet in it.
func amongCommas(words []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offered []cobra.Completion, _ cobra.ShellCompDirective) {
		before := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, word := range words {
			if strings.HasPrefix(before+word, typed) && !slices.Contains(strings.Split(before, ","), word) {
				offered = append(offered, before+word)
			}
		}
		return offered, cobra.ShellCompDirectiveNoFileComp
	}
}

// completeColumn offers the columns of the tables among the arguments.
func completeColumn(_ *cobra.Command, args []string, _ string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, path := range args {
		if !table.IsFile(path) {
			continue
		}
		if r, err := table.Open(path, table.Options{}); err == nil {
			names = append(names, r.Names...)
			r.Close()
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// completeClass offers the classes of the model that is the first argument.
func completeClass(_ *cobra.Command, args []string, _ string) (classes []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) > 0 {
		if model, err := educe.Open(args[0]); err == nil {
			classes = model.Classes()
		}
	}
	return classes, cobra.ShellCompDirectiveNoFileComp
}
