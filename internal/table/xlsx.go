package table

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
)

// Workbooks are read with archive/zip and encoding/xml. Linking excelize 2.11 would
// add 3 to 5 ms to the start of every command, which is as long as many take in all.
// It also needs 5.9 CPU seconds for 100,000 rows of 20 cells, against 3.3 here.

const maxSheetColumns = 16384

// workbook holds what is needed to turn the cells of a worksheet into text.
type workbook struct {
	archive *zip.Reader
	shared  []string
	formats []string // number format by cell style
	epoch   float64  // the serial number of 1970-01-01
	sheet   *part
	rec     record
}

func (r *Reader) openXLSX(f *os.File, name string) error {
	archive, err := zip.NewReader(f, r.size)
	if err != nil {
		return errors.New("this is not an XLSX workbook, or it is damaged or has a password")
	}
	w := &workbook{archive: archive, epoch: excelEpoch}
	parts, others, err := w.findSheet(name)
	if err != nil {
		return err
	}
	if len(others) > 1 && name == "" {
		r.Warnings = append(r.Warnings, diag.At(diag.Place{File: r.file}, "reading the worksheet %q; --sheet chooses %s", others[0], Some(others[1:], 5)))
	}
	if err := errors.Join(w.readStrings(parts["sharedStrings"]), w.readStyles(parts["styles"])); err != nil {
		return err
	}
	if w.sheet, err = openPart(archive, parts["worksheet"], MaxRowBytes); err != nil {
		return err
	}
	r.source, r.shortRows = w.next, true
	return r.findHeader()
}

// findSheet returns the paths of the named worksheet and of the parts that all
// sheets share, by their type, and the names of the visible sheets.
func (w *workbook) findSheet(name string) (parts map[string]string, visible []string, err error) {
	var book struct {
		Properties struct {
			Date1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			ID    string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	if err := decodePart(w.archive, "xl/workbook.xml", &book); err != nil {
		return nil, nil, err
	}
	if err := decodePart(w.archive, "xl/_rels/workbook.xml.rels", &links); err != nil {
		return nil, nil, err
	}
	if book.Properties.Date1904 {
		w.epoch -= 1462
	}
	id := ""
	for _, s := range book.Sheets {
		shown := s.State == "" || s.State == "visible"
		if shown {
			visible = append(visible, s.Name)
		}
		if id == "" && (name == "" && shown || Fold(name) == Fold(s.Name)) {
			id = s.ID
		}
	}
	if id == "" {
		return nil, nil, fmt.Errorf("no worksheet is named %q; the workbook has %s", name, Some(visible, 20))
	}
	parts = map[string]string{}
	for _, link := range links.Relationship {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join("xl", target)
		}
		if link.ID == id {
			parts["worksheet"] = target
		} else if kind := path.Base(link.Type); kind != "worksheet" {
			parts[kind] = target
		}
	}
	return parts, visible, nil
}

func (w *workbook) readStrings(name string) error {
	if name == "" {
		return nil
	}
	d, err := openPart(w.archive, name, MaxRowBytes)
	for err == nil {
		var token xml.Token
		token, err = d.Token()
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "si" {
			var text string
			text, err = elementText(d)
			w.shared, d.taken = append(w.shared, text), 0
		}
	}
	if err == io.EOF {
		return nil
	}
	return err
}

// elementText reads to the end of the open element, and returns the values and
// runs of text in it, less formulas and phonetic guides.
func elementText(d *part) (string, error) {
	var text []byte
	wanted, phonetic := false, false
	for depth := 1; depth > 0; {
		token, err := d.Token()
		if err == io.EOF {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return "", err
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth++
			phonetic = phonetic || t.Name.Local == "rPh"
			wanted = !phonetic && (t.Name.Local == "v" || t.Name.Local == "t")
		case xml.EndElement:
			depth--
			wanted, phonetic = false, phonetic && t.Name.Local != "rPh"
		case xml.CharData:
			if wanted {
				text = append(text, t...)
			}
		}
	}
	return strings.ReplaceAll(string(text), "_x000D_", "\r"), nil
}

// dateFormat stands for any number format that shows a date.
const dateFormat = "date"

func (w *workbook) readStyles(name string) error {
	if name == "" {
		return nil
	}
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []format `xml:"numFmts>numFmt"`
		Cells  []format `xml:"cellXfs>xf"`
	}
	if err := decodePart(w.archive, name, &styles); err != nil {
		return err
	}
	custom := map[int]string{}
	for _, f := range styles.Custom {
		custom[f.ID] = f.Code
	}
	for _, f := range styles.Cells {
		code, id := custom[f.ID], f.ID
		if showsDate(code) || code == "" && (id >= 14 && id <= 17 || id == 22 || id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 58) {
			code = dateFormat
		}
		w.formats = append(w.formats, code)
	}
	return nil
}

