//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/educe-ilp/educe/internal/table"
)

// usage is what one command took.
type usage struct {
	cpu, wall time.Duration
	megabytes int64
}

func (u usage) String() string {
	return fmt.Sprintf("%.2f CPU s, %.2f s wall, %d MB", u.cpu.Seconds(), u.wall.Seconds(), u.megabytes)
}

func measure(cmd *exec.Cmd) usage {
	start := time.Now()
	if err := cmd.Run(); err != nil {
		check(fmt.Errorf("%v: %w", cmd, err))
	}
	state := cmd.ProcessState
	return usage{state.UserTime() + state.SystemTime(), time.Since(start), int64(state.SysUsage().(*syscall.Rusage).Maxrss) >> 10}
}

// reply holds the fields of educe's JSON that are reported.
type reply struct {
	Accuracy, Conditions float64
	Clauses              []struct{ Text string }
}

func (b *bench) educeJSON(args ...string) (r reply, u usage) {
	var out bytes.Buffer
	cmd := exec.Command(b.educe, append(args, "--json")...)
	cmd.Stdout = &out
	u = measure(cmd)
	check(json.Unmarshal(out.Bytes(), &r))
	return r, u
}

// writeCSV writes a scratch file whose rows fill gives.
func (b *bench) writeCSV(name string, fill func(*table.Writer)) string {
	f, err := os.Create(filepath.Join(b.scratch, name))
	check(err)
	w := table.NewWriter(f, true)
	fill(w)
	check(errors.Join(w.Flush(), f.Close()))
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
	model := filepath.Join(b.scratch, "model.pl")
	learned, took := b.educeJSON("learn", write("train.csv", train), "--target", target, "-o", model)
	tested, _ := b.educeJSON("test", model, write("test.csv", test))
	return figures{tested.Accuracy, learned.Conditions, took.cpu.Seconds()}
}

// large times learn and apply on made-up tables of 20 columns: one with a planted
// rule for 2% of the rows and 1% of the labels flipped, and one that no short list fits.
func (b *bench) large(rows int) {
	for _, planted := range []bool{true, false} {
		path, model := b.writeCSV("large.csv", func(w *table.Writer) { makeUp(w, rows, planted) }), filepath.Join(b.scratch, "model.pl")
		learned, took := b.educeJSON("learn", path, "--target", "y", "-o", model)
		fmt.Printf("%d rows, %v conditions. %s\n  learn: %v\n", rows, learned.Conditions, learned.Clauses[0].Text, took)
		fmt.Printf("  apply: %v\n", measure(exec.Command(b.educe, "apply", model, path)))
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
