package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/educe-ilp/educe/bench/harness"
)

// peer times the educe command beside DILP2 (Purgał, Cerna and Kaliszyk), each on one thread and on the same worlds.
// DILP2 gets a new seed after each failure. Its start-up is not counted.
func peer(c config) error {
	const epochs, limit = 500, 10 * time.Minute
	b := harness.Start(c.educe)
	defer b.Close()
	harness.Check(os.Setenv("OMP_NUM_THREADS", "1"))
	verdict := regexp.MustCompile(`result: +([A-Z ]+?) +valid_worlds.* epoch=(\d+)`)
	fmt.Println("task         educe: ms   µs a step   DILP2: s   µs a step   outcome of each seed")
	for _, s := range named("predecessor", "even", "less-than", "connected") {
		if len(c.only) > 0 && !slices.Contains(c.only, s.name) {
			continue
		}
		rng, dir := rand.New(rand.NewPCG(0, 1)), filepath.Join(b.Scratch, s.name)
		train, test := s.generate(rng, min(s.worlds, 2), s.size), s.generate(rng, 1, 2*s.size)
		train.write(dir, "train")
		test.write(dir, "val")

		model := filepath.Join(dir, "model.pl")
		ours := harness.Run(limit, b.Educe, "learn", filepath.Join(dir, "train"), "--method", "gradient", "--threads", "1", "--json", "-o", model).Must()
		tested := harness.Run(limit, b.Educe, "test", model, filepath.Join(dir, "val"), "--json").Must()
		var report struct {
			Steps    float64 `json:"descent_steps"`
			Accuracy float64 `json:"accuracy"`
		}
		harness.Check(json.Unmarshal([]byte(ours.Stdout), &report))
		harness.Check(json.Unmarshal([]byte(tested.Stdout), &report))

		run := func(seed, epochs int) (seconds, steps float64, outcome string) {
			r := harness.Run(limit, append(strings.Fields(c.peer), dir, "--compile=False", fmt.Sprint("--seed=", seed), fmt.Sprint("--epochs=", epochs))...).Must()
			match := verdict.FindStringSubmatch(r.Stdout)
			steps, err := strconv.ParseFloat(match[2], 64)
			harness.Check(err)
			return r.CPU, steps, match[1]
		}
		startUp, _, _ := run(0, 1)
		var seconds, steps float64
		var outcomes []string
		for seed := 0; seed < c.seeds && !slices.Contains(outcomes, "OK"); seed++ {
			took, epoch, outcome := run(seed, epochs)
			seconds, steps, outcomes = seconds+took-startUp, steps+epoch-1, append(outcomes, outcome)
		}
		fmt.Printf("%-12s %9.0f %11.1f %10.1f %11.0f   %s; educe's accuracy %v\n", s.name, 1e3*ours.CPU, 1e6*ours.CPU/report.Steps,
			seconds, 1e6*seconds/steps, strings.Join(outcomes, ", "), report.Accuracy)
	}
	return nil
}

// write saves w in a folder of dir for both programs. DILP2 takes only relations
// of two arguments, and only examples whose constants are in facts.
func (w world) write(dir, name string) {
	files, known := map[string]string{}, map[string]bool{}
	add := func(prolog, format, theirs string, atoms []atom) {
		for _, a := range atoms {
			first, last := a[1], a[len(a)-1]
			if prolog == "bk.pl" {
				known[first], known[last] = true, true
			}
			if known[first] && known[last] {
				files[prolog] += fmt.Sprintf(format, a[0], strings.Join(a[1:], ","))
				files[theirs] += fmt.Sprintf("%s(%s,%s)\n", a[0], first, last)
			}
		}
	}
	add("bk.pl", "%s(%s).\n", "facts.dilp", w.facts)
	add("exs.pl", "pos(%s(%s)).\n", "positive.dilp", w.pos)
	add("exs.pl", "neg(%s(%s)).\n", "negative.dilp", w.neg)
	harness.Check(os.MkdirAll(filepath.Join(dir, name), 0o777))
	for file, text := range files {
		harness.Check(os.WriteFile(filepath.Join(dir, name, file), []byte(text), 0o666))
	}
}
