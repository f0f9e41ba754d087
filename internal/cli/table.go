package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/safefile"
)

// tableFeature shows the rules of a table as sentences.
func tableFeature() feature {
	var html, output string
	var raw, facts bool
	return feature{
		sourceFlags: tableFlags,
		learnFlags: func(flags *pflag.FlagSet, o *educe.Options) {
			ruleFlags(flags, &o.Rules)
			flags.Func("html", "write a report on a table's rules to `FILE`", func(path string) error {
				html, o.Rules.Curve = path, true
				return nil
			})
		},
		learnOutput: &html,
		applyFlags: func(flags *pflag.FlagSet) {
			flags.StringVarP(&output, "output", "o", "", "write the rows to `FILE`")
			flags.BoolVar(&raw, "raw", false, "write every cell exactly, even one that a spreadsheet would run")
			flags.BoolVar(&facts, "facts", false, "print the table as the Prolog facts that the rules read")
		},
		shows: func(m *educe.Model) bool { return m.Kind() == educe.TableKind },
		learned: func(out *report, t *educe.Task, r *educe.Result) error {
			rulesLearned(out, t, r)
			if err := showRelated(out, r.Table.Related); err != nil || html == "" {
				return err
			}
			return safefile.Write(html, t.Files(), r.WriteHTML)
		},
		tested: func(out *report, _ *educe.Model, s educe.Score) {
			for key, value := range scoreFields(s) {
				out.set(key, value)
			}
			out.set("clauses", s.Rules)
			showRules(out, s)
			out.line("\nOn these %s: %s", english.Count(s.Examples, "row"), verdict(s))
		},
		apply: func(ctx context.Context, a *app, m *educe.Model, model, source string, load educe.LoadOptions) error {
			t, err := educe.Load(ctx, source, load)
			if err != nil {
				return err
			}
			out := newReport()
			write := func(w io.Writer) (err error) {
				if facts {
					out.warnings, err = m.WriteFacts(ctx, t, w)
				} else {
					out.warnings, err = m.Apply(ctx, t, a.options, w, raw)
				}
				return err
			}
			switch {
			case output != "":
				out.set("file", output)
				err = safefile.Write(output, append(t.Files(), model), write)
			case !a.json:
				err = write(a.stdout)
			case facts:
				var text strings.Builder
				err = write(&text)
				out.set("facts", text.String())
			default:
				var predictions []educe.Prediction
				predictions, out.warnings, err = m.Predict(ctx, t, a.options)
				out.set("rows", predictions)
				if classes := m.Classes(); classes != nil {
					out.set("classes", classes)
				}
			}
			if err != nil {
				return err
			}
			return a.print(out)
		},
	}
}

func tableFlags(flags *pflag.FlagSet, o *educe.LoadOptions) {
	t := &o.Table
	flags.StringVar(&o.Target, "target", "", "the `COLUMN` of a table to predict")
	flags.StringArrayVar(&t.Ignore, "ignore", nil, "leave out this `COLUMN` (repeatable)")
	flags.Func("type", "read `COLUMN=TYPE`: number, date, category, boolean or exact (repeatable)", func(text string) error {
		i := strings.LastIndexByte(text, '=')
		if i < 0 {
			return errors.New("give COLUMN=TYPE, such as zip=category")
		}
		if t.Types == nil {
			t.Types = map[string]string{}
		}
		t.Types[text[:i]] = strings.ToLower(text[i+1:])
		return nil
	})
	flags.StringVar(&t.SplitBy, "split-by", "", "hold out whole groups of this `COLUMN`, or its latest dates")
	flags.StringVar(&t.Decimal, "decimal", "", "the decimal `MARK` of a table: point or comma")
	flags.StringVar(&t.Dates, "dates", "", "the `ORDER` of dates such as 03/04/2024: dmy or mdy")
	sheetFlags(flags, &t.Encoding, &t.Sheet)
}

func ruleFlags(flags *pflag.FlagSet, o *educe.RuleOptions) {
	flags.StringVar(&o.Positive, "positive", "", "the `CLASS` of interest, for precision, recall and --cost")
	flags.Func("cost", "missing a positive row costs `N` false alarms; CLASS=N sets it for any class (repeatable)", func(text string) error {
		i := strings.LastIndexByte(text, '=')
		cost, err := strconv.ParseFloat(text[i+1:], 64)
		if err != nil {
			return errors.New("give a number such as 5, or CLASS=5")
		}
		if o.Costs == nil {
			o.Costs = map[string]float64{}
		}
		o.Costs[text[:max(i, 0)]] = cost
		return nil
	})
	positiveFlag(flags, &o.MaxRules, "max-rules", "at most `N` rules for a table, the default aside")
	positiveFlag(flags, &o.MaxConditions, "max-conditions", "at most `N` conditions in all the rules for a table")
}

