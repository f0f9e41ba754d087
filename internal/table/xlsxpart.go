package table

import (
	"archive/zip"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// Limits on the parts of a workbook.
const (
	maxPartBytes    = 4 << 30 // unpacked
	maxExpansion    = 500     // unpacked size over packed size, for a part above MaxRowBytes
	maxSettingBytes = 128 << 20
	maxNesting      = 100
)

// part is an XML file in a workbook.
type part struct {
	xml   *xml.Decoder
	in    io.Reader
	name  string
	depth int
	// taken counts the bytes read for the current row or text, which may have limit of them.
	taken, limit int
}

func openPart(archive *zip.Reader, name string, limit int) (*part, error) {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return strings.EqualFold(f.Name, name) })
	if i < 0 {
		return nil, fmt.Errorf("this is not an XLSX workbook: %s: %w", name, fs.ErrNotExist)
	}
	f := archive.File[i]
	if size := f.UncompressedSize64; size > maxPartBytes || size > MaxRowBytes && size/maxExpansion > f.CompressedSize64 {
		return nil, fmt.Errorf("%s unpacks to %d MB, which is too much; save the table as CSV", name, size>>20)
	}
	in, err := f.Open()
	p := &part{in: in, name: name, limit: limit}
	p.xml = xml.NewDecoder(p)
	return p, err
}

// decodePart reads the whole of a part that holds settings.
func decodePart(archive *zip.Reader, name string, into any) error {
	p, err := openPart(archive, name, maxSettingBytes)
	if err != nil {
		return err
	}
	return xml.NewTokenDecoder(p).Decode(into)
}

func (p *part) Read(buffer []byte) (int, error) {
	if p.taken > p.limit {
		return 0, fmt.Errorf("an item of %s is longer than %d MB", p.name, p.limit>>20)
	}
	n, err := p.in.Read(buffer)
	p.taken += n
	return n, err
}

// Token returns the next token, with its name as it is written.
func (p *part) Token() (xml.Token, error) {
	token, err := p.xml.RawToken()
	switch token.(type) {
	case xml.StartElement:
		if p.depth++; p.depth > maxNesting {
			return nil, fmt.Errorf("%s is nested more than %d deep", p.name, maxNesting)
		}
	case xml.EndElement:
		p.depth--
	}
	return token, err
}
