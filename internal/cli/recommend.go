package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/recommend"
)

func recommendCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "recommend",
		Short: "Simulate, train and judge the policies that choose explanations",
		Example: `  educe recommend train examples/preferences.csv -o policy.json
  educe recommend simulate --env interest-evolution --policy slateq`,
		RunE: needsCommand,
	}
	cmd.AddCommand(simulateCommand(a), trainCommand(a), evaluateCommand(a))
	return cmd
}

// audienceFeature lets explain choose a row's form as serve would, from the choices made there.
func audienceFeature() feature {
	return feature{
		explainFlags: func(flags *pflag.FlagSet, q *educe.Question) {
			flags.StringVar(&q.Audience.Goal, "to", "", "your `GOAL`, which is to justify (the default), debug or learn")
			choiceFlags(flags, &q.Audience.Log, &q.Audience.Policy)
			flags.StringVar(&q.Audience.Person, "person", "", "go by the choices made under this `NAME`")
		},
		explain: func(ctx context.Context, a *app, r explanationRequest) (bool, error) {
			q, beside := r.question, recommend.LogBeside(r.inputs[0])
			if _, err := os.Stat(beside); err == nil && q.Audience.Log == "" {
				q.Audience.Log = beside
			}
			e, err := r.model.Explain(ctx, r.task, q, a.options)
			if err != nil {
				return true, err
			}
			r.inputs = append(r.inputs, q.Audience.Log, q.Audience.Policy)
			return true, r.show(a, e)
		},
	}
}

func choiceFlags(flags *pflag.FlagSet, log, policy *string) {
	flags.StringVar(log, "log", "", "the `FILE` of people's choices (default MODEL.choices.db)")
	flags.StringVar(policy, "policy", "", "start from the policy in this `FILE`, from recommend train")
}
