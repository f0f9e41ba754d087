package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/educe-ilp/educe/bench/harness"
	"github.com/educe-ilp/educe/internal/table"
)

func usage(r harness.Result) string {
	return fmt.Sprintf("%.2f s wall, %.2f CPU s, %.0f MB", r.Wall, r.CPU, r.Megabytes)
}

// reply holds the fields of educe's JSON that are reported.
type reply struct {
	Accuracy, Conditions float64
	Clauses              []struct{ Text string }
}

func (b *bench) educeJSON(args ...string) (r reply, took harness.Result) {
	took = harness.Measure(exec.Command(b.Educe, append(args, "--json")...)).Must()
	harness.Check(json.Unmarshal([]byte(took.Stdout), &r))
	return r, took
}

// writeCSV writes a scratch file whose rows fill gives.
func (b *bench) writeCSV(name string, fill func(*table.Writer)) string {
	f, err := os.Create(filepath.Join(b.Scratch, name))
	harness.Check(err)
	w := table.NewWriter(f, true)
	fill(w)
	harness.Check(errors.Join(w.Flush(), f.Close()))
	return f.Name()
}

// runEduce times the whole learn command, which also learns the lists of its own held-out score.
func (b *bench) runEduce(sheet *table.Sheet, target string, train, test []int32) figures {
	write := func(name string, rows []int32) string {
		return b.writeCSV(name, func(w *table.Writer) {
			w.Write(sheet.Header)
			for _, row := range rows {
				w.Write(sheet.Row(nil, int(row)))
			}
		})
	}
	model := filepath.Join(b.Scratch, "model.pl")
	learned, took := b.educeJSON("learn", write("train.csv", train), "--target", target, "-o", model)
	tested, _ := b.educeJSON("test", model, write("test.csv", test))
	return figures{tested.Accuracy, learned.Conditions, took.CPU}
}

// large times learn and apply on made-up tables of 20 columns: one with a planted
// rule for 2% of the rows and 1% of the labels flipped, and one that no short list fits.
func (b *bench) large(rows int) {
	for _, planted := range []bool{true, false} {
		path, model := b.writeCSV("large.csv", func(w *table.Writer) { makeUp(w, rows, planted) }), filepath.Join(b.Scratch, "model.pl")
		learned, took := b.educeJSON("learn", path, "--target", "y", "-o", model)
		fmt.Printf("%d rows, %v conditions. %s\n  learn: %v\n", rows, learned.Conditions, learned.Clauses[0].Text, usage(took))
		apply := exec.Command(b.Educe, "apply", model, path)
		apply.Stdout = io.Discard
		fmt.Printf("  apply: %s\n", usage(harness.Measure(apply).Must()))
	}
}

func makeUp(w *table.Writer, rows int, planted bool) {
	rng := rand.New(rand.NewPCG(1, 2))
	var x [19]float64
	cells := make([]string, 20)
	for i := range x {
		cells[i] = fmt.Sprint("x", i)
	}
	cells[19] = "y"
	w.Write(cells)
	for range rows {
		for i := range x {
			switch {
			case i < 9:
				x[i] = float64(rng.IntN(1e6)) / 1e4
				cells[i] = table.FormatNumber(x[i])
			case i < 14:
				x[i] = float64(rng.IntN(100))
				cells[i] = table.FormatNumber(x[i])
			default:
				x[i] = float64(rng.IntN(8))
				cells[i] = "kind" + table.FormatNumber(x[i])
			}
		}
		y := x[0]+x[1]+x[2]*x[3]/100+30*rng.NormFloat64() > 140
		if planted {
			y = (x[0] >= 73.1 && x[9] < 60 && x[14] == 3) != (rng.IntN(100) == 0)
		}
		cells[19] = strconv.FormatBool(y)
		w.Write(cells)
	}
}
