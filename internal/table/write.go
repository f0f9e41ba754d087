package table

import (
	"bufio"
	"io"
	"strings"
	"unicode"
)

// Writer writes comma-separated text.
type Writer struct {
	out *bufio.Writer
	raw bool
}

// NewWriter returns a Writer on w. Unless raw is set, a cell that a spreadsheet
// would run as a formula gets a leading apostrophe.
func NewWriter(w io.Writer, raw bool) *Writer { return &Writer{bufio.NewWriterSize(w, 64<<10), raw} }

// Write writes one row. An error is also kept for Flush to return.
func (w *Writer) Write(row []string) error {
	line := w.out.AvailableBuffer()
	for i, cell := range row {
		if i > 0 {
			line = append(line, ',')
		}
		if !w.raw && isFormula(cell) {
			cell = "'" + cell
		}
		if needsQuotes(cell) || cell == "" && len(row) == 1 {
			line = append(append(append(line, '"'), strings.ReplaceAll(cell, `"`, `""`)...), '"')
		} else {
			line = append(line, cell...)
		}
	}
	// Only whole rows leave the buffer, so an output that is cut off ends with one.
	if line = append(line, '\n'); len(line) > w.out.Available() {
		w.out.Flush() // Write returns its error
	}
	_, err := w.out.Write(line)
	return err
}

// Flush writes what is buffered.
func (w *Writer) Flush() error { return w.out.Flush() }

// needsQuotes also holds for the separators of other locales, where a
// spreadsheet would otherwise start a new cell in the middle of this one.
func needsQuotes(cell string) bool {
	for i := range len(cell) {
		if c := cell[i]; c == ',' || c == '"' || c == ';' || c <= '\r' {
			return true
		}
	}
	return false
}

// isFormula reports whether cell starts with = or @, or starts with + or - and
// holds a letter without being a number.
func isFormula(cell string) bool {
	if cell == "" {
		return false
	}
	switch cell[0] {
	case '=', '@':
		return true
	case '+', '-':
		if !strings.ContainsFunc(cell, unicode.IsLetter) {
			return false
		}
		n := readNumber(cell, Point)
		return n.fit == unreadable || n.unit != ""
	}
	return false
}
