package educe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/explain/attribution"
	"github.com/educe-ilp/educe/internal/explain/shap"
	"github.com/educe-ilp/educe/internal/table"
)

// Rows are explained in steps, which grow until one takes stepTime or holds stepCells. No value depends on them.
const firstStep, stepCells, stepTime = 256, 1 << 20, 250 * time.Millisecond

// Shares is one row's output, shared out: its Effects by column, Baseline and Output, and from 0 to 1 their Fit.
type Shares = attribution.Shares

// Shares gives the SHAP or LIME values, as q.As says, of every row of a table. It calls each with the rows in order, a batch
// at a time, in bounded memory, and returns the explanation of the whole table. It reports to Options.Progress.
func (m *Model) Shares(ctx context.Context, t *Task, q Question, opts Options, each func(columns []string, rows []Shares) error) (*Explanation, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	q.As = strings.ToLower(q.As)
	if c, ok := m.model.(classifier); ok && q.Row == 0 && (q.As == string(explain.AsSHAP) || q.As == string(explain.AsLIME)) {
		return shareRows(ctx, c, t, q, opts.withDefaults(), each)
	}
	return nil, errors.New("shares are given as shap or lime, for the model of a table and all its rows")
}

// WriteShares is Shares as CSV: a row for each row, a column for each feature, then the baseline.
// Unless raw is set, a name that a spreadsheet would run gets a leading apostrophe.
func (m *Model) WriteShares(ctx context.Context, t *Task, q Question, opts Options, w io.Writer, raw bool) (*Explanation, error) {
	var text []byte
	started := false
	return m.Shares(ctx, t, q, opts, func(columns []string, rows []Shares) error {
		if !started {
			header, _ := besideOwn(columns, "baseline")
			out := table.NewWriter(w, raw)
			if started = true; out.Write(header) != nil || out.Flush() != nil {
				return out.Flush()
			}
		}
		text = text[:0]
		for _, row := range rows {
			for _, effect := range row.Effects {
				text = append(strconv.AppendFloat(text, effect+0, 'g', -1, 64), ',') // adding zero turns -0 into 0
			}
			text = append(strconv.AppendFloat(text, row.Baseline, 'g', -1, 64), '\n')
		}
		_, err := w.Write(text)
		return err
	})
}

// shareRows takes a nil each if only the summary is wanted.
func shareRows(ctx context.Context, m classifier, t *Task, q Question, opts Options, each func([]string, []Shares) error) (*Explanation, error) {
	x, err := sharerOf(ctx, m, t, q, opts)
	if err != nil {
		return nil, err
	}
	summary, report := x.Summary(opts.Seed), rowProgress(ctx, m, t, opts.Progress)
	step := firstStep
	if _, slow := x.Method.(*shap.Kernel); slow {
		step = 1
	}
	warnings, err := m.scan(ctx, t, func(batch *table.Table) error {
		var columns []string
		for _, c := range batch.Columns {
			columns = append(columns, c.Name)
		}
		all := make([]int32, batch.Rows)
		for row := range all {
			all[row] = int32(row)
		}
		for len(all) > 0 {
			report(summary.Rows())
			n := min(len(all), step, max(2, stepCells/max(1, len(columns))))
			if n == len(all)-1 {
				n++ // a lone row is rounded differently, and which row that was would depend on the clock
			}
			started, rows := time.Now(), batch.Select(all[:n])
			shares, err := x.Share(ctx, rows, opts.Threads)
			if all = all[rows.Rows:]; time.Since(started) < stepTime {
				step = min(4*step, table.BatchRows)
			}
			if err == nil && each != nil {
				err = each(columns, shares)
			}
			if err != nil {
				return err
			}
			summary.Add(rows, shares)
		}
		return nil
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, fmt.Errorf("%w: stopped after %s, which are complete", ctx.Err(), english.Count(summary.Rows(), "row"))
	case err != nil:
		return nil, err
	case summary.Rows() == 0:
		return nil, errors.New("the table has no rows")
	}
	e, err := summary.Explanation(ctx, opts.Threads)
	if err != nil {
		return nil, err
	}
	if len(m.classes()) > 2 && q.Class == "" {
		e.Notes = append(e.Notes, fmt.Sprintf("The shares are for %s, one of %d classes; --class chooses another.", x.Class, len(m.classes())))
	}
	e.Warnings = distinct(warnings, x.warnings, e.Warnings)
	return e, nil
}

// rowProgress returns what reports that so many rows are done, with an estimate of the time left.
// It counts the rows only once the work has proved slow.
func rowProgress(ctx context.Context, m rowModel, t *Task, progress func(Progress)) func(done int) {
	started, shown, total := time.Now(), time.Now(), 0
	return func(done int) {
		if progress == nil || done == 0 || time.Since(shown) < progressInterval {
			return
		}
		if total == 0 {
			// A fault in the table is reported by the pass that explains it.
			_, _ = m.scan(ctx, t, func(batch *table.Table) error { total += batch.Rows; return nil })
		}
		shown, total = time.Now(), max(total, done)
		left := time.Duration(float64(shown.Sub(started)) / float64(done) * float64(total-done))
		progress(Progress{Done: float64(done) / float64(total), Text: fmt.Sprintf("%d of %d rows, about %v left", done, total, left.Round(time.Second))})
	}
}
