// Command fill measures educe fill on the string transformations of Playgol and
// SyGuS, and on a generated table of many rows.
//
// A hash of each task's name puts it in the development half, on which the costs
// were tuned, or in the held-out half. A task is solved when every row but the
// given ones is right.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/learn/fill"
)

type task struct {
	name    string
	columns []string
	rows    [][]string // the last cell is the output
}

func main() {
	data := flag.String("data", "../shared/data/strings", "folder of playgol/ and sygus/")
	half := flag.String("half", "held-out", "development or held-out")
	verbose := flag.Bool("v", false, "show each task that is not solved")
	educe := flag.String("educe", "", "the educe binary (default: build it)")
	rows := flag.Int("rows", 100_000, "rows of the generated table")
	flag.Parse()
	tasks, err := load(*data, *half == "development")
	harness.Check(err)
	if len(tasks) == 0 {
		fmt.Println("skipped: no tasks in", *data)
	} else {
		for _, given := range []int{1, 3} {
			report(*half, tasks, given, *verbose)
		}
	}
	b := harness.Start(*educe)
	defer b.Close()
	large(b, *rows)
}

func load(folder string, development bool) ([]task, error) {
	files, err := filepath.Glob(filepath.Join(folder, "*", "*.tsv"))
	if err != nil {
		return nil, err
	}
	unescape := strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n", `\r`, "\r")
	var tasks []task
	for _, file := range files {
		t := task{name: filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".tsv")}
		if (sha256.Sum256([]byte(t.name))[0]%2 == 0) != development {
			continue
		}
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			for i := range row {
				row[i] = unescape.Replace(row[i])
			}
			t.rows = append(t.rows, row)
		}
		t.columns, t.rows = t.rows[0], t.rows[1:]
		tasks = append(tasks, t)
	}
	return tasks, nil
}

// try fills a task from its first rows, and describes the first mistake, if any.
func (t task) try(given int) (mistake string, took time.Duration) {
	last := len(t.columns) - 1
	sheet := fill.Sheet{Columns: t.columns[:last], Target: t.columns[last], Cells: make([]string, len(t.rows))}
	for i, row := range t.rows {
		if sheet.Rows = append(sheet.Rows, row[:last]); i < given {
			sheet.Cells[i] = row[last]
		}
	}
	start := time.Now()
	result, err := fill.Learn(context.Background(), sheet, 1)
	if took = time.Since(start); err != nil {
		return err.Error(), took
	}
	for i, row := range t.rows {
		if result.Cells[i] != row[last] {
			return fmt.Sprintf("row %d %q gave %q\n\t%s", i+1, row, result.Cells[i], strings.Join(strings.Fields(result.Program.String()), " ")), took
		}
	}
	return "", took
}

func report(half string, tasks []task, given int, verbose bool) {
	var times []time.Duration
	solved := 0
	for _, t := range tasks {
		mistake, took := t.try(given)
		if times = append(times, took); mistake == "" {
			solved++
		} else if verbose {
			fmt.Println(t.name, mistake)
		}
	}
	slices.Sort(times)
	fmt.Printf("%s half, from %d: %d of %d solved (%.1f%%), median %v, longest %v\n", half, given, solved, len(tasks),
		100*float64(solved)/float64(len(tasks)), times[len(times)/2].Round(time.Millisecond/10), times[len(times)-1].Round(time.Millisecond))
}

// large times the fill and apply commands on a generated column that needs names, letter case and a date.
func large(b harness.Bench, rows int) {
	first, last := strings.Fields("ada bruno chiara dmitri eun-ji farid grace"), strings.Fields("Okafor Lindqvist Moreau Tanaka Silva")
	partial, want := []byte("name,joined,label\n"), []byte("name,joined,label\n")
	for i := range rows {
		given, family := first[i%len(first)], last[i%len(last)]
		day := time.Date(2001, 3, 14+i%9000, 0, 0, 0, 0, time.UTC)
		label := fmt.Sprintf(`"%s, %s. (%s)"`, family, strings.ToUpper(given[:1]), day.Format("2 Jan 2006"))
		inputs := fmt.Sprintf("%s %s,%s,", given, family, day.Format(time.DateOnly))
		if want = append(want, inputs+label+"\n"...); i >= 2 {
			label = ""
		}
		partial = append(partial, inputs+label+"\n"...)
	}
	table, model := b.Write("large.csv", partial), filepath.Join(b.Scratch, "label.pl")
	filled := harness.Run(time.Minute, b.Educe, "fill", table, "-o", model).Must()
	applied := harness.Run(time.Minute, b.Educe, "apply", model, table).Must()
	fmt.Printf("%d rows: fill %.2f s, all right: %t; apply %.2f s\n", rows, filled.Wall, filled.Stdout == string(want), applied.Wall)
}
