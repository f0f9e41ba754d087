// Package related reads a target table with the tables around it: files, a folder or a database.
// It finds how they join, and makes a Task with the scope in which rules may look.
package related

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/source/tabular"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/table"
)

// Options say what to read. In a folder or a database, Target is TABLE.COLUMN. Ignore and
// Types take TABLE.COLUMN for a related table, and Ignore also takes a whole TABLE.
type Options struct {
	tabular.Options
	File table.Options
	// Tables are more files, or in a database the tables of other schemas.
	Tables []string
	// Table names the target table if Target does not. With neither, it is Learned, or else the only one.
	Table, Learned string
	// Joins are as TABLE.COLUMN=TABLE.COLUMN. Each replaces any other from the column on its left.
	Joins []string
	// AsOf has the column of the target table that dates each prediction, and TABLE.COLUMN for any that dates related rows.
	AsOf []string
	// Where is a condition in SQL on the rows of the target table.
	Where string
}

// Source is a target table and those around it.
type Source struct {
	// DB is nil if the tables are files.
	DB     *database.DB
	Target *Table
	// Column is the target column as the user named it, or "".
	Column string
	Files  []string

	opts   Options
	label  string
	tables []*Table // with Target
	survey
}

// Table is one table of a source.
type Table struct {
	Name string
	// Stored is nil for a file.
	Stored *database.Table
	path   string
	// named says that the user asked for it, so that a fault in it is an error.
	named bool

	// Sheet is all its rows or, after Survey of a database, perhaps only the first. Rows counts them all.
	Sheet *table.Sheet
	Rows  int
}

// Whole reports whether t.Sheet has every row.
func (t *Table) Whole() bool { return t.Sheet != nil && t.Sheet.Rows() == t.Rows }

// FilesIn returns the tables in a folder.
func FilesIn(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var paths []string
	for _, e := range entries {
		if name := e.Name(); !e.IsDir() && table.IsFile(name) && name[0] != '.' && name[0] != '~' { // as editors name their locks
			paths = append(paths, filepath.Join(folder, name))
		}
	}
	return paths
}

// Open lists the tables of a source, and finds the target among them. It reads no rows.
func Open(ctx context.Context, source string, opts Options) (s *Source, err error) {
	s = &Source{opts: opts, label: source, Column: opts.Target}
	if opts.Where != "" {
		if s.opts.Where, err = sqltext.Condition(opts.Where); err != nil {
			return nil, err
		}
	}
	if database.IsAddress(source) || database.IsSQLite(source) {
		err = s.openDatabase(ctx, source)
	} else {
		err = s.openFiles(ctx, source)
	}
	return s, err
}

func (s *Source) openFiles(ctx context.Context, source string) error {
	paths := []string{source}
	info, err := os.Stat(source)
	isFolder := err == nil && info.IsDir()
	if isFolder {
		paths = FilesIn(source)
	}
	for i, path := range slices.Concat(paths, s.opts.Tables) {
		t := &Table{Name: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), path: path, named: i >= len(paths) || !isFolder}
		if other := s.table(t.Name); other != nil && filepath.Clean(other.path) != filepath.Clean(path) {
			return diag.At(diag.Place{File: path}, "%s is also called %q, and each table needs its own name", other.path, t.Name)
		} else if other == nil {
			s.tables, s.Files = append(s.tables, t), append(s.Files, path)
		}
	}
	if isFolder {
		return s.findTarget(ctx)
	}
	s.Target = s.tables[0]
	s.Column = strings.TrimPrefix(s.Column, s.Target.Name+".")
	return nil
}

func (s *Source) openDatabase(ctx context.Context, source string) (err error) {
	if s.DB, err = database.Open(source); err != nil {
		return err
	}
	if s.label = s.DB.Label; s.DB.Dialect == sqltext.SQLite {
		s.Files = []string{source}
	}
	if err := s.findTarget(ctx); err != nil {
		return err
	}
	if s.opts.Where != "" {
		s.Target.Stored = s.Target.Stored.Where(s.opts.Where)
	}
	parts := s.DB.Split(s.Target.Name)
	if s.tables, err = s.list(ctx, parts[:len(parts)-1]); err != nil {
		return err
	}
	s.tables[slices.IndexFunc(s.tables, func(t *Table) bool { return t.Name == s.Target.Name })] = s.Target
	for _, name := range s.opts.Tables {
		t, err := s.find(ctx, name)
		if err != nil {
			return err
		} else if s.table(t.Name) == nil {
			s.tables = append(s.tables, t)
		}
		s.table(t.Name).named = true
	}
	return nil
}

