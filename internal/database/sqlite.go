package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"modernc.org/sqlite"

	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// sqliteFile is the address that opens a file for reading only.
type sqliteFile string

var registerLot sync.Once

func newSQLite(path string) (sqliteFile, error) {
	registerLot.Do(func() {
		sqlite.MustRegisterDeterministicScalarFunction("educe_lot", 2, func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			text, _ := args[0].(string)
			seed, _ := args[1].(int64)
			h := fnv.New64a()
			h.Write([]byte(text))
			return int64(rand.NewPCG(h.Sum64(), uint64(seed)).Uint64() % Lots), nil
		})
	})
	absolute, err := filepath.Abs(path)
	settings := url.Values{"mode": {"ro"}, "_pragma": {"busy_timeout(10000)", "query_only(ON)"}}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/"), RawQuery: settings.Encode()}
	return sqliteFile(address.String()), err
}

func (f sqliteFile) query(ctx context.Context, query string) (table.Records, error) {
	db, err := sql.Open("sqlite", string(f))
	if err != nil {
		return nil, err
	}
	return querySQL(ctx, db, query)
}

func (sqliteFile) refused(error) bool { return true }

func (sqliteFile) columns([]string) string {
	return `SELECT t.name, c.name, c.type FROM pragma_table_list AS t, pragma_table_xinfo(t.name) AS c
		WHERE t.type IN ('table', 'view') AND t.ncol > 0 AND t.name NOT GLOB 'sqlite_*' ORDER BY t.name, c.cid`
}

// A key that names no column refers to the primary key.
func (sqliteFile) foreignKeys([]string) string {
	return `SELECT t.name, k.id, k."from", p.name, coalesce(k."to", (SELECT name FROM pragma_table_info(p.name) WHERE pk = k.seq + 1))
		FROM sqlite_schema AS t, pragma_foreign_key_list(t.name) AS k, sqlite_schema AS p
		WHERE t.type = 'table' AND p.type = 'table' AND p.name = k."table" COLLATE NOCASE ORDER BY t.name, k.id, k.seq`
}

func (sqliteFile) storage(typeName string) (sqltext.Storage, bool) {
	if strings.Contains(typeName, "int") {
		return sqltext.Integer, true
	}
	return 0, typeName != "blob"
}

// The plus sign changes no value, but keeps the driver from rewriting dates.
func (sqliteFile) item(column string, _ sqltext.Storage) string { return "+" + column }

func (sqliteFile) lot(text string, seed uint32) string {
	if text == "" {
		return fmt.Sprintf("(random() & %d)", Lots-1)
	}
	return fmt.Sprintf("educe_lot(%s, %d)", text, seed)
}

// Filter returns the rows of a sheet that meet a condition in SQLite's SQL, which
// calls the table name. Cells that look like numbers are numbers there, and blank ones are NULL.
func Filter(ctx context.Context, name string, sheet *table.Sheet, condition string) (kept [][]string, err error) {
	const d = sqltext.SQLite
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback()
	var used []int
	definitions, slots := []string{`"educe row"`}, "?"
	for i, column := range sheet.Names {
		if strings.Contains(strings.ToLower(condition), strings.ToLower(strings.ReplaceAll(column, `"`, `""`))) {
			used, definitions, slots = append(used, i), append(definitions, d.Name(column)+" NUMERIC"), slots+", nullif(trim(?), '')"
		}
	}
	if _, err := tx.ExecContext(ctx, "CREATE TABLE "+d.Name(name)+" ("+strings.Join(definitions, ", ")+")"); err != nil {
		return nil, err
	}
	insert, err := tx.PrepareContext(ctx, "INSERT INTO "+d.Name(name)+" VALUES ("+slots+")")
	for row := 0; err == nil && row < sheet.Rows(); row++ {
		values := []any{row}
		for _, i := range used {
			values = append(values, sheet.Columns[i].At(row))
		}
		_, err = insert.Exec(values...)
	}
	var list string
	if err == nil {
		err = tx.QueryRowContext(ctx, `SELECT coalesce(group_concat("educe row", ' '), '') FROM `+d.Name(name)+" WHERE "+condition).Scan(&list)
	}
	for number := range strings.FieldsSeq(list) {
		row, _ := strconv.Atoi(number)
		kept = append(kept, sheet.Row(nil, row))
	}
	return kept, err
}
