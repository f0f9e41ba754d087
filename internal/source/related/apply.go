package related

import (
	"context"
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// needed finds the table that a model calls n.Table. Among files, one of another name will do if it alone has the columns.
func (s *Source) needed(ctx context.Context, n *relate.Need, all relate.Needs) (*Table, error) {
	t, err := s.find(ctx, n.Table)
	if s.DB != nil || err == nil && t != s.Target {
		return t, err
	}
	fitting := slices.DeleteFunc(slices.Clone(s.tables), func(t *Table) bool {
		if t == s.Target || slices.ContainsFunc(all, func(other *relate.Need) bool { return other.Table == t.Name }) {
			return true
		}
		r, err := s.open(ctx, t)
		if err != nil {
			return true
		}
		defer r.Close()
		return slices.ContainsFunc(n.Columns(), func(name string) bool { _, err := table.Find(r.Names, name); return err != nil })
	})
	if len(fitting) != 1 {
		return nil, Missing(n)
	}
	return fitting[0], nil
}

// Missing says that a related table was not given.
func Missing(n *relate.Need) error {
	return fmt.Errorf("the model also reads the table %q, with the columns %s; name its file with --related", n.Table, table.Some(n.Columns(), 20))
}

// Data reads what some features need of the related tables.
func (s *Source) Data(ctx context.Context, needs relate.Needs) (relate.Data, []diag.Message, error) {
	data := relate.Data{}
	var warnings []diag.Message
	for _, n := range needs[1:] {
		t, err := s.needed(ctx, n, needs)
		if err == nil && t.Stored != nil {
			t.Stored, err = t.Stored.Only(n.Columns())
		}
		if err != nil {
			return nil, nil, err
		}
		sheet, passed, err := readAll(s.open(ctx, t))
		if err != nil {
			return nil, nil, err
		}
		rows, odd, err := n.Read(sheet, s.opts.Styles)
		if err != nil {
			return nil, nil, err
		}
		data[n.Table], warnings = rows, slices.Concat(warnings, passed, odd)
	}
	return data, warnings, nil
}

// Heavy reports whether the target table and those that are needed have more than limit rows, and are in a database.
func (s *Source) Heavy(ctx context.Context, needs relate.Needs, limit int) (bool, error) {
	if s.DB == nil {
		return false, nil
	}
	rows, err := s.Target.Stored.Count(ctx)
	for i := 1; i < len(needs) && err == nil && rows <= limit; i++ {
		var t *Table
		if t, err = s.find(ctx, needs[i].Table); err == nil {
			var more int
			more, err = t.Stored.Count(ctx)
			rows += more
		}
	}
	return rows > limit, err
}

// Query starts a query over the target table of a database.
func (s *Source) Query(ctx context.Context) *sqltext.Query {
	return s.DB.NewQuery(s.Target.Stored.Table, func(name string) (sqltext.Table, error) {
		t, err := s.find(ctx, name)
		if err != nil {
			return sqltext.Table{}, err
		}
		return t.Stored.Table, nil
	})
}

// OpenDerived starts to read the target table of a database, with the derived fields of a schema after its own columns.
func (s *Source) OpenDerived(ctx context.Context, schema table.Schema) (*table.Reader, error) {
	q := s.Query(ctx)
	items, names := s.Target.Stored.Items(), []string(nil)
	for _, f := range schema {
		if f.Derived != nil {
			items, names = append(items, q.Derived(&f)), append(names, f.Name)
		}
	}
	sql, err := q.Select(items...)
	if err != nil {
		return nil, err
	}
	return s.Target.Stored.Open(ctx, sql, names...)
}
