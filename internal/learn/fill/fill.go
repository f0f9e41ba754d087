// Package fill learns to compute a column of a table from a few filled cells.
//
// A program writes pieces one after another. A piece is constant text, or a cell
// put through a short chain of text primitives. Programs are ranked as in the
// positive-only posterior, by size plus ln of generality, and the unfilled rows
// measure generality. The work is bounded by counts, so the result is the same on
// every machine. A program runs here in Go and is saved as Prolog.
package fill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/parallel"
)

// Sheet is a table with one column partly filled.
type Sheet struct {
	File    string     // for messages
	Columns []string   // the names of the input columns
	Rows    [][]string // their cells
	Target  string     // the name of the column to fill
	Cells   []string   // its cells, blank where they are to be filled
}

// Result is a filled column. Rows are counted from 1.
type Result struct {
	Program *Program
	// Cells holds the cells that were given, unchanged, and those that were filled.
	Cells  []string
	Given  int
	Filled int
	// Unhandled rows stay blank because the program cannot handle them.
	Unhandled []int
	// Doubts lists the rows on which other likely programs disagree.
	Doubts   []Doubt
	Warnings []diag.Message
}

// Doubt is a row to which likely programs give different values.
type Doubt struct {
	Row    int      `json:"row"`
	Value  string   `json:"value"`
	Others []string `json:"others"`
}

// ErrNoProgram marks the error for cells that are valid but that no program gives.
var ErrNoProgram = errors.New("no program found")

// Programs within rivalMargin nats of the best count as likely, up to maxRivals of them.
const (
	rivalMargin = 1.5
	maxRivals   = 4
)

// learnWork bounds all the searches of one run.
const learnWork = 2 * fit.WorkPerSecond

// example is a filled row.
type example struct {
	row    []string
	output string
	number int
}

type learner struct {
	budget   *fit.Budget
	sheet    Sheet
	columns  []string
	rows     [][]string
	examples []example // with distinct rows
	unfilled [][]string
	sample   sample
	warnings []diag.Message
}

// Learn learns a program from the filled cells of sheet and fills the blank ones.
func Learn(ctx context.Context, sheet Sheet, threads int) (*Result, error) {
	l := &learner{budget: fit.NewBudget(ctx, learnWork), sheet: sheet, columns: sheet.Columns, rows: sheet.Rows}
	if err := l.gather(); err != nil {
		return nil, err
	}
	l.sample = sampleOf(l.unfilled)
	programs, err := l.learn()
	if err != nil {
		return nil, err
	}
	result := fillIn(sheet, programs[:min(len(programs), 1+maxRivals)], threads)
	result.Warnings = append(l.warnings, LeftBlank(result.Unhandled)...)
	return result, nil
}

func (l *learner) message(format string, args ...any) diag.Message {
	return diag.At(diag.Place{File: l.sheet.File}, format, args...)
}

func (l *learner) warn(format string, args ...any) {
	l.warnings = append(l.warnings, l.message(format, args...))
}

func (l *learner) program(cases []branch) *Program { return &Program{l.columns, l.sheet.Target, cases} }

func allBlank(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return !isBlank(cell) })
}

// gather sorts the rows into examples and rows to fill.
func (l *learner) gather() error {
	if len(l.columns) == 0 {
		return l.message("there is no column to compute %q from", l.sheet.Target)
	}
	var errs diag.List
	seen := map[string]example{}
	for i, row := range l.rows {
		e := example{row, l.sheet.Cells[i], i + 1}
		if isBlank(e.output) {
			if !allBlank(row) {
				l.unfilled = append(l.unfilled, row)
			}
			continue
		}
		if len(e.output) > maxCell {
			return l.message("row %d: a cell to learn from may hold at most %d bytes", e.number, maxCell)
		}
		key := strings.Join(row, "\x00")
		if twin, ok := seen[key]; !ok {
			seen[key], l.examples = e, append(l.examples, e)
		} else if twin.output != e.output && len(errs) < 10 {
			errs = append(errs, l.message("rows %d and %d contradict each other: their other cells are the same, but %q is %q in one and %q in the other",
				twin.number, e.number, l.sheet.Target, twin.output, e.output))
		}
	}
	if len(l.examples) == 0 {
		return l.message("column %q has no filled cell to learn from; type the value you want in one row", l.sheet.Target)
	}
	return errs.Err()
}

