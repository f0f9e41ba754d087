package simulate

import (
	_ "embed"
	"html/template"
	"io"

	"github.com/educe-ilp/educe/internal/chart"
	"github.com/educe-ilp/educe/internal/htmlpage"
	"github.com/educe-ilp/educe/internal/web"
)

//go:embed page.html
var pageSource string

// Label gives a policy's name as people write it.
func Label(policy string) string {
	switch policy {
	case "slateq":
		return "SlateQ"
	case "fullslate":
		return "Q-learning"
	case "sarsa":
		return "SARSA"
	}
	return policy
}

// WriteHTML writes a page that needs no other file. For each goal it plots the learning
// policies' average episode reward against time, and then it tabulates all the results.
func WriteHTML(w io.Writer, environment string, opts Options, results []Result) error {
	type plot struct {
		Goal string
		SVG  template.HTML
	}
	var plots []plot
	for g, goal := range results[0].Goals {
		var series []chart.Series
		for _, r := range results {
			s := chart.Series{Name: Label(r.Policy)}
			for _, p := range r.Goals[g].Curve {
				s.X, s.Y = append(s.X, float64(p.Step)), append(s.Y, p.Reward)
			}
			if s.X != nil {
				series = append(series, s)
			}
		}
		plots = append(plots, plot{goal.Goal, chart.Lines("Average episode reward during training, for "+goal.Goal,
			chart.Axis{Label: "time steps", MinStep: 1}, chart.Axis{Label: "reward"}, series...)})
	}
	page := htmlpage.Must(pageSource, template.FuncMap{"label": Label})
	return page.Execute(w, map[string]any{"Style": template.CSS(web.Style), "Environment": environment, "Options": opts, "Plots": plots, "Results": results})
}
