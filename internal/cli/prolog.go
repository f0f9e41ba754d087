package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
)

// shownMistakes is how many examples of each sort of mistake the text lists.
const shownMistakes = 5

// prologFeature shows programs over Prolog tasks. All that it prints beside
// the clauses is comment, so its output loads as Prolog.
func prologFeature() feature {
	var query string
	return feature{
		sourceFlags: func(flags *pflag.FlagSet, o *educe.LoadOptions) {
			flags.StringVar(&o.Background, "bk", "", "take the background from `FILE`")
			flags.StringVar(&o.Examples, "examples", "", "take the examples from `FILE`")
			flags.StringVar(&o.Bias, "bias", "", "take the bias from `FILE`")
			flags.BoolVar(&o.ClosedWorld, "closed-world", false, "take examples that are not listed as negative")
		},
		learnFlags: func(flags *pflag.FlagSet, o *educe.Options) {
			flags.BoolVar(&o.Strict, "strict", false, "search just the space that Popper would, by default with --exact")
			positiveFlag(flags, &o.MaxVars, "max-vars", "at most `N` variables in a clause")
			positiveFlag(flags, &o.MaxBody, "max-body", "at most `N` literals in a clause's body")
			positiveFlag(flags, &o.Alternatives, "alternatives", "also show up to `N` other programs that fit as well, and what to label next")
		},
		applyFlags: func(flags *pflag.FlagSet) {
			flags.StringVar(&query, "query", "", "print the answers to this Prolog `GOAL`")
		},
		shows:   func(m *educe.Model) bool { return m.Kind() == educe.PrologKind },
		learned: programLearned,
		tested:  programTested,
		apply: func(ctx context.Context, a *app, m *educe.Model, _, source string, load educe.LoadOptions) error {
			if query == "" {
				return errors.New("say what to ask of this program with --query GOAL")
			}
			task, err := educe.Load(ctx, source, load)
			if err != nil {
				return err
			}
			answers, err := m.Query(ctx, task, query, a.options)
			if err != nil {
				return err
			}
			return a.print(answersReport(answers))
		},
	}
}

func programLearned(out *report, _ *educe.Task, r *educe.Result) error {
	if r.Status == educe.None {
		out.line("%% No program found (method %s, %s tested).", r.Method, english.Count(int(r.Tested), "candidate"))
		return nil
	}
	out.set("program", r.Model.String())
	for _, directive := range r.Model.Directives() {
		out.line("%s", directive)
	}
	showScore(out, r.Train)
	verdict := "Optimal"
	if r.Status != educe.Optimal {
		verdict = "Best so far, not proved optimal"
	}
	out.line("%% %s: %s, %s (method %s, %s tested).", verdict,
		english.Count(len(r.Train.Rules), "rule"), english.Count(r.Size, "literal"), r.Method, english.Count(int(r.Tested), "candidate"))
	for _, figure := range r.Figures {
		if figure.Text != "" {
			out.line("%% %s", figure.Text)
		}
	}
	return nil
}

func programTested(out *report, _ *educe.Model, s educe.Score) {
	for key, value := range map[string]any{
		"tp": s.TP, "fn": s.FN, "tn": s.TN, "fp": s.FP, "undecided": s.Undecided,
		"precision": s.Precision, "recall": s.Recall, "f1": s.F1,
	} {
		out.set(key, value)
	}
	showScore(out, s)
	out.line("%% On these examples: %s.", rates(s))
}

// showScore gives each rule with its counts, then the totals and the mistakes.
func showScore(out *report, s educe.Score) {
	out.set("clauses", s.Rules)
	out.set("mistakes", s.Mistakes)
	for _, rule := range s.Rules {
		switch {
		case rule.Helper:
			out.line("%s", rule.Text)
		case rule.Right+rule.Wrong == 0:
			out.line("%s  %% no example's proof starts here", rule.Text)
		default:
			out.line("%s  %% %d right, %d wrong", rule.Text, rule.Right, rule.Wrong)
		}
	}
	totals := fmt.Sprintf("%d of %s right: tp %d, fn %d, tn %d, fp %d", s.TP+s.TN, english.Count(s.Examples, "example"), s.TP, s.FN, s.TN, s.FP)
	if s.Undecided > 0 {
		totals += fmt.Sprintf(", undecided %d", s.Undecided)
	}
	out.line("\n%% %s.", totals)
	showMistakes(out, s.FN, "positive", "not covered", s.Mistakes.Missed)
	showMistakes(out, s.FP, "negative", "covered", s.Mistakes.Covered)
	showMistakes(out, s.Undecided, "example", "undecided", s.Mistakes.Undecided)
}

func showMistakes(out *report, total int, noun, verdict string, examples []string) {
	if total == 0 {
		return
	}
	out.line("%% %s %s:", english.Count(total, noun), verdict)
	examples = examples[:min(len(examples), shownMistakes)]
	for _, example := range examples {
		out.line("%%   %s", english.Shorten(example, 100))
	}
	if total > len(examples) {
		out.line("%%   and %d more", total-len(examples))
	}
}

func answersReport(answers educe.Answers) *report {
	out := newReport()
	out.set("answers", answers.Goals)
	out.set("complete", answers.Complete)
	out.warn(answers.Warnings...)
	goals := withProbabilities(out, answers)
	switch {
	case len(answers.Goals) > 0:
		out.line("%s.", strings.Join(goals, ".\n"))
	case answers.Complete:
		out.line("false.")
	default:
		out.line("%% undecided")
	}
	return out
}