// learn returns the likely programs, best first.
func (l *learner) learn() ([]*Program, error) {
	clusters, rest := l.clusters()
	if l.budget.Stopped() {
		return nil, l.budget.Context().Err()
	}
	main := clusters[0]
	// One example that owes nothing to its row is no evidence that every row is the same.
	memorised := len(main.examples) == 1 && main.programs[0].body.constant() && len(clusters) == 1
	if len(clusters) == 1 && len(rest) == 0 && !memorised {
		l.warnOfGuess(main)
		return l.decide(clusters), nil
	}
	var cased []*Program
	if len(rest) == 0 && !memorised && !l.hasSlip(clusters) {
		cased = l.decide(clusters)
	}
	lookups, filled := l.lookups()
	if main.computes() && 2*len(main.examples) >= len(l.examples) ||
		cased != nil && !slices.ContainsFunc(clusters, func(c cluster) bool { return !c.copies() }) {
		filled = 0
	}
	if filled > 0 && 2*filled >= len(l.unfilled) {
		return lookups, nil
	}
	if cased != nil {
		l.warnOfLoneCases(clusters)
		// A lone case may be a slip after all, so the rows that it changes are in doubt.
		if len(clusters) == 2 && len(main.examples) > 1 && len(clusters[1].examples) == 1 && main.programs[0].body.handles(clusters[1].examples[0].row) {
			cased = slices.Insert(cased, 1, l.program([]branch{{body: main.programs[0].body}}))
		}
		return cased, nil
	}
	if programs := l.withoutOutliers(clusters, rest); programs != nil {
		return programs, nil
	}
	if filled > 0 {
		return lookups, nil
	}
	if memorised {
		return nil, fmt.Errorf("%w: %w", ErrNoProgram, l.message("nothing in row %d gives %q; fill in a second cell if every row is to have it",
			main.examples[0].number, main.examples[0].output))
	}
	return nil, fmt.Errorf("%w: %w", ErrNoProgram, l.message("the cells in %s contradict each other, or follow from the rows in a way that cannot be learned",
		rowList(numbers(l.examples))))
}

// withoutOutliers learns from the clusters of several examples, if those hold most of them, and names the other rows.
func (l *learner) withoutOutliers(clusters []cluster, outliers []example) []*Program {
	for len(clusters) > 0 {
		last := clusters[len(clusters)-1]
		if len(last.examples) > 1 && len(outliers) > 0 && 2*len(outliers) < len(l.examples) {
			if programs := l.decide(clusters); programs != nil {
				l.warn("the other filled cells contradict %s, which stays as typed but was not learned from", rowList(numbers(outliers)))
				return programs
			}
		}
		clusters, outliers = clusters[:len(clusters)-1], slices.Concat(outliers, last.examples)
	}
	return nil
}

func numbers(examples []example) []int {
	rows := make([]int, len(examples))
	for i, e := range examples {
		rows[i] = e.number
	}
	slices.Sort(rows)
	return rows
}

// LeftBlank returns the warning about the rows that a program cannot handle, if there are any.
func LeftBlank(rows []int) []diag.Message {
	if len(rows) == 0 {
		return nil
	}
	return []diag.Message{{Text: "left blank, as the program cannot handle it: " + rowList(rows)}}
}

// rowList names some rows for a person, the first few by number.
func rowList(rows []int) string {
	const shown = 10
	var names []string
	for _, row := range rows[:min(len(rows), shown)] {
		names = append(names, strconv.Itoa(row))
	}
	if len(rows) == 1 {
		return "row " + names[0]
	}
	if len(rows) > shown {
		names = append(names, fmt.Sprint(len(rows)-shown, " more"))
	}
	return "rows " + english.Series(names, "and")
}

// fillIn runs the first program on the blank rows, and its rivals beside it.
func fillIn(sheet Sheet, programs []*Program, threads int) *Result {
	result := &Result{Program: programs[0], Cells: slices.Clone(sheet.Cells)}
	others := make([][]string, len(sheet.Rows))
	parallel.For(threads, len(sheet.Rows), func(_, i int) {
		if !isBlank(sheet.Cells[i]) || allBlank(sheet.Rows[i]) {
			return
		}
		value, ok := programs[0].Run(sheet.Rows[i])
		if ok {
			result.Cells[i] = value
		}
		for _, rival := range programs[1:] {
			if other, ok := rival.Run(sheet.Rows[i]); ok && other != value {
				others[i] = addNew(others[i], other)
			}
		}
	})
	for i, cell := range result.Cells {
		switch {
		case !isBlank(sheet.Cells[i]):
			result.Given++
		case !isBlank(cell):
			if result.Filled++; others[i] != nil {
				result.Doubts = append(result.Doubts, Doubt{i + 1, cell, others[i]})
			}
		case !allBlank(sheet.Rows[i]):
			result.Unhandled = append(result.Unhandled, i+1)
		}
	}
	return result
}