// showsDate reports whether a number format has a day or a year outside quotes and brackets.
func showsDate(code string) bool {
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '\\', '_', '*':
			i++
		case '"':
			i += 1 + strings.IndexByte(code[i+1:], '"')
		case '[':
			i += 1 + strings.IndexByte(code[i+1:], ']')
		case 'd', 'D', 'y', 'Y':
			return true
		}
	}
	return false
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (w *workbook) next() (record, error) {
	for open := false; ; {
		token, err := w.sheet.Token()
		if err == io.EOF && open {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			return record{}, err
		}
		switch t := token.(type) {
		case xml.EndElement:
			if t.Name.Local == "row" {
				w.sheet.taken = 0
				return w.rec, nil
			}
		case xml.StartElement:
			if t.Name.Local == "row" {
				line, _ := strconv.Atoi(attribute(t, "r"))
				w.rec, open = record{w.rec.cells[:0], max(line, w.rec.line+1)}, true
			} else if t.Name.Local == "c" {
				if err := w.readCell(t); err != nil {
					return record{}, fmt.Errorf("row %d: %w", w.rec.line, err)
				}
			}
		}
	}
}

func (w *workbook) readCell(e xml.StartElement) error {
	column := 0
	for _, letter := range strings.TrimRightFunc(attribute(e, "r"), isDigit) {
		column = column*26 + int(letter-'A'+1)
		if column > maxSheetColumns {
			break
		}
	}
	if max(column, len(w.rec.cells)+1) > maxSheetColumns {
		return errors.New("a cell lies beyond the last column of a worksheet")
	}
	text, err := elementText(w.sheet)
	if err != nil {
		return err
	}
	switch attribute(e, "t") {
	case "s":
		i, err := strconv.Atoi(text)
		if text != "" && (err != nil || i < 0 || i >= len(w.shared)) {
			return errors.New("a cell refers to text that the workbook lacks")
		}
		if text != "" {
			text = w.shared[i]
		}
	case "b":
		if text != "" {
			text = strings.ToUpper(strconv.FormatBool(text == "1"))
		}
	case "", "n":
		style, _ := strconv.Atoi(attribute(e, "s"))
		text = w.numberText(text, style)
	}
	for len(w.rec.cells) < column-1 {
		w.rec.cells = append(w.rec.cells, nil)
	}
	w.rec.cells = append(w.rec.cells, []byte(text))
	return nil
}

// numberText writes a number as the date or padded code that its style shows,
// and else to the fifteen digits that a spreadsheet keeps.
func (w *workbook) numberText(text string, style int) string {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return text
	}
	format := ""
	if style >= 0 && style < len(w.formats) {
		format = w.formats[style]
	}
	switch whole := strings.TrimFunc(text, isDigit) == "" && !strings.ContainsAny(text, ".eE"); {
	case format == dateFormat && math.Abs(v) < 3e6:
		return FormatDate(math.Round((v - w.epoch) * Day))
	case whole && strings.Trim(format, "0") == "":
		return format[:max(0, len(format)-len(text))] + text
	case whole:
		return text
	}
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', exactDigits-1, 64), 64)
	return FormatNumber(v)
}
