package educe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/explain/contrast"
	"github.com/educe-ilp/educe/internal/explain/lime"
	"github.com/educe-ilp/educe/internal/explain/shap"
	"github.com/educe-ilp/educe/internal/forest"
	"github.com/educe-ilp/educe/internal/table"
)

// The values of Question.Unit.
const (
	// RawUnit is the sum of an ensemble's trees, such as log-odds. It is the default for SHAP.
	RawUnit = "raw"
	// ProbabilityUnit is what the model finally gives: a probability, or the number that it predicts.
	ProbabilityUnit = "probability"
)

const (
	// referenceCells bounds the reference that is held in memory. A larger table is sampled, and the explanation says so.
	referenceCells = 1 << 22
	// kernelRows is how many of a table's own rows KernelSHAP refers to, if it is given no reference.
	kernelRows = 100
	// fittedColumns bounds the regressions of LIME and KernelSHAP, whose time grows with its cube.
	fittedColumns = 2000
	// MaxSamples bounds Question.Samples.
	MaxSamples = 1_000_000
)

// sharesExplainer gives SHAP or LIME, for a row or over the whole table.
func sharesExplainer(form explain.Form) explainer {
	return explainer{
		form: form,
		suits: func(m model, q Question) bool {
			_, ok := m.(classifier)
			_, isScorer := m.(scorer)
			return ok && (q.As != "" || q.Fixed == nil && (isScorer || q.Row > 0))
		},
		explain: func(ctx context.Context, m model, t *Task, q Question, opts Options) (*Explanation, error) {
			if q.As = string(form); q.Row == 0 {
				return shareRows(ctx, m.(classifier), t, q, opts, nil)
			}
			return shareRow(ctx, m.(classifier), t, q, opts)
		},
	}
}

func shareRow(ctx context.Context, m classifier, t *Task, q Question, opts Options) (*Explanation, error) {
	c, warnings, err := warnedCase(ctx, m, t, q.Row)
	if err != nil {
		return nil, err
	}
	answers, err := m.classify(ctx, c.Row, opts)
	if err != nil {
		return nil, err
	}
	if len(m.classes()) > 2 && q.Class == "" && slices.Contains(m.classes(), answers[0]) {
		q.Class = answers[0]
	}
	x, err := sharerOf(ctx, m, t, q, opts)
	if err != nil {
		return nil, err
	}
	e, err := x.Row(ctx, c, answers[0], opts.Threads)
	if err == nil {
		e.Warnings = distinct(warnings, x.warnings, e.Warnings)
	}
	return e, err
}

// sharer is a prepared Explainer, and the warnings about its reference.
type sharer struct {
	attribution.Explainer
	warnings []Message
}

// sharerOf prepares SHAP or LIME for the class that q names, or else the positive one, or else the first.
func sharerOf(ctx context.Context, m classifier, t *Task, q Question, opts Options) (*sharer, error) {
	class, err := contrast.ClassNamed(q.Class, m.classes())
	switch {
	case err != nil:
		return nil, err
	case q.Class != "" && m.classes() == nil:
		return nil, errors.New("this model predicts a number, so it has no --class")
	case q.Unit != "" && q.Unit != RawUnit && q.Unit != ProbabilityUnit:
		return nil, fmt.Errorf("there is no unit %q; choose %s or %s", q.Unit, RawUnit, ProbabilityUnit)
	case q.Samples < 0 || q.Samples > MaxSamples || q.Samples > 0 && q.Samples < 100:
		return nil, fmt.Errorf("--samples must be from 100 to %d", MaxSamples)
	case t == nil:
		return nil, errors.New("shares are of the rows of a table; name one after the model")
	case class == "" && m.classes() != nil:
		class = cmp.Or(positiveOf(m), m.classes()[0])
	}
	type key struct {
		model             classifier
		reference         *Task
		form, class, unit string
		samples, threads  int
		seed              uint64
	}
	return remember(t, key{m, q.Reference, q.As, class, q.Unit, q.Samples, opts.Threads, opts.Seed}, func() (*sharer, error) {
		x := &sharer{Explainer: attribution.Explainer{Form: explain.Form(q.As), Target: m.predicts(), Class: class}}
		return x, x.prepare(ctx, m, t, q, opts)
	})
}

func positiveOf(m classifier) string {
	if rules, ok := m.(tableRules); ok {
		return rules.Positive
	} else if s, ok := m.(scorer); ok {
		return s.positive()
	}
	return ""
}