func (s *Source) table(name string) *Table {
	if i := slices.IndexFunc(s.tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return s.tables[i]
	}
	return nil
}

func (s *Source) fail(format string, args ...any) error {
	return diag.At(diag.Place{File: s.label}, format, args...)
}

// list returns the tables of a schema, or all the files.
func (s *Source) list(ctx context.Context, schema []string) ([]*Table, error) {
	if s.DB == nil {
		return s.tables, nil
	}
	stored, err := s.DB.Tables(ctx, schema)
	var tables []*Table
	for _, t := range stored {
		tables = append(tables, &Table{Name: t.Name, Stored: t})
	}
	return tables, err
}

func namesOf(tables []*Table) (names []string) {
	for _, t := range tables {
		names = append(names, t.Name)
	}
	return names
}

// unknownTable is the error of find when the source could be reached.
type unknownTable struct{ error }

func (e unknownTable) Unwrap() error { return e.error }

// find returns the table that a person or a model means by a name.
func (s *Source) find(ctx context.Context, name string) (*Table, error) {
	var schema []string
	if s.DB != nil {
		parts := s.DB.Split(name)
		schema, name = parts[:len(parts)-1], s.DB.Join(parts...)
	}
	tables, err := s.list(ctx, schema)
	if err != nil {
		return nil, err
	} else if len(tables) == 0 {
		return nil, unknownTable{s.fail("there is no table %q, nor any other beside it; a table in another schema is named SCHEMA.TABLE", name)}
	}
	i, err := table.Find(namesOf(tables), name)
	if err != nil {
		return nil, unknownTable{s.fail("%s", strings.NewReplacer("no column is", "no table is", "the columns are", "the tables are").Replace(err.Error()))}
	}
	return tables[i], nil
}

// findTarget tries each dot of the target as the one that ends the table's name.
func (s *Source) findTarget(ctx context.Context) (err error) {
	if s.opts.Table != "" {
		s.Target, err = s.find(ctx, s.opts.Table)
		s.Column = strings.TrimPrefix(s.Column, s.opts.Table+".")
		return err
	}
	var unknown error
	for i, r := range s.Column {
		if r != '.' {
			continue
		}
		if s.Target, err = s.find(ctx, s.Column[:i]); err == nil {
			s.Column = s.Column[i+1:]
			return nil
		} else if _, ok := err.(unknownTable); !ok {
			return cmp.Or(unknown, err)
		}
		unknown = err
	}
	tables, err := s.list(ctx, nil)
	switch {
	case err != nil:
	case s.opts.Learned != "" && unknown == nil && (len(tables) != 1 || strings.Contains(s.opts.Learned, ".")):
		if s.Target, err = s.find(ctx, s.opts.Learned); err != nil {
			err = fmt.Errorf("%s; --table names the one to use", err)
		}
	case len(tables) == 1 && (unknown == nil || s.DB == nil):
		s.Target = tables[0]
	case unknown != nil:
		err = unknown
	default:
		err = s.fail("name the table, as in --target TABLE.COLUMN or --table TABLE; the tables are %s", cmp.Or(table.Some(namesOf(tables), 20), "in other schemas"))
	}
	return err
}

// open starts to read the rows of a table. Those of a database come in the same order each time.
func (s *Source) open(ctx context.Context, t *Table) (*table.Reader, error) {
	if t.Stored != nil {
		return t.Stored.Open(ctx, t.Stored.Select()+t.Stored.Repeatable())
	}
	opts := s.opts.File
	if t != s.Target {
		opts.Sheet = ""
	}
	r, err := table.Open(t.path, opts)
	if err != nil || t != s.Target || s.opts.Where == "" {
		return r, err
	}
	defer r.Close()
	sheet, err := r.All()
	if err != nil {
		return nil, err
	}
	kept, err := database.Filter(ctx, t.Name, sheet, s.opts.Where)
	if err != nil {
		return nil, diag.At(diag.Place{File: t.path}, "in --where: %v", err)
	}
	return table.FromRows(t.path+" (the rows of --where)", sheet.Header, kept), nil
}

// OpenTarget starts to read the target table.
func (s *Source) OpenTarget(ctx context.Context) (*table.Reader, error) { return s.open(ctx, s.Target) }

// readAll returns the rest of a table, and the warnings about it.
func readAll(r *table.Reader, err error) (*table.Sheet, []diag.Message, error) {
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	sheet, err := r.All()
	return sheet, r.Warnings, err
}
