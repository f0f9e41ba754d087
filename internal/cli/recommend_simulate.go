package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/recommend/goals"
	"github.com/educe-ilp/educe/internal/recommend/simulate"
	"github.com/educe-ilp/educe/internal/safefile"
)

// simulation is what the simulate command was asked.
type simulation struct {
	env, html  string
	policies   []string
	options    simulate.Options
	population simulate.Population
	tables     []string
	targets    []string
	rows       int
}

func simulateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "simulate [TABLE...]",
		Short: "Train and score policies on simulated users",
		Long: `Simulate trains a policy once for each seed, and reports its mean return on new users.

In explanations, each TABLE is a goal: a forest is trained on 70% of its rows, and simulated users
pick among real explanations of the others. With no TABLE, two bundled ones are used.
In interest-evolution, RecSim's users pick among videos.`,
		Example: `  educe recommend simulate --env interest-evolution --policy slateq
  educe recommend simulate --env explanations --policy all --html curves.html
  educe recommend simulate diabetes.csv couples.csv --target Outcome --target success`,
	}
	var s simulation
	flags := cmd.Flags()
	flags.StringVar(&s.env, "env", "explanations", "the `NAME` of the simulator: explanations or interest-evolution")
	flags.StringSliceVar(&s.policies, "policy", []string{"slateq"}, "`NAMES` among slateq, sarsa, myopic, fullslate, random and oracle, or all;\nfor explanations also goal-blind, always-shap, always-lime and nearest")
	flags.StringVar(&s.html, "html", "", "plot reward against time, SlateQ beside Q-learning, in `FILE`")
	flags.StringVar(&s.options.Slate, "slate", "", "`HOW` SlateQ chooses a slate: exact (the default), greedy or topk")
	flags.StringVar(&s.options.Choice, "choice", "", "SlateQ's choice `MODEL`: learned from clicks (the default), or given")
	positiveFlag(flags, &s.options.Seeds, "seeds", "train `N` times (default 10; for interest-evolution 5)")
	positiveFlag(flags, &s.options.Steps, "steps", "train for `N` steps (default 60000; for interest-evolution 300000)")
	positiveFlag(flags, &s.options.Users, "users", "score on `N` users for each goal and seed (default 500; for interest-evolution 1000)")
	featureList{{topic: "explanations"}}.declare(cmd, func(feature) {
		flags.StringArrayVar(&s.tables, "table", nil, "a `TABLE` to make a goal of (repeatable)")
		flags.StringArrayVar(&s.targets, "target", nil, "the `COLUMN` to predict, once for each table (default: its last)")
		positiveFlag(flags, &s.rows, "rows", fmt.Sprintf("explain at most `N` rows of each table (default %d)", goals.DefaultRows))
		flags.StringVar(&s.population.Tastes, "tastes", "", "`HOW` the goals' users differ: mixed (the default) or opposed")
		flags.StringVar(&s.population.Reward, "reward", "", "the `KIND`: paper (the default), for the user's favourite, or graded, by nearness")
		flags.BoolVar(&s.population.Trust, "trust", false, "faithful explanations keep users for longer")
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s.tables = append(s.tables, args...)
		s.options.Seed, s.options.Threads = a.options.Seed, a.threads()
		return s.run(cmd.Context(), a)
	}
	return cmd
}

func (s *simulation) environment(ctx context.Context, a *app) (simulate.Environment, error) {
	if err := diag.OneOf("simulator", s.env, "explanations", "interest-evolution"); err != nil {
		return nil, err
	}
	if s.env == "explanations" {
		population, err := s.population.Settled()
		if err != nil {
			return nil, err
		}
		made, err := goals.Make(ctx, s.tables, s.targets, s.rows, a.options)
		if err != nil {
			return nil, err
		}
		return simulate.NewExplanations(made, population)
	}
	if len(s.tables)+len(s.targets)+s.rows > 0 || s.population != (simulate.Population{}) {
		return nil, errors.New("tables, --target, --rows, --tastes, --reward and --trust are for --env explanations")
	}
	return simulate.InterestEvolution{}, nil
}

func (s *simulation) run(ctx context.Context, a *app) error {
	if s.html != "" {
		if err := safefile.Check(s.html, s.tables); err != nil {
			return err
		}
		s.policies = append(s.policies, "slateq", "fullslate")
	}
	env, err := s.environment(ctx, a)
	if err != nil {
		return err
	}
	options, err := s.options.Settled(env)
	if err != nil {
		return err
	}
	results, err := simulate.Compare(ctx, env, s.policies, options)
	if err != nil {
		return err
	}
	if s.html != "" {
		if err := safefile.Write(s.html, s.tables, func(w io.Writer) error { return simulate.WriteHTML(w, s.env, options, results) }); err != nil {
			return err
		}
	}
	out := newReport()
	out.set("env", s.env)
	out.set("simulated", true)
	out.set("policies", results)
	out.line("Mean return of simulated users in %s, with 95%% intervals over %d seeds:\n", s.env, options.Seeds)
	showReturns(out, results)
	if err := cmp.Or(out.setAll(options), out.setAll(results[0])); err != nil {
		return err
	}
	return a.print(out)
}

func showReturns(out *report, results []simulate.Result) {
	lines := [][]string{{"policy", "all goals"}}
	for _, goal := range results[0].Goals {
		lines[0] = append(lines[0], goal.Goal)
	}
	for _, r := range results {
		line := []string{r.Policy, r.Text()}
		for _, goal := range r.Goals {
			line = append(line, goal.Text())
		}
		lines = append(lines, line)
	}
	columns := tabwriter.NewWriter(&out.text, 0, 0, 3, ' ', 0)
	for _, line := range lines {
		if len(results[0].Goals) == 1 {
			line = slices.Delete(line, 1, 2)
		}
		fmt.Fprintln(columns, "  "+strings.Join(line, "\t"))
	}
	columns.Flush()
}
