package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/compress/lz4"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// Limits on one page, checked before anything is allocated.
const (
	maxPageBytes  = 256 << 20
	maxPageValues = 32 << 20
)

// parquetColumn streams one column of a row group, a page at a time.
type parquetColumn struct {
	schema format.SchemaElement
	leaf   int
	text   func(dst, v []byte) []byte

	in         *bufio.Reader
	codec      format.CompressionCodec
	unread     int64 // values of the row group
	dictionary [][]byte
	cells      [][]byte // what is left of the page
	// room is the bytes that the pages of all columns may yet take, and held those of this one's dictionary and page.
	room *int64
	held [2]int64
}

func (c *parquetColumn) start(f io.ReaderAt, meta *format.ColumnMetaData, rows int64) {
	offset := meta.DataPageOffset
	if meta.DictionaryPageOffset > 0 && (offset == 0 || meta.DictionaryPageOffset < offset) {
		offset = meta.DictionaryPageOffset
	}
	c.in = bufio.NewReader(io.NewSectionReader(f, offset, meta.TotalCompressedSize))
	c.codec, c.unread, c.dictionary, c.cells = meta.Codec, rows, nil, nil
}

func (c *parquetColumn) next() ([]byte, error) {
	for len(c.cells) == 0 {
		if err := c.readPage(); err != nil {
			return nil, err
		}
	}
	cell := c.cells[0]
	c.cells = c.cells[1:]
	return cell, nil
}

func (c *parquetColumn) readPage() (err error) {
	// A damaged page gives lengths and indexes that lie outside it.
	defer func() {
		if recover() != nil {
			err = errDamaged
		}
	}()
	var h format.PageHeader
	if err := decodeThrift(new(thrift.CompactProtocol).NewReader(c.in), &h); err != nil {
		return err
	}
	v1, v2, dictionary := h.DataPageHeader.V, h.DataPageHeaderV2.V, h.DictionaryPageHeader.V
	n := int(max(v1.NumValues, v2.NumValues, dictionary.NumValues))
	if err := c.admit(&h, n); err != nil {
		return err
	}
	data := make([]byte, h.CompressedPageSize)
	if _, err := io.ReadFull(c.in, data); err != nil {
		return errDamaged
	}
	levels, encoding := data[:v2.DefinitionLevelsByteLength+v2.RepetitionLevelsByteLength], v2.Encoding
	if data = data[len(levels):]; len(data) > 0 && (!v2.IsCompressed.Valid || v2.IsCompressed.V) {
		if data, err = c.decompress(data, int(h.UncompressedPageSize)); err != nil {
			return err
		}
	}
	optional := c.schema.RepetitionType.V == format.Optional
	switch h.Type {
	case format.IndexPage:
		return nil
	case format.DictionaryPage:
		c.dictionary, err = c.values(data, format.Plain, n)
		return err
	case format.DataPage:
		if encoding = v1.Encoding; optional {
			levels, data = prefixed(data)
		}
	default:
		levels = levels[v2.RepetitionLevelsByteLength:]
	}
	if !optional {
		c.cells, err = c.values(data, encoding, n)
		return err
	}
	defined, err := (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, runsOf(levels, 1, n))
	if err != nil {
		return err
	}
	values, err := c.values(data, encoding, bytes.Count(defined[:n], []byte{1}))
	if err != nil {
		return err
	}
	c.cells = make([][]byte, n)
	for i := range n {
		if defined[i] == 1 {
			c.cells[i], values = values[0], values[1:]
		}
	}
	return nil
}

// admit checks what the header of a page of n values claims.
func (c *parquetColumn) admit(h *format.PageHeader, n int) error {
	size := int64(max(h.CompressedPageSize, h.UncompressedPageSize))
	if size > maxPageBytes || n > maxPageValues {
		return fmt.Errorf("a page is larger than %d MB or %d values", maxPageBytes>>20, maxPageValues)
	}
	held := &c.held[0]
	if h.Type != format.DictionaryPage {
		held, c.unread = &c.held[1], c.unread-int64(n)
	} else if int64(n) > 8*size {
		return errDamaged
	}
	if *c.room, *held = *c.room+*held-size, size; *c.room < 0 {
		return errGrowth()
	} else if c.unread < 0 {
		return errDamaged
	}
	return nil
}

// prefixed splits off the bytes that a leading 32-bit length counts.
func prefixed(data []byte) (first, rest []byte) {
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:]
}

