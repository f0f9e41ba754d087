package cli

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/recommend"
	"github.com/educe-ilp/educe/internal/recommend/offpolicy"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/table"
)

func trainCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train [CHOICES...]",
		Short: "Learn a policy from logged choices, or from a table of preferences",
		Long: `Train learns a policy for serve and explain. Each of CHOICES is a log from educe serve,
or a table with a row for each choice and these columns:

  chosen     proof, contrast, rules, shap, lime, or none
  shown      the forms that it was chosen among; or rejected, the others (default: all)
  goal       justify (the default), debug or learn
  session    the same for the choices of one sitting, which are in order (optional)`,
		Example: `  educe recommend train churn.pl.choices.db -o policy.json
  educe recommend train examples/preferences.csv --rewards effects.csv -o policy.json`,
	}
	var output, rewards string
	cmd.Flags().StringVarP(&output, "output", "o", "", "save the policy to `FILE`")
	cmd.Flags().StringVar(&rewards, "rewards", "", "a `TABLE` of each form's measured effect, from educe study report")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 && rewards == "" {
			return errors.New("CHOICES is missing; give a log from educe serve, or a table of preferences")
		}
		out := newReport()
		var sessions [][]recommend.Offer
		for _, path := range args {
			more, warnings, err := recommend.ReadChoices(path)
			if err != nil {
				return err
			}
			sessions = append(sessions, more...)
			out.warn(warnings...)
		}
		var effects []recommend.Effect
		if rewards != "" {
			read, warnings, err := recommend.ReadEffects(rewards)
			if err != nil {
				return err
			}
			effects = read
			out.warn(warnings...)
		}
		choices := recommend.CountAnswered(sessions)
		if choices+len(effects) == 0 {
			return fmt.Errorf("there is no choice to learn from in %s", cmp.Or(strings.Join(args, " or "), rewards))
		}
		policy := recommend.Train(sessions, effects)
		if output != "" {
			if err := safefile.WriteString(output, append(args, rewards), policy.String()); err != nil {
				return err
			}
		}
		out.set("choices", choices)
		from := english.Count(choices, "choice")
		if effects != nil {
			from += " and " + english.Count(len(effects), "measured effect")
		}
		out.line("Learned from %s. Among explanations of equal quality, it ranks the forms so:\n", from)
		showRankings(out, policy)
		if output == "" {
			out.line("\nGive -o FILE to save it, for educe serve --policy FILE.")
		}
		return a.print(out)
	}
	return cmd
}

func showRankings(out *report, policy *recommend.Policy) {
	rankings := map[string][]recommend.Liking{}
	for _, goal := range recommend.Goals() {
		rankings[goal.String()] = policy.Likings(goal, recommend.Typical())
		var parts []string
		for _, l := range rankings[goal.String()] {
			parts = append(parts, fmt.Sprintf("%s %s", l.Form, english.Percent(l.Share)))
		}
		out.line("  %-8s %s", goal, strings.Join(parts, ", "))
	}
	out.set("goals", rankings)
}

func evaluateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate LOG",
		Short: "Estimate from logged choices how a policy would fare",
		Long: `Evaluate estimates the reward for each offer that a policy would have earned, from the log of
another. A pick earns 1, or more or less by a study's effects. With no --policy it judges what
train would learn from this log, each half of it by the other.`,
		Example: `  educe recommend evaluate churn.pl.choices.db
  educe recommend evaluate churn.pl.choices.db --policy policy.json --json`,
		Args: operands("LOG"),
	}
	var judging recommend.Judging
	var path string
	cmd.Flags().StringVar(&path, "policy", "", "judge the policy in this `FILE`")
	cmd.Flags().BoolVar(&judging.Ordered, "ordered", false, "let the order within a slate count, which takes more data")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		sessions, _, err := recommend.ReadChoices(args[0])
		if err == nil && path != "" {
			judging.Policy, err = recommend.OpenPolicy(path)
		}
		if err != nil {
			return err
		}
		judging.Seed, judging.Threads = a.options.Seed, a.threads()
		r, seen := recommend.Evaluate(sessions, judging)
		if table.IsFile(args[0]) {
			r.Reason = "a table of preferences does not say how likely each slate was; use a log from educe serve"
		} else if !r.Enough && r.Sessions >= offpolicy.MinSessions {
			r.Reason += "; a higher --explore in serve gathers it sooner"
		}
		out := newReport()
		if !r.Enough {
			out.line("There is not enough data: %s.", r.Reason)
		} else {
			if seen > 0 {
				out.warn(educe.Message{Text: fmt.Sprintf("the policy was trained on %s in this log, which flatters it; leave out --policy to hold them out", english.Count(seen, "choice"))})
			}
			showEstimates(out, r)
		}
		if err := out.setAll(r); err != nil {
			return err
		}
		return a.print(out)
	}
	return cmd
}

func showEstimates(out *report, r offpolicy.Report) {
	out.line("Reward for each offer, with 95%% intervals, from %s in %s (as good as %.0f):\n", english.Count(r.Decisions, "offer"), english.Count(r.Sessions, "session"), r.Effective)
	line := func(name string, e offpolicy.Estimate) {
		out.line("  %-34s %.3f (%.3f to %.3f)", name, e.Value, e.Interval[0], e.Interval[1])
	}
	line("as logged", r.Logged)
	line("this policy, doubly robust", r.DoublyRobust)
	line("this policy, self-normalised", r.SelfNormalised)
	line("this policy, inverse propensity", r.InversePropensity)
}

// threads is --threads, for work that does not go through the public API.
func (a *app) threads() int {
	return min(cmp.Or(a.options.Threads, runtime.GOMAXPROCS(0)), runtime.GOMAXPROCS(0))
}
