package rulelist

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/decision"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// Settings are the user's wishes for the rules of a table. The zero value has none.
type Settings struct {
	// Positive names the class of interest. With two classes the default is "yes" in any spelling, or else the rarer.
	Positive string
	// Costs says how many ordinary errors it is worth to miss a row of a class. The key "" is the positive class.
	Costs                   map[string]float64
	MaxRules, MaxConditions int
	// MaxTests bounds the tests in one rule.
	MaxTests int
	// Curve also learns shorter lists, to show what length buys.
	Curve bool
	// NoHeldOut skips the held-out score.
	NoHeldOut bool
	// Weights, if not nil, says how many observations each row is worth.
	Weights []float64
}

// Outcome is a model, and the evidence for it.
type Outcome struct {
	Result
	Model *decision.Model
	// HeldOut counts rows by lists that did not see them, and HeldOutBy says which rows. It is nil if there was no time.
	HeldOut   *decision.Tally
	HeldOutBy string
	// Leak is set if some columns each give the target away alone.
	Leak     *Leak
	Curve    []Point
	Warnings []diag.Message
}

// Leak names columns that give the target away, and the best model without them.
type Leak struct {
	Columns []string
	Without *decision.Model
}

// Point is the accuracy of the best list within some limit on its conditions.
type Point struct {
	Conditions     int
	Train, HeldOut float64
}

const (
	// Up to crossValidateRows, every row is held out once. Beyond, one fold is enough.
	crossValidateRows = 5000
	folds             = 5
	// A class is rare below this share of the rows, and overlooked below this recall.
	rareShare, overlookedRecall = 0.15, 0.1
	// A column gives the target away if it leaves at most this share of the errors of guessing.
	leakErrors = 0.02
)

// learner holds what all the lists of one task share.
type learner struct {
	*task.Table
	Settings
	opts   fit.Options
	sizes  []int     // by class
	costs  []float64 // by class; nil if none was given
	insist bool      // whether the positive class may not be overlooked
	foldOf []int32
	held   int // how many folds are held out in turn
}

// FromTask learns a model of a table, scores its method on held-out rows, and looks for leaks.
func FromTask(t *task.Table, settings Settings, opts fit.Options) (*Outcome, error) {
	l := &learner{Table: t, Settings: settings, opts: opts, sizes: t.Target.Counts()}
	if err := l.findClasses(); err != nil {
		return nil, err
	}
	out := new(Outcome)
	if !settings.NoHeldOut {
		l.foldOf, l.held, out.HeldOutBy = HoldOut(t, opts.Seed)
	}
	whole, heldOut := l.trial(l.MaxConditions, opts.Budget.Left()/10*9)
	if opts.Comprehensible {
		whole.List = arranged(whole.List, t.Features)
	}
	out.Result, out.HeldOut, out.Model = whole.Result, heldOut, l.model(whole.List)
	l.opts.Progress = nil // what follows is not the model
	train := l.tally(whole.List)
	out.Warnings = l.warnings(whole, train)
	if out.Leak = l.findLeak(whole.List); out.Leak != nil {
		out.Warnings = append(out.Warnings, diag.At(diag.Place{},
			"%s alone gives %q away; if it is only known after the outcome, that is a leak: leave it out with --ignore",
			table.Some(out.Leak.Columns, 5), t.Target.Name))
	}
	if settings.Curve && heldOut != nil {
		out.Curve = l.curve(Point{whole.Size(), train.Accuracy(), heldOut.Accuracy()})
	}
	return out, nil
}

// findClasses settles the positive class and the costs.
func (l *learner) findClasses() error {
	target := l.Target
	positive, err := l.PositiveClass(l.Positive)
	if err != nil {
		return err
	}
	l.insist = l.Positive != "" || positive >= 0 && float64(l.sizes[positive]) < rareShare*float64(target.Len())
	if positive >= 0 {
		l.Positive = target.Levels[positive]
	}
	for _, name := range slices.Sorted(maps.Keys(l.Costs)) {
		if name == "" && positive < 0 {
			return fmt.Errorf("%q has %d classes; say whose cost it is with --positive CLASS or --cost CLASS=N", target.Name, len(l.sizes))
		}
		class, err := l.Class(cmp.Or(name, l.Positive))
		if err != nil {
			return err
		}
		if l.costs == nil {
			l.costs = slices.Repeat([]float64{1}, len(l.sizes))
		}
		if l.costs[class] = l.Costs[name]; !(l.costs[class] >= 1e-3 && l.costs[class] <= 1e6) {
			return fmt.Errorf("a cost must be from 0.001 to 1000000, not %v", l.costs[class])
		}
	}
	return nil
}

