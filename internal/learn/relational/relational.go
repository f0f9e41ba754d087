// Package relational learns a decision list over a table and the tables related to it.
//
// It is propositionalisation that follows the learner. A beam search along each
// path of joins proposes features that divide the classes: that there is a related row
// with some properties, or the number, total or extreme of such rows. Package rulelist
// learns from them, and the search runs again where each rule is in doubt. Held-out rows
// take no part in either. It proves nothing optimal.
package relational

import (
	"cmp"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/rulelist"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

const (
	// The search runs for at most maxRounds, in each on at most maxRegions parts of the examples.
	maxRounds, maxRegions = 5, 6
	// From each region come so many counts, and so many sums and extremes.
	countsKept, summariesKept = 4, 3
	// A list between rounds may take draftWork, and draftWorkPerRow for each example.
	draftWork, draftWorkPerRow = fit.WorkPerSecond / 100, 200
)

// learner holds what the folds of one task share.
type learner struct {
	*task.Table
	*relate.Scope
	settings rulelist.Settings
	views    []*view
	// plain has the table's own columns, and then those that are looked up.
	plain   []*table.Column
	lookups map[string]lookup
}

// lookup is a column at the end of a path on which each link leads to one row.
type lookup struct {
	steps  []relate.Step
	column string
}

// FromTask is rulelist.FromTask for a table with related ones. The model's derived columns
// are Scope.Extend's to work out, and its notes hold the layout.
func FromTask(t *task.Table, scope *relate.Scope, settings rulelist.Settings, opts fit.Options) (*rulelist.Outcome, error) {
	l := &learner{Table: t, Scope: scope, settings: settings, plain: slices.Clip(t.Features.Columns), lookups: map[string]lookup{}}
	l.prepare(opts)
	var foldOf []int32
	held, how := 0, ""
	if !settings.NoHeldOut {
		foldOf, held, how = rulelist.HoldOut(t, opts.Seed)
	}
	outcomes, errs, budgets := make([]*rulelist.Outcome, 1+held), make([]error, 1+held), make([]*fit.Budget, 1+held)
	effort := opts.Budget.Left() / 2 // the same with or without folds, so that they change no rule
	for i := range budgets {
		budgets[i] = opts.Budget.Share(effort / int64(1+min(i, 1)*(held-1)))
	}
	parallel.For(opts.Threads, len(outcomes), func(_, i int) {
		own, train := opts, []int32(nil)
		if own.Budget = budgets[i]; i > 0 {
			train, _ = task.Split(foldOf, i-1)
			own.Progress = nil
		}
		if i == 0 || !own.Budget.Stopped() {
			outcomes[i], errs[i] = l.learn(train, own)
		}
	})
	out := outcomes[0]
	if err := cmp.Or(errs...); err != nil || held == 0 || opts.Budget.Stopped() {
		return out, err
	}
	out.HeldOut, out.HeldOutBy = decision.NewTally(t.Target.Field), how
	for fold, found := range outcomes[1:] {
		_, test := task.Split(foldOf, fold)
		out.HeldOut.Add(found.Predict(scope.Select(test).Extend(t.Features.Select(test), found.Model.Schema)), t.Target.Select(test))
	}
	return out, nil
}

// prepare makes the views, and the columns that are looked up.
func (l *learner) prepare(opts fit.Options) {
	order := sampleOrder(l.Features.Rows, opts.Seed)
	l.views = make([]*view, len(l.Paths))
	parallel.For(opts.Threads, len(l.Paths), func(_, i int) {
		if path := l.Paths[i]; path[len(path)-1].Many && !opts.Budget.Stopped() {
			l.views[i] = newView(l.Scope, path, order)
		}
	})
	l.views = slices.DeleteFunc(l.views, func(v *view) bool { return v == nil })
	for _, path := range l.Paths {
		if slices.ContainsFunc(path, isMany) {
			continue
		}
		f := &relate.Feature{Layout: l.Layout, Aggregate: relate.Exists, Steps: stepsAlong(l.Layout, path)}
		matcher, found := f.Matcher(l.Scope.Target, l.Data), slices.Repeat([]int32{-1}, len(l.Origin))
		for example, row := range l.Origin {
			matcher.Each(row, func(match []int32) bool { found[example] = match[len(match)-1]; return false })
		}
		if slices.Contains(found, -1) {
			c, _ := f.Evaluate(l.Scope.Target, l.Origin, l.Data)
			l.plain = append(l.plain, c)
		}
		prefix := ""
		for _, link := range path {
			prefix += link.Name + "."
		}
		for _, c := range l.Data[path[len(path)-1].To].Typed.Columns {
			if name := prefix + c.Name; named(l.plain, name) == nil {
				l.lookups[name], l.plain = lookup{f.Steps, c.Name}, append(l.plain, gather(c, name, found))
			}
		}
	}
}

func named(columns []*table.Column, name string) *table.Column {
	return (&table.Table{Columns: columns}).Column(name)
}

// learn learns from the examples in train, or from all if it is nil.
func (l *learner) learn(train []int32, opts fit.Options) (*rulelist.Outcome, error) {
	settings, weights := l.settings, l.settings.Weights
	if settings.NoHeldOut, settings.Curve = true, false; train != nil {
		weights = make([]float64, l.Features.Rows)
		for _, example := range train {
			weights[example] = 1
		}
	}
	search := opts
	search.Budget = opts.Budget.Share(opts.Budget.Left() / 4 * 3)
	t := &task.Table{Features: &table.Table{Columns: l.construct(weights, search), Rows: l.Features.Rows}, Target: l.Table.Target}
	if train != nil {
		t = t.Select(train)
	}
	out, err := rulelist.FromTask(t, settings, opts)
	if err != nil {
		return nil, err
	}
	out.Model = l.finish(out.Model)
	if out.List = *out.Model.List; out.Leak != nil {
		out.Leak.Without = l.finish(out.Leak.Without)
	}
	return out, nil
}

// construct returns the plain columns and the features that are worth learning from.
func (l *learner) construct(weights []float64, opts fit.Options) []*table.Column {
	t := &table.Table{Columns: slices.Clip(l.plain), Rows: l.Features.Rows}
	searched := map[uint64]bool{}
	var list decision.List
	for round := 0; len(l.views) > 0 && !opts.Budget.Spent(); {
		before := len(t.Columns)
		for _, r := range l.regions(list, t, weights, searched) {
			for _, found := range l.propose(r, opts.Budget) {
				if f := found.feature(l.Layout); t.Column(f.Field().Name) == nil {
					c, work := f.Evaluate(l.Scope.Target, l.Origin, l.Data)
					opts.Budget.Charge(work)
					t.Columns = append(t.Columns, c)
				}
			}
		}
		if round++; round == maxRounds || round > 1 && len(t.Columns) == before {
			break
		}
		draft := opts
		draft.Budget = opts.Budget.Share(draftWork + draftWorkPerRow*int64(t.Rows))
		list = rulelist.Learn(rulelist.Problem{Columns: t.Columns, Target: l.Table.Target, Weights: weights}, draft).List
		if round > 1 { // what has had two chances, and is not used, only raises the price of the rest
			used, old := list.Columns(), slices.Clone(t.Columns[len(l.plain):before])
			t.Columns = slices.DeleteFunc(t.Columns, func(c *table.Column) bool { return slices.Contains(old, c) && !slices.Contains(used, c.Name) })
		}
	}
	return t.Columns
}

// regions returns where a new feature could improve a list, the most mixed first: among the examples
// that one rule decides, and among those where one of its conditions on related rows alone makes the difference.
func (l *learner) regions(list decision.List, t *table.Table, weights []float64, searched map[uint64]bool) []region {
	type candidate struct {
		region
		mixed float64
		hash  uint64
	}
	var all []candidate
	offer := func(list decision.List, rule int, also func(example int) bool) {
		fired, set := list.Fire(t), bitset.New(t.Rows)
		for example, by := range fired {
			if int(by) == rule && also(example) {
				set.Add(example)
			}
		}
		hash := set.Hash(1)
		if r, mixed := newRegion(l.Table.Target, weights, set.Has); mixed > 0 && !searched[hash] &&
			!slices.ContainsFunc(all, func(c candidate) bool { return c.hash == hash }) {
			all = append(all, candidate{r, mixed, hash})
		}
	}
	anywhere := func(int) bool { return true }
	for i, r := range list.Rules[:min(len(list.Rules), 2*maxRegions)] {
		offer(list, i, anywhere)
		later := decision.List{Rules: list.Rules[i+1:], Default: list.Default}
		fallback := later.Fire(t)
		for k, c := range r.Conditions {
			if t.Column(c.Column).Derived != nil {
				wider := decision.Rule{Conditions: slices.Delete(slices.Clone(r.Conditions), k, k+1)}
				offer(decision.List{Rules: append(slices.Clip(list.Rules[:i]), wider)}, i,
					func(example int) bool { return later.Class(int(fallback[example])) != r.Class })
			}
		}
	}
	offer(list, len(list.Rules), anywhere)
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.mixed, a.mixed) })
	var regions []region
	for _, c := range all[:min(len(all), maxRegions)] {
		regions, searched[c.hash] = append(regions, c.region), true
	}
	return regions
}

// propose returns the best features for a region, over all views.
func (l *learner) propose(r region, budget *fit.Budget) []proposal {
	var counts, summaries []proposal
	for _, v := range l.views {
		if budget.Spent() {
			break
		}
		p := newProposer(v, r)
		c, s := p.propose()
		counts, summaries = append(counts, c...), append(summaries, s...)
		budget.Charge(p.work)
	}
	best := func(all []proposal, n int) []proposal {
		all = slices.DeleteFunc(all, func(p proposal) bool { return p.worth <= 0 })
		slices.SortStableFunc(all, byWorth)
		return all[:min(len(all), n)]
	}
	return slices.Concat(best(counts, countsKept), best(summaries, summariesKept))
}
