package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/educe-ilp/educe/internal/diag"
)

const sniffBytes = 256 << 10

func (r *Reader) openText(f io.Reader, encoding string) error {
	decoder := transform.Transformer(transform.Nop)
	if encoding != "" {
		e, err := htmlindex.Get(encoding)
		if err != nil {
			return fmt.Errorf("no encoding is named %q; try windows-1252, utf-16, shift_jis or gbk", encoding)
		}
		decoder = e.NewDecoder()
	}
	in := bufio.NewReaderSize(transform.NewReader(f, unicode.BOMOverride(decoder)), sniffBytes)
	start, err := in.Peek(sniffBytes)
	if err != nil && err != io.EOF {
		return err
	}
	if bytes.HasPrefix(start, []byte("PK\x03\x04")) || bytes.HasPrefix(start, []byte("PAR1\x15")) {
		return errors.New("this is a spreadsheet or Parquet file, not text; give it the extension .xlsx or .parquet")
	}
	if bytes.Count(start, []byte{0}) > len(start)/4 {
		return errors.New("this is not UTF-8 text; save it as CSV UTF-8, or name its encoding, as in --encoding utf-16")
	}
	s := newScanner(r.file, in, 0)
	// Excel names the separator in a first line such as sep=;
	if len(start) > 5 && strings.EqualFold(string(start[:4]), "sep=") && (start[5] == '\r' || start[5] == '\n') {
		s.separator = start[4]
		if _, err := s.next(); err != nil {
			return err
		}
	} else {
		s.separator = sniff(start, strings.EqualFold(filepath.Ext(r.file), ".tsv"))
	}
	r.separator, r.source = s.separator, s.next
	return r.findHeader()
}

// sniff returns the separator that gives most rows the same number of cells, above one.
func sniff(start []byte, tsv bool) byte {
	best, most := byte(','), 0
	if tsv {
		best = '\t'
	}
	// Commas come last because they also stand in numbers and prose.
	for _, separator := range []byte("\t;|,") {
		s := newScanner("", bytes.NewReader(start), separator)
		widths, rows, first := map[int]int{}, 0, 0
		for rows < sampleRows {
			rec, err := s.next()
			if err != nil {
				break
			}
			if rec.filled() > 0 {
				if rows++; rows == 1 {
					first = len(rec.cells)
				}
				widths[len(rec.cells)]++
			}
		}
		if tsv && separator == '\t' && first > 1 {
			break
		}
		score := 0
		for width, n := range widths {
			if width == first {
				n += rows / 2 // rows may be ragged, but a header seldom fits by chance
			}
			if width > 1 && 2*n > rows {
				score = max(score, n)
			}
		}
		if score > most {
			best, most = separator, score
		}
	}
	return best
}

// scanner splits text into records. It reads RFC 4180 as encoding/csv does, and
// also what that package refuses or loses: a lone CR ends a line, spaces may
// surround a quoted cell, and a quote that does not enclose its cell is text.
// A quote that is never closed remains an error.
type scanner struct {
	*bufio.Scanner
	file      string
	separator byte
	line      int // of the next record
	rec       record
	escaped   []int // the cells of rec that hold doubled quotes
	breaks    int   // line ends within rec
}

func newScanner(file string, in io.Reader, separator byte) *scanner {
	s := &scanner{Scanner: bufio.NewScanner(fullReader{in}), file: file, separator: separator, line: 1}
	s.Buffer(make([]byte, 64<<10), MaxRowBytes)
	s.Split(s.split)
	return s
}

func (s *scanner) next() (record, error) {
	place := diag.Place{File: s.file, Line: s.line}
	if !s.Scan() {
		switch err := s.Err(); err {
		case nil:
			return record{}, io.EOF
		case bufio.ErrTooLong:
			return record{}, diag.At(place, "this row is longer than %d MB; a quote may be left open", MaxRowBytes>>20)
		default:
			return record{}, diag.At(place, "%v", err)
		}
	}
	if s.file != "" && !utf8.Valid(s.Bytes()) {
		return record{}, diag.At(place, "this is not UTF-8 text; save it as CSV UTF-8, or name its encoding, as in --encoding windows-1252")
	}
	for _, i := range s.escaped {
		s.rec.cells[i] = bytes.ReplaceAll(s.rec.cells[i], []byte(`""`), []byte(`"`))
	}
	s.rec.line = s.line
	s.line += 1 + s.breaks
	return s.rec, nil
}

// split is a bufio.SplitFunc whose token is a record. It leaves the cells in s.rec.
func (s *scanner) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	s.rec.cells, s.escaped, s.breaks = s.rec.cells[:0], s.escaped[:0], 0
	separator := s.separator
	for i := 0; ; i++ {
		start := i
		for i < len(data) && data[i] == ' ' {
			i++
		}
		quoted := false
		if i < len(data) && data[i] == '"' {
			end, err := s.quoted(data, i+1, atEOF)
			if err != nil {
				return 0, nil, err
			}
			if quoted = end > 0; quoted {
				i = end
			}
		}
		if !quoted {
			for i < len(data) && data[i] != separator && data[i] != '\n' && data[i] != '\r' {
				i++
			}
			s.rec.cells = append(s.rec.cells, data[start:i])
		}
		switch {
		case len(s.rec.cells) > MaxColumns:
			return 0, nil, fmt.Errorf("this row has more than %d cells", MaxColumns)
		case i+1 >= len(data) && !atEOF:
			return 0, nil, nil
		case i == len(data):
			return i, data, nil
		case data[i] == '\r' && i+1 < len(data) && data[i+1] == '\n':
			return i + 2, data[:i], nil
		case data[i] != separator:
			return i + 1, data[:i], nil
		}
	}
}

// quoted reads a cell whose text starts at data[start], after a quote. It returns
// where the cell ends, which is len(data) if more is needed, or 0 if the quote is plain text.
func (s *scanner) quoted(data []byte, start int, atEOF bool) (int, error) {
	escaped, breaks := false, 0
	for i := start; i < len(data); i++ {
		switch c := data[i]; {
		case c == '\n' || c == '\r' && (i+1 == len(data) || data[i+1] != '\n'):
			breaks++
		case c != '"':
		case i+1 < len(data) && data[i+1] == '"':
			escaped = true
			i++
		default:
			end := i + 1
			for end < len(data) && data[end] == ' ' {
				end++
			}
			if end < len(data) && data[end] != s.separator && data[end] != '\n' && data[end] != '\r' {
				if breaks > 0 && s.separator != '\t' {
					return 0, errOpenQuote
				}
				return 0, nil
			}
			if escaped {
				s.escaped = append(s.escaped, len(s.rec.cells))
			}
			s.rec.cells, s.breaks = append(s.rec.cells, data[start:i]), s.breaks+breaks
			return end, nil
		}
	}
	if atEOF {
		return 0, errOpenQuote
	}
	return len(data), nil
}

var errOpenQuote = errors.New("a quote in this row is never closed")