func (x *sharer) prepare(ctx context.Context, m classifier, t *Task, q Question, opts Options) (err error) {
	class, most := max(0, slices.Index(m.classes(), x.Class)), referenceCells
	e, isEnsemble := m.(*ensemble)
	raw := isEnsemble && (q.Unit == RawUnit || q.Unit == "" && x.Form == explain.AsSHAP || e.Link == forest.Identity && e.Scale == 1)
	byTrees := raw && x.Form == explain.AsSHAP
	var output attribution.Output
	if output, x.Unit = outputOf(m, class, opts); raw {
		x.Unit, output = e.Unit(), func(_ context.Context, rows *table.Table) ([]float64, error) {
			return e.OutputsFor(class, e.Inputs(rows), opts.Threads), nil
		}
		x.Notes = e.UnitNotes()
	}
	if _, isScorer := m.(scorer); !isScorer {
		x.Notes = []string{"Rules are certain, so here a probability is 1 where they say " + x.Class + ", and else 0."}
	}
	x.FidelityOf = "the baseline and the shares against the model's output"
	if byTrees && q.Reference == nil && e.Covered() {
		x.Method, x.BaselineOf = shap.PathDependent(e.Ensemble, class, opts.Threads), "the mean over the training rows, as the trees weigh them"
		x.Notes = append(x.Notes, "Exact path-dependent TreeSHAP. --reference TABLE gives interventional values.")
		return nil
	} else if x.Form == explain.AsSHAP && !byTrees && q.Reference == nil {
		most = kernelRows
	}
	r, err := referenceOf(ctx, m, t, q, most, opts.Seed)
	if err != nil {
		return err
	}
	if !byTrees && len(r.Columns) > fittedColumns {
		return fmt.Errorf("LIME and KernelSHAP take at most %d columns, and this model reads %d; --as shap in the trees' own unit has no such limit", fittedColumns, len(r.Columns))
	}
	x.BaselineOf, x.warnings = "the mean over "+r.of, r.warnings
	method := "Interventional KernelSHAP: exact, or else sampled and shown with ± a standard error."
	switch {
	case x.Form == explain.AsLIME:
		x.Method, err = lime.New(ctx, output, r.Table, q.Samples, opts.Seed)
		x.BaselineOf, x.FidelityOf = "the surrogate's intercept", "the surrogate's weighted R² on the samples"
		method = fmt.Sprintf("LIME, with seed %d, on samples made from %s.", opts.Seed, r.of)
	case !byTrees:
		var k *shap.Kernel
		k, err = shap.NewKernel(ctx, output, r.Table, q.Samples, opts.Seed)
		if rules, ok := m.(tableRules); ok && rules.List != nil && err == nil {
			k.ForList(rules.List, x.Class)
		}
		x.Method = k
	case q.Reference != nil:
		x.Method, method = shap.Interventional(e.Ensemble, class, r.Table, opts.Threads), "Exact interventional TreeSHAP."
	default:
		x.Method = shap.PathDependent(e.Recount(e.Inputs(r.Table), opts.Threads), class, opts.Threads)
		method = "Exact path-dependent TreeSHAP. The file holds no training weights, so the branches are weighed by this table's rows; --reference TABLE gives interventional values."
	}
	x.Notes = append(x.Notes, method)
	return err
}

// outputOf returns what a model finally gives for a class, and its unit. Rules give 1 for their class, and 0 for the others.
func outputOf(m classifier, class int, opts Options) (output attribution.Output, unit string) {
	s, ok := m.(scorer)
	if !ok {
		return func(ctx context.Context, rows *table.Table) ([]float64, error) {
			answers, err := m.classify(ctx, rows, opts)
			outputs, wanted := make([]float64, len(answers)), m.classes()[class]
			for row, answer := range answers {
				if answer == wanted {
					outputs[row] = 1
				}
			}
			return outputs, err
		}, "probability"
	}
	if unit = "probability"; m.classes() == nil {
		unit = forest.TargetUnit
	}
	return func(ctx context.Context, rows *table.Table) ([]float64, error) {
		scores, err := s.scores(ctx, rows, opts)
		outputs := make([]float64, 0, rows.Rows)
		for row := range slices.Chunk(scores, widthOf(s)) {
			outputs = append(outputs, row[class])
		}
		return outputs, err
	}, unit
}
