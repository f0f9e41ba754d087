package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
)

// Kind says what an Effect compares.
type Kind string

const (
	// Explanatory compares a form of explanation with self-learning.
	Explanatory Kind = "explanatory"
	// Curriculum compares two orders of teaching.
	Curriculum Kind = "curriculum"
	// Between compares two forms of explanation, or two arms of which nothing is known.
	Between Kind = "between"
)

// Verdict is what an Effect shows.
type Verdict string

// The verdicts speak of Effect.Of.
const (
	Beneficial   Verdict = "beneficial"
	Harmful      Verdict = "harmful"
	Inconclusive Verdict = "inconclusive"
)

// allConcepts stands where the name of a concept would.
const allConcepts = "all concepts"

// Effect is the post-test score of the people given Of, less that of those given Against.
type Effect struct {
	Kind    Kind   `json:"kind"`
	Concept string `json:"concept"`
	Of      string `json:"of"`
	Against string `json:"against"`
	// People and Means are those of Of and Against, not adjusted.
	People [2]int          `json:"people"`
	Means  [2]stats.Number `json:"means"`
	// Estimate comes from a regression on explanation, order and, if Adjusted is set, the pre-test.
	Estimate stats.Estimate `json:"effect"`
	Adjusted bool           `json:"adjusted"`
	// HolmP is its p corrected for the other effects of its kind on single concepts. It decides the Verdict.
	HolmP   stats.Number `json:"holm_p"`
	Verdict Verdict      `json:"verdict"`
	// Agreement with the Window is "agrees", "disagrees" or "undecided".
	Window    record.Prediction `json:"window,omitempty"`
	Agreement string            `json:"window_agreement,omitempty"`

	// Unadjusted, Baseline and Gain are the same contrast in the post-test alone, the pre-test alone, and their difference.
	Unadjusted stats.Estimate  `json:"unadjusted"`
	Baseline   *stats.Estimate `json:"pre_test,omitempty"`
	Gain       *stats.Estimate `json:"gain,omitempty"`
	// WithExcluded is Estimate on all who finished, if some are excluded.
	WithExcluded *stats.Estimate `json:"with_excluded,omitempty"`
	// ByResponse is a t test that counts a person's responses as independent. Its p is too small.
	ByResponse stats.Estimate `json:"by_response"`
	// D is Unadjusted in standard deviations, and Needed the people on each side that would give 80% power if Estimate were the truth.
	D      stats.Number `json:"d"`
	Needed int          `json:"people_needed,omitempty"`

	overall bool
}

// factor is one way in which arms differ.
type factor struct {
	levels []string
	of     []int // the level of each arm
}

// newFactor puts the levels in order of name, so the empty one comes first.
func newFactor(arms []Arm, level func(Arm) string) (f factor) {
	for _, a := range arms {
		f.levels = append(f.levels, level(a))
	}
	slices.Sort(f.levels)
	f.levels = slices.Compact(f.levels)
	for _, a := range arms {
		f.of = append(f.of, slices.Index(f.levels, level(a)))
	}
	return f
}

// indicators returns a column for each level, which is 1 where the arm has it.
func (f factor) indicators(arms []int) [][]float64 {
	columns := make([][]float64, len(f.levels))
	for level := range columns {
		columns[level] = make([]float64, len(arms))
	}
	for i, arm := range arms {
		columns[f.of[arm]][i] = 1
	}
	return columns
}

type design struct{ arm, teaching, order factor }

// newDesign tells arms apart by explanation and order, or by name where those are the same.
func newDesign(arms []Arm) *design {
	teaching := func(a Arm) string {
		if slices.ContainsFunc(arms, func(b Arm) bool { return b.Name != a.Name && b.Explanation == a.Explanation && b.Order == a.Order }) {
			return a.Name
		}
		return a.Explanation
	}
	return &design{newFactor(arms, func(a Arm) string { return a.Name }), newFactor(arms, teaching), newFactor(arms, func(a Arm) string { return a.Order })}
}

func (r *Report) measureEffects() {
	d := newDesign(r.Arms)
	var tested []record.Concept
	for _, concept := range r.study.Concepts {
		all := r.outcomes(concept)
		if kept := withoutExcluded(all); len(kept) > 0 {
			tested = append(tested, concept)
			r.Concepts = append(r.Concepts, r.describe(concept, kept, d))
			r.Effects = append(r.Effects, d.effects(concept, all)...)
		}
	}
	if len(tested) > 1 {
		for _, e := range d.effects(record.Concept{Name: allConcepts}, r.outcomes(tested...)) {
			e.overall = true
			r.Effects = append(r.Effects, e)
		}
	}
	r.judge()
}

// models are the regressions from which all of a concept's effects are read. The last three may be nil.
type models struct{ adjusted, post, pre, gain, withExcluded *stats.Fit }

