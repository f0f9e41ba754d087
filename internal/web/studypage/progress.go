package studypage

import (
	_ "embed"
	"html/template"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/session"
)

//go:embed progress.html
var progressSource string

var progressPage = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(progressSource)) })

// armProgress counts an arm's people. Those who finished are either Kept or Excluded.
type armProgress struct {
	design.Arm
	Kept, Excluded, Active, Abandoned, Withdrew int
}

// progress shows no scores, so that it tempts nobody to stop when they look good.
func (s *site) progress(w http.ResponseWriter, _ *http.Request) {
	now, d := time.Now(), s.run.Design
	page := struct {
		*design.Study
		Enrolled int
		Counts   []armProgress
		Payments []session.Payment
	}{Study: d, Payments: s.run.Payments(now)}
	for _, a := range d.Arms {
		page.Counts = append(page.Counts, armProgress{Arm: a})
	}
	for _, p := range s.run.Records(now).People {
		page.Enrolled++
		switch arm := &page.Counts[slices.IndexFunc(d.Arms, func(a design.Arm) bool { return a.Name == p.Arm })]; {
		case p.Status == record.Active:
			arm.Active++
		case p.Status == record.Abandoned:
			arm.Abandoned++
		case p.Status == record.Withdrew:
			arm.Withdrew++
		case p.Excluded != "":
			arm.Excluded++
		default:
			arm.Kept++
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	progressPage().Execute(w, page) // only a browser that has gone away makes this fail
}

func (s *site) responses(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Content-Disposition", "attachment")
	record.WriteCSV(w, s.run.Records(time.Now()), false) // only a browser that has gone away makes this fail
}