// HoldOut gives each row a fold. The folds below held are to be held out in turn, and how says which rows those are.
func HoldOut(t *task.Table, seed uint64) (foldOf []int32, held int, how string) {
	if t.Groups != nil && t.Groups.Kind == table.Date {
		foldOf, from := t.Latest()
		return foldOf, 1, fmt.Sprintf("%s from %s on", t.Groups.Name, table.FormatDate(from))
	}
	foldOf, held = t.Folds(folds, seed)
	how = fmt.Sprintf("%d-fold cross-validation", held)
	if t.Features.Rows > crossValidateRows {
		how, held = fmt.Sprintf("one of %d folds", held), 1
	}
	if t.Groups != nil {
		how += " by " + t.Groups.Name
	}
	return foldOf, held, how
}

// fitted is a list, and the cost that had to be put on the positive class, if any.
type fitted struct {
	Result
	raised float64
}

// trial learns a list from all rows and one for each held-out fold, side by side.
func (l *learner) trial(maxConditions int, effort int64) (whole fitted, heldOut *decision.Tally) {
	lists, budgets := make([]fitted, 1+l.held), make([]*fit.Budget, 1+l.held)
	for i := range budgets {
		share := effort / 2 // the same with or without folds, so that they change no rule
		if i > 0 {
			share /= int64(l.held)
		}
		budgets[i] = l.opts.Budget.Share(share)
	}
	parallel.For(l.opts.Threads, len(lists), func(_, i int) {
		if i == 0 || !budgets[i].Stopped() {
			lists[i] = l.learn(l.Features.Columns, i-1, maxConditions, budgets[i])
		}
	})
	if l.held == 0 || l.opts.Budget.Stopped() {
		return lists[0], nil
	}
	heldOut = decision.NewTally(l.Target.Field)
	for fold, list := range lists[1:] {
		_, rows := task.Split(l.foldOf, fold)
		heldOut.Add(list.Predict(l.Features.Select(rows)), l.Target.Select(rows))
	}
	return lists[0], heldOut
}

// learn learns from the rows outside a fold, or from all if it is -1. If the list
// overlooks the positive class, it tries again with a miss costing more.
func (l *learner) learn(columns []*table.Column, fold, maxConditions int, budget *fit.Budget) fitted {
	p := Problem{Columns: columns, Target: l.Target, Weights: l.Weights, Positive: l.Positive, MaxRules: l.MaxRules, MaxConditions: maxConditions, MaxTests: l.MaxTests}
	if report := l.opts.Progress; report != nil && fold < 0 {
		p.Improved = func(r Result) { report(fit.Result{Program: l.model(r.List).Program, Cost: r.Cost, Tested: r.Tested}) }
	}
	if fold >= 0 {
		p.Target = &table.Column{Field: l.Target.Field, Codes: slices.Clone(l.Target.Codes)}
		for row, f := range l.foldOf {
			if int(f) == fold {
				p.Target.Codes[row] = table.Missing
			}
		}
	}
	run := func(costs []float64, effort int64) (Result, bool) {
		if costs != nil {
			// The dearest rows count as one observation each, so that costs never stand in for evidence.
			dearest := slices.Max(costs)
			p.Weights = make([]float64, l.Features.Rows)
			for row, class := range l.Target.Codes {
				if p.Weights[row] = costs[class] / dearest; l.Weights != nil {
					p.Weights[row] *= l.Weights[row]
				}
			}
		}
		opts := l.opts
		opts.Budget = budget.Share(effort)
		r := Learn(p, opts)
		if !l.insist || l.costs != nil {
			return r, true
		}
		found, all, _ := r.Tally(l.Features, p.Target).Of(l.Positive)
		return r, len(r.Rules) > 0 && float64(found) >= overlookedRecall*float64(all)
	}
	effort := budget.Left()
	if l.insist && l.costs == nil {
		effort /= 2
	}
	plain, ok := run(l.costs, effort)
	if positive := slices.Index(l.Target.Levels, l.Positive); !ok && l.sizes[positive] > 0 {
		ratio := float64(l.Features.Rows-l.sizes[positive]) / float64(l.sizes[positive])
		for _, cost := range slices.Compact([]float64{math.Round(math.Sqrt(ratio)), math.Round(ratio)}) {
			costs := slices.Repeat([]float64{1}, len(l.sizes))
			if costs[positive] = cost; cost <= 1 || budget.Stopped() {
				continue
			}
			if r, ok := run(costs, effort/2); ok {
				return fitted{r, cost}
			}
		}
	}
	return fitted{Result: plain}
}

