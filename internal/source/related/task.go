package related

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/source/tabular"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// NoAsOf, as the value of Options.AsOf, says that related rows of any date may be used.
const NoAsOf = "none"

// builder makes one task.
type builder struct {
	*Source
	*task.Task
	scope *relate.Scope
	kinds map[*Table]map[string]table.Kind
	// dates has the column that the user named to date each table.
	dates map[*Table]string
}

// Task makes a task of the sheets of the tables, after Survey.
func (s *Source) Task() (*task.Task, *relate.Scope, error) {
	b := &builder{Source: s, kinds: map[*Table]map[string]table.Kind{s.Target: {}}, dates: map[*Table]string{},
		scope: &relate.Scope{Layout: &relate.Layout{Target: s.Target.Name, Links: s.links}, Paths: s.Paths, Data: relate.Data{}}}
	if err := b.readOptions(); err != nil {
		return nil, nil, err
	}
	if err := b.readTarget(); err != nil {
		return nil, nil, err
	}
	for _, t := range s.Reached {
		if err := b.readRelated(t); err != nil {
			return nil, nil, err
		}
	}
	if asOf := b.scope.Layout.AsOf; asOf == nil && !slices.Contains(s.opts.AsOf, NoAsOf) {
		b.warnOfLaterRows()
	} else if asOf != nil && !slices.ContainsFunc(b.scope.Layout.Tables, func(t *relate.Table) bool { return t.Dated != nil }) && len(s.opts.AsOf) > 0 {
		return nil, nil, s.fail("no related table has a column of dates to compare with %q; name one with a further --as-of TABLE.COLUMN", asOf.Name)
	}
	return b.Task, b.scope, nil
}

func (b *builder) readOptions() error {
	for _, name := range slices.Sorted(maps.Keys(b.opts.Types)) {
		t, column, err := b.columnNamed(name)
		if kind := b.opts.Types[name]; err == nil && !slices.Contains(table.Kinds(), kind) {
			err = fmt.Errorf("%q is no type; the types are %v", kind, table.Kinds())
		}
		if err != nil {
			return err
		} else if b.kinds[t] == nil {
			b.kinds[t] = map[string]table.Kind{}
		}
		b.kinds[t][column] = b.opts.Types[name]
	}
	for _, name := range b.opts.AsOf {
		t, column, err := b.columnNamed(name)
		if err == nil {
			b.dates[t] = column
		} else if name != NoAsOf {
			return err
		}
	}
	if len(b.dates) > 0 && b.dates[b.Target] == "" {
		return b.fail("--as-of needs the column of %q that says when each prediction is made", b.Target.Name)
	}
	return nil
}

// isKey reports whether a column is joined on.
func (b *builder) isKey(t *Table, column string) bool {
	return slices.ContainsFunc(b.Joins, func(j Join) bool {
		return j.From == t.Name && slices.Contains(j.FromColumns, column) || j.To == t.Name && slices.Contains(j.ToColumns, column)
	})
}

// isCutOff reports whether a name can only mean the time of a prediction.
func isCutOff(name string) bool {
	letters := strings.Join(wordsOf(name), "")
	return slices.ContainsFunc([]string{"asof", "cutoff", "snapshot", "predictiondate", "predictiontime", "predictedat", "predictedon"},
		func(start string) bool { return strings.HasPrefix(letters, start) })
}

