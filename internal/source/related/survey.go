package related

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// probeRows of each table of a database are read to find its keys.
	probeRows = 10_000
	// A path has at most maxLinks links, of which at most maxMany lead to several rows. There are at most maxPaths.
	maxLinks, maxMany, maxPaths = 4, 2, 64
	// A path is not followed if it would join more rows than both leastJoined and joinedFactor times the largest table.
	leastJoined, joinedFactor = 2_000_000, 4
)

// Join says that some columns refer to those of another table.
type Join struct {
	From, To               string
	FromColumns, ToColumns []string
	// By is what showed it: "declared", "names", "values" or "given".
	By string
}

// survey is what Survey finds.
type survey struct {
	Joins []Join
	// Paths are the chains of links that rules may follow. None comes back to a table.
	Paths [][]*relate.Link
	// Reached are the tables on them, and Reach is how many rows of each a target row leads to, about.
	Reached []*Table
	Reach   map[*Table]float64
	// Identifier is a column of the target table whose values seem unique, or "".
	Identifier string

	links    []*relate.Link
	ignored  map[*Table][]string
	warnings []diag.Message
}

func (s *Source) warn(format string, args ...any) {
	s.warnings = append(s.warnings, diag.At(diag.Place{}, format, args...))
}

// Survey reads all of each file, or the start of each table of a database, and finds how they join.
func (s *Source) Survey(ctx context.Context) error {
	s.ignored = map[*Table][]string{}
	all := slices.Clone(s.tables)
	s.tables = slices.DeleteFunc(s.tables, func(t *Table) bool {
		return t != s.Target && slices.ContainsFunc(s.opts.Ignore, func(name string) bool { return t.called(name) })
	})
	if err := s.probe(ctx); err != nil {
		return err
	}
	if s.Target.Rows == 0 && s.opts.Where != "" {
		return s.fail("no row of %q meets the condition of --where", s.Target.Name)
	} else if s.Column != "" {
		i, err := s.Target.Sheet.Find(s.Column)
		if err != nil {
			return err
		}
		s.Column = s.Target.Sheet.Names[i]
	}
	s.tables = slices.DeleteFunc(s.tables, s.isCopy)
	for _, name := range s.opts.Ignore {
		if t, column, err := s.columnNamed(name); err == nil {
			s.ignored[t] = append(s.ignored[t], column)
		} else if !slices.ContainsFunc(all, func(t *Table) bool { return t.called(name) }) {
			return err
		}
	}
	s.declareJoins()
	if err := cmp.Or(s.giveJoins(), s.inferJoins(ctx)); err != nil {
		return err
	}
	apart := s.apartFrom(s.Target)
	for _, t := range s.tables {
		if !apart(t) && t.Rows > probeRows && t.Stored != nil {
			var err error
			if t.Rows, err = t.Stored.Count(ctx); err != nil {
				return err
			}
		} else if apart(t) && t.named {
			return s.fail("nothing shows how %q joins to %q; say so with --join %s.COLUMN=%s.COLUMN", t.Name, s.Target.Name, t.Name, s.Target.Name)
		}
	}
	s.findPaths()
	return nil
}

// called reports whether a person means t by a name, with or without its schema.
func (t *Table) called(name string) bool {
	return strings.EqualFold(name, t.Name) || strings.EqualFold(name, t.short())
}

// short returns the name of t without its schema.
func (t *Table) short() string {
	if t.Stored == nil {
		return t.Name
	}
	return t.Stored.Short
}

// probe leaves out a table that cannot be read, unless it was asked for.
func (s *Source) probe(ctx context.Context) error {
	errs, warnings := make([]error, len(s.tables)), make([][]diag.Message, len(s.tables))
	parallel.For(s.opts.Threads, len(s.tables), func(_, i int) {
		t := s.tables[i]
		if errs[i] = ctx.Err(); errs[i] != nil {
			return
		} else if t.Stored == nil {
			t.Sheet, warnings[i], errs[i] = readAll(s.open(ctx, t))
		} else {
			first := *t.Stored
			first.From = fmt.Sprintf("(SELECT * FROM %s AS t LIMIT %d)", first.From, probeRows+1)
			t.Sheet, _, errs[i] = readAll(first.Open(ctx, first.Select()+first.Repeatable()))
		}
		if errs[i] == nil {
			if t.Rows = t.Sheet.Rows(); t.Stored != nil && t.Rows > probeRows {
				t.Rows++ // until it is counted, it is just more than was read
			}
		}
	})
	for i, t := range s.tables {
		if errs[i] != nil && (t.named || t == s.Target || ctx.Err() != nil) {
			return errs[i]
		} else if errs[i] != nil {
			s.warn("the table %q is left out: %v", t.Name, errs[i])
		}
		s.warnings = append(s.warnings, warnings[i]...)
	}
	s.tables = slices.DeleteFunc(s.tables, func(t *Table) bool { return t.Sheet == nil })
	return nil
}

