package report

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/stats"
)

// blocks lays the report out, with the findings first.
func (r *Report) blocks() []block {
	all := slices.Concat(r.findings(), r.effectBlocks(), r.peopleBlocks())
	for _, c := range r.Concepts {
		all = append(all, r.conceptBlocks(c)...)
	}
	return slices.Concat(all, r.strategyBlocks(), r.writtenBlocks(), r.ignoredBlocks())
}

// heading marks a title, so that no section or plot of a dry run can be taken for evidence.
func (r *Report) heading(title string) string {
	if r.Simulated {
		return title + " (simulated)"
	}
	return title
}

func (r *Report) placeOf(arm string) int {
	return slices.IndexFunc(r.Arms, func(a Arm) bool { return a.Name == arm })
}

// label adds what an arm was given, if its name is only a number or a letter.
func (r *Report) label(arm string) string {
	if a := r.Arms[r.placeOf(arm)]; len(arm) <= 2 && a.Order != "" {
		return arm + " (" + a.Order + ", " + cmp.Or(a.Explanation, "self-learning") + ")"
	}
	return arm
}

// of joins the parts of a label that are not empty.
func of(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

func (r *Report) findings() (all []block) {
	if r.Simulated {
		all = append(all, block{Warning: "These participants are simulated. The report shows that the study runs; it is no evidence of what people understand."})
	}
	for _, e := range r.Effects {
		all = append(all, block{Finding: e.sentence()})
	}
	switch {
	case len(r.finished) == 0:
		all = append(all, block{Finding: "Nobody has finished, so there is no effect to report."})
	case len(r.Concepts) == 0:
		all = append(all, block{Finding: "Nobody who is analysed has a post-test score, so there is no effect to report."})
	case len(r.Effects) == 0:
		all = append(all, block{Finding: "There is only one arm, so there is no effect to report."})
	case !slices.ContainsFunc(r.Effects, func(e Effect) bool { return e.Kind != Between }):
		all = append(all, block{Warning: "No arm is known to be self-learning, so there is no explanatory effect. If one is, name it with --control."})
	}
	for _, c := range r.Concepts {
		if n := len(c.ANOVA); n > 0 && c.ANOVA[n-1].ByPerson.P < stats.Alpha {
			all = append(all, block{Warning: of(c.Name, "what explaining does may depend on the order (p "+pValue(c.ANOVA[n-1].ByPerson.P)+
				", not corrected). The effects above are averages, so look at each arm's scores.")})
		}
	}
	if r.DropoutP < stats.Alpha {
		all = append(all, block{Warning: "The arms lost different shares of their people (p " + pValue(r.DropoutP) + "). Those who stayed may differ, which would bias the effects."})
	}
	return all
}

func (e *Effect) sentence() string {
	subject := map[Kind]string{Explanatory: "Explanatory effect", Curriculum: "Curriculum effect", Between: "Difference"}[e.Kind]
	if e.Concept != "" {
		subject += " on " + e.Concept
	}
	text := fmt.Sprintf("%s (%s): %s", subject, e.contrast(), e.Verdict)
	switch {
	case math.IsNaN(e.Estimate.Low) && min(e.People[0], e.People[1]) > 2:
		return text + ", since the design does not separate it from the other ways in which the arms differ."
	case math.IsNaN(e.Estimate.Low):
		return text + fmt.Sprintf(", with only %d and %d people.", e.People[0], e.People[1])
	}
	text += fmt.Sprintf(", %s (95%% interval %s).", figure("%+.3f", e.Estimate.Value), interval(e.Estimate))
	if e.Verdict == Inconclusive && e.Estimate.P < stats.Alpha {
		text += " Among this many tests, that could be chance."
	}
	if e.Window != "" {
		text += fmt.Sprintf(" The cognitive window predicts: %s", e.Window)
		text += map[string]string{"agrees": ", which agrees.", "disagrees": ", which disagrees.", "undecided": "."}[e.Agreement]
	}
	return text
}

func (r *Report) effectBlocks() []block {
	if len(r.Effects) == 0 {
		return nil
	}
	main := &grid{Labels: 4, Header: []string{"concept", "comparison", "verdict", "window predicts", "effect", "95% interval", "p", "Holm p", "d", "people needed"}}
	var rows []chart.Interval
	adjusted := "There is no pre-test to adjust for."
	for _, e := range r.Effects {
		needed, colour := "", "#888888"
		if e.Verdict != Inconclusive {
			colour = chart.Colour(count(e.Verdict == Harmful))
		} else if needed = strconv.Itoa(e.Needed); e.Needed == 0 || e.Needed > 10_000 {
			needed = [...]string{"", ">10000"}[count(e.Needed > 0)]
		}
		if e.Adjusted {
			adjusted = "It is adjusted for the pre-test."
		}
		main.add(e.Concept, e.contrast(), string(e.Verdict), string(e.Window), figure("%+.3f", e.Estimate.Value), interval(e.Estimate),
			pValue(e.Estimate.P), pValue(e.HolmP), figure("%.2f", e.D), needed)
		rows = append(rows, chart.Interval{Label: of(e.Concept, e.contrast()), Colour: colour, Value: e.Estimate.Value, Low: e.Estimate.Low, High: e.Estimate.High})
	}
	return []block{
		{Heading: r.heading("Effects")},
		{Figure: func() template.HTML {
			return chart.Intervals("Effects with their intervals", chart.Axis{Label: r.heading("difference in post-test score")}, -1, 1, rows)
		}},
		main.block(),
		{Note: "An effect is a difference in post-test score, which runs from 0 to 1, with one score for each person. " + adjusted +
			" The verdict goes by Holm's p, which allows for the number of effects of a kind. Inconclusive does not mean that there is no effect: " +
			"the interval shows what is still possible. d is the unadjusted effect in standard deviations, and the people needed are those on each " +
			"side that would give 80% power if the effect were as measured."},
	}
}

func (r *Report) peopleBlocks() []block {
	g := &grid{Labels: 3, Header: []string{"arm", "explanation", "order", "enrolled", "active", "abandoned", "withdrew", "excluded", "analysed", "dropout", "95% interval"}}
	some := func(n int) string { return [...]string{"", strconv.Itoa(n)}[count(n > 0)] }
	lost := false
	for _, a := range r.Arms {
		span := ""
		if a.Enrolled > a.Active {
			span = figure("%.0f%%", 100*a.Interval[0]) + " to " + figure("%.0f%%", 100*a.Interval[1])
		}
		g.add(a.Name, a.Explanation, a.Order, strconv.Itoa(a.Enrolled), some(a.Active), some(a.Abandoned), some(a.Withdrew), some(a.Excluded),
			strconv.Itoa(a.Analysed), figure("%.0f%%", 100*a.Dropout), span)
		lost = lost || a.Dropout > 0
	}
	var notes []string
	if lost && pValue(r.DropoutP) != "" {
		notes = append(notes, "The test that every arm has the same dropout gives p "+pValue(r.DropoutP)+".")
	}
	for _, reason := range slices.Sorted(maps.Keys(r.Exclusions)) {
		notes = append(notes, fmt.Sprintf("Excluded: %d, %s.", r.Exclusions[reason], reason))
	}
	if r.SetAside > 0 {
		notes = append(notes, fmt.Sprintf("Simulated participants are left out (%d).", r.SetAside))
	}
	all := []block{{Heading: r.heading("People")}, g.block()}
	if len(notes) > 0 {
		all = append(all, block{Note: strings.Join(notes, " ")})
	}
	return all
}

func (r *Report) conceptBlocks(c Concept) []block {
	all := []block{{Heading: r.heading(strings.TrimSuffix("Scores on "+c.Name, " on "))}}
	if c.Window != "" {
		all = append(all, block{Text: "The cognitive window predicts: " + strings.TrimSuffix(string(c.Window)+", since "+strings.TrimSuffix(c.Because, "."), ", since ") + "."})
	}
	g := &grid{Labels: 1, Header: []string{"arm", "people", "pre-test", "post-test", "gain", "seconds an item", "seconds on feedback"}}
	shown := func(v float64) string {
		if c.Items < 2 || math.IsNaN(v) {
			return figure("%.4f", v)
		}
		return fmt.Sprintf("%.3f (%.2f of %d)", v, v*float64(c.Items), c.Items)
	}
	var rows []chart.Interval
	for _, s := range c.Scores {
		g.add(r.label(s.Arm), strconv.Itoa(s.People), shown(float64(s.Pre)), shown(s.Post.Value), tested(&s.Gain), figure("%.1f", s.Seconds), figure("%.1f", s.FeedbackSeconds))
		rows = append(rows, chart.Interval{Label: r.label(s.Arm), Colour: chart.Colour(r.placeOf(s.Arm)), Value: s.Post.Value, Low: s.Post.Low, High: s.Post.High, Points: s.each})
	}
	all = append(all, block{Figure: func() template.HTML {
		axis := chart.Axis{Label: r.heading("post-test score: each person, and the mean with its interval")}
		return chart.Intervals(of("Post-test scores", c.Name), axis, 0, 1, rows)
	}}, g.block())
	if checks := r.checks(c.Name); len(checks.Rows) > 0 {
		all = append(all, checks.block())
	}
	if len(c.ANOVA) > 0 {
		anova := &grid{Labels: 1, Header: []string{"analysis of variance", "by person", "by response"}}
		for _, t := range c.ANOVA {
			anova.add(t.Name, fTest(t.ByPerson), fTest(t.ByResponse))
		}
		all = append(all, anova.block())
	}
	return all
}

// checks sets each effect on a concept beside other ways to estimate it.
func (r *Report) checks(concept string) *grid {
	g := &grid{Labels: 2, Header: []string{"comparison", "other analyses", "difference"}}
	for _, e := range r.Effects {
		if e.Concept != concept || e.overall {
			continue
		}
		name := e.contrast()
		add := func(what string, estimate *stats.Estimate) {
			if cell := tested(estimate); cell != "" {
				g.add(name, what, cell)
				name = ""
			}
		}
		add("pre-test alone", e.Baseline)
		add(fmt.Sprintf("post-test alone (%.4f and %.4f)", e.Means[0], e.Means[1]), &e.Unadjusted)
		add("gain", e.Gain)
		add("adjusted, with those excluded", e.WithExcluded)
		add("by response, which overstates the evidence", &e.ByResponse)
	}
	return g
}

func fTest(t stats.FTest) string {
	if math.IsNaN(float64(t.F)) {
		return ""
	}
	return fmt.Sprintf("F(%g, %g) = %.3f, p %s", t.DF, t.ErrorDF, t.F, pValue(t.P))
}

func (r *Report) writtenBlocks() []block {
	w := r.Written
	if w == nil {
		return nil
	}
	g := &grid{Labels: 2, Header: []string{"concept", "arm", "coverage", "rating", "answers", "accuracy"}}
	var rows []chart.Interval
	for _, l := range w.Levels {
		coverage, rating := "", strconv.Itoa(l.Code)
		if l.Of > 0 {
			coverage, rating = fmt.Sprintf("%d of %d", l.Code, l.Of), ""
			rows = append(rows, chart.Interval{Label: of(l.Concept, l.Arm) + ", " + coverage, Colour: chart.Colour(r.placeOf(l.Arm)), Value: float64(l.Accuracy), Low: math.NaN()})
		}
		g.add(l.Concept, l.Arm, coverage, rating, strconv.Itoa(l.Answers), score(l.Accuracy))
	}
	all := []block{{Heading: r.heading("Written answers")}}
	if w.Suggested > 0 {
		all = append(all, block{Warning: fmt.Sprintf("%d of the %d codes are only suggested, from keywords. --codes FILE writes them out for a rater to confirm.",
			w.Suggested, w.Suggested+w.Confirmed)})
	}
	if len(rows) > 0 {
		all = append(all, block{Figure: func() template.HTML {
			return chart.Intervals("Accuracy by primitive coverage", chart.Axis{Label: r.heading("accuracy, by the number of conditions described")}, 0, 1, rows)
		}})
	}
	note := "Coverage is the number of the rule's conditions that an answer describes."
	if rho := score(w.Rho); rho != "" {
		note += fmt.Sprintf(" Over the %d answers, code and accuracy have a rank correlation of %s.", w.Suggested+w.Confirmed, rho)
	}
	if w.RatedTwice > 0 {
		note += fmt.Sprintf(" Two raters agree on %d of %d (kappa %s).", w.Agreed, w.RatedTwice, cmp.Or(figure("%.2f", w.Kappa), "undefined"))
	}
	return append(all, g.block(), block{Note: note})
}

func (r *Report) ignoredBlocks() []block {
	if len(r.Conditions) == 0 {
		return nil
	}
	outOf := func(k, n int) string { return fmt.Sprintf("%d of %d", k, n) }
	conditions := &grid{Labels: 3, Header: []string{"concept", "condition", "arm", "broken", "people who seem to ignore it"}}
	for _, c := range r.Conditions {
		conditions.add(c.Concept, c.Condition, c.Arm, outOf(c.Broke, c.Probes), strconv.Itoa(c.Ignoring))
	}
	all := []block{{Heading: r.heading("Conditions that learners ignore")}, conditions.block()}
	const mostListed = 200
	learners := &grid{Labels: 4, Header: []string{"participant", "arm", "concept", "seems to ignore", "broken", "right on other items", "p"}}
	for _, l := range r.Learners[:min(len(r.Learners), mostListed)] {
		learners.add(l.Participant, l.Arm, l.Concept, l.Ignores, outOf(l.Broke, l.Probes), outOf(l.OthersRight, l.Others), pValue(l.P))
	}
	note := "Someone is listed who broke a condition at least twice, on over half of the post-test items that probe it, and got at least two " +
		"thirds of the other items right. The clearest come first; with few items, it is only a hint."
	if len(r.Learners) > mostListed {
		note += fmt.Sprintf(" These are the first %d of %d; --json gives all.", mostListed, len(r.Learners))
	}
	if len(r.Learners) > 0 {
		all = append(all, learners.block())
	}
	return append(all, block{Note: note})
}
