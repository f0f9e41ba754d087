package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/trace"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/testkit"
)

// These tests read the responses of Lun Ai's two studies.
func publishedFile(t *testing.T, name string) string {
	return testkit.Shared(t, "data/study/"+name)
}

func reportOn(t *testing.T, reading record.Options, opts Options, paths ...string) *Report {
	t.Helper()
	s, _, warnings, err := Load(paths, reading)
	if err != nil || len(warnings) > 0 {
		t.Fatal(err, warnings)
	}
	r, err := New(s, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func cellsOf(t *testing.T, name string) (names []string, rows [][]string) {
	sheet, _, err := table.Read(publishedFile(t, name), table.Options{})
	if err != nil || sheet.Rows() == 0 {
		t.Fatal(err)
	}
	for i := range sheet.Rows() {
		rows = append(rows, sheet.Row(nil, i))
	}
	return sheet.Names, rows
}

func expect(t *testing.T, want, format string, args ...any) {
	t.Helper()
	if got := fmt.Sprintf(format, args...); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestIslandGame(t *testing.T) {
	names, rows := cellsOf(t, "island_expected.csv")
	for _, row := range rows {
		where := map[string][]string{"sample": {row[0]}}
		if row[0] == "student2" {
			where = map[string][]string{"batch": {row[0]}}
		}
		r := reportOn(t, record.Options{Where: where}, Options{PretestBand: row[1] == "within_1sd"}, publishedFile(t, "island_trials.csv"))
		depth, _ := strconv.Atoi(row[2])
		aided, self, e := r.Concepts[depth-1].Scores[0], r.Concepts[depth-1].Scores[1], r.Effects[depth-1]
		for i, got := range []float64{
			float64(self.People), float64(aided.People), self.PreRight, self.PostRight, aided.PreRight, aided.PostRight,
			self.Gain.T, self.Gain.P, aided.Gain.T, aided.Gain.P, e.Baseline.T, e.Baseline.P, e.Unadjusted.T, e.Unadjusted.P,
			e.Gain.T, e.Gain.P, 5 * e.Estimate.Value, e.Estimate.P,
		} {
			if want, err := strconv.ParseFloat(row[3+i], 64); math.IsNaN(got) != (err != nil) || math.Abs(got-want) > 0.00006 {
				t.Errorf("%v: %s is %v, want %q", row[:3], names[3+i], got, row[3+i])
			}
		}
		if e.Kind != Explanatory || e.Concept != "win_"+row[2] || e.Verdict != Inconclusive {
			t.Errorf("%v: %+v", row[:3], e)
		}
	}
}

func TestIslandCoverage(t *testing.T) {
	codes := publishedFile(t, "island_verbal_codes.csv")
	levels := func(sample, format string) string {
		var all []string
		r := reportOn(t, record.Options{Where: map[string][]string{"sample": {sample}}}, Options{}, publishedFile(t, "island_trials.csv"), codes)
		for _, l := range r.Written.Levels {
			if l.Concept == "win_2" {
				all = append(all, fmt.Sprintf(format, l.Accuracy, l.Arm[:4], l.Code, l.Answers))
			}
		}
		return strings.Join(all, ", ")
	}
	expect(t, "mach 0: 18 0.333, mach 1: 16 0.688, mach 2: 3 0.667, self 0: 20 0.250, self 1: 11 0.636, self 2: 2 1.000", "%s", levels("mixed", "%[2]s %d: %d %.3[1]f"))
	expect(t, "2, 12, 9, 2, 6, 1", "%s", levels("student", "%[4]d"))
	w := reportOn(t, record.Options{}, Options{}, codes).Written
	expect(t, "0.416 over 258; 72 of 78", "%.3f over %d; %d of %d", w.Rho, w.Confirmed, w.Agreed, w.RatedTwice)
}

func TestSortingScores(t *testing.T) {
	r := reportOn(t, record.Options{}, Options{Rule: trace.Published}, publishedFile(t, "sort_trials.csv"))
	merge, sort := r.Concepts[0], r.Concepts[1]
	for i, want := range []string{"20 of 30: 0.7542", "20 of 33: 0.8312", "20 of 26: 0.7071", "19 of 35: 0.7010"} {
		expect(t, want, "%d of %d: %.4f", sort.Scores[i].People, r.Arms[i].Enrolled, sort.Scores[i].Post.Value)
	}
	order := sort.ANOVA[0]
	expect(t, "order F(1, 628) = 10.367, p 0.00135", "%s F(%v, %v) = %.3f, p %.5f", order.Name, order.ByResponse.DF, order.ByResponse.ErrorDF, order.ByResponse.F, order.ByResponse.P)
	expect(t, "F(1, 75) = 3.07, p 0.084", "F(%v, %v) = %.2f, p %.3f", order.ByPerson.DF, order.ByPerson.ErrorDF, order.ByPerson.F, order.ByPerson.P)
	expect(t, "1.727 0.189 2.304 0.130", "%.3f %.3f %.3f %.3f", sort.ANOVA[1].ByResponse.F, sort.ANOVA[1].ByResponse.P, sort.ANOVA[2].ByResponse.F, sort.ANOVA[2].ByResponse.P)
	e := r.Effects[0]
	expect(t, "explanatory merge [0.5609 0.5563] F(1, 393) = 0.015, p 0.901 inconclusive", "%s %s %.4f F(1, %v) = %.3f, p %.3f %s",
		e.Kind, merge.Name, e.Means, e.ByResponse.DF, e.ByResponse.T*e.ByResponse.T, e.ByResponse.P, e.Verdict)
	e = r.Effects[3]
	expect(t, "curriculum sort MS vs SM 0.40 inconclusive", "%s %s %s %.2f %s", e.Kind, e.Concept, e.contrast(), e.D, e.Verdict)
}

func TestSortingStrategies(t *testing.T) {
	trials := publishedFile(t, "sort_trials.csv")
	byLabels := map[string]*Strategies{
		"fixed": reportOn(t, record.Options{}, Options{Rule: trace.Published}, trials).Strategies,
		"authors": reportOn(t, record.Options{Columns: map[string]string{"strategy": "category_authors"}}, Options{},
			publishedFile(t, "sort_expected_trials.csv"), trials).Strategies,
	}
	_, rows := cellsOf(t, "sort_expected_strategies.csv")
	for _, row := range rows {
		if s := byLabels[row[0]]; s != nil {
			arm := s.Arms[slices.IndexFunc(s.Arms, func(a ArmStrategies) bool { return a.Arm == row[1] })]
			var counts []int
			for _, u := range append(slices.Clone(arm.Uses), Use{Train: arm.Train, Test: arm.Test}) {
				counts = append(counts, map[string]int{"sort_train": u.Train, "sort_test": u.Test}[row[2]])
			}
			expect(t, fmt.Sprint(row[3:]), "%v", counts)
		}
	}
	for labels, want := range map[string][]string{
		"authors": {"6/0 0.031", "7/0 0.016", "7/1 0.070", "11/0 0.001", "0.834 against 0.729, p 0.085"},
		"fixed":   {"4/0 0.125", "4/2 0.688", "4/0 0.125", "6/1 0.125", "0.798 against 0.744, p 0.423"},
	} {
		use := func(arm int, c trace.Category) Use {
			return byLabels[labels].Arms[arm].Uses[slices.Index(trace.Categories(), c)]
		}
		for arm, claimed := range []trace.Category{trace.Quick, trace.Merge, trace.Dictionary, trace.Insertion} {
			u := use(arm, claimed)
			expect(t, want[arm], "%d/%d %s", u.TookUp, u.Dropped, score(u.McNemarP))
		}
		u := use(0, trace.Quick)
		expect(t, want[4], "%.3f against %.3f, p %.3f", u.Score, u.OtherScore, u.ByResponse.P)
	}
}
