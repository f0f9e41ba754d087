package educe_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
)

// Each folder has a kind of table that trips rule learners. The rules must be
// right on every row of test.csv after a trip through their file.
func TestTableCases(t *testing.T) {
	for name, c := range map[string]struct {
		conditions  int
		says, warns string
		ignore      []string
	}{
		"awkward-headers":         {conditions: 3, says: "Order Total (€) is at least 120"},
		"excel-semicolon-bom":     {conditions: 1, says: "Füllstand is at most 1.", warns: "alone"},
		"id-leak":                 {conditions: 2, says: "contract is monthly"},
		"missing-only-at-predict": {conditions: 2, says: "age is at least 12"},
		"missing-values":          {conditions: 2, says: "battery is missing", warns: "alone"},
		"multiclass":              {conditions: 4, says: "zone is abroad"},
		"noisy-labels":            {conditions: 2, says: "soil is not clay"},
		"one-float-column":        {conditions: 1, says: "tide_m is at most -1.5,"},
		"outcome-leak":            {conditions: 2, says: "category is shoes", ignore: []string{"refund_status"}},
		"unseen-category":         {conditions: 2, says: "wood is pine", warns: "larch"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, path := filepath.Join("testdata/tables", name), filepath.Join(t.TempDir(), "model.pl")
			target := strings.TrimSpace(string(must(os.ReadFile(dir + "/target"))))
			train := must(educe.Load(t.Context(), dir+"/train.csv", educe.LoadOptions{Target: target, Table: educe.TableOptions{Ignore: c.ignore}}))
			result := must(educe.Learn(t.Context(), train, educe.Options{}))
			if err := result.Model.Save(path); err != nil {
				t.Fatal(err)
			}
			model := must(educe.Open(path))
			score := must(model.Test(t.Context(), must(educe.Load(t.Context(), dir+"/test.csv", educe.LoadOptions{For: model})), educe.Options{}))
			if score.Accuracy != 1 || result.Table.Conditions != c.conditions || !strings.Contains(fmt.Sprint(score.Rules), c.says) {
				t.Errorf("accuracy %v with %v", score.Accuracy, score.Rules)
			}
			if warnings := append(result.Warnings, score.Warnings...); (c.warns == "") != (len(warnings) == 0) || !strings.Contains(fmt.Sprint(warnings), c.warns) {
				t.Errorf("warnings: %v", warnings)
			}
		})
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