func rulesLearned(out *report, t *educe.Task, r *educe.Result) {
	found := r.Table
	out.set("program", r.Model.String())
	out.set("rules", found.Rules)
	out.set("conditions", found.Conditions)
	out.set("clauses", r.Train.Rules)
	out.set("columns", t.Columns())
	out.set("train", scoreFields(r.Train))
	showRules(out, r.Train)
	rows := english.Count(r.Train.Examples, "row") + " learned from"
	if from := found.Related; from != nil && from.Sample > 0 {
		rows = fmt.Sprintf("%s in the database, learned from %d of them in %s", english.Count(r.Train.Examples, "row"), from.Sample, english.Count(len(from.Errors), "round"))
	}
	out.line("\n%s, %s. Right on %s of the %s.", english.Count(found.Rules, "rule"), english.Count(found.Conditions, "condition"), english.Percent(r.Train.Accuracy), rows)
	if found.HeldOut != nil {
		fields := scoreFields(*found.HeldOut)
		fields["by"] = found.HeldOutBy
		out.set("held_out", fields)
		out.line("Held out (%s): %s", found.HeldOutBy, verdict(*found.HeldOut))
	}
	if s := found.WithoutLeaks; s != nil {
		out.set("leak", map[string]any{"columns": found.Leaks, "clauses_without": s.Rules, "accuracy_without": s.Accuracy})
		if without := strings.Join(found.Leaks, " and "); len(s.Rules) == 1 {
			out.line("\nWithout %s, no rule does better than guessing.", without)
		} else {
			out.line("\nWithout %s, the best rules are right on %s:", without, english.Percent(s.Accuracy))
			showRules(out, *s)
		}
	}
	out.line("")
	showColumns(out, t.Columns())
}

// scoreFields gives a table's score for JSON. The counts of positives appear only where a class is positive.
func scoreFields(s educe.Score) map[string]any {
	fields := map[string]any{"rows": s.Examples, "accuracy": s.Accuracy, "baseline": s.Confusion.Baseline, "confusion": s.Confusion}
	if s.Confusion.Positive != "" {
		fields["tp"], fields["fn"], fields["tn"], fields["fp"] = s.TP, s.FN, s.TN, s.FP
		fields["precision"], fields["recall"], fields["f1"] = s.Precision, s.Recall, s.F1
	}
	return fields
}

func verdict(s educe.Score) string {
	c := s.Confusion
	text := fmt.Sprintf("%s right, against %s for always guessing %s.", english.Percent(s.Accuracy), english.Percent(c.Baseline), c.Guess)
	if c.Positive != "" {
		text += fmt.Sprintf("\nFor %s: precision %s, recall %s.", c.Positive, english.Percent(s.Precision), english.Percent(s.Recall))
	}
	return text
}

// showRules numbers the rules, and gives each the rows that it decides.
func showRules(out *report, s educe.Score) {
	if len(s.Rules) > 2 {
		out.line("The first rule that fits a row decides it.")
	}
	width := len(strconv.Itoa(len(s.Rules))) + 1
	for i, rule := range s.Rules {
		number, evidence := strconv.Itoa(i+1)+".", "no rows"
		if i == len(s.Rules)-1 {
			number = ""
		}
		if rows := rule.Right + rule.Wrong; rows > 0 {
			evidence = fmt.Sprintf("%s: %d right (%s), %d wrong", english.Count(rows, "row"), rule.Right, english.Percent(float64(rule.Right)/float64(rows)), rule.Wrong)
		}
		out.line("%*s %s\n%*s   %s", width, number, rule.Text, width, "", evidence)
	}
}

// showColumns lists the columns by their type, and then those set aside.
func showColumns(out *report, columns []educe.Column) {
	const width = 100
	var labels []string
	names := map[string][]string{}
	for _, c := range columns {
		label := "Read as " + c.Type
		if c.SetAside != "" {
			label = "Set aside (" + c.SetAside + ")"
		}
		if names[label] == nil {
			labels = append(labels, label)
		}
		names[label] = append(names[label], c.Name)
	}
	for _, label := range labels {
		line := label + ":"
		for _, name := range names[label] {
			if utf8.RuneCountInString(line+name) > width {
				out.line("%s", line)
				line = " "
			}
			line += " " + name + ","
		}
		out.line("%s", strings.TrimSuffix(line, ","))
	}
}

// sheetFlags declares the flags that say how to open a table.
func sheetFlags(flags *pflag.FlagSet, encoding, sheet *string) {
	flags.StringVar(encoding, "encoding", "", "the `NAME` of a table's encoding, such as windows-1252 (default UTF-8)")
	flags.StringVar(sheet, "sheet", "", "the `NAME` of the worksheet to read (default: the first)")
}
