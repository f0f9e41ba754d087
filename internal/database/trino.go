package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/trinodb/trino-go-client/trino"

	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

type trinoServer struct{ *trino.Config }

// newTrino reads trino://USER@HOST:PORT/CATALOG/SCHEMA. It uses TLS on port 443, with any secret, or if ssl=true.
func newTrino(address *url.URL) (engine, error) {
	options := address.Query()
	user := cmp.Or(address.User.Username(), "educe")
	password, _ := address.User.Password()
	address.Scheme, address.User = "http", url.User(user)
	if password = cmp.Or(password, os.Getenv("TRINO_PASSWORD")); password != "" {
		address.User = url.UserPassword(user, password)
	}
	if password != "" || address.Port() == "443" || options.Has("accessToken") || strings.EqualFold(options.Get("ssl"), "true") {
		address.Scheme = "https"
	} else if address.Port() == "" {
		address.Host += ":8080"
	}
	config, err := trino.ParseDSN(address.String())
	if err != nil {
		return nil, err
	} else if config.Catalog == "" || address.Hostname() == "" {
		return nil, errors.New("name the server and the catalog, as in trino://USER@HOST:PORT/CATALOG/SCHEMA")
	}
	config.Source, config.TimeZone = cmp.Or(config.Source, "educe"), cmp.Or(config.TimeZone, "UTC")
	config.RequestRetryTimeout = cmp.Or(config.RequestRetryTimeout, new(patience))
	return trinoServer{config}, nil
}

func (t trinoServer) query(ctx context.Context, query string) (table.Records, error) {
	connector, err := trino.NewConnector(t.Config)
	if err != nil {
		return nil, err
	}
	return querySQL(ctx, sql.OpenDB(connector), query)
}

func (trinoServer) refused(err error) bool {
	_, ok := errors.AsType[*trino.ErrTrino](err)
	return ok
}

func (t trinoServer) columns(schema []string) string {
	const d = sqltext.Trino
	catalog, name := t.Catalog, t.Schema
	if n := len(schema); n > 1 {
		catalog, name = schema[0], d.Join(schema[1:]...)
	} else if n == 1 {
		name = schema[0]
	}
	return "SELECT table_name, column_name, data_type FROM " + d.Name(catalog, "information_schema", "columns") +
		" WHERE table_schema = " + d.Text(strings.ToLower(name)) + " ORDER BY table_name, ordinal_position"
}

func (trinoServer) foreignKeys([]string) string { return "" }

func (trinoServer) storage(typeName string) (sqltext.Storage, bool) {
	switch base, _, _ := strings.Cut(typeName, "("); base {
	case "tinyint", "smallint", "integer", "bigint":
		return sqltext.Integer, true
	case "double":
		return sqltext.Fraction, true
	case "varchar":
		return sqltext.Text, true
	case "date":
		return sqltext.Day, true
	case "timestamp":
		if !strings.HasSuffix(typeName, "zone") {
			return sqltext.Moment, true
		}
		return 0, true
	case "boolean", "real", "decimal", "char", "time", "uuid", "ipaddress":
		return 0, true
	}
	return 0, false
}

func (trinoServer) item(column string, storage sqltext.Storage) string {
	if storage == sqltext.Integer || storage == sqltext.Fraction || storage == sqltext.Text {
		return column
	}
	return sqltext.Trino.AsText(column)
}

func (trinoServer) lot(text string, seed uint32) string {
	if text == "" {
		return fmt.Sprintf("random(%d)", Lots)
	}
	return fmt.Sprintf("bitwise_and(from_big_endian_64(xxhash64(to_utf8(concat('%d ', %s)))), %d)", seed, text, Lots-1)
}
