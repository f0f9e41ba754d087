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

// seeds is how many forests are averaged on a table of under manyRows, where one row is a good part of a point.
const seeds, manyRows = 3, 5000

// accuracy cross-validates on the published folds of each table, beside the scikit-learn forest in baseline.tsv.
func (b *bench) accuracy() {
	baseline, _, err := table.Read(filepath.Join(b.data, "tables/baseline.tsv"), table.Options{ShortRows: true})
	harness.Check(err)
	sum, tables := 0.0, 0
	for row := range baseline.Rows() {
		if cells := baseline.Row(nil, row); cells[1] == "sklearn-rf100" {
			theirs, err := strconv.ParseFloat(cells[3], 64)
			harness.Check(err)
			ours := b.crossValidate(cells[0])
			fmt.Printf("accuracy %-23s educe %.2f%%, scikit-learn %.2f%%: %+.2f\n", cells[0], 100*ours, 100*theirs, 100*(ours-theirs))
			sum, tables = sum+ours-theirs, tables+1
		}
	}
	fmt.Printf("accuracy, mean difference: %+.2f points\n", 100*sum/float64(tables))
}

func (b *bench) crossValidate(name string) float64 {
	sheet, _, err := table.Read(filepath.Join(b.data, "tables", name+".csv"), table.Options{})
	harness.Check(err)
	text, err := os.ReadFile(filepath.Join(b.data, "tables/folds", name+".txt"))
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
		for seed := uint64(0); seed == 0 || seed < seeds && sheet.Rows() < manyRows; seed++ {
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
