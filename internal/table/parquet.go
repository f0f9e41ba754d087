package table

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"os"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/educe-ilp/educe/internal/diag"
)

// Parquet is read with parquet-go's format, encoding and compression packages.
// Its top package would add 0.6 ms to the start of every command.

var errDamaged = errors.New("this is not a Parquet file, or it is damaged or encrypted")

func (r *Reader) openParquet(f *os.File) error {
	meta, err := readFooter(f, r.size)
	if err != nil {
		return err
	}
	columns, nested, leaves := flatColumns(meta.Schema)
	if len(nested) > 0 {
		r.Warnings = append(r.Warnings, diag.At(diag.Place{File: r.file}, "columns of lists or records are left out: %s", Some(nested, 5)))
	}
	if len(columns) == 0 || len(columns) > MaxColumns {
		return fmt.Errorf("the file has %d plain columns; it needs 1 to %d", len(columns), MaxColumns)
	}
	cells := 0.0
	for _, group := range meta.RowGroups {
		cells += float64(max(0, group.NumRows)) * float64(len(columns))
	}
	if cells > float64(max(leastRoom/cellBytes, maxGrowth*r.size)) {
		return errGrowth()
	}
	var header []string
	room := r.room
	for _, c := range columns {
		header, c.room = append(header, c.schema.Name), &room
	}
	r.setHeader(header)
	groups, left := meta.RowGroups, int64(0)
	rec := record{cells: make([][]byte, len(columns))}
	r.source = func() (record, error) {
		for ; left <= 0; groups = groups[1:] {
			if len(groups) == 0 {
				return record{}, io.EOF
			}
			if left = groups[0].NumRows; len(groups[0].Columns) != leaves {
				return record{}, errDamaged
			}
			for _, c := range columns {
				c.start(f, &groups[0].Columns[c.leaf].MetaData, left)
			}
		}
		left--
		rec.line++
		for i, c := range columns {
			if rec.cells[i], err = c.next(); err != nil {
				return record{}, fmt.Errorf("column %q cannot be read: %v", c.schema.Name, err)
			}
		}
		return rec, nil
	}
	return nil
}

func readFooter(f *os.File, size int64) (*format.FileMetaData, error) {
	var tail [8]byte
	if _, err := f.ReadAt(tail[:], size-8); err != nil || string(tail[4:]) != "PAR1" {
		return nil, errDamaged
	}
	length := int64(binary.LittleEndian.Uint32(tail[:]))
	if length > min(size-8, maxPageBytes) {
		return nil, errDamaged
	}
	footer, meta := make([]byte, length), new(format.FileMetaData)
	if _, err := f.ReadAt(footer, size-8-length); err != nil {
		return nil, err
	}
	if decodeThrift(new(thrift.CompactProtocol).NewReaderFromBytes(footer), meta) != nil || len(meta.Schema) == 0 {
		return nil, errDamaged
	}
	return meta, nil
}

// flatColumns walks a schema, which lists a tree in preorder. It returns the
// columns that hold one value a row, the names of the rest, and the number of leaves.
func flatColumns(schema []format.SchemaElement) (columns []*parquetColumn, nested []string, leaves int) {
	inside := 0 // elements still to come under a nested column
	for _, e := range schema[1:] {
		children := int(max(0, e.NumChildren.V))
		switch {
		case inside > 0:
			inside--
		case children > 0 || e.RepetitionType.V == format.Repeated:
			nested = append(nested, e.Name)
		default:
			columns = append(columns, &parquetColumn{schema: e, leaf: leaves, text: valueText(e)})
		}
		if inside += children; children == 0 {
			leaves++
		}
	}
	return columns, nested, leaves
}

// valueText returns the function that appends the text of a value, given its plain encoding.
func valueText(e format.SchemaElement) func(dst, v []byte) []byte {
	le := binary.LittleEndian
	integer := func(v []byte) int64 {
		if len(v) == 4 {
			return int64(int32(le.Uint32(v)))
		}
		return int64(le.Uint64(v))
	}
	date := func(seconds func(v []byte) int64) func(dst, v []byte) []byte {
		return func(dst, v []byte) []byte { return append(dst, FormatDate(float64(seconds(v)))...) }
	}
	converted := func(first, last deprecated.ConvertedType) bool {
		return e.ConvertedType.Valid && first <= e.ConvertedType.V && e.ConvertedType.V <= last
	}
	isInteger := e.Type.V == format.Int32 || e.Type.V == format.Int64
	timestamp, _ := e.LogicalType.Value.(*format.TimestampType)
	switch {
	case e.Type.V == format.Boolean:
		return func(dst, v []byte) []byte { return strconv.AppendBool(dst, v[0] != 0) }
	case e.Type.V == format.Float:
		return func(dst, v []byte) []byte {
			return strconv.AppendFloat(dst, float64(math.Float32frombits(le.Uint32(v))), 'f', -1, 32)
		}
	case e.Type.V == format.Double:
		return func(dst, v []byte) []byte { return append(dst, FormatNumber(math.Float64frombits(le.Uint64(v)))...) }
	case e.Type.V == format.Int96: // nanoseconds, then a Julian day
		return date(func(v []byte) int64 { return integer(v[:8])/1e9 + (integer(v[8:])-2440588)*Day })
	case converted(deprecated.Decimal, deprecated.Decimal):
		scale := int(min(max(e.Scale.V, 0), 100))
		unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
		return func(dst, v []byte) []byte {
			n := new(big.Int).SetBytes(v)
			if isInteger {
				n.SetInt64(integer(v))
			} else if len(v) > 0 && v[0] >= 0x80 {
				n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(v))))
			}
			return append(dst, new(big.Rat).SetFrac(n, unit).FloatString(scale)...)
		}
	case !isInteger:
		return func(dst, v []byte) []byte {
			if !utf8.Valid(v) {
				return hex.AppendEncode(dst, v)
			}
			return append(dst, v...)
		}
	case converted(deprecated.Date, deprecated.Date):
		return date(func(v []byte) int64 { return integer(v) * Day })
	case converted(deprecated.TimestampMillis, deprecated.TimestampMillis):
		return date(func(v []byte) int64 { return integer(v) / 1e3 })
	case converted(deprecated.TimestampMicros, deprecated.TimestampMicros):
		return date(func(v []byte) int64 { return integer(v) / 1e6 })
	case timestamp != nil:
		perSecond := int64(1e9)
		switch timestamp.Unit.Value.(type) {
		case *format.MilliSeconds:
			perSecond = 1e3
		case *format.MicroSeconds:
			perSecond = 1e6
		}
		return date(func(v []byte) int64 { return integer(v) / perSecond })
	case converted(deprecated.Uint8, deprecated.Uint64):
		return func(dst, v []byte) []byte {
			return strconv.AppendUint(dst, uint64(integer(v))&(math.MaxUint64>>(64-8*len(v))), 10)
		}
	}
	return func(dst, v []byte) []byte { return strconv.AppendInt(dst, integer(v), 10) }
}
