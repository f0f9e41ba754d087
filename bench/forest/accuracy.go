package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/table"
)

// On a small table the seed moves accuracy by a point, so seeds are averaged until about this many rows are predicted.
const predictedRows = 6000

// accuracy cross-validates educe and scikit-learn on each table that has published folds.
func (b *bench) accuracy() {
	folds, err := filepath.Glob(filepath.Join(b.data, "tables/folds/*.txt"))
	harness.Check(err)
	for _, path := range folds {
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		if !b.only.MatchString("accuracy " + name) {
			continue
		}
		file := filepath.Join(b.data, "tables", name+".csv")
		sheet, _, err := table.Read(file, table.Options{})
		harness.Check(err)
		seeds := max(1, predictedRows/sheet.Rows())
		ours, theirs := 100*crossValidate(sheet, path, seeds), 100*b.peer("accuracy", file, path, strconv.Itoa(seeds)).Accuracy
		fmt.Printf("accuracy %-23s educe %.2f%%, scikit-learn %.2f%%: %+.2f\n", name, ours, theirs, ours-theirs)
	}
}

func crossValidate(sheet *table.Sheet, folds string, seeds int) float64 {
	text, err := os.ReadFile(folds)
	harness.Check(err)
	ctx, foldOf, right, all := context.Background(), strings.Fields(string(text)), 0, 0
	for fold := range 5 {
		parts := map[bool][][]string{}
		for row, f := range foldOf {
			held := f == strconv.Itoa(fold)
			parts[held] = append(parts[held], sheet.Row(nil, row))
		}
		train, err := educe.FromRows(ctx, sheet.Header, parts[false], educe.LoadOptions{Target: sheet.Names[len(sheet.Names)-1]})
		harness.Check(err)
		for seed := range uint64(seeds) {
			r, err := educe.Learn(ctx, train, educe.Options{Method: "forest", Seed: seed})
			harness.Check(err)
			test, err := educe.FromRows(ctx, sheet.Header, parts[true], educe.LoadOptions{For: r.Model})
			harness.Check(err)
			score, err := r.Model.Test(ctx, test, educe.Options{})
			harness.Check(err)
			right, all = right+score.Right, all+score.Examples
		}
	}
	return float64(right) / float64(all)
}
