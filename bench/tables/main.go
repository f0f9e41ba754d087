// Tables compares educe's rules with JRip's by five-fold cross-validation.
//
//	go run ./bench/tables [-dir FOLDER] [-weka weka.jar] [TABLE...]
//
// The folder holds CSV files and sources.tsv, which has the columns file and
// target. folds/TABLE.txt gives each row's fold; without it, each class is dealt
// evenly. With -weka, JRip runs on the same folds; without, its figures come from baseline.tsv.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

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

func main() {
	dir := flag.String("dir", "../shared/data/tables", "folder of tables")
	weka := flag.String("weka", "", "Weka's jar file, such as /usr/share/java/weka.jar")
	seed := flag.Uint64("seed", 0, "seed of educe's search")
	flag.Parse()
	log.SetFlags(0)
	if _, err := os.Stat(*dir); err != nil {
		fmt.Println("skipped:", err)
		return
	}
	var names []string
	var oursAll, theirsAll figures
	logRatio := 0.0
	fmt.Printf("%-14s %22s   %22s\n%-14s%s\n", "", "educe", "JRip", "table", strings.Repeat(" accuracy   conds seconds", 2))
	for _, source := range records(filepath.Join(*dir, "sources.tsv")) {
		name := strings.TrimSuffix(source["file"], ".csv")
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), name) {
			continue
		}
		ours, theirs := compare(*dir, name, source["target"], *weka, *seed)
		printRow(name, ours, theirs)
		names = append(names, name)
		oursAll.add(ours, 1)
		theirsAll.add(theirs, 1)
		// A list with no conditions counts as one, so that it cannot empty the mean.
		logRatio += math.Log(max(1, ours.conditions) / max(1, theirs.conditions))
	}
	var ours, theirs figures
	ours.add(oursAll, len(names))
	theirs.add(theirsAll, len(names))
	printRow("mean", ours, theirs)
	fmt.Printf("accuracy %+.2f points, with %.0f%% of JRip's conditions (geometric mean)\n",
		100*(ours.accuracy-theirs.accuracy), 100*math.Exp(logRatio/float64(len(names))))
}

func printRow(name string, both ...figures) {
	fmt.Printf("%-14s", name)
	for _, f := range both {
		fmt.Printf(" %8.2f %7.1f %7.2f", 100*f.accuracy, f.conditions, f.seconds)
	}
	fmt.Println()
}

func compare(dir, name, target, weka string, seed uint64) (ours, theirs figures) {
	sheet, _, err := table.Read(filepath.Join(dir, name+".csv"), table.Options{})
	check(err)
	column, err := sheet.Find(target)
	check(err)
	typed, _, err := sheet.Infer(table.Typing{Kinds: map[int]table.Kind{column: table.Category}})
	check(err)
	foldOf := readFolds(filepath.Join(dir, "folds", name+".txt"), typed.Columns[column].Codes)
	for fold := range folds {
		var train, test []int32
		for row, f := range foldOf {
			if f == fold {
				test = append(test, int32(row))
			} else {
				train = append(train, int32(row))
			}
		}
		ours.add(runEduce(sheet, target, train, test, seed), folds)
		if weka != "" {
			theirs.add(runJRip(weka, typed.Select(train), typed.Select(test), column), folds)
		}
	}
	if weka == "" {
		for _, r := range records(filepath.Join(dir, "baseline.tsv")) {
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
	check(err)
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
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
