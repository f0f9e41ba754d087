package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/safefile"
)

// sampleRows are looked at to find the header and the separator.
const sampleRows = 64

// Options say how to open a file. The zero value suits most.
type Options struct {
	// Encoding names that of a text file with no byte-order mark. The default is UTF-8.
	Encoding string
	// Sheet names the worksheet of an XLSX file. The default is the first that is visible.
	Sheet string
	// ShortRows lets a row of a text file stop early, as if blanks followed.
	ShortRows bool
}

// record is a row of a file. Its cells are valid until the next is read.
type record struct {
	cells [][]byte
	line  int
}

func (r record) filled() int {
	n := 0
	for _, c := range r.cells {
		if !blank(c) {
			n++
		}
	}
	return n
}

func blank(cell []byte) bool { return len(bytes.TrimSpace(cell)) == 0 }

func (r record) clone() record {
	cells := make([][]byte, len(r.cells))
	for i, c := range r.cells {
		cells[i] = bytes.Clone(c)
	}
	return record{cells, r.line}
}

// Reader streams the rows of a table. It passes over titles above the header,
// blank rows and repeats of the header.
type Reader struct {
	// Header and Names are those of every Sheet that the Reader returns.
	Header, Names []string
	// Warnings tell of rows that were passed over. They grow as rows are read.
	Warnings []diag.Message

	file      string
	separator byte
	shortRows bool
	width     int                    // cells that a row must have
	source    func() (record, error) // io.EOF at the end
	ahead     []record               // read while looking for the header
	repeated  bool
	closer    io.Closer
	scratch   []builder
	// size is that of the file, or -1 for a pipe. room bounds the bytes of a Sheet, unless it is 0.
	size, room int64
}

type builder struct {
	text []byte
	ends []uint32
}

// IsFile reports whether path has the extension of a table.
func IsFile(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xls", ".parquet"}, strings.ToLower(filepath.Ext(path)))
}

// Open opens a table and reads its header. What is not named as XLSX or Parquet is read as text.
func Open(path string, opts Options) (*Reader, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, safefile.Located(path, err)
	}
	r := &Reader{file: path, closer: f, shortRows: opts.ShortRows, size: -1, room: maxStreamBytes}
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		r.size, r.room = info.Size(), roomFor(info.Size())
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".xlsx", ".xlsm":
		err = r.openXLSX(f, opts.Sheet)
	case ".parquet":
		err = r.openParquet(f)
	case ".xls":
		err = errors.New("the old Excel format cannot be read; save it as .xlsx or .csv")
	default:
		err = r.openText(f, opts.Encoding)
	}
	if err != nil {
		f.Close()
		return nil, safefile.Located(path, err)
	}
	return r, nil
}

// FromRows reads rows from memory. Messages call the table name, and count its header as line 1.
func FromRows(name string, header []string, rows [][]string) *Reader {
	r := &Reader{file: name}
	r.setHeader(header)
	var rec record
	next := 0
	r.source = func() (record, error) {
		if next == len(rows) {
			return record{}, io.EOF
		}
		rec = record{rec.cells[:0], next + 2}
		for _, cell := range rows[next] {
			rec.cells = append(rec.cells, []byte(cell))
		}
		next++
		return rec, nil
	}
	return r
}

// Close releases the file.
func (r *Reader) Close() error {
	if r.closer == nil {
		return nil
	}
	return r.closer.Close()
}

// Read returns all the rows of a file, and warnings about those passed over.
func Read(path string, opts Options) (*Sheet, []diag.Message, error) {
	r, err := Open(path, opts)
	if err != nil {
		return nil, nil, err
	}
	defer r.Close()
	s, err := r.All()
	return s, r.Warnings, err
}

// All returns the rows that are left, which may be none.
func (r *Reader) All() (*Sheet, error) {
	s, held := r.newSheet(), int64(0)
	for {
		if n, err := r.fill(s, &held); err != nil || n < BatchRows {
			return s, err
		}
	}
}

// Batch returns up to BatchRows more rows. At the end the sheet has none.
func (r *Reader) Batch() (*Sheet, error) {
	s := r.newSheet()
	_, err := r.fill(s, new(int64))
	return s, err
}

func (r *Reader) newSheet() *Sheet {
	return &Sheet{File: r.file, Header: r.Header, Names: r.Names, Separator: r.separator, Columns: make([]Cells, len(r.Names))}
}

// fill adds one chunk to each column of s, and returns its number of rows. It adds their bytes to held.
func (r *Reader) fill(s *Sheet, held *int64) (int, error) {
	rows, size := 0, int64(0)
	for ; rows < BatchRows; rows++ {
		rec, err := r.row()
		if err == io.EOF {
			break
		}
		if err != nil {
			return 0, safefile.Located(r.file, err)
		}
		for i := range r.scratch {
			b := &r.scratch[i]
			if i < len(rec.cells) {
				b.text = append(b.text, rec.cells[i]...)
				size += int64(len(rec.cells[i]))
			}
			b.ends = append(b.ends, uint32(len(b.text)))
		}
		size += cellBytes * int64(len(r.scratch))
		if err := r.checkSize(size, *held, rec.line); err != nil {
			return 0, diag.At(diag.Place{File: r.file, Line: rec.line}, "%v", err)
		}
		s.lines = append(s.lines, int32(rec.line))
	}
	for i := range r.scratch {
		b := &r.scratch[i]
		s.Columns[i].chunks = append(s.Columns[i].chunks, chunk{string(b.text), slices.Clone(b.ends)})
		b.text, b.ends = b.text[:0], b.ends[:0]
	}
	*held += size
	return rows, nil
}

