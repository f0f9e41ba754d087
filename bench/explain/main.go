// Explain times one explanation on each Popper task in a folder: alone, and as a whole command.
// Beside it runs SWI-Prolog, which only loads the task and proves the goal: the least that an explainer written in Prolog must do.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/bench/harness"
)

const limit = 5 * time.Second

func main() {
	dir := flag.String("dir", "../shared/data/popper", "a folder with a folder for each task")
	models := flag.String("models", "", "keep the learned programs in this folder, and reuse them")
	binary := flag.String("educe", "", "a binary in place of this checkout")
	swipl := flag.String("swipl", "swipl", "the peer")
	flag.Parse()
	b := harness.Start(*binary)
	defer b.Close()
	folders, err := os.ReadDir(*dir)
	harness.Check(err)
	var alone, whole, ratios []float64
	fmt.Printf("%-32s %9s %9s %9s %9s\n", "task (ms)", "median", "slowest", "command", "swipl")
	for _, folder := range folders {
		task, file := filepath.Join(*dir, folder.Name()), filepath.Join(cmp.Or(*models, b.Scratch), folder.Name()+".pl")
		goals := goalsOf(task)
		if _, err := os.Stat(file); goals == nil || err != nil && harness.Run(limit, b.Educe, "learn", task, "--timeout", "0.7", "-o", file).Err != nil {
			continue
		}
		times := explain(file, task, goals)
		ours := harness.Run(limit, b.Educe, "explain", file, task, "--query", goals[0]).Must()
		peer := harness.Run(limit, *swipl, "-q", "-g", "ignore(("+goals[0]+"))", "-t", "halt", filepath.Join(task, "bk.pl"), file)
		if peer.Err == nil {
			ratios = append(ratios, peer.Wall/ours.Wall)
		}
		alone, whole = append(alone, times...), append(whole, 1000*ours.Wall)
		fmt.Printf("%-32s %9.2f %9.2f %9.1f %9.1f\n", folder.Name(), times[len(times)/2], times[len(times)-1], 1000*ours.Wall, 1000*peer.Wall)
	}
	if whole == nil {
		harness.Check(fmt.Errorf("no task in %s gave a program", *dir))
	}
	summarise("explanations alone", alone)
	summarise("whole commands", whole)
	fmt.Printf("SWI-Prolog takes %.1f times as long as the command, as a geometric mean over %d tasks\n", harness.GeometricMean(ratios), len(ratios))
}

// goalsOf returns the first three positive and negative examples of a task.
func goalsOf(task string) (goals []string) {
	text, _ := os.ReadFile(filepath.Join(task, "exs.pl")) // a folder without them is no task
	for _, sign := range []string{"pos", "neg"} {
		for _, found := range regexp.MustCompile(`(?m)^`+sign+`\((.*?)\)\.\s*$`).FindAllStringSubmatch(string(text), 3) {
			goals = append(goals, strings.TrimSpace(found[1]))
		}
	}
	return goals
}

// explain returns the milliseconds that each goal takes through the Go API, least first.
func explain(file, folder string, goals []string) (times []float64) {
	ctx := context.Background()
	model, err := educe.Open(file)
	harness.Check(err)
	task, err := educe.Load(ctx, folder, educe.LoadOptions{For: model})
	harness.Check(err)
	for _, goal := range goals {
		started := time.Now()
		e, err := model.Explain(ctx, task, educe.Question{Query: goal}, educe.Options{})
		harness.Check(err)
		_ = e.String()
		times = append(times, 1000*time.Since(started).Seconds())
	}
	slices.Sort(times)
	return times
}

func summarise(what string, times []float64) {
	slices.Sort(times)
	quick, _ := slices.BinarySearch(times, 50)
	fmt.Printf("%d %s: median %.2f ms, slowest %.1f ms, %d under 50 ms\n", len(times), what, times[len(times)/2], times[len(times)-1], quick)
}
