package educe_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/testkit"
)

const trainerSamples = "internal/forest/testdata/"

func readCells(path string) [][]string {
	return must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).ReadAll())
}

func readNumbers(path string) (rows [][]float64) {
	for _, cells := range readCells(path) {
		var row []float64
		for _, cell := range cells {
			row = append(row, must(strconv.ParseFloat(cell, 64)))
		}
		rows = append(rows, row)
	}
	return rows
}

// run is a model, and a table for it.
type run struct {
	t *testing.T
	*educe.Model
	task *educe.Task
}

// on takes the header, then the rows.
func on(t *testing.T, m *educe.Model, cells [][]string, how educe.EnsembleOptions) run {
	return run{t, m, must(educe.FromRows(t.Context(), cells[0], cells[1:], educe.LoadOptions{For: m, Ensemble: how}))}
}

func opened(t *testing.T, model, table string) run {
	return on(t, must(educe.Open(model)), readCells(table), educe.EnsembleOptions{})
}

// grown learns a forest that predicts the last column.
func grown(t *testing.T, cells [][]string, trees int) run {
	task := must(educe.FromRows(t.Context(), cells[0], cells[1:], educe.LoadOptions{Target: cells[0][len(cells[0])-1]}))
	return run{t, must(educe.Learn(t.Context(), task, educe.Options{Method: "forest", Forest: educe.ForestOptions{Trees: trees}})).Model, task}
}

func (r run) explain(q educe.Question) *educe.Explanation {
	return must(r.Explain(r.t.Context(), r.task, q, educe.Options{}))
}

func (r run) shares(q educe.Question, opts educe.Options) (all []educe.Shares, whole *educe.Explanation) {
	whole = must(r.Shares(r.t.Context(), r.task, q, opts, func(_ []string, rows []educe.Shares) error {
		all = append(all, rows...)
		return nil
	}))
	return all, whole
}

// shap gives each row's values, then its baseline, and checks that they add up.
func (r run) shap(q educe.Question) (rows [][]float64) {
	r.t.Helper()
	q.As = "shap"
	all, _ := r.shares(q, educe.Options{})
	for i, s := range all {
		if rows = append(rows, append(s.Effects, s.Baseline)); !(math.Abs(s.Residual()) <= 1e-9) {
			r.t.Fatalf("row %d has a residual of %g", i+1, s.Residual())
		}
	}
	return rows
}

// scores gives each row's probabilities, or its number.
func (r run) scores() (rows [][]float64) {
	predictions, _, err := r.Predict(r.t.Context(), r.task, educe.Options{})
	for _, p := range must(predictions, err) {
		if len(p.Probabilities) == 0 {
			p.Probabilities = []float64{must(strconv.ParseFloat(p.Class, 64))}
		}
		rows = append(rows, p.Probabilities)
	}
	return rows
}

// sameNumbers compares the rows that are wanted, by their last numbers.
func sameNumbers(t *testing.T, what string, got, want [][]float64, within float64) {
	t.Helper()
	for i, row := range want {
		if !slices.EqualFunc(got[i][len(got[i])-len(row):], row, func(a, b float64) bool { return math.Abs(a-b) <= within }) {
			t.Fatalf("%s, row %d:\n got %v\nwant %v", what, i+1, got[i], row)
		}
	}
}

func says(t *testing.T, text any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(text), part) {
			t.Errorf("%q is not in:\n%v", part, text)
		}
	}
}

