package report

import (
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/trace"
)

func (r *Report) strategyBlocks() []block {
	s := r.Strategies
	if s == nil {
		return nil
	}
	header, colours := []string{"arm", ""}, []string{chart.Colour(0), chart.Colour(1), chart.Colour(2), chart.Colour(3), "#e0b400", "#56b4e9", "#88888866"}
	var parts []chart.Part
	var key []string
	for i, c := range trace.Categories() {
		header, parts, key = append(header, string(c)), append(parts, chart.Part{Name: string(c), Colour: colours[i]}), append(key, string(c)+" is "+c.Words())
	}
	uses, scores := &grid{Labels: 2, Header: header}, &grid{Labels: 2, Header: slices.Clone(header)}
	var labels []string
	var counts [][]int
	arms := s.Arms
	if len(arms) > 1 {
		arms = append(slices.Clone(arms), s.All)
	}
	for _, a := range arms {
		add := func(g *grid, arm, what string, cell func(Use) string) {
			row := []string{arm, what}
			for _, u := range a.Uses {
				row = append(row, cell(u))
			}
			g.add(row...)
		}
		var train, test []int
		for _, u := range a.Uses {
			train, test = append(train, u.Train), append(test, u.Test)
		}
		labels, counts = append(labels, of(a.Arm, "training"), of(a.Arm, "test")), append(counts, train, test)
		counted := func(k, n int) string { return strings.TrimSpace(score(share(k, n)) + " (" + strconv.Itoa(k) + ")") }
		add(uses, a.Arm, "training", func(u Use) string { return counted(u.Train, a.Train) })
		add(uses, "", "test", func(u Use) string { return counted(u.Test, a.Test) })
		add(uses, "", "shift (p)", func(u Use) string { return withP(figure("%+.3f", u.Shift.Value), stats.Number(u.Shift.P)) })
		add(uses, "", "up/down (p)", func(u Use) string { return withP(fmt.Sprintf("%d/%d", u.TookUp, u.Dropped), u.McNemarP) })
		add(scores, a.Arm, "test score", func(u Use) string { return score(u.Score) })
		add(scores, "", "the rest (p)", func(u Use) string { return withP(score(u.OtherScore), stats.Number(u.ByResponse.P)) })
		add(scores, "", "in a person (p)", func(u Use) string {
			return withP(figure("%+.3f", u.WithinPerson.Value), stats.Number(u.WithinPerson.P))
		})
	}
	rule := map[trace.Rule]string{
		trace.Calibrated: "The calibrated rule names a strategy for under 5% of people who weigh at random.",
		trace.Published:  "The published rule names a strategy for about half of people who weigh at random.",
	}[s.Rule]
	return []block{
		{Heading: r.heading("Sorting strategies")},
		{Figure: func() template.HTML {
			return chart.Shares("Strategies in training and in the test", chart.Axis{Label: r.heading("share of responses"), Unit: "%"}, parts, labels, counts)
		}},
		uses.block(),
		{Note: strings.Join(key, "; ") + ". " + rule + " Shift is the change in a person's share. Up/down counts those who used a strategy only in the test, " +
			"and only in training (McNemar's test); a longer test favours up even if nothing was learned. These p values are not corrected for their number."},
		{Heading: r.heading("Score by strategy")},
		scores.block(),
		{Note: "The first p counts responses as independent. The last row is the difference within each person who both did and did not follow the strategy."},
	}
}

func withP(text string, p stats.Number) string {
	switch {
	case p < 0.001:
		return text + " (<.001)"
	case p <= 1:
		return text + " (" + strings.TrimPrefix(score(p), "0") + ")"
	}
	return text
}
