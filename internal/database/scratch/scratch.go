// Package scratch fills databases for tests and benchmarks. It is the only code that writes to one.
//
// The servers are those of scripts/postgres and scripts/trino, whose addresses
// are in EDUCE_POSTGRES and EDUCE_TRINO.
package scratch

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	_ "github.com/educe-ilp/educe/internal/database" // for its drivers
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/testkit"
)

// DB is an empty database, or an empty schema of a server.
type DB struct {
	sqltext.Dialect
	// Address reaches it as the default schema.
	Address string
	schema  string
}

// Variable names the environment variable that has the address of a server.
func Variable(d sqltext.Dialect) string { return "EDUCE_" + strings.ToUpper(string(d)) }

// New makes a file in a folder, or a schema in a server.
func New(d sqltext.Dialect, folder string) (*DB, error) {
	db := &DB{Dialect: d, schema: fmt.Sprintf("scratch_%x", rand.Uint64())}
	if d == sqltext.SQLite {
		db.Address = filepath.Join(folder, db.schema+".sqlite")
		return db, nil
	}
	address, err := url.Parse(os.Getenv(Variable(d)))
	if err != nil || address.Host == "" {
		return nil, fmt.Errorf("%s has no address; scripts/%s starts a server", Variable(d), d)
	}
	if d == sqltext.Postgres {
		address.RawQuery = "search_path=" + db.schema
	} else {
		address.Path = "/memory/" + db.schema
	}
	db.Address = address.String()
	return db, db.Exec("CREATE SCHEMA " + db.schema)
}

// For is New for a test. Without the server it skips the test, or fails it in CI.
func For(t testing.TB, d sqltext.Dialect) *DB {
	db, err := New(d, t.TempDir())
	if db == nil && !testkit.Required() {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := db.Drop(); err != nil {
			t.Error(err)
		}
	})
	return db
}

// Schema returns the name of the schema in a server.
func (db *DB) Schema() string { return db.schema }

// Drop removes the schema from a server.
func (db *DB) Drop() error {
	if db.Dialect == sqltext.SQLite {
		return nil
	}
	return db.Exec("DROP SCHEMA " + db.schema + " CASCADE")
}

// Exec runs statements in turn.
func (db *DB) Exec(statements ...string) error {
	ctx := context.Background()
	var run func(statement string) error
	if db.Dialect == sqltext.Postgres {
		conn, err := pgconn.Connect(ctx, db.Address)
		if err != nil {
			return err
		}
		defer conn.Close(ctx)
		run = func(statement string) error { return conn.Exec(ctx, statement).Close() }
	} else {
		address := strings.Replace(db.Address, "trino://", "http://", 1)
		if db.Dialect == sqltext.SQLite {
			address += "?_pragma=synchronous(OFF)"
		}
		conn, err := sql.Open(string(db.Dialect), address)
		if err != nil {
			return err
		}
		defer conn.Close()
		run = func(statement string) error { _, err := conn.Exec(statement); return err }
	}
	for _, statement := range statements {
		if err := run(statement); err != nil {
			return fmt.Errorf("%.200s: %w", statement, err)
		}
	}
	return nil
}