func TestImportedModelsAgreeWithTheirTrainers(t *testing.T) {
	for _, path := range must(filepath.Glob(trainerSamples + "*.want.csv")) {
		model := strings.TrimSuffix(path, ".want.csv")
		t.Run(filepath.Base(model), func(t *testing.T) {
			table, _, _ := strings.Cut(model, ".")
			var how educe.EnsembleOptions
			if filepath.Base(table) == "marked" {
				how.Missing = new(-999.0)
			}
			r := on(t, must(educe.Open(model)), readCells(table+".csv"), how)
			var q educe.Question
			if classes := r.Classes(); classes != nil {
				q.Class = classes[len(classes)-1]
			}
			var scores, contributions [][]float64
			for _, row := range readNumbers(path) {
				n := len(row)
				if n > 6 {
					n -= 6
				}
				scores, contributions = append(scores, row[:n]), append(contributions, row[n:])
			}
			sameNumbers(t, "scores", r.scores(), scores, 2e-6)
			sameNumbers(t, "contributions", r.shap(q), contributions, 2e-6)
		})
	}
}

func TestSharedModelsAgreeWithTheirTrainers(t *testing.T) {
	dir := testkit.Shared(t, "data/models") + "/"
	for _, name := range []string{"adult", "couples", "diabetes"} {
		rows := readCells(dir + name + ".test.csv")[:201]
		for _, format := range []string{".xgb.json", ".xgb.ubj", ".lgb.txt"} {
			r := on(t, must(educe.Open(dir+name+format)), rows, educe.EnsembleOptions{})
			sameNumbers(t, name+format, r.shap(educe.Question{}), readNumbers(dir+name+format[:4]+".contribs.csv"), 2e-5)
			if format == ".xgb.json" {
				reference := opened(t, dir+name+format, dir+name+".background.csv").task
				values := r.shap(educe.Question{Reference: reference})
				for i, row := range values {
					values[i] = row[:len(row)-1] // shap's file has no baseline
				}
				sameNumbers(t, name+", interventional", values, readNumbers(dir+name+".xgb.interventional.csv"), 2e-5)
			}
		}
	}
	for _, name := range []string{"diabetes.lgb.onnx", "diabetes.rf10.onnx", "diabetes.xgb.onnx"} {
		sameNumbers(t, name, opened(t, dir+name, dir+"diabetes.test.csv").scores(), readNumbers(dir+name+".proba.csv"), 1e-6)
	}
}

func TestSavedForestOpens(t *testing.T) {
	r := opened(t, trainerSamples+"version1.forest", trainerSamples+"named.csv")
	if s := must(r.Test(t.Context(), r.task, educe.Options{})); s.Examples != 40 || s.Right != 38 {
		t.Errorf("right on %d of %d rows", s.Right, s.Examples)
	}
}

func TestRulesRecoverAFunction(t *testing.T) {
	m := must(educe.FromFunction(educe.Function{
		Numbers: []string{"a", "b"}, Categories: []string{"c"}, Target: "risk", Classes: []string{"low", "high"},
		Predict: func(numbers []float64, categories []string) []float64 {
			if numbers[0] >= 30 && categories[0] == "k1" {
				return []float64{0.1, 0.9}
			}
			return []float64{0.8, 0.2}
		},
	}))
	cells := [][]string{{"c", "b", "a"}}
	for i := range 900 {
		cells = append(cells, []string{fmt.Sprint("k", i%3), fmt.Sprint(i % 7), fmt.Sprint(i % 50)})
	}
	r := on(t, m, cells, educe.EnsembleOptions{})
	for _, row := range []int{0, 41} {
		e := r.explain(educe.Question{As: "rules", Row: row})
		if got := slices.Sorted(slices.Values(e.Rules[0].Conditions)); !slices.Equal(got, []string{"a is at least 30", "c is k1"}) || e.Quality.Fidelity != 1 || e.Quality.Stability != 1 {
			t.Errorf("row %d: %v%+v", row, e, e.Quality)
		}
	}
	shares := r.explain(educe.Question{As: "shap", Row: 41}).Attribution.Shares
	if shares[0].Effect <= 0 || shares[1].Effect <= 0 || shares[2].Column != "b" || shares[2].Effect != 0 {
		t.Errorf("the shares are %v", shares)
	}
	says(t, r.explain(educe.Question{As: "contrast", Row: 41}), "It would be low")
}
