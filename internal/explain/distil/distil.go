// Package distil puts any model of a table into rules. The model labels some rows,
// educe's rule learner learns from most of them, and the rest measure how well the
// rules agree with the model. All is done twice, and the second time measures stability.
package distil

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/rulelist"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/round"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// A table needs leastRows, and is sampled beyond mostRows. A third of them are held out.
	leastRows, mostRows = 30, 12_000
	// Blends of the rows are added until there are learnedRows, each with blendedShare of its cells from a second row.
	learnedRows, blendedShare = 2000, 0.25
	// The rules are kept few enough to read.
	maxRules, maxConditions = 6, 16
	effort                  = fit.WorkPerSecond / 4
)

// Model is what is to be put into rules.
type Model struct {
	// Target names what it predicts, and Positive, if not empty, is the class that rules should state.
	Target, Positive string
	Classify         func(ctx context.Context, rows *table.Table) ([]string, error)
}

// Surrogate is rules that stand for a model. Goroutines may share it if they may share the model.
type Surrogate struct {
	Model
	trials [2]trial
}

// trial is one split of the rows, and what was learned from it.
type trial struct {
	learned, heldOut labelled
	list             decision.List
	tests            []test
}

type labelled struct {
	*table.Table
	classes *table.Column
}

// New learns rules from the model's answers on the rows.
func New(ctx context.Context, m Model, rows *table.Table, seed uint64, threads int) (*Surrogate, error) {
	if rows.Rows < leastRows {
		return nil, fmt.Errorf("rules are learned and checked on rows, and need at least %d; this table has %d, so name a larger one with --reference", leastRows, rows.Rows)
	}
	s := &Surrogate{Model: m}
	all, err := s.label(ctx, attribution.Sample(rows, mostRows, seed))
	if err != nil {
		return nil, err
	}
	for i := range s.trials {
		if err := s.split(ctx, &s.trials[i], all, rand.New(rand.NewPCG(seed, uint64(i)))); err != nil {
			return nil, err
		}
	}
	parallel.For(threads, len(s.trials), func(_, i int) {
		t := &s.trials[i]
		problem := rulelist.Problem{Columns: t.learned.Columns, Target: t.learned.classes, Positive: m.Positive, MaxRules: maxRules, MaxConditions: maxConditions}
		t.list = rulelist.Learn(problem, fit.Options{Seed: seed + uint64(i), Budget: fit.NewBudget(ctx, effort)}).List
		t.tests = t.catalogue()
	})
	return s, ctx.Err()
}

func (s *Surrogate) label(ctx context.Context, rows *table.Table) (labelled, error) {
	answers, err := s.Classify(ctx, rows)
	classes, codes := &table.Column{Field: table.Field{Name: s.Target, Kind: table.Exact}}, map[string]int32{}
	for _, answer := range answers {
		code, known := codes[answer]
		if !known {
			code = int32(len(codes))
			codes[answer], classes.Levels = code, append(classes.Levels, answer)
		}
		classes.Codes = append(classes.Codes, code)
	}
	return labelled{rows, classes}, err
}

// split holds out a third of the rows. If the rest are few, it adds blends of them, since the model can label any.
func (s *Surrogate) split(ctx context.Context, t *trial, all labelled, rng *rand.Rand) (err error) {
	order := make([]int32, all.Rows)
	for i, row := range rng.Perm(all.Rows) {
		order[i] = int32(row)
	}
	held, kept := order[:all.Rows/3], order[all.Rows/3:]
	t.heldOut, t.learned = labelled{all.Select(held), all.classes.Select(held)}, labelled{all.Select(kept), all.classes.Select(kept)}
	if len(kept) >= learnedRows {
		return nil
	}
	blended, from, second := &table.Table{Rows: learnedRows}, make([]int32, learnedRows), rng.Perm(learnedRows)
	for _, c := range all.Columns {
		for row := range from {
			if from[row] = kept[row%len(kept)]; row >= len(kept) && rng.Float64() < blendedShare {
				from[row] = kept[second[row]%len(kept)]
			}
		}
		blended.Columns = append(blended.Columns, c.Select(from))
	}
	t.learned, err = s.label(ctx, blended)
	return err
}

// Whole returns the rules for the whole model.
func (s *Surrogate) Whole() *explain.Explanation {
	t := &s.trials[0]
	tally := t.list.Tally(t.heldOut.Table, t.heldOut.classes)
	guess, baseline := tally.Baseline()
	e := &explain.Explanation{
		Form: explain.AsRules,
		Headline: fmt.Sprintf("These rules agree with the model on %s of %d held-out rows. The first that fits a row decides it.",
			english.Percent(tally.Accuracy()), t.heldOut.Rows),
		Notes: []string{fmt.Sprintf("The rules describe the model, not the truth. Always saying %s would agree on %s.", guess, english.Percent(baseline))},
		Quality: explain.Quality{
			Fidelity: tally.Accuracy(), FidelityOf: "held-out rows on which the rules and the model agree", Size: t.list.Size(),
			Stability: attribution.Jaccard(t.list.Columns(), s.trials[1].list.Columns()), Cost: s.cost(),
		},
	}
	for i, r := range append(slices.Clip(t.list.Rules), decision.Rule{Class: t.list.Default}) {
		right, wrong := tally.OfRule(i)
		e.Rules = append(e.Rules, s.words(r, right, right+wrong))
	}
	return e
}

func (s *Surrogate) cost() int64 { return int64(s.trials[0].learned.Rows + s.trials[0].heldOut.Rows) }

func (s *Surrogate) words(r decision.Rule, right, covered int) explain.Rule {
	rule := explain.Rule{
		Conditions: append([]string{}, r.Words(s.trials[0].learned.Schema())...), Conclusion: s.Target + " is " + r.Class,
		Evidence: "no held-out row comes under it",
	}
	if covered > 0 {
		rule.Evidence = fmt.Sprintf("the model agrees on %d of the %d held-out rows under it (%s)", right, covered, english.Percent(float64(right)/float64(covered)))
	}
	return rule
}

// Banded makes classes of a regression's output: its low, middle and high third on the given rows.
func Banded(ctx context.Context, output attribution.Output, rows *table.Table) (func(context.Context, *table.Table) ([]string, error), error) {
	sorted, err := output(ctx, attribution.Sample(rows, mostRows, 0))
	if err != nil {
		return nil, err
	}
	slices.Sort(sorted)
	near := func(third int) float64 {
		at, slack := third*len(sorted)/3, len(sorted)/30
		first, _ := slices.BinarySearch(sorted, sorted[at+slack])
		return round.Between(sorted[max(min(at-slack, first-1), 0)], sorted[at+slack])
	}
	low, high := near(1), near(2)
	from, to := table.FormatNumber(low), table.FormatNumber(high)
	under, between, over := "under "+from, "from "+from+" to "+to, "over "+to
	return func(ctx context.Context, rows *table.Table) ([]string, error) {
		outputs, err := output(ctx, rows)
		bands := slices.Repeat([]string{between}, len(outputs))
		for row, v := range outputs {
			if v < low {
				bands[row] = under
			} else if v > high {
				bands[row] = over
			}
		}
		return bands, err
	}, nil
}