// checkSize checks the bytes of a batch that has reached this line, and those held before it.
func (r *Reader) checkSize(batch, held int64, line int) error {
	switch {
	case batch > maxBatchBytes:
		return fmt.Errorf("the rows are too long: more than %d GB in %d of them", maxBatchBytes>>30, BatchRows)
	case line > math.MaxInt32:
		return fmt.Errorf("the table has more than %d lines", math.MaxInt32)
	case r.room == 0 || held+batch <= r.room:
		return nil
	case r.size < 0:
		return fmt.Errorf("more than %d GB came from this pipe or device; save it as a file", maxStreamBytes>>30)
	}
	return errGrowth()
}

// row returns the next record that holds data.
func (r *Reader) row() (rec record, err error) {
	for {
		if len(r.ahead) > 0 {
			rec, r.ahead = r.ahead[0], r.ahead[1:]
		} else if rec, err = r.source(); err != nil {
			return rec, err
		}
		place := diag.Place{File: r.file, Line: rec.line}
		switch n := len(rec.cells); {
		case r.loose() && !slices.ContainsFunc(rec.cells, func(c []byte) bool { return !blank(c) }):
		case r.loose() && r.isHeader(rec):
			if !r.repeated {
				r.Warnings = append(r.Warnings, diag.At(place, "this row repeats the header, and is passed over"))
			}
			r.repeated = true
		case n < r.width && !r.shortRows:
			return rec, diag.At(place, "this row has %d of the header's %d cells; it starts %s", n, r.width, quote(string(slices.Concat(rec.cells[:min(n, 1)]...))))
		case n > len(r.Names) && record{cells: rec.cells[len(r.Names):]}.filled() > 0:
			return rec, diag.At(place, "this row has %d cells, but the header has %d; name every column, and quote a cell that holds the separator", n, len(r.Names))
		default:
			return rec, nil
		}
	}
}

// loose reports whether people lay the file out by hand, so that not every row is data.
func (r *Reader) loose() bool { return r.ahead != nil }

func (r *Reader) isHeader(rec record) bool {
	n := len(r.Header)
	return n > 2 && len(rec.cells) >= n &&
		slices.EqualFunc(rec.cells[:n], r.Header, func(c []byte, h string) bool { return string(c) == h })
}

func (r *Reader) setHeader(header []string) {
	r.Header, r.Names = header, uniqueNames(header)
	r.width, r.scratch = len(header), make([]builder, len(header))
}

// findHeader reads ahead to tell the header from any titles above it.
func (r *Reader) findHeader() error {
	var rows []record
	for len(rows) < sampleRows {
		rec, err := r.source()
		if err == io.EOF {
			break
		}
		if err != nil {
			return err
		}
		if rec.filled() > 0 {
			rows = append(rows, rec.clone())
		}
	}
	if len(rows) == 0 {
		return errors.New("the file is empty")
	}
	h := headerRow(rows)
	if h > 0 {
		r.Warnings = append(r.Warnings, diag.At(diag.Place{File: r.file, Line: rows[h].line}, "this row is taken as the header, and what stands above it as a title"))
	}
	r.ahead = rows[h+1:]
	// Columns at the right with neither a name nor a value are stray separators.
	cells, width := rows[h].cells, 0
	for _, rec := range rows[h:] {
		for i, c := range rec.cells {
			if !blank(c) && (i < len(cells) || r.separator == 0) {
				width = max(width, i+1)
			}
		}
	}
	header := make([]string, width)
	for i := range min(width, len(cells)) {
		header[i] = string(cells[i])
	}
	r.setHeader(header)
	return nil
}

// headerRow returns the index of the header among the first rows that are not blank.
func headerRow(rows []record) int {
	var filled []int
	for _, rec := range rows {
		for i, c := range rec.cells {
			if i == len(filled) {
				filled = append(filled, 0)
			}
			if !blank(c) {
				filled[i]++
			}
		}
	}
	used := 0
	for _, n := range filled {
		if n > 1 {
			used++
		}
	}
	// A row that names every column in words is the header, if what stands above
	// it is sparse or set apart. The first column may be an index with no name.
	sparse := true
	for i, rec := range rows[:min(len(rows), sampleRows/2)] {
		n := rec.filled()
		// Beside an index, one name is told from a title by the rows that follow at once and fill the index.
		if blank(rec.cells[0]) && (n > 1 || used == 2 && filled[0] > 1 && i+1 < len(rows) && rows[i+1].line == rec.line+1) {
			n++
		}
		if n >= used && !slices.ContainsFunc(rec.cells, looksLikeData) {
			if sparse || rec.line > rows[i-1].line+1 && rows[0].filled() < used {
				return i
			}
			if i > 0 {
				break
			}
		}
		sparse = sparse && 2*rec.filled() <= used
	}
	return max(0, slices.IndexFunc(rows, func(rec record) bool { return 2*rec.filled() > used }))
}

func looksLikeData(cell []byte) bool {
	text := strings.TrimSpace(string(cell))
	n, d := readNumber(text, Point), readDate(text, DayFirst)
	return n.fit != unreadable && n.unit == "" || d.fit != unreadable
}
