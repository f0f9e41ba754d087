package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"

	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// postgres uses only the lowest layer of pgx, which gives values as text and adds nothing to start-up.
type postgres struct{ *pgconn.Config }

// patience is how long a server has to accept a connection, or to end a query that was cancelled.
const patience = 10 * time.Second

func newPostgres(address string) (engine, error) {
	config, err := pgconn.ParseConfig(address)
	if err != nil { // whose text would repeat the address
		return nil, fmt.Errorf("this address cannot be used: %w", cmp.Or(errors.Unwrap(err), errors.New("check its options")))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, patience)
	config.RuntimeParams["application_name"] = cmp.Or(config.RuntimeParams["application_name"], "educe")
	config.RuntimeParams["client_encoding"] = "UTF8"
	config.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: patience}
	}
	return postgres{config}, nil
}

type postgresRows struct {
	conn   *pgconn.PgConn
	result *pgconn.ResultReader
	cancel context.CancelFunc
}

func (p postgres) query(ctx context.Context, sql string) (table.Records, error) {
	conn, err := pgconn.ConnectConfig(ctx, p.Config)
	if err != nil {
		return nil, err
	}
	const begin = `BEGIN READ ONLY; SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 1; SET LOCAL synchronize_seqscans = off`
	if err := conn.Exec(ctx, begin).Close(); err != nil {
		conn.Close(ctx)
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	return postgresRows{conn, conn.ExecParams(ctx, sql, nil, nil, nil, nil), cancel}, nil // which takes only one statement
}

func (r postgresRows) Next() ([][]byte, error) {
	if r.result.NextRow() {
		return r.result.Values(), nil
	}
	_, err := r.result.Close()
	return nil, cmp.Or(err, io.EOF)
}

// Close cancels the query if it is still running.
func (r postgresRows) Close() error {
	r.cancel()
	r.result.Close()
	return r.conn.Close(context.Background())
}

func (postgres) refused(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.SeverityUnlocalized == "ERROR"
}

// inSchema is the condition that the table c is in a schema, or else on the search path.
func (postgres) inSchema(schema []string) string {
	if len(schema) == 0 {
		return "pg_table_is_visible(c.oid) AND c.relnamespace NOT IN ('pg_catalog'::regnamespace, 'information_schema'::regnamespace)"
	}
	return "c.relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = " + sqltext.Postgres.Text(strings.Join(schema, ".")) + ")"
}

func (p postgres) columns(schema []string) string {
	return `SELECT c.relname, a.attname, format_type(a.atttypid, NULL) FROM pg_class AS c JOIN pg_attribute AS a ON a.attrelid = c.oid
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT c.relispartition AND c.relispopulated AND a.attnum > 0 AND NOT a.attisdropped
		AND has_column_privilege(c.oid, a.attnum, 'SELECT') AND ` + p.inSchema(schema) + ` ORDER BY c.relname, a.attnum`
}

func (p postgres) foreignKeys(schema []string) string {
	return `SELECT c.relname, k.oid, a.attname, p.relname, b.attname
		FROM pg_constraint AS k JOIN pg_class AS c ON c.oid = k.conrelid JOIN pg_class AS p ON p.oid = k.confrelid AND p.relnamespace = c.relnamespace
		CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY AS pair(own, other, place)
		JOIN pg_attribute AS a ON a.attrelid = c.oid AND a.attnum = pair.own JOIN pg_attribute AS b ON b.attrelid = p.oid AND b.attnum = pair.other
		WHERE k.contype = 'f' AND ` + p.inSchema(schema) + ` ORDER BY c.relname, k.conname, pair.place`
}

func (postgres) storage(typeName string) (sqltext.Storage, bool) {
	switch typeName {
	case "smallint", "integer", "bigint":
		return sqltext.Integer, true
	case "double precision", "numeric":
		return sqltext.Fraction, true
	case "text", "character varying":
		return sqltext.Text, true
	case "date":
		return sqltext.Day, true
	case "timestamp without time zone":
		return sqltext.Moment, true
	}
	return 0, typeName != "bytea"
}

func (postgres) item(column string, storage sqltext.Storage) string {
	if storage == 0 {
		return sqltext.Postgres.AsText(column)
	}
	return column
}

func (postgres) lot(text string, seed uint32) string {
	if text == "" {
		return fmt.Sprintf("random() * %d", Lots)
	}
	return fmt.Sprintf("(hashtextextended(%s, %d) & %d)", text, seed, Lots-1)
}