func (l *learner) model(list decision.List) *decision.Model {
	return decision.NewModel(list, l.Features.Schema(), l.Target.Field, l.Positive)
}

func (l *learner) tally(list decision.List) *decision.Tally {
	return list.Tally(l.Features, l.Target)
}

func (l *learner) warnings(f fitted, train *decision.Tally) []diag.Message {
	var unused []string
	for _, class := range l.Target.Levels {
		if _, _, predicted := train.Of(class); predicted == 0 {
			unused = append(unused, class)
		}
	}
	var texts []string
	if l.opts.Budget.Stopped() {
		texts = append(texts, "the search was stopped early, so better rules may exist and there is no held-out score")
	}
	switch {
	case f.raised > 0:
		texts = append(texts, fmt.Sprintf("with equal costs the rules hardly ever say %q, so missing one counts as %v false alarms; --cost sets this", l.Positive, f.raised))
	case l.opts.Budget.Stopped():
	case len(f.Rules) == 0:
		texts = append(texts, fmt.Sprintf("no rule does clearly better than always guessing %q; more rows or other columns may help, and --noisy or --exact accepts weaker evidence", f.Default))
	case len(unused) > 0:
		texts = append(texts, fmt.Sprintf("no rule predicts %s; --cost CLASS=N makes a class count for more", table.Some(unused, 5)))
	}
	var warnings []diag.Message
	for _, text := range texts {
		warnings = append(warnings, diag.Message{Text: text})
	}
	return warnings
}

// findLeak takes away, one at a time, the columns that predict the target alone.
func (l *learner) findLeak(list decision.List) *Leak {
	const most = 3
	perfect := func(list decision.List) bool {
		right, all := l.tally(list).Totals()
		return float64(all-right) <= leakErrors*float64(all-slices.Max(l.sizes))
	}
	learn := func(columns []*table.Column) decision.List {
		return l.learn(columns, -1, l.MaxConditions, l.opts.Budget.Share(min(l.opts.Budget.Left(), fit.DefaultEffort)/4)).List
	}
	var leaks []string
	columns := slices.Clone(l.Features.Columns)
	for len(leaks) < most && len(columns) > 1 && len(list.Rules) > 0 && perfect(list) && !l.opts.Budget.Stopped() {
		used := list.Columns()
		i := slices.IndexFunc(used[:min(len(used), most)], func(name string) bool {
			if derived := l.Features.Column(name).Derived; derived != nil && derived.Tests() > 0 {
				return false // such a column is itself a rule
			}
			return len(used) == 1 || perfect(learn([]*table.Column{l.Features.Column(name)}))
		})
		if i < 0 {
			break
		}
		leaks, columns = append(leaks, used[i]), slices.DeleteFunc(columns, func(c *table.Column) bool { return c.Name == used[i] })
		list = learn(columns)
	}
	if leaks == nil {
		return nil
	}
	return &Leak{leaks, l.model(list)}
}

// curve learns lists of rising length up to that of the model, whose point is given.
func (l *learner) curve(last Point) []Point {
	guess := float64(slices.Max(l.sizes)) / float64(l.Features.Rows)
	points := []Point{{0, guess, guess}}
	// The curve has its own budget, so that asking for it changes no rule.
	l.opts.Budget = fit.NewBudget(l.opts.Budget.Context(), fit.DefaultEffort)
	for limit := max(1, last.Conditions/64); limit < last.Conditions; limit += max(1, limit*3/4) {
		whole, heldOut := l.trial(limit, fit.DefaultEffort/10)
		if heldOut != nil && whole.Size() > points[len(points)-1].Conditions {
			points = append(points, Point{whole.Size(), l.tally(whole.List).Accuracy(), heldOut.Accuracy()})
		}
	}
	return append(points, last)
}