func (b *builder) readTarget() (err error) {
	opts, sheet := b.opts.Options, b.Target.Sheet
	opts.Target, opts.Ignore, opts.Types, opts.Related = b.Column, b.ignored[b.Target], b.kinds[b.Target], b.Paths != nil
	if b.Task, err = tabular.FromSheet(sheet, b.Source.warnings, opts); err != nil {
		return err
	}
	b.scope.Target = &relate.Rows{Sheet: sheet}
	classes, _, err := table.Schema{b.Table.Target.Field}.Read(sheet, opts.Styles)
	if err != nil {
		return err
	}
	for row, class := range classes.Columns[0].Codes {
		if class != table.Missing {
			b.scope.Origin = append(b.scope.Origin, int32(row))
		}
	}
	asOf := b.dates[b.Target]
	if i := slices.IndexFunc(sheet.Names, isCutOff); i >= 0 && len(b.opts.AsOf) == 0 && b.Paths != nil {
		asOf = sheet.Names[i]
	}
	if asOf != "" {
		if err := b.readAsOf(asOf); err != nil {
			return err
		}
	}
	b.Table.Features.Columns = slices.DeleteFunc(b.Table.Features.Columns, func(c *table.Column) bool {
		isKey := c.Kind == table.Number && b.isKey(b.Target, c.Name) && opts.Types[c.Name] == ""
		if isKey {
			b.Table.Aside = append(b.Table.Aside, task.Aside{Name: c.Name, Reason: "a key"})
		}
		return isKey
	})
	return nil
}

// typed infers the types of the columns of a table that keep accepts.
func (b *builder) typed(t *Table, keep func(column string) bool) (*table.Table, []diag.Message, error) {
	how := table.Typing{Styles: b.opts.Styles, Threads: b.opts.Threads, Kinds: map[int]table.Kind{}, Skip: map[int]bool{}}
	for i, name := range t.Sheet.Names {
		how.Kinds[i], how.Skip[i] = b.kinds[t][name], !keep(name)
	}
	return t.Sheet.Infer(how)
}

func (b *builder) readAsOf(name string) error {
	typed, _, err := b.typed(b.Target, func(column string) bool { return column == name })
	if err != nil {
		return err
	}
	c, named := typed.Columns[0], len(b.opts.AsOf) > 0
	if !c.Kind.Ordered() && named {
		return b.fail("--as-of needs dates or numbers, but %q holds neither", name)
	} else if named || c.Kind == table.Date {
		b.scope.Layout.AsOf, b.scope.Target.Dates = &c.Field, c.Numbers
	} else {
		b.Warnings = append(b.Warnings, diag.At(diag.Place{}, "%q is not read as dates, so related rows from after it are not kept out; give --type %q, or --as-of %q", name, name+"=date", name))
	}
	return nil
}

// readRelated keeps the columns of a related table that rules may test.
func (b *builder) readRelated(t *Table) error {
	typed, warnings, err := b.typed(t, func(column string) bool { return !slices.Contains(b.ignored[t], column) })
	if err != nil {
		return err
	}
	b.Warnings = append(b.Warnings, warnings...)
	related, rows := &relate.Table{Name: t.Name}, &relate.Rows{Sheet: t.Sheet, Typed: &table.Table{Rows: typed.Rows}}
	dated, err := b.datedBy(t, typed)
	if err != nil {
		return err
	} else if dated != nil {
		related.Dated, rows.Dates = &dated.Field, dated.Numbers
	}
	for _, c := range typed.Columns {
		switch {
		case b.repeatsTarget(c):
			b.Table.Aside = append(b.Table.Aside, task.Aside{Name: t.short() + "." + c.Name, Reason: "could hold the answers"})
		case c == dated || c.Kind == table.Date && b.scope.Layout.AsOf != nil: // a later date would tell of the future
		case b.kinds[t][c.Name] != "" || tabular.WhyUseless(c) == "" && (c.Kind != table.Number || !b.isKey(t, c.Name)):
			rows.Typed.Columns = append(rows.Typed.Columns, c)
		}
	}
	related.Schema = rows.Typed.Schema()
	b.scope.Layout.Tables, b.scope.Data[t.Name] = append(b.scope.Layout.Tables, related), rows
	return nil
}

