package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/safefile"
)

// learning is one run of the learn command.
type learning struct {
	*app
	features     featureList
	load         *educe.LoadOptions
	output       string
	exact, noisy bool
	timeout      time.Duration
	folds        int
	showBias     bool
}

func learnCommand(a *app) *cobra.Command {
	l := &learning{app: a, features: features()}
	cmd := &cobra.Command{
		Use:   "learn SOURCE",
		Short: "Learn rules from examples",
		Long: `Learn prints the rules that best fit SOURCE, each with how many examples it gets right and wrong.
SOURCE is a table (CSV, TSV, XLSX or Parquet; - is standard input), a folder or database of
tables, or a task of Popper, Aleph or Metagol.

With no --timeout it does a fixed amount of work at most, worth about ten seconds, so that it
gives the same rules on any machine. Ctrl-C stops it and prints the best rules so far.`,
		Example: `  educe learn examples/churn/churn.csv --target churned -o churn.pl
  educe learn examples/churn/churn.csv --target churned --method forest -o churn.forest
  educe learn examples/works --target jobs.late --as-of start
  educe learn examples/trains
  educe learn examples/grandparent -o grandparent.pl
  educe learn my-popper-task --strict --timeout 30s --json
  educe learn examples/trains --folds 5`,
		Args: operands("SOURCE"),
		RunE: func(cmd *cobra.Command, args []string) error { return l.run(cmd.Context(), args[0]) },
	}
	flags := cmd.Flags()
	flags.StringVarP(&l.output, "output", "o", "", "save the model in `FILE`")
	flags.StringVar(&a.options.Method, "method", "auto", "the learner's `NAME`: auto, "+strings.Join(educe.Methods(), ", "))
	flags.BoolVar(&l.exact, "exact", false, "cover no negative and as many positives as can be, then be smallest")
	flags.BoolVar(&l.noisy, "noisy", false, "minimise size + false negatives + false positives")
	durationFlag(flags, &l.timeout, "timeout", "work until this `TIME` is up, loading included; a bare number is seconds")
	sizeFlag(flags, &a.options.Memory, "memory", "stop with the best so far on nearing this `SIZE` (default 4GB)")
	positiveFlag(flags, &l.folds, "folds", "also cross-validate over `K` stratified folds")
	flags.BoolVar(&l.showBias, "show-bias", false, "print the bias of a Prolog task, with all that is inferred, and do not learn")
	stepsFlag(cmd, a)
	l.load = l.features.sourceFlags(cmd)
	l.features.declare(cmd, func(f feature) {
		if f.learnFlags != nil {
			f.learnFlags(flags, &a.options)
		}
	})
	return cmd
}

func (l *learning) run(ctx context.Context, source string) error {
	if err := l.settle(); err != nil {
		return err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	task, err := l.loadInTime(ctx, source)
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return l.stoppedLoading()
	} else if err != nil {
		return err
	}
	if l.showBias {
		return l.printBias(ctx, task)
	}
	if err := l.checkOutputs(task); err != nil {
		return err
	}
	progress := newProgress(l.stderr, l.started)
	l.options.Progress, l.options.Folds = progress.callback(), l.folds
	result, err := educe.Learn(ctx, task, l.options)
	progress.clear()
	if err != nil {
		return err
	}
	return l.finish(task, result)
}

// checkOutputs refuses, before any work is done, a file that could not be written.
func (l *learning) checkOutputs(task *educe.Task) error {
	outputs := []string{l.output}
	for _, f := range l.features {
		if f.learnOutput != nil {
			outputs = append(outputs, *f.learnOutput)
		}
	}
	taken := map[string]bool{}
	for _, path := range outputs {
		if path == "" {
			continue
		}
		whole, err := filepath.Abs(path)
		if err := cmp.Or(err, safefile.Check(path, task.Files())); err != nil {
			return err
		} else if taken[whole] {
			return diag.At(diag.Place{File: path}, "two outputs cannot share this name")
		}
		taken[whole] = true
	}
	return nil
}

