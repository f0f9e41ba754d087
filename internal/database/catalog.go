package database

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// Table is a table or a view. Columns that have no form as text are left out.
type Table struct {
	sqltext.Table
	// Name is as a person would type it: with its schema, if that was asked for by name. Short never has it.
	Name, Short string
	ForeignKeys []ForeignKey
	db          *DB
}

// ForeignKey is a declared reference to a table of the same schema.
type ForeignKey struct {
	Table              string
	Columns, ToColumns []string
}

// Tables lists those of a schema, or of the default one if that is empty.
func (db *DB) Tables(ctx context.Context, schema []string) ([]*Table, error) {
	if tables, ok := db.schemas[db.Join(schema...)]; ok {
		return tables, nil
	}
	var tables []*Table
	named := map[string]*Table{}
	err := db.Each(ctx, db.engine.columns(schema), func(row []string) error {
		if parts := append(slices.Clip(schema), row[0]); named[row[0]] == nil {
			named[row[0]] = &Table{Table: sqltext.Table{From: db.Name(parts...)}, Name: db.Join(parts...), Short: row[0], db: db}
			tables = append(tables, named[row[0]])
		}
		if storage, readable := db.engine.storage(strings.ToLower(row[2])); readable {
			named[row[0]].Columns = append(named[row[0]].Columns, sqltext.Column{Name: row[1], Storage: storage})
		}
		return nil
	})
	if sql := db.engine.foreignKeys(schema); err == nil && sql != "" {
		var last []string
		err = db.Each(ctx, sql, func(row []string) error {
			if from, to := named[row[0]], named[row[3]]; from != nil && to != nil {
				if last == nil || !slices.Equal(last[:2], row[:2]) {
					from.ForeignKeys = append(from.ForeignKeys, ForeignKey{Table: to.Name})
				}
				key := &from.ForeignKeys[len(from.ForeignKeys)-1]
				key.Columns, key.ToColumns, last = append(key.Columns, row[2]), append(key.ToColumns, row[4]), row
			}
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	tables = slices.DeleteFunc(tables, func(t *Table) bool { return t.Columns == nil })
	db.schemas[db.Join(schema...)] = tables
	return tables, nil
}

// Where returns the rows of t that meet a condition, which has passed sqltext.Condition.
func (t *Table) Where(condition string) *Table {
	some := *t
	some.From = "(SELECT * FROM " + t.From + " AS " + t.db.Name(t.Short) + " WHERE " + condition + ")"
	return &some
}

// Only returns t with just the named columns.
func (t *Table) Only(names []string) (*Table, error) {
	some := *t
	some.Columns = nil
	for _, name := range names {
		c, err := t.Column(name)
		if err != nil {
			return nil, fmt.Errorf("the model needs a column that is not in %q: %w", t.Name, err)
		}
		some.Columns = append(some.Columns, c)
	}
	return &some, nil
}

// Header returns the names of the columns.
func (t *Table) Header() (names []string) {
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	return names
}

// Items returns the expressions that select the columns, where the table is called t.
func (t *Table) Items() (items []string) {
	for _, c := range t.Columns {
		items = append(items, t.db.engine.item("t."+t.db.Name(c.Name), c.Storage))
	}
	return items
}

// Select returns the query for every row.
func (t *Table) Select() string {
	return "SELECT " + strings.Join(t.Items(), ", ") + " FROM " + t.From + " AS t"
}

// Repeatable returns what must follow a query for the columns of t, if its rows are to come in the same order each time.
func (t *Table) Repeatable() string {
	if t.db.Dialect != sqltext.Trino {
		return ""
	}
	places := make([]string, len(t.Columns))
	for i := range places {
		places[i] = strconv.Itoa(i + 1)
	}
	return " ORDER BY " + strings.Join(places, ", ")
}

// Open reads the answer to a query that gives the columns of t, and then any extra ones.
func (t *Table) Open(ctx context.Context, sql string, extra ...string) (*table.Reader, error) {
	records, err := t.db.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	return table.FromRecords(t.Name, append(t.Header(), extra...), records), nil
}

// Count returns the number of rows.
func (t *Table) Count(ctx context.Context) (n int, err error) {
	err = t.db.Each(ctx, "SELECT count(*) FROM "+t.From+" AS t", func(row []string) (err error) {
		n, err = strconv.Atoi(row[0])
		return err
	})
	return n, err
}

// maxListBytes keeps a query well within Trino's default limit of a million characters.
const maxListBytes = 400_000

// Fetch visits the rows that have one of these keys in a column. A key is as relate.Key gives it.
func (t *Table) Fetch(ctx context.Context, column string, keys []string, visit func(row []string) error) error {
	c, err := t.Column(column)
	if err != nil {
		return err
	}
	x := "t." + t.db.Name(c.Name)
	if c.Storage != sqltext.Integer {
		x = t.db.Key(x, c.Storage)
	}
	for len(keys) > 0 {
		var list []string
		for size := 0; len(keys) > 0 && size < maxListBytes; keys = keys[1:] {
			if n, ok := relate.WholeKey(keys[0]); c.Storage != sqltext.Integer {
				list = append(list, t.db.Text(keys[0]))
			} else if ok {
				list = append(list, strconv.FormatInt(n, 10))
			}
			size += len(keys[0]) + 4
		}
		if list != nil {
			if err := t.db.Each(ctx, t.Select()+" WHERE "+x+" IN ("+strings.Join(list, ",")+")"+t.Repeatable(), visit); err != nil {
				return err
			}
		}
	}
	return nil
}
