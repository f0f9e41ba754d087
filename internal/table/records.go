package table

import (
	"io"

	"github.com/educe-ilp/educe/internal/diag"
)

// Records is a stream of rows, such as a database's answer to a query.
type Records interface {
	// Next returns the cells of a row, which are valid until the next call, or io.EOF.
	Next() ([][]byte, error)
	io.Closer
}

// FromRecords reads a stream. Messages call the table name, and count its first row as line 1.
func FromRecords(name string, header []string, records Records) *Reader {
	r := &Reader{file: name, closer: records}
	r.setHeader(header)
	line := 0
	r.source = func() (record, error) {
		cells, err := records.Next()
		line++
		return record{cells, line}, err
	}
	return r
}

// IsMissing reports whether a cell has no value, in a field that is not ordered.
func (f *Field) IsMissing(cell string) bool {
	c := &Column{Field: *f}
	known := map[string]int32{}
	for code, level := range f.Levels {
		known[f.Key(level)] = int32(code)
	}
	c.readLevels([]int32{0}, []string{cell}, []int{1}, known)
	return c.IsMissing(0)
}

// Read types a whole sheet by the schema, as a Binder does.
func (s Schema) Read(sheet *Sheet, styles Styles) (*Table, []diag.Message, error) {
	binder, err := s.Bind(&Reader{file: sheet.File, Names: sheet.Names}, styles)
	if err != nil {
		return nil, nil, err
	}
	t, err := binder.Read(sheet)
	return t, binder.Warnings(), err
}
