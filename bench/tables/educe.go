package main

import (
	"context"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/table"
)

// runEduce learns once with the default settings, as JRip does, so without educe's own held-out score.
func runEduce(sheet *table.Sheet, target string, train, test []int32, seed uint64) figures {
	ctx := context.Background()
	load := func(rows []int32, opts educe.LoadOptions) *educe.Task {
		cells := make([][]string, len(rows))
		for i, row := range rows {
			cells[i] = sheet.Row(nil, int(row))
		}
		task, err := educe.FromRows(ctx, sheet.Header, cells, opts)
		check(err)
		return task
	}
	task := load(train, educe.LoadOptions{Target: target})
	start := time.Now()
	result, err := educe.Learn(ctx, task, educe.Options{Seed: seed, Threads: 1, Rules: educe.RuleOptions{NoHeldOut: true}})
	check(err)
	seconds := time.Since(start).Seconds()
	score, err := result.Model.Test(ctx, load(test, educe.LoadOptions{For: result.Model}), educe.Options{})
	check(err)
	return figures{score.Accuracy, float64(result.Table.Conditions), seconds}
}
