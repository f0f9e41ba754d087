// Tables compares educe's rules with JRip's by five-fold cross-validation.
//
//	go run ./bench/tables [-dir FOLDER] [-weka weka.jar] [TABLE...]
//	go run ./bench/tables -rows 1000000
//
// The folder holds CSV files and sources.tsv, which has the columns file and
// target. folds/TABLE.txt gives each row's fold; without it, each class is dealt
// evenly. With -weka, JRip runs on the same folds; without, its figures come from baseline.tsv.
// With -rows, it times educe on made-up tables of that size instead.
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/table"
)

const folds = 5

// figures are means over the folds.
type figures struct{ accuracy, conditions, seconds float64 }

func (f *figures) add(g figures, n int) {
	f.accuracy += g.accuracy / float64(n)
	f.conditions += g.conditions / float64(n)
	f.seconds += g.seconds / float64(n)
}

type bench struct {
	harness.Bench
	dir, weka string
}

func main() {
	var b bench
	flag.StringVar(&b.dir, "dir", "../shared/data/tables", "folder of tables")
	flag.StringVar(&b.weka, "weka", "", "Weka's jar file, such as /usr/share/java/weka.jar")
	educe := flag.String("educe", "", "the educe binary (default: build it)")
	rows := flag.Int("rows", 0, "time made-up tables of this many rows")
	flag.Parse()
	log.SetFlags(0)
	b.Bench = harness.Start(*educe)
	defer b.Close()
	if *rows > 0 {
		b.large(*rows)
	} else if _, err := os.Stat(b.dir); err != nil {
		fmt.Println("skipped:", err)
	} else {
		b.compareAll()
	}
}

func (b *bench) compareAll() {
	var oursAll, theirsAll figures
	var ratios []float64
	fmt.Printf("%-14s %24s %24s\n%-14s%s\n", "", "educe", "JRip", "table", strings.Repeat(" accuracy   conds   CPU s", 2))
	for _, source := range records(filepath.Join(b.dir, "sources.tsv")) {
		name := strings.TrimSuffix(source["file"], ".csv")
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), name) {
			continue
		}
		ours, theirs := b.compare(name, source["target"])
		printRow(name, ours, theirs)
		oursAll.add(ours, 1)
		theirsAll.add(theirs, 1)
		// A list with no conditions counts as one, so that it cannot empty the mean.
		ratios = append(ratios, max(1, ours.conditions)/max(1, theirs.conditions))
	}
	var ours, theirs figures
	ours.add(oursAll, len(ratios))
	theirs.add(theirsAll, len(ratios))
	printRow("mean", ours, theirs)
	fmt.Printf("accuracy %+.2f points, with %.0f%% of JRip's conditions (geometric mean)\n",
		100*(ours.accuracy-theirs.accuracy), 100*harness.GeometricMean(ratios))
}

func printRow(name string, both ...figures) {
	fmt.Printf("%-14s", name)
	for _, f := range both {
		fmt.Printf(" %8.2f %7.1f %7.2f", 100*f.accuracy, f.conditions, f.seconds)
	}
	fmt.Println()
}

func (b *bench) compare(name, target string) (ours, theirs figures) {
	sheet, _, err := table.Read(filepath.Join(b.dir, name+".csv"), table.Options{})
	harness.Check(err)
	column, err := sheet.Find(target)
	harness.Check(err)
	typed, _, err := sheet.Infer(table.Typing{Kinds: map[int]table.Kind{column: table.Category}})
	harness.Check(err)
	foldOf := readFolds(filepath.Join(b.dir, "folds", name+".txt"), typed.Columns[column].Codes)
	for fold := range folds {
		var train, test []int32
		for row, f := range foldOf {
			if f == fold {
				test = append(test, int32(row))
			} else {
				train = append(train, int32(row))
			}
		}
		ours.add(b.runEduce(sheet, target, train, test), folds)
		if b.weka != "" {
			theirs.add(b.runJRip(typed.Select(train), typed.Select(test), column), folds)
		}
	}
	if b.weka == "" {
		for _, r := range records(filepath.Join(b.dir, "baseline.tsv")) {
			if r["data"] == name && r["learner"] == "weka-JRip" {
				theirs = figures{number(r["accuracy"]), number(r["literals"]), number(r["fit_cpu_s_per_fold"])}
			}
		}
	}
	return ours, theirs
}

func readFolds(path string, classes []int32) []int {
	foldOf := make([]int, len(classes))
	if text, err := os.ReadFile(path); err == nil {
		for row, field := range strings.Fields(string(text)) {
			foldOf[row] = int(number(field))
		}
		return foldOf
	}
	rows := rand.New(rand.NewPCG(1, 1)).Perm(len(classes))
	slices.SortStableFunc(rows, func(a, b int) int { return int(classes[a] - classes[b]) })
	for i, row := range rows {
		foldOf[row] = i % folds
	}
	return foldOf
}

// records reads a small table as one map a row.
func records(path string) []map[string]string {
	sheet, _, err := table.Read(path, table.Options{ShortRows: true})
	harness.Check(err)
	rows := make([]map[string]string, sheet.Rows())
	for row := range rows {
		rows[row] = map[string]string{}
		for i, cell := range sheet.Row(nil, row) {
			rows[row][sheet.Names[i]] = cell
		}
	}
	return rows
}

func number(text string) float64 {
	v, err := strconv.ParseFloat(text, 64)
	harness.Check(err)
	return v
}