func (d *design) effects(concept record.Concept, all []outcome) (effects []Effect) {
	kept := withoutExcluded(all)
	post := func(o outcome) float64 { return o.post }
	covariates := covariatesOf(kept)
	m := models{adjusted: d.fit(kept, post, covariates...), post: d.fit(kept, post)}
	if pretested := slices.DeleteFunc(slices.Clone(kept), func(o outcome) bool { return math.IsNaN(o.pre) }); len(pretested) > 0 {
		m.pre = d.fit(pretested, func(o outcome) float64 { return o.pre })
		m.gain = d.fit(pretested, func(o outcome) float64 { return o.post - o.pre })
	}
	if len(kept) < len(all) {
		m.withExcluded = d.fit(all, post, covariatesOf(all)...)
	}
	add := func(kind Kind, f factor, offset, of, against int) {
		e := Effect{Kind: kind, Concept: concept.Name, Of: f.levels[of], Against: f.levels[against], Adjusted: len(covariates) > 0}
		if kind == Explanatory {
			e.Against, e.Window = "self-learning", concept.Window
		}
		weights := make([]float64, offset+len(f.levels))
		weights[offset+of], weights[offset+against] = 1, -1
		var people, responses [2][]float64
		for _, o := range kept {
			if side := slices.Index([]int{of, against}, f.of[o.arm]); side >= 0 {
				people[side], responses[side] = append(people[side], o.post), append(responses[side], o.responses...)
			}
		}
		for side := range people {
			e.People[side], e.Means[side] = len(people[side]), stats.Number(mean(people[side]))
		}
		e.ByResponse = stats.Difference(responses[0], responses[1])
		e.estimate(m, weights)
		effects = append(effects, e)
	}
	for against, level := range d.teaching.levels {
		for of := against + 1; of < len(d.teaching.levels); of++ {
			if level == "" {
				add(Explanatory, d.teaching, 0, of, against)
			} else {
				add(Between, d.teaching, 0, of, against)
			}
		}
	}
	for of, level := range d.order.levels {
		for against := of + 1; against < len(d.order.levels) && level != ""; against++ {
			add(Curriculum, d.order, len(d.teaching.levels), of, against)
		}
	}
	return effects
}

func (d *design) fit(outcomes []outcome, score func(outcome) float64, covariates ...[]float64) *stats.Fit {
	var s sample
	for _, o := range outcomes {
		s.add(o.arm, score(o))
	}
	return stats.Regress(s.y, slices.Concat(d.teaching.indicators(s.arms), d.order.indicators(s.arms), covariates)...)
}

// covariatesOf returns the pre-test and the aptitude, where they vary. Someone who
// lacks one is given the mean, which leaves a comparison of randomised arms unbiased.
func covariatesOf(outcomes []outcome) (columns [][]float64) {
	pre, aptitude := make([]float64, len(outcomes)), make([]float64, len(outcomes))
	for i, o := range outcomes {
		pre[i], aptitude[i] = o.pre, *cmp.Or(o.Aptitude, new(math.NaN()))
	}
	for _, column := range [][]float64{pre, aptitude} {
		known := slices.DeleteFunc(slices.Clone(column), math.IsNaN)
		if len(known) == 0 || slices.Min(known) == slices.Max(known) {
			continue
		}
		usual := mean(known)
		for i, v := range column {
			if math.IsNaN(v) {
				column[i] = usual
			}
		}
		columns = append(columns, column)
	}
	return columns
}

func (e *Effect) estimate(m models, weights []float64) {
	optional := func(f *stats.Fit) *stats.Estimate {
		if f == nil {
			return nil
		}
		return new(f.Contrast(weights...))
	}
	e.Estimate, e.Unadjusted = m.adjusted.Contrast(weights...), m.post.Contrast(weights...)
	e.Baseline, e.Gain, e.WithExcluded = optional(m.pre), optional(m.gain), optional(m.withExcluded)
	if e.Estimate.Error == 0 {
		// With no spread there is no t test, so count the allocations of people to sides that would look the same.
		e.Estimate.P = 1
		if math.Abs(e.Estimate.Value) > 1e-9 {
			e.Estimate.P = stats.SameShares([]int{e.People[0], 0}, e.People[:])
		}
	}
	e.D = stats.Number(e.Unadjusted.Value / m.post.Spread())
	if size := e.Estimate.Value / m.adjusted.Spread(); !math.IsNaN(size) && !math.IsInf(size, 0) {
		e.Needed = stats.PerArm(size, 0.8)
	}
}

// judge gives each effect its verdict, allowing for the number of its kind that were tried.
func (r *Report) judge() {
	type family struct {
		kind    Kind
		overall bool
	}
	families := map[family][]*Effect{}
	for i := range r.Effects {
		e := &r.Effects[i]
		families[family{e.Kind, e.overall}] = append(families[family{e.Kind, e.overall}], e)
	}
	for _, effects := range families {
		var p []float64
		for _, e := range effects {
			p = append(p, e.Estimate.P)
		}
		for i, corrected := range stats.Holm(p) {
			e := effects[i]
			e.HolmP, e.Verdict = stats.Number(corrected), Inconclusive
			if corrected < stats.Alpha && e.Estimate.Value > 0 {
				e.Verdict = Beneficial
			} else if corrected < stats.Alpha {
				e.Verdict = Harmful
			}
			e.Agreement = agreement(e.Window, e.Verdict)
		}
	}
}

// agreement sets a verdict beside the window's prediction. Its "no effect" means none above zero, so harm agrees with that.
func agreement(window record.Prediction, v Verdict) string {
	switch {
	case window == "":
		return ""
	case v == Inconclusive:
		return "undecided"
	case (window == record.Beneficial) == (v == Beneficial):
		return "agrees"
	}
	return "disagrees"
}

// contrast names the two sides.
func (e *Effect) contrast() string { return e.Of + " vs " + e.Against }