func (l *learning) printBias(ctx context.Context, task *educe.Task) error {
	bias, err := task.Bias(ctx, l.options)
	if err != nil {
		return err
	}
	out := newReport()
	out.set("bias", bias)
	out.line("%s", strings.TrimSuffix(bias, "\n"))
	return l.print(out)
}

// settle turns the flags into options.
func (l *learning) settle() error {
	switch {
	case l.exact && l.noisy:
		return errors.New("--exact and --noisy are different costs; give one of them")
	case l.exact:
		l.options.Cost = educe.Exact
	case l.noisy:
		l.options.Cost = educe.Noisy
	}
	if l.timeout > 0 {
		l.options.Deadline = l.started.Add(l.timeout)
	}
	l.load.Seed, l.load.Threads = l.options.Seed, l.options.Threads
	l.load.Memory = cmp.Or(l.options.Memory, educe.DefaultMemory)
	debug.SetMemoryLimit(l.load.Memory)
	return nil
}

func (l *learning) loadInTime(ctx context.Context, source string) (*educe.Task, error) {
	if l.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, l.options.Deadline)
		defer cancel()
	}
	return educe.Load(ctx, source, *l.load)
}

func (l *learning) stoppedLoading() error {
	out := l.commonFields(&educe.Result{Method: l.options.Method, Status: educe.None})
	out.warn(educe.Message{Text: "stopped before the source was loaded"})
	out.line("%% No program found.")
	return cmp.Or(l.print(out), errNoProgram)
}

// finish saves the model before it prints, so that a closed pipe loses nothing,
// and prints it even if it could not be saved.
func (l *learning) finish(task *educe.Task, result *educe.Result) error {
	var outcome error
	if result.Status == educe.None {
		outcome = errNoProgram
	} else if l.output != "" {
		outcome = result.Model.Save(l.output)
	}
	if l.json && outcome != nil && outcome != errNoProgram {
		return outcome
	}
	out := l.commonFields(result)
	if err := l.features.of(result.Model).learned(out, task, result); err != nil {
		return err
	}
	if v := result.Validation; v != nil {
		validated(out, result.Model, v)
	}
	return cmp.Or(l.print(out), outcome)
}

// validated gives precision and recall only where some class is positive.
func validated(out *report, m *educe.Model, v *educe.Validation) {
	opening, scores := "", rates(v.Score)
	if m.Kind() == educe.PrologKind {
		opening = "% "
	}
	if out.set("cross_validation", v); m.Kind() != educe.PrologKind && v.TP+v.FN+v.TN+v.FP == 0 {
		folds := make([]map[string]float64, len(v.Folds))
		for i, fold := range v.Folds {
			folds[i] = map[string]float64{"accuracy": fold.Accuracy}
		}
		out.set("cross_validation", map[string]any{"accuracy": v.Accuracy, "folds": folds})
		scores = "accuracy " + english.Percent(v.Accuracy)
	}
	out.line("%sHeld out, over %s: %s.", opening, english.Count(len(v.Folds), "fold"), scores)
}

// commonFields starts a report with what every learner gives.
func (l *learning) commonFields(r *educe.Result) *report {
	out := newReport()
	out.set("program", "")
	out.set("size", r.Size)
	out.set("status", r.Status)
	out.set("method", r.Method)
	out.set("cost", r.Cost)
	out.set("lower_bound", r.LowerBound)
	out.set("tested", r.Tested)
	out.set("seconds", time.Since(l.started).Round(time.Microsecond).Seconds())
	out.set("train", r.Train)
	for _, figure := range r.Figures {
		if figure.Key != "" {
			out.set(figure.Key, figure.Value)
		}
	}
	out.warn(r.Warnings...)
	return out
}

func rates(s educe.Score) string {
	return "accuracy " + english.Percent(s.Accuracy) + ", precision " + english.Percent(s.Precision) +
		", recall " + english.Percent(s.Recall) + ", F1 " + english.Percent(s.F1)
}