// zstdDecoder never outgrows the buffer that it is given.
var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // the option is valid
	return d
})

func (c *parquetColumn) decompress(data []byte, size int) ([]byte, error) {
	switch c.codec {
	case format.Uncompressed:
		return data, nil
	case format.Snappy:
		if claimed, _ := binary.Uvarint(data); claimed > uint64(size) {
			return nil, errDamaged
		}
		return new(snappy.Codec).Decode(make([]byte, 0, size), data)
	case format.Zstd:
		const slack = 64 // lets the decoder copy whole words
		data, err := zstdDecoder().DecodeAll(data, make([]byte, 0, size+slack))
		if err != nil {
			return nil, errDamaged
		}
		return data, nil
	case format.Lz4Raw:
		return new(lz4.Codec).Decode(make([]byte, 0, size), data)
	case format.Gzip:
		in, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(in, int64(size)))
	}
	return nil, fmt.Errorf("%s compression is not supported; write the file with snappy, zstd, gzip or lz4_raw", c.codec)
}

// values returns the texts of the n values in data.
func (c *parquetColumn) values(data []byte, encoding format.Encoding, n int) ([][]byte, error) {
	values := make([][]byte, n)
	if n == 0 {
		return nil, nil
	}
	//lint:ignore SA1019 files in version 1 of the format still use PlainDictionary
	if encoding == format.PlainDictionary || encoding == format.RLEDictionary {
		indexes, err := new(rle.DictionaryEncoding).DecodeInt32(nil, data[:1+len(runsOf(data[1:], int(data[0]), n))])
		for i := 0; i < n && err == nil; i++ {
			values[i] = c.dictionary[indexes[i]]
		}
		return values, err
	}
	value, err := c.decode(data, encoding, n)
	if err != nil {
		return nil, err
	}
	var text []byte
	for i := range values {
		if cap(text)-len(text) < 64 {
			text = make([]byte, 0, 16<<10)
		}
		start := len(text)
		text = c.text(text, value(i))
		values[i] = text[start:]
	}
	return values, nil
}

// decode returns a function that gives the plain encoding of each value. It must
// be called in order, and its result is valid until the next call.
func (c *parquetColumn) decode(data []byte, encoding format.Encoding, n int) (func(i int) []byte, error) {
	kind := c.schema.Type.V
	size := map[format.Type]int{format.Int32: 4, format.Int64: 8, format.Int96: 12, format.Float: 4, format.Double: 8,
		format.FixedLenByteArray: int(c.schema.TypeLength.V)}[kind]
	var err error
	var offsets []uint32
	scratch := make([]byte, max(8, min(size, len(data))))
	switch {
	case kind == format.Boolean && encoding == format.RLE:
		runs, _ := prefixed(data)
		data, err = (&rle.Encoding{BitWidth: 1}).DecodeLevels(nil, runsOf(runs, 1, n))
		return func(i int) []byte { return data[i:] }, err
	case kind == format.Boolean:
		return func(i int) []byte { return append(scratch[:0], data[i/8]>>(i%8)&1) }, nil
	case encoding == format.Plain && kind == format.ByteArray:
		return func(int) (v []byte) { v, data = prefixed(data); return v }, nil
	case encoding == format.Plain:
		return func(i int) []byte { return data[i*size : (i+1)*size : len(data)] }, nil
	case encoding == format.ByteStreamSplit:
		return func(i int) []byte {
			for k := range size {
				scratch[k] = data[k*n+i]
			}
			return scratch[:size]
		}, nil
	case (encoding == format.DeltaBinaryPacked || encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray) && deltaCount(data) > maxPageValues:
		err = errDamaged
	case encoding == format.DeltaBinaryPacked && kind == format.Int32:
		v, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, data)
		return func(i int) []byte { return binary.LittleEndian.AppendUint32(scratch[:0], uint32(v[i])) }, err
	case encoding == format.DeltaBinaryPacked:
		v, err := new(delta.BinaryPackedEncoding).DecodeInt64(nil, data)
		return func(i int) []byte { return binary.LittleEndian.AppendUint64(scratch[:0], uint64(v[i])) }, err
	case encoding == format.DeltaLengthByteArray:
		data, offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(nil, data, nil)
	case encoding == format.DeltaByteArray:
		data, offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(nil, data, nil)
	default:
		err = fmt.Errorf("the encoding %s is not supported", encoding)
	}
	return func(i int) []byte { return data[offsets[i]:offsets[i+1]] }, err
}