// repeatsTarget reports whether a related column has the name of the target and some of its classes, as in the table behind a view.
func (b *builder) repeatsTarget(c *table.Column) bool {
	target := b.Table.Target
	if table.Fold(c.Name) != table.Fold(target.Name) {
		return false
	}
	for row := range min(c.Len(), table.BatchRows) {
		if key := target.Key(c.Text(row)); slices.ContainsFunc(target.Levels, func(class string) bool { return target.Key(class) == key }) {
			return true
		}
	}
	return false
}

// datedBy returns the column that dates the rows of t, or nil: the one that the user named, or that has the
// name of the as-of column, or else of the dates that nearly every row has, the one that comes first on average.
func (b *builder) datedBy(t *Table, typed *table.Table) (*table.Column, error) {
	asOf := b.scope.Layout.AsOf
	if asOf == nil {
		return nil, nil
	}
	if name := b.dates[t]; name != "" {
		if c := typed.Column(name); c != nil && c.Kind == asOf.Kind {
			return c, nil
		}
		return nil, b.fail("%q of %q must be a %s, as %q is", name, t.Name, asOf.Kind, asOf.Name)
	}
	if c := typed.Column(asOf.Name); c != nil && c.Kind == asOf.Kind {
		return c, nil
	} else if asOf.Kind != table.Date {
		return nil, nil
	}
	var first *table.Column
	earliest := 0.0
	for _, c := range typed.Columns {
		sum, filled := 0.0, 0
		for row := 0; row < c.Len() && c.Kind == table.Date; row++ {
			if !c.IsMissing(row) {
				sum, filled = sum+c.Numbers[row], filled+1
			}
		}
		if mean := sum / float64(filled); 2*filled > c.Len() && (first == nil || mean < earliest) {
			first, earliest = c, mean
		}
	}
	for _, c := range typed.Columns {
		if words := wordsOf(c.Name); first == nil && c.Kind != table.Date && b.kinds[t][c.Name] == "" &&
			(slices.Contains(words, "date") || slices.Contains(words, "timestamp")) {
			return nil, b.fail("%q of %q is not read as dates, so later rows cannot be kept out; give --type %q, or another type if it dates nothing",
				c.Name, t.Name, t.short()+"."+c.Name+"=date")
		}
	}
	return first, nil
}

// warnOfLaterRows looks for related rows that are dated after the target row that leads to them.
func (b *builder) warnOfLaterRows() {
	const looked, leastShare = 2000, 0.01
	isDate := func(c *table.Column) bool {
		return c.Kind == table.Date || c.Kind == table.Number && slices.Contains(wordsOf(c.Name), "date")
	}
	own := b.Table.Features.Columns
	if b.Table.Groups != nil {
		own = append(slices.Clip(own), b.Table.Groups)
	}
	for _, path := range b.Paths {
		f := &relate.Feature{Layout: b.scope.Layout}
		for i, link := range path {
			f.Steps = append(f.Steps, relate.Step{Link: link, From: i - 1})
		}
		to := path[len(path)-1].To
		for _, theirs := range b.scope.Data[to].Typed.Columns {
			for _, ours := range own {
				if !isDate(ours) || !isDate(theirs) || ours.Kind != theirs.Kind {
					continue
				}
				matcher, later, all := f.Matcher(b.scope.Target, b.scope.Data), 0, 0
				for example := 0; example < ours.Len(); example += 1 + ours.Len()/looked {
					all++
					if !matcher.Each(b.scope.Origin[example], func(match []int32) bool { return !(theirs.Numbers[match[len(path)-1]] > ours.Numbers[example]) }) {
						later++
					}
				}
				if float64(later) > leastShare*float64(all) {
					b.Warnings = append(b.Warnings, diag.At(diag.Place{},
						"some rows of %q have a %q after the %q of the row that they are joined to; if that is when the prediction is made, they leak the future: give --as-of %q, or else --as-of %s",
						to, theirs.Name, ours.Name, ours.Name, NoAsOf))
					return
				}
			}
		}
	}
}
