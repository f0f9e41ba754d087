package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
	"io"
	"strings"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/educe-ilp/educe/bench/harness"
)

func gzipped(contents func() string) func() string {
	return func() string {
		var b strings.Builder
		w := gzip.NewWriter(&b)
		io.WriteString(w, contents())
		harness.Check(w.Close())
		return b.String()
	}
}

// workbook makes an XLSX file with these contents in its "sheet" or its "styles". Its one shared text is a megabyte long.
func workbook(part string, contents func() string) func() string {
	return func() string {
		parts := map[string]string{
			"workbook.xml": `<workbook><sheets><sheet name="a" id="1"/></sheets></workbook>`,
			"_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Type="worksheet" Target="sheet"/>` +
				`<Relationship Type="styles" Target="styles"/><Relationship Type="sharedStrings" Target="strings"/></Relationships>`,
			"strings": "<si><t>" + strings.Repeat("a", million) + "</t></si>",
			"styles":  "<styleSheet/>",
		}
		parts[part] = contents()
		var b strings.Builder
		archive := zip.NewWriter(&b)
		for name, text := range parts {
			w, err := archive.Create("xl/" + name)
			harness.Check(err)
			io.WriteString(w, text)
		}
		harness.Check(archive.Close())
		return b.String()
	}
}

// column is a Parquet file with one column of integers: a dictionary, unless there is a codec, and a page of indexes into it.
type column struct {
	rows int64
	// values and size, unpacked, are what the page claims.
	values, size int32
	codec        format.CompressionCodec
	page         string
}

// run is a page that repeats the first index n times.
func run(n uint64) string { return string(binary.AppendUvarint([]byte{1}, n<<1)) + "\x00" }

func encode(v any) string {
	data, err := thrift.Marshal(new(thrift.CompactProtocol), v)
	harness.Check(err)
	return string(data)
}

func (c column) file() string {
	pages := ""
	if c.codec == format.Uncompressed {
		pages = encode(format.PageHeader{Type: format.DictionaryPage, UncompressedPageSize: 4, CompressedPageSize: 4,
			DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: 1})}) + "1234"
	}
	pages += encode(format.PageHeader{UncompressedPageSize: cmp.Or(c.size, int32(len(c.page))), CompressedPageSize: int32(len(c.page)),
		DataPageHeader: thrift.New(format.DataPageHeader{NumValues: c.values, Encoding: format.RLEDictionary})}) + c.page
	chunk := format.ColumnChunk{MetaData: format.ColumnMetaData{Type: format.Int32, Codec: c.codec, DataPageOffset: 4, TotalCompressedSize: int64(len(pages))}}
	return withFooter(pages, encode(format.FileMetaData{
		Schema:    []format.SchemaElement{{NumChildren: thrift.New[int32](1)}, {Name: "y", Type: thrift.New(format.Int32)}},
		RowGroups: []format.RowGroup{{NumRows: c.rows, Columns: []format.ColumnChunk{chunk}}},
	}))
}

func withFooter(pages, footer string) string {
	return "PAR1" + pages + footer + string(binary.LittleEndian.AppendUint32(nil, uint32(len(footer)))) + "PAR1"
}

// zstdZeros is a Zstandard frame that does not state its size, made of blocks that each repeat one byte 128 KB times.
func zstdZeros(size int) string {
	const frame, block, last = "\x28\xb5\x2f\xfd\x00\x58", "\x02\x00\x10\x00", "\x03\x00\x10\x00"
	return frame + strings.Repeat(block, size>>17) + last
}

// pngHeader is the start of a grey image.
func pngHeader(width, height uint32) string {
	chunk := bytes.NewBufferString("IHDR")
	binary.Write(chunk, binary.BigEndian, []uint32{width, height})
	chunk.WriteString("\x08\x00\x00\x00\x00")
	binary.Write(chunk, binary.BigEndian, crc32.ChecksumIEEE(chunk.Bytes()))
	return "\x89PNG\r\n\x1a\n\x00\x00\x00\x0d" + chunk.String()
}
