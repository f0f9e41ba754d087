package table

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The samples were written by pyarrow and openpyxl. Each holds the same three rows ten times over.
func TestWorkbooksAndParquet(t *testing.T) {
	const want = "city:category=köln||new york sum:number=1.234|-2| day:date=2024-03-21|1969-04-03| " +
		"at:date=2024-01-02 03:04:05||2024-01-02 ok:boolean=true||false n:number=7|-1| price:number=-1.5|20.25| zip:category=01234|99999|"
	files, _ := filepath.Glob("testdata/*.[xp]*")
	if len(files) != 5 {
		t.Fatal(files)
	}
	for _, file := range files {
		s, _, err := Read(file, Options{})
		if err != nil {
			t.Fatal(err)
		}
		tb, _, err := s.Infer(Typing{})
		if err != nil || tb.Rows != 30 {
			t.Fatal(file, err)
		}
		if got := show(tb.Select([]int32{27, 28, 29})); got != want {
			t.Errorf("%s:\n got %s\nwant %s", file, got, want)
		}
	}
	if _, err := Open("testdata/title-1904.xlsx", Options{Sheet: "Dta"}); err == nil || !strings.Contains(err.Error(), `has "Data"`) {
		t.Error(err)
	}
}

// FuzzBinary checks that damage gives an error that names the file, or a table.
func FuzzBinary(f *testing.F) {
	files, _ := filepath.Glob("testdata/*.[xp]*")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		f.Add(data)
		f.Add(data[:len(data)/2])
		f.Add(append(data[:40:40], data[90:]...))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		name := "t.parquet"
		if strings.HasPrefix(string(data), "PK") {
			name = "t.xlsx"
		}
		r, err := Open(write(t, name, string(data)), Options{})
		if err == nil {
			defer r.Close()
			_, err = r.Batch()
		}
		if err != nil && !strings.Contains(err.Error(), name) {
			t.Error(err)
		}
	})
}

// FuzzWorksheet changes the XML of a workbook, which FuzzBinary seldom reaches through its packing.
func FuzzWorksheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" t="s"><v>0</v></c><c r="C1" t="inlineStr"><is><t>b</t></is></c></row><row><c s="1"><v>45000.5</v></c><c t="b"><v>1</v></c><c><v>7</v></c></row>`,
		`<si><r><t>a</t></r><rPh><t>x</t></rPh></si>`, `<s><numFmts><numFmt numFmtId="164" formatCode="[Red]000"/></numFmts><cellXfs><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></s>`)
	f.Fuzz(func(t *testing.T, sheet, texts, styles string) {
		var file strings.Builder
		archive := zip.NewWriter(&file)
		for name, text := range map[string]string{
			"workbook.xml": `<w><sheets><sheet name="a" id="1"/></sheets></w>`, "sheet": sheet, "texts": texts, "styles": styles,
			"_rels/workbook.xml.rels": `<r><Relationship Id="1" Target="sheet"/><Relationship Type="styles" Target="styles"/><Relationship Type="sharedStrings" Target="texts"/></r>`,
		} {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: "xl/" + name}) // a Builder takes every write
			w.Write([]byte(text))
		}
		archive.Close()
		if _, _, err := Read(write(t, "t.xlsx", file.String()), Options{}); err != nil && !strings.Contains(err.Error(), "t.xlsx") {
			t.Error(err)
		}
	})
}