// isCopy reports whether t holds more rows of the same sort as the target table, as one of test rows does.
func (s *Source) isCopy(t *Table) bool {
	others := func(t *Table) []string {
		return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(t.Sheet.Names), func(name string) bool { return name == s.Column })))
	}
	own := others(s.Target)
	if t == s.Target || !slices.Equal(others(t), own) || len(own) < 2 && len(t.Sheet.Names) != len(s.Target.Sheet.Names) {
		return false
	}
	if t.named {
		s.warn("%q has the same columns as %q, so it is left out: a join to it could reach the answers of other rows", t.Name, s.Target.Name)
	}
	return true
}

// columnNamed finds a column of the target table, or one that is given as TABLE.COLUMN.
func (s *Source) columnNamed(name string) (*Table, string, error) {
	i, err := s.Target.Sheet.Find(name)
	if err == nil && !strings.Contains(name, ".") || err == nil && strings.Contains(s.Target.Sheet.Names[i], ".") {
		return s.Target, s.Target.Sheet.Names[i], nil
	}
	// A rule calls a column by the whole path to it, so what comes before the table is passed over.
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, ".") {
		for _, t := range s.tables {
			if n := len(t.short()) + 1; len(rest) > n && strings.EqualFold(rest[:n], t.short()+".") {
				if i, err = t.Sheet.Find(rest[n:]); err == nil {
					return t, t.Sheet.Names[i], nil
				}
			}
		}
	}
	return nil, "", cmp.Or(err, s.fail("no column is named %q", name))
}

// barred reports whether a column may not be joined on. A join on the target column would give it away.
func (s *Source) barred(t *Table, column string) bool {
	return t == s.Target && column == s.Column || t != s.Target && slices.Contains(s.ignored[t], column)
}

func (s *Source) declareJoins() {
	for _, t := range s.tables {
		if t.Stored == nil {
			continue
		}
		for _, key := range t.Stored.ForeignKeys {
			usable := s.table(key.Table) != nil
			spell := func(t *Table, columns []string) (names []string) {
				for _, column := range columns {
					i, err := t.Sheet.Find(column)
					names, usable = append(names, t.Sheet.Names[i]), usable && err == nil && !s.barred(t, t.Sheet.Names[i])
				}
				return names
			}
			if !usable {
				continue
			}
			if j := (Join{t.Name, key.Table, spell(t, key.Columns), spell(s.table(key.Table), key.ToColumns), "declared"}); usable {
				s.Joins = append(s.Joins, j)
			}
		}
	}
}

// giveJoins reads the user's joins. The columns of a composite key are paired one by one, between commas.
func (s *Source) giveJoins() error {
	for _, text := range s.opts.Joins {
		j, pairs := Join{By: "given"}, []string{text}
		if strings.Count(text, "=") > 1 {
			pairs = strings.Split(text, ",")
		}
		for _, pair := range pairs {
			left, right, ok := strings.Cut(pair, "=")
			if !ok {
				return fmt.Errorf("--join takes TABLE.COLUMN=TABLE.COLUMN, not %q", text)
			}
			from, fromColumn, err := s.columnNamed(strings.TrimSpace(left))
			to, toColumn, other := s.columnNamed(strings.TrimSpace(right))
			switch {
			case cmp.Or(err, other) != nil:
				return cmp.Or(err, other)
			case from == to || j.From != "" && (j.From != from.Name || j.To != to.Name):
				return fmt.Errorf("--join %s must be from one table to one other; a table that is joined to itself could reach the answers of other rows", text)
			case s.barred(from, fromColumn) || s.barred(to, toColumn):
				return fmt.Errorf("--join %s is on the target column, or on one that is ignored", text)
			}
			j = Join{from.Name, to.Name, append(j.FromColumns, fromColumn), append(j.ToColumns, toColumn), j.By}
		}
		s.Joins = append(slices.DeleteFunc(s.Joins, func(old Join) bool {
			return old.By != j.By && (old.From == j.From && slices.Equal(old.FromColumns, j.FromColumns) ||
				old.From == j.To && old.To == j.From && slices.Equal(old.FromColumns, j.ToColumns))
		}), j)
	}
	return nil
}

