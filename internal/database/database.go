// Package database reads from SQLite, PostgreSQL and Trino. It never writes, and
// each query has a connection of its own, so there is nothing to close but its rows.
package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// DB is a database. Its messages hold no password.
type DB struct {
	sqltext.Dialect
	// Label is its path, or its address with no secret in it.
	Label string

	engine  engine
	secrets []string
	schemas map[string][]*Table
}

// engine is what differs between databases, their SQL aside.
type engine interface {
	// query gives every value as text, and NULL as an empty cell.
	query(ctx context.Context, sql string) (table.Records, error)
	// refused reports whether the server itself gave this error, and so is still there.
	refused(err error) bool
	// columns returns the query for the table, name and type of each column in a schema, in order.
	columns(schema []string) string
	// foreignKeys returns the query for the table, key number, column, and referenced table and column, or "".
	foreignKeys(schema []string) string
	// storage tells what a type is, and whether its values can be read as text.
	storage(typeName string) (sqltext.Storage, bool)
	// item gives the expression that selects a column.
	item(column string, storage sqltext.Storage) string
	// lot gives a whole number below Lots: a hash of some text, or with no text a random one.
	lot(text string, seed uint32) string
}

// IsAddress reports whether a source is named by a scheme, as a server is.
func IsAddress(source string) bool {
	scheme, _, ok := strings.Cut(source, "://")
	return ok && scheme != "" && !strings.ContainsAny(scheme, `/\`)
}

// IsSQLite reports whether a file starts as an SQLite database does.
func IsSQLite(path string) bool {
	const mark = "SQLite format 3\x00"
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return false
	}
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, len(mark))
	_, err = io.ReadFull(f, start)
	return err == nil && string(start) == mark
}

// Open checks the form of an address, or takes the path of an SQLite file. It does not connect.
func Open(source string) (*DB, error) {
	db := &DB{Label: source, schemas: map[string][]*Table{}}
	if !IsAddress(source) {
		engine, err := newSQLite(source)
		db.Dialect, db.engine = sqltext.SQLite, engine
		return db, err
	}
	db.Label = Redact(source)
	place := diag.Place{File: db.Label}
	address, err := url.Parse(source)
	// With a slash in the password, its start would be taken for a port and its end for the database.
	if err != nil || strings.Contains(address.Path+address.Fragment, "@") || address.User == nil && address.Path == "" && strings.Contains(source, "@") {
		return nil, diag.At(place, "this address is not well formed; write special characters in a password as %%40 for @, %%2F for /, %%23 for # and so on")
	}
	if password, _ := address.User.Password(); password != "" {
		db.secrets = append(db.secrets, password)
	}
	for name, values := range address.Query() {
		if name = strings.ToLower(name); strings.Contains(name, "password") || strings.Contains(name, "token") || strings.Contains(name, "credential") {
			db.secrets = append(db.secrets, values...)
		}
	}
	switch address.Scheme {
	case "postgres", "postgresql":
		db.Dialect = sqltext.Postgres
		db.engine, err = newPostgres(source)
	case "trino":
		db.Dialect = sqltext.Trino
		db.engine, err = newTrino(address)
	default:
		return nil, diag.At(place, "educe reads postgres:// and trino:// addresses, and SQLite files by their path")
	}
	if err != nil {
		return nil, diag.At(place, "%s", db.scrub(err))
	}
	return db, nil
}

// Redact takes the password and the options out of an address, even one that is not well formed.
func Redact(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	user := ""
	if at := strings.LastIndexByte(rest, '@'); at >= 0 {
		if before, _, isOption := strings.Cut(rest[:at], "?"); isOption && strings.Contains(before, "/") {
			return Redact(scheme + "://" + before)
		}
		user, _, _ = strings.Cut(rest[:at], ":")
		user, _, _ = strings.Cut(user, "?")
		user, rest = user+"@", rest[at+1:]
	}
	rest, _, _ = strings.Cut(rest, "?")
	return scheme + "://" + user + rest
}

// scrub gives an error on one line, without secrets.
func (db *DB) scrub(err error) string {
	text := err.Error()
	for _, secret := range db.secrets {
		if secret != "" {
			text = strings.NewReplacer(secret, "***", url.QueryEscape(secret), "***").Replace(text)
		}
	}
	return strings.Join(strings.Fields(text), " ")
}

// explain says what became of a query.
func (db *DB) explain(ctx context.Context, err error) error {
	place := diag.Place{File: db.Label}
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return diag.At(place, "the time ran out, and the query was cancelled")
	case ctx.Err() != nil:
		return diag.At(place, "interrupted; the query was cancelled")
	case db.engine.refused(err):
		return diag.At(place, "the database says: %s", db.scrub(err))
	case len(db.schemas) == 0:
		return diag.At(place, "cannot connect: %s", db.scrub(err))
	}
	return diag.At(place, "the connection was lost during a query: %s", db.scrub(err))
}

// Query starts a query, which ends early if ctx does.
func (db *DB) Query(ctx context.Context, sql string) (table.Records, error) {
	records, err := db.engine.query(ctx, sql)
	if err != nil {
		return nil, db.explain(ctx, err)
	}
	return explained{records, db, ctx}, nil
}

type explained struct {
	table.Records
	db  *DB
	ctx context.Context
}

func (r explained) Next() ([][]byte, error) {
	cells, err := r.Records.Next()
	if err != nil && err != io.EOF {
		err = r.db.explain(r.ctx, err)
	}
	return cells, err
}

// Each calls visit with every row of a query, until that returns an error.
func (db *DB) Each(ctx context.Context, sql string, visit func(row []string) error) error {
	records, err := db.Query(ctx, sql)
	if err != nil {
		return err
	}
	defer records.Close()
	for {
		cells, err := records.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = string(cell)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// Lots is how many numbers Lot draws from.
const Lots = 1 << 30

// Lot gives the expression that draws a number for each row. It depends only on the seed and the text of key, unless that is "".
func (db *DB) Lot(key string, seed uint32) string {
	if key != "" {
		key = fmt.Sprintf("coalesce(%s, '')", key)
	}
	return db.engine.lot(key, seed)
}
