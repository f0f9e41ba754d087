// Package tabular makes a Task of a table and the name of the column to predict.
package tabular

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// MaxClasses is the most values that a target may have.
const MaxClasses = 1000

// Options say what the columns of a table are for. Only Target is needed.
type Options struct {
	Target, SplitBy string
	Ignore          []string
	// Types overrides the type of the named columns, and keeps them from being set aside.
	Types map[string]table.Kind
	table.Styles
	Threads int
	// Related says that other tables supply columns too, so this one need have none.
	Related bool
}

// Read reads the rest of r. It leaves out the rows that have no target, and sets identifiers aside.
func Read(ctx context.Context, r *table.Reader, opts Options) (*task.Task, error) {
	defer context.AfterFunc(ctx, func() { r.Close() })() // which makes the next read fail
	sheet, err := r.All()
	if err != nil {
		return nil, err
	}
	return FromSheet(sheet, r.Warnings, opts)
}

// FromSheet is Read for rows that have been read, with the warnings about them.
func FromSheet(sheet *table.Sheet, read []diag.Message, opts Options) (*task.Task, error) {
	file := diag.Place{File: sheet.File}
	if opts.Target == "" {
		return nil, diag.At(file, "name the column to predict with --target; the columns are %s", table.Some(sheet.Names, 20))
	}
	roles, err := findRoles(sheet, opts)
	if err != nil {
		return nil, append(diag.Messages(err), read...) // the wrong header or worksheet may be the cause
	}
	if sheet.Rows() == 0 {
		return nil, diag.At(file, "there are no rows below the header")
	}
	_, declared := roles.Kinds[roles.target]
	if !declared {
		roles.Kinds[roles.target] = table.Category
	}
	typed, warnings, err := sheet.InferCases(roles.Typing)
	if err != nil {
		return nil, err
	}
	t := &task.Table{Features: &table.Table{Rows: typed.Rows}, Target: typed.Column(sheet.Names[roles.target])}
	if err := checkTarget(file, t.Target, declared); err != nil {
		return nil, err
	}
	var labelled, blank []int32
	for row, class := range t.Target.Codes {
		if class != table.Missing {
			labelled = append(labelled, int32(row))
		} else if _, margin := slices.BinarySearch(sheet.Margins, row); !margin {
			blank = append(blank, int32(row))
		}
	}
	if blank != nil {
		warnings = append(warnings, diag.At(sheet.Place(int(blank[0])), "this row has no value for %q; such rows (%d) are left out", t.Target.Name, len(blank)))
	}
	if len(labelled) < typed.Rows {
		for i, c := range typed.Columns {
			*typed.Columns[i] = *c.Select(labelled)
		}
		t.Features.Rows = len(labelled)
	}
	warnings = append(warnings, misspelt(t.Target, func(row int) diag.Place { return sheet.Place(int(labelled[row])) })...)
	roles.assign(t, sheet.Names, typed, opts.Related)
	if t.Groups != nil && distinct(t.Groups) < 2 {
		return nil, diag.At(file, "%q has only one value, so it cannot split the rows", t.Groups.Name)
	}
	if len(t.Features.Columns) == 0 && !opts.Related {
		return nil, diag.At(file, "no column is left to predict %q from; --type COLUMN=TYPE keeps one that looks like an identifier or is empty", t.Target.Name)
	}
	return &task.Task{Table: t, ExamplesFile: sheet.File, Warnings: slices.Concat(read, warnings)}, nil
}

// roles are Options by the index of each column.
type roles struct {
	table.Typing
	target, splitBy int
}