// linksFrom returns the ways out of a table, along each join and against it, and about how many rows each leads to.
func (s *Source) linksFrom(from *Table) map[*relate.Link]float64 {
	fans := map[*relate.Link]float64{}
	for _, j := range s.Joins {
		link := &relate.Link{From: j.From, To: j.To, FromColumns: j.FromColumns, ToColumns: j.ToColumns}
		if j.To == from.Name {
			link = &relate.Link{From: j.To, To: j.From, FromColumns: j.ToColumns, ToColumns: j.FromColumns}
		}
		to := s.table(link.To)
		if link.From != from.Name || to == from || to == s.Target {
			continue
		}
		keyOf, keys, filled := relate.Keys(to.Sheet, link.ToColumns), map[string]struct{}{}, 0
		for row := range to.Sheet.Rows() {
			if key := keyOf(row); key != "" {
				keys[key], filled = struct{}{}, filled+1
			}
		}
		fans[link], link.Many = float64(filled)/float64(max(1, len(keys))), len(keys) < filled
		if !to.Whole() && j.To == from.Name {
			fans[link], link.Many = max(fans[link], float64(to.Rows)/float64(max(1, from.Rows))), true
		}
		link.Name, s.links = to.short(), append(s.links, link)
	}
	for link := range fans {
		for other := range fans {
			if other != link && s.table(other.To).short() == s.table(link.To).short() {
				columns := link.ToColumns
				if slices.Equal(columns, other.ToColumns) {
					columns = link.FromColumns
				}
				link.Name = link.To + " by " + strings.Join(columns, " and ")
			}
		}
	}
	return fans
}

// findPaths walks outward from the target table, the shortest paths first.
func (s *Source) findPaths() {
	type walk struct {
		path []*relate.Link
		many int
		fan  float64
	}
	largest := slices.MaxFunc(s.tables, func(a, b *Table) int { return a.Rows - b.Rows }).Rows
	fans, left, skipped := map[*relate.Link]float64{}, map[*Table]bool{}, map[string]bool{}
	s.Reach = map[*Table]float64{}
	for queue := []walk{{fan: 1}}; len(queue) > 0; queue = queue[1:] {
		w, at := queue[0], s.Target
		if w.path != nil {
			at = s.table(w.path[len(w.path)-1].To)
		}
		if !left[at] {
			left[at] = true
			maps.Copy(fans, s.linksFrom(at))
		}
		for _, link := range s.links {
			next, to := walk{append(slices.Clip(w.path), link), w.many, w.fan * fans[link]}, s.table(link.To)
			if link.Many {
				next.many++
			}
			switch {
			case link.From != at.Name || len(next.path) > maxLinks || next.many > maxMany:
			case slices.ContainsFunc(w.path, func(earlier *relate.Link) bool { return earlier.To == link.To }):
			case len(s.Paths) == maxPaths || w.path != nil && next.fan*float64(s.Target.Rows) > float64(max(leastJoined, joinedFactor*largest)):
				skipped[link.To] = true
			default:
				if !slices.Contains(s.Reached, to) {
					s.Reached = append(s.Reached, to)
				}
				s.Paths, queue, s.Reach[to] = append(s.Paths, next.path), append(queue, next), s.Reach[to]+next.fan
			}
		}
	}
	maps.DeleteFunc(skipped, func(name string, _ bool) bool { return slices.Contains(s.Reached, s.table(name)) })
	if len(skipped) > 0 {
		s.warn("the way to %s is not followed: it joins too many rows, or comes after %d others", table.Some(slices.Sorted(maps.Keys(skipped)), 5), maxPaths)
	}
	s.links = slices.DeleteFunc(s.links, func(link *relate.Link) bool {
		return !slices.ContainsFunc(s.Paths, func(path []*relate.Link) bool { return path[len(path)-1] == link })
	})
}

// Unreached names the tables that are not on any path.
func (s *Source) Unreached() []string {
	return namesOf(slices.DeleteFunc(slices.Clone(s.tables), func(t *Table) bool { return t == s.Target || slices.Contains(s.Reached, t) }))
}

// ReadWhole reads the rest of some tables.
func (s *Source) ReadWhole(ctx context.Context, tables ...*Table) error {
	errs := make([]error, len(tables))
	parallel.For(s.opts.Threads, len(tables), func(_, i int) {
		if t := tables[i]; !t.Whole() {
			if t.Sheet, _, errs[i] = readAll(s.open(ctx, t)); errs[i] == nil {
				t.Rows = t.Sheet.Rows()
			}
		}
	})
	return cmp.Or(errs...)
}
