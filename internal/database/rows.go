package database

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/educe-ilp/educe/internal/table"
)

// sqlRows are the rows of a driver for database/sql. Closing them closes their database.
type sqlRows struct {
	db           *sql.DB
	rows         *sql.Rows
	values, into []any
	cells        [][]byte
}

func querySQL(ctx context.Context, db *sql.DB, query string) (table.Records, error) {
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		db.Close()
		return nil, err
	}
	return &sqlRows{db: db, rows: rows}, nil
}

func (r *sqlRows) Next() ([][]byte, error) {
	if !r.rows.Next() {
		return nil, cmp.Or(r.rows.Err(), io.EOF)
	}
	if r.values == nil {
		names, err := r.rows.Columns()
		if err != nil {
			return nil, err
		}
		r.values, r.cells = make([]any, len(names)), make([][]byte, len(names))
		for i := range r.values {
			r.into = append(r.into, &r.values[i])
		}
	}
	if err := r.rows.Scan(r.into...); err != nil {
		return nil, err
	}
	for i, value := range r.values {
		cell := r.cells[i][:0]
		switch v := value.(type) {
		case nil:
		case string:
			cell = append(cell, v...)
		case []byte:
			cell = append(cell, v...)
		case int64:
			cell = strconv.AppendInt(cell, v, 10)
		case float64:
			if !math.IsNaN(v) {
				cell = append(cell, table.FormatNumber(v)...)
			}
		default:
			cell = fmt.Append(cell, v)
		}
		r.cells[i] = cell
	}
	return r.cells, nil
}

func (r *sqlRows) Close() error { return cmp.Or(r.rows.Close(), r.db.Close()) }