func findRoles(sheet *table.Sheet, opts Options) (roles, error) {
	var errs diag.List
	find := func(name string) int {
		i, err := sheet.Find(name)
		if err != nil {
			errs, i = append(errs, diag.Messages(err)...), -1-len(errs)
		}
		return i
	}
	r := roles{table.Typing{Styles: opts.Styles, Threads: opts.Threads, Kinds: map[int]table.Kind{}, Skip: map[int]bool{}}, find(opts.Target), -1}
	for _, name := range opts.Ignore {
		r.Skip[find(name)] = true
	}
	for _, name := range slices.Sorted(maps.Keys(opts.Types)) {
		kind := opts.Types[name]
		if r.Kinds[find(name)] = kind; !slices.Contains(table.Kinds(), kind) {
			errs = append(errs, diag.At(diag.Place{}, "%q is no type; the types are %v", kind, table.Kinds()))
		}
	}
	if opts.SplitBy != "" {
		r.splitBy = find(opts.SplitBy)
		delete(r.Skip, r.splitBy)
	}
	if len(errs) == 0 && (r.Skip[r.target] || r.splitBy == r.target || r.Kinds[r.target].Ordered()) {
		errs = append(errs, diag.At(diag.Place{}, "%q is the target, so it must be a category, and cannot be ignored or split by", opts.Target))
	}
	return r, errs.Err()
}

// assign makes each column a feature, or sets it aside.
func (r roles) assign(t *task.Table, names []string, typed *table.Table, related bool) {
	var counters []*table.Column
	next := typed.Columns
	for i, name := range names {
		if r.Skip[i] {
			t.Aside = append(t.Aside, task.Aside{Name: name, Reason: "ignored"})
			continue
		}
		c := next[0]
		next = next[1:]
		reason := ""
		switch {
		case i == r.target:
			continue
		case i == r.splitBy:
			t.Groups, reason = c, "splits the rows"
		case r.Kinds[i] == "":
			reason = WhyUseless(c)
		}
		if reason == "" {
			t.Features.Columns = append(t.Features.Columns, c)
			continue
		}
		if reason == counts {
			counters = append(counters, c)
		}
		t.Aside = append(t.Aside, task.Aside{Name: name, Reason: reason})
	}
	// With nothing else to go by, 1, 2, 3 and so on must be a measurement.
	if len(t.Features.Columns) == 0 && !related {
		t.Features.Columns = counters
		t.Aside = slices.DeleteFunc(t.Aside, func(a task.Aside) bool { return a.Reason == counts })
	}
}

func checkTarget(file diag.Place, target *table.Column, declared bool) error {
	n, rows := len(target.Levels), target.Len()
	numbers, fractions := 0, 0
	for _, level := range target.Levels[:min(n, 10*MaxClasses)] {
		if v, ok := table.ParseNumber(level); ok {
			if numbers++; v != math.Trunc(v) {
				fractions++
			}
		}
	}
	numeric := 10*numbers > 9*min(n, 10*MaxClasses)
	switch {
	case n == 0:
		return diag.At(file, "%q is empty in every row; fill in the known outcomes, or choose another --target", target.Name)
	case n == 1:
		return diag.At(file, "%q is %q wherever it has a value, so there is only one class; add rows with another outcome (a blank counts as unknown), or choose another --target",
			target.Name, target.Levels[0])
	case numeric && (n > MaxClasses || !declared && (n > 50 || n > 10 && (fractions > 0 || 4*n > rows) || n > 4 && fractions > 0 && n == rows)):
		return diag.At(file, "%q is continuous, with %d different numbers, and rules predict classes; add a column that puts it in bands such as low and high, or give --type %q if each number is a class",
			target.Name, n, target.Name+"=category")
	case n > MaxClasses || !declared && n > 20 && 2*n > rows:
		return diag.At(file, "%q has %d different values in %d rows, too many to be classes; choose a --target with at most %d values, each in several rows", target.Name, n, rows, MaxClasses)
	}
	return nil
}

// misspelt warns of classes that stand in one or two rows, and are spelled nearly as a common one.
func misspelt(target *table.Column, place func(row int) diag.Place) []diag.Message {
	var common []string
	sizes := target.Counts()
	for code, n := range sizes {
		if n >= 20 {
			common = append(common, target.Levels[code])
		}
	}
	var warnings []diag.Message
	for code, level := range target.Levels {
		if sizes[code] > 2 || len(level) < 3 || strings.ContainsAny(level, "0123456789") {
			continue
		}
		if near, ok := diag.Nearest(level, common); ok {
			warnings = append(warnings, diag.At(place(slices.Index(target.Codes, int32(code))), "%q in %q is taken as a class of its own; did you mean %q?", level, target.Name, near))
		}
	}
	return warnings
}
