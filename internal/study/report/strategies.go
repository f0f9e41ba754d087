package report

import (
	"cmp"
	"errors"
	"math"
	"runtime"
	"slices"

	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/trace"
)

// Strategies is how people sorted, in training and in the test.
type Strategies struct {
	// Rule is "given" if the files named every strategy.
	Rule trace.Rule      `json:"rule"`
	Arms []ArmStrategies `json:"arms"`
	// All is every arm together.
	All ArmStrategies `json:"all"`
}

// ArmStrategies has a Use for each of trace.Categories.
type ArmStrategies struct {
	Arm string `json:"arm"`
	// Train and Test count responses.
	Train int   `json:"train"`
	Test  int   `json:"test"`
	Uses  []Use `json:"categories"`
}

// Use is how often a category was followed, and how well that did.
type Use struct {
	Category trace.Category `json:"category"`
	Train    int            `json:"train"`
	Test     int            `json:"test"`
	// Shift is the change, from training to test, in the share of a person's responses that follow it.
	Shift stats.Estimate `json:"shift"`
	// TookUp and Dropped count those who used it in the test alone and in training alone.
	// A longer test favours TookUp even if nothing was learned; Shift has no such bias.
	TookUp   int          `json:"took_up"`
	Dropped  int          `json:"dropped"`
	McNemarP stats.Number `json:"mcnemar_p"`
	// Score is the mean of the test responses that follow it, and OtherScore that of the rest.
	Score      stats.Number `json:"score"`
	OtherScore stats.Number `json:"other_score"`
	// ByResponse tests their difference as if responses were independent. WithinPerson does so in each person who has both.
	ByResponse   stats.Estimate `json:"by_response"`
	WithinPerson stats.Estimate `json:"within_person"`
}

// attempt is a response to a sorting item.
type attempt struct {
	*record.Response
	category trace.Category
}

// sorter is a person who made attempts.
type sorter struct {
	arm      int
	attempts []*attempt
}

func (r *Report) nameStrategies(opts Options) error {
	var sorters []sorter
	var lists [][]*attempt // those yet to be named, by their items
	listOf, weighed := map[[2]string]int{}, false
	for p := range r.kept {
		if !p.sorted {
			continue
		}
		s := sorter{arm: p.arm}
		for i := range p.Responses {
			a := &attempt{&p.Responses[i], trace.Category(p.Responses[i].Strategy)}
			if a.Merge || a.Weights == "" && a.Strategy == "" || a.Phase != record.Train && a.Phase != record.Post {
				continue
			}
			s.attempts, weighed = append(s.attempts, a), weighed || a.Comparisons != "" || a.Strategy != ""
			if key := [2]string{a.Weights, a.Labels}; a.category == "" {
				if _, ok := listOf[key]; !ok {
					listOf[key], lists = len(lists), append(lists, nil)
				}
				lists[listOf[key]] = append(lists[listOf[key]], a)
			}
		}
		sorters = append(sorters, s)
	}
	if !weighed {
		return nil
	}
	r.Strategies = &Strategies{Rule: cmp.Or(opts.Rule, trace.Calibrated)}
	errs := make([]error, len(lists))
	parallel.For(cmp.Or(opts.Threads, runtime.GOMAXPROCS(0)), len(lists), func(_, i int) { errs[i] = classify(lists[i], r.Strategies.Rule, opts.Seed) })
	if len(lists) == 0 {
		r.Strategies.Rule = "given"
	}
	for arm, a := range r.Arms {
		if uses := tabulate(a.Name, slices.DeleteFunc(slices.Clone(sorters), func(s sorter) bool { return s.arm != arm })); uses.Train+uses.Test > 0 {
			r.Strategies.Arms = append(r.Strategies.Arms, uses)
		}
	}
	r.Strategies.All = tabulate("all", sorters)
	return errors.Join(errs...)
}

// classify names attempts on one list of items.
func classify(attempts []*attempt, rule trace.Rule, seed uint64) error {
	items, err := trace.ParseItems(attempts[0].Weights, attempts[0].Labels)
	if err != nil {
		return err
	}
	classifier := trace.NewClassifier(items, rule, seed)
	for _, a := range attempts {
		pairs, err := items.ParseComparisons(a.Comparisons)
		if err != nil {
			return err
		}
		a.category = classifier.Classify(pairs).Category
	}
	return nil
}

func tabulate(name string, sorters []sorter) ArmStrategies {
	arm := ArmStrategies{Arm: name}
	for _, category := range trace.Categories() {
		u := Use{Category: category}
		var shifts, gaps []float64
		var scores [2][]float64 // of the rest, and of the category
		for _, s := range sorters {
			var train, test [2]int
			var own [2][]float64
			for _, a := range s.attempts {
				if side := count(a.category == category); a.Phase == record.Train {
					train[side]++
				} else {
					test[side]++
					own[side], scores[side] = appendKnown(own[side], a.Score), appendKnown(scores[side], a.Score)
				}
			}
			u.Train, u.Test, gaps = u.Train+train[1], u.Test+test[1], appendKnown(gaps, mean(own[1])-mean(own[0]))
			if shift := float64(share(test[1], test[0]+test[1]) - share(train[1], train[0]+train[1])); !math.IsNaN(shift) {
				shifts = append(shifts, shift)
				u.TookUp, u.Dropped = u.TookUp+count(train[1] == 0 && test[1] > 0), u.Dropped+count(train[1] > 0 && test[1] == 0)
			}
		}
		u.Shift, u.McNemarP = stats.Mean(shifts), stats.Number(stats.McNemar(u.TookUp, u.Dropped))
		u.Score, u.OtherScore = stats.Number(mean(scores[1])), stats.Number(mean(scores[0]))
		u.ByResponse, u.WithinPerson = stats.Difference(scores[1], scores[0]), stats.Mean(gaps)
		arm.Train, arm.Test, arm.Uses = arm.Train+u.Train, arm.Test+u.Test, append(arm.Uses, u)
	}
	return arm
}
