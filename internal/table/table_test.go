package table

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func write(t testing.TB, name, text string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// show gives each column as name:kind=values, folded so that spellings do not count.
func show(tb *Table) string {
	var parts []string
	for _, c := range tb.Columns {
		var values []string
		for row := range tb.Rows {
			values = append(values, c.Text(row))
		}
		parts = append(parts, fmt.Sprintf("%s:%s=%s", c.Name, c.Kind, strings.Join(values, "|")))
	}
	return strings.ToLower(strings.Join(parts, " "))
}

func load(path string, opts Options, how Typing) string {
	s, _, err := Read(path, opts)
	if err != nil {
		return err.Error()
	}
	tb, _, err := s.Infer(how)
	if err != nil {
		return err.Error()
	}
	return show(tb)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const want = "city:category=köln|new york|köln sum:number=1234.5|-2| day:date=2024-03-21|2024-04-03|2024-01-02"
	const rows = "Köln,1234.5,2024-03-21\nNew York,-2,2024-04-03\nKöln,,2024-01-02\n"
	const clean = "city,sum,day\n" + rows
	utf16 := "\xff\xfe"
	for _, r := range clean {
		utf16 += string([]byte{byte(r), 0})
	}
	for name, text := range map[string]string{
		"clean":      clean,
		"bom, crlf":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr":         strings.ReplaceAll(clean, "\n", "\r"),
		"utf-16":     utf16,
		"tabs":       strings.ReplaceAll(clean, ",", "\t"),
		"sep line":   "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"title":      "Sales, by city\n\n" + clean,
		"details":    "Exported by,Ops,\nOn,2024-05-01,\n,,\n" + clean,
		"groups":     "Where,,\n" + clean,
		"blank rows": "city,sum,day\n\n,,\n  \n" + rows + ",,\n\n",
		"trailing":   strings.ReplaceAll(clean, "\n", ",\n"),
		"two pages":  "city,sum,day\ncity,sum,day\n" + rows,
		"german":     "city;sum;day\nKöln;1.234,50;21.03.2024\nNew York;-2;03.04.2024\nKo\u0308ln;NA;2.1.2024",
		"american":   "city , sum , day\n KÖLN , \"$1,234.50\" ,3/21/24\nnew  york,($2),4/3/24\nköln,n/a,1/2/24\n",
		"words":      "city,sum,day\nKöln,1 234.5,21 Mar 2024\nNew York,2-,\"April 3rd, 2024\"\nKöln,-,2024-01-02T01:00:00+01:00\n",
	} {
		if got := load(write(t, "t.csv", text), Options{}, Typing{}); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
	if got := load(write(t, "t.csv", strings.ReplaceAll(clean, "ö", "\xf6")), Options{Encoding: "windows-1252"}, Typing{}); got != want {
		t.Errorf("windows-1252: got %s", got)
	}
}

func TestTypesAndMessages(t *testing.T) {
	for _, c := range [][2]string{
		{"zip\n01234\n99999\n", "zip:category=01234|99999"},
		{",a\n5,x\n7,y\n", "column 1:number=5|7 a:category=x|y"},
		{"hour\n08\n23\n", "hour:number=8|23"},
		{"age\n" + strings.Repeat("7\n41\n", 20) + "007\n", "age:number"},
		{"month\n2024-03\n2023-12\n", "month:date=2024-03-01|2023-12-01"},
		{"key\n9007199254740993001\n9007199254740993002\n", "key:category=9007199254740993001|9007199254740993002"},
		{"d\n03/04/2024\n05/06/2024\n", `t.csv:2: "03/04/2024" in "d" is ambiguous`},
		{"d\n03/04/2024\n25/06/2024\n", "d:date=2024-04-03|2024-06-25"},
		{"d,e\n03/04/2024,06/25/2024\n", "d:date=2024-03-04"},
		{"d\n03/04/2024\n25/06/2024\n06/25/2024\n", "in doubt"},
		{"a;b\n1.234;x\n", `"1.234" in "a" is ambiguous`},
		{"a;b\n1.234;2,5\n", "a:number=1234 b:number=2.5"},
		{"a,b\n1.234,\"1,234\"\n", "a:number=1.234 b:number=1234"},
		{"w\n5 kg\n7.5kg\n", "w:number=5|7.5"},
		{"w\n5 kg\n7 lb\n", "w:category"},
		{"doors\n2\n3\n5more\n", "doors:category"},
		{"b\nYes\nFALSE\nyes\n?\n", "b:boolean=yes|false|yes|"},
		{"b\nf\ny\n", "b:category"},
		{"region\nEU\nNA\nAPAC\n", "region:category=eu|na|apac"},
		{",a,a\n1,x,y\n", "column 1:number=1 a:category=x a (2):category=y"},
		{"a,b\n5\" disk,\"x\" y\n", `a:category=5" disk b:category="x" y`},
		{"a,b\n1,\"x\ny\"\n3,4\n5\n", "t.csv:5: this row has 1 of the header's 2 cells"},
		{"a,b\n1,2\n1,2\n3,4,5\n", "t.csv:4: this row has 3 cells"},
		{"a,b\n1,\"x\n3,4\n", "t.csv:2: a quote in this row is never closed"},
		{"a,b\n1,K\xf6ln\n", "t.csv:2: this is not UTF-8"},
		{"", "the file is empty"},
	} {
		if got := load(write(t, "t.csv", c[0]), Options{}, Typing{}); !strings.Contains(got, c[1]) {
			t.Errorf("%q:\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestTextInRow900000(t *testing.T) {
	s, _, err := Read(write(t, "t.csv", "x\n"+strings.Repeat("1.5\n7\n", 450_000-1)+"2\npending\n3\n"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	tb, warnings, err := s.Infer(Typing{})
	if err != nil || tb.Columns[0].Kind != Number || !math.IsNaN(tb.Columns[0].Numbers[899_999]) || tb.Columns[0].Numbers[900_000] != 3 {
		t.Fatal("the column is not read as numbers with one gap:", err)
	}
	if len(warnings) != 1 || warnings[0].Line != 900_001 || !strings.Contains(warnings[0].Text, "pending") {
		t.Error(warnings)
	}
}

func TestSchemaReadsLaterFiles(t *testing.T) {
	s, _ := FromRows("train", []string{"Day", "wood type", "ok"}, [][]string{{"25/03/2024", "Oak", "yes"}, {"01/02/2024", "ash", "no"}}).All()
	tb, _, _ := s.Infer(Typing{})
	var schema Schema
	for _, f := range tb.Schema() {
		stored, ok := FieldOf(f.Term("column"))
		if !ok || !reflect.DeepEqual(stored, f) {
			t.Fatalf("%v is stored as %v", f, stored)
		}
		schema = append(schema, stored)
	}
	r := FromRows("later", []string{"OK", "more", "Wood_Type", "day"}, [][]string{{"FALSE", "", " OAK", "03/04/2024"}, {"1", "", "elm", "soon"}, {"No.", "", "ash", "45372"}})
	b, err := schema.Bind(r, Styles{})
	if err != nil {
		t.Fatal(err)
	}
	s, _ = r.Batch()
	tb, err = b.Read(s)
	if want := "day:date=2024-04-03||2024-03-21 wood type:category=oak|elm|ash ok:boolean=no|yes|no"; err != nil || show(tb) != want {
		t.Errorf("got %s, %v", show(tb), err)
	}
	if w := b.Warnings(); len(w) != 2 || !strings.Contains(w[0].Text, "soon") || !strings.Contains(w[1].Text, "elm") {
		t.Error(w)
	}
	if _, err := schema.Bind(FromRows("later", []string{"dya", "wood type", "ok"}, nil), Styles{}); err == nil || !strings.Contains(err.Error(), `"dya"`) {
		t.Error(err)
	}
}

func TestWriterDefusesFormulas(t *testing.T) {
	row := []string{"=1+1", "@x", "+cmd", "-A1", "-1e5", "-3", "+44 20", "a,b", `"`, " 007"}
	for raw, want := range map[bool]string{
		false: `'=1+1,'@x,'+cmd,'-A1,-1e5,-3,+44 20,"a,b","""", 007` + "\n",
		true:  `=1+1,@x,+cmd,-A1,-1e5,-3,+44 20,"a,b","""", 007` + "\n",
	} {
		var out strings.Builder
		w := NewWriter(&out, raw)
		if w.Write(row) != nil || w.Flush() != nil || out.String() != want {
			t.Errorf("got %s", out.String())
		}
	}
}

// FuzzScanner checks that what encoding/csv accepts is read as it reads it.
func FuzzScanner(f *testing.F) {
	f.Add("a,\"b\"\"\n,\",\n1.234,03/04/2024 1:2 pm,(5 €)\n")
	f.Fuzz(func(t *testing.T, text string) {
		s := newScanner("", strings.NewReader(text), ',')
		var got [][]string
		for rec, err := s.next(); err == nil; rec, err = s.next() {
			var row []string
			for _, cell := range rec.cells {
				row = append(row, string(cell))
				readNumber(string(cell), Comma)
				readDate(string(cell), DayFirst)
			}
			if len(s.Bytes()) > 0 {
				got = append(got, row)
			}
		}
		peer := csv.NewReader(strings.NewReader(text))
		peer.FieldsPerRecord = -1
		if want, err := peer.ReadAll(); err == nil && !strings.Contains(text, "\r") && !reflect.DeepEqual(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		r := &Reader{file: "fuzz"}
		if r.openText(bytes.NewBufferString(text), "") == nil {
			if s, err := r.All(); err == nil {
				s.Infer(Typing{})
			}
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	var text bytes.Buffer
	io.WriteString(&text, "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t\n")
	for i := range 1_000_000 {
		for j := range 5 {
			fmt.Fprintf(&text, "%d,%d.%02d,%d,k%d%c", i*7%1000, i*j%977, i%100, i%90, i*j%9, ",,,,\n"[j])
		}
	}
	path := write(b, "big.csv", text.String())
	for b.Loop() {
		s, _, _ := Read(path, Options{})
		s.Infer(Typing{Threads: 2})
	}
}
