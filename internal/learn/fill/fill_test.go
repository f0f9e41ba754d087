package fill

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// A sheet is written a row to a line, with | between cells. The last cell is the
// one to fill: after = it is given, and otherwise it is what fill should write.
var sheets = map[string]string{
	"surname":        "Ada Lovelace|=Lovelace\nAlan Turing|Turing\nMary-Jane O'Neil|O'Neil\nJosé Álvarez|Álvarez",
	"initials":       "ada king lovelace|=A.K.L.\nalan turing|A.T.\némile zola|É.Z.",
	"address":        "Ada|Lovelace|=ada.lovelace@example.org\nAlan|Turing|alan.turing@example.org\nGrace||",
	"swapped":        "Lovelace, Ada|=Ada Lovelace\nvan Rossum, Guido|Guido van Rossum\nTuring, Alan Mathison|Alan Mathison Turing",
	"domain":         "ada@example.org|=example.org\nalan.t@cs.example.ac.uk|cs.example.ac.uk\nnone given|\ng@x.io|x.io",
	"stray spaces":   "ada lovelace|=Ada Lovelace\n  alan turing |Alan Turing",
	"title":          "BANK OF ENGLAND|=Bank of England\nCOOPER'S YARD|Cooper's Yard\nO'BRIEN AND SONS|O'Brien and Sons",
	"brackets":       "Oslo (Norway)|=Norway\nCape Town (South Africa)|South Africa\nLima (Peru)|Peru",
	"file name":      "/home/ada/notes.txt|=notes\n/var/log/old/sys-2.log|sys-2\n/a/b_c.d|b_c",
	"phone":          "(555) 123-4567|=555-123-4567\n555.987.6543|555-987-6543\n212 555 0100|212-555-0100",
	"phone grouped":  "5551234567|=(555) 123-4567\n2125550100|(212) 555-0100",
	"card":           "4111222233334444|=4111 2222 3333 4444\n5500000000000004|5500 0000 0000 0004",
	"slug":           "Hello Big World|=hello-big-world\nTwo Words|two-words\nOne|one",
	"snake case":     "firstName|=first_name\nmyLongName|my_long_name\nid|id",
	"list":           "Ada Lovelace; Alan Turing|=Lovelace A, Turing A\nGrace Hopper; Jon Bentley; Rob Pike|Hopper G, Bentley J, Pike R",
	"nth word":       "red green blue|2|=green\nred green blue|3|=blue\nto be or not|4|not",
	"iso to words":   "2024-03-15|=15 March 2024\n2023-12-01|1 December 2023\n2021-02-30|",
	"us to iso":      "3/14/2024|=2024-03-14\n12/1/2023|2023-12-01\n7/4/99|1999-07-04",
	"order by rows":  "03/04/2024|=Wednesday\n25/12/2023|Monday\n31/01/2022|Monday",
	"mixed dates":    "5 Jan 2020|=2020-01-05\nMarch 3rd, 2021|2021-03-03\n2019/11/30|2019-11-30\nSept 9 1999|1999-09-09",
	"compact date":   "20240315|=Mar 15, 2024\n19991201|Dec 1, 1999",
	"ordinal":        "2024-03-22|=22nd March\n2024-05-11|11th May\n2024-06-03|3rd June",
	"quarter":        "2024-08-15|=Q3 2024\n2023-01-31|Q1 2023\n2022-12-01|Q4 2022",
	"month":          "3|=March\n12|December\n13|",
	"month capitals": "14.03.2024|=MAR-24\n01.11.2019|NOV-19",
	"timestamp":      "2024-03-15T14:30:00|=15/03/2024 2:30 PM\n2023-01-02T00:05:59|02/01/2023 12:05 AM",
	"to 24 hours":    "2:30 pm|=14:30\n9:05 am|09:05\n12:10 AM|00:10",
	"money":          "1234.5|=$1,234.50\n7|$7.00\n9876543.219|$9,876,543.22",
	"round":          "3.14159|=3.14\n2.71828|2.72\n10.005|10.01\n-0.999|-1.00",
	"round whole":    "12.7|=13\n99.5|100\n3.2|3",
	"percent":        "0.125|=12.5%\n0.5|50%\n1.0375|103.75%",
	"pad":            "42|=INV-00042\n7|INV-00007\n123456|INV-123456",
	"decimal comma":  "1.234,56 €|=1234.56\n12,5 €|12.5\n1.000.000,01 €|1000000.01",
	"to comma":       "1234.56|=1.234,56\n98765.4|98.765,4",
	"thousands":      "125000|=125k\n3000|3k\n1250000|1250k",
	"plain number":   "$1,200|=1200\n$35.75|35.75\n$1,000,000|1000000",
	"lookup":         "M|=Male\nF|=Female\nF|Female\nM|Male\nX|",
	"one key":        "Paris|=France\nRome|\nParis|France",
	"constant":       "a1|=yes\nb2|=yes\nc3|yes",
	"flag":           "ada@example.org|=valid\nalan.example.org|=invalid\ng@x.io|valid\nnobody|invalid",
	"middle name":    "Ada|King|Lovelace|=Ada K. Lovelace\nAlan||Turing|=Alan Turing\nGrace||Hopper|Grace Hopper\nJon|Louis|Bentley|Jon L. Bentley",
	"two forms":      "Lovelace, Ada|=Ada Lovelace\nTuring, Alan|=Alan Turing\nGrace Hopper|=Grace Hopper\nPike, Rob|Rob Pike\nKen Thompson|Ken Thompson",
	"digits swapped": "AB-1234-X|=1234\nCD-77-Y|=77\nEF-905-Z|=950\nGH-12-Q|12\nIJ-345-K|345",
	"accents":        "José|Álvarez|=jose.alvarez@x.org\nZoë|Großmann|zoe.grossmann@x.org\nAnn|Lee|ann.lee@x.org",
	"accents kept":   "José Lovelace|=Lovelace\nZoë Müller|Müller",
	"words swapped":  "12 High St|=12 High Street\n4 Station St|4 Station Street\n9 Oak Rd|=9 Oak Road\n77 Long Hill Rd|77 Long Hill Road",
	"ampersand":      "Smith & Sons|=Smith and Sons\nA & B & C|A and B and C\nSolo|Solo",
	"greeting":       "Smith|F|=Dear Ms Smith\nJones|M|=Dear Mr Jones\nLee|F|Dear Ms Lee\nKim|M|Dear Mr Kim",
	"third form":     "Ada Lovelace|=Lovelace A\nAlan Turing|=Turing A\nJon Louis Bentley|=Bentley JL\nRob Pike|Pike R\nTony Rex Hoare|Hoare TR",
	"month and year": "Mar-24|=2024-03-01\nDec-21|2021-12-01\nMay-01|2001-05-01",
	"day number":     "45366|=2024-03-15\n45000|2023-03-15\n36526|2000-01-01",
	"unix time":      "1710513000|=2024-03-15 14:30\n946684800|2000-01-01 00:00",
	"bare time":      "930|=09:30\n1415|14:15\n2359|23:59",
	"fiscal year":    "2024-03-15|=FY24\n2019-01-01|FY19",
	"accountant":     "(1,234.50)|=-1234.50\n200.00|200.00\n(5.25)|-5.25",
	"cents kept":     "Total: $1,234.56|=1234.56\nTotal: $7.00|7.00\nTotal: $12,000.10|12000.10",
	"hundreds":       "1254|=1300\n870|900\n5549|5500\n49|0",
	"place":          "1|=1st\n2|2nd\n11|11th\n103|103rd\n112|112th",
	"camel case":     "first name|=firstName\ndate of birth|=dateOfBirth\nid|id\nmax retry count|maxRetryCount",
	"words reversed": "one two three|=three two one\nab cd|=cd ab\nw xy z uv|uv z xy w",
	"caps lock":      "aDA lOVELACE-kING|=Ada Lovelace-King\nrOB mCaDAM|=Rob McAdam\njO o'HARA|Jo O'hara",
	"odd row":        "ada lovelace|2021-03-14|=Lovelace, A. (Mar 2021)\nalan turing|2019-11-02|Turing, A. (Nov 2019)\ngrace hopper|2023-07-30|Hopper, G. (Jul 2023)\n---||",
	"one typo":       "Ada Lovelace|=Lovelace\nAlan Turing|=Turnig\nGrace Hopper|=Hopper\nRob Pike|=Pike\nKen Thompson|Thompson",
}

func parseSheet(text string) (sheet Sheet, want []string) {
	sheet.Target = "out"
	for line := range strings.SplitSeq(text, "\n") {
		cells := strings.Split(line, "|")
		last := len(cells) - 1
		value, given := strings.CutPrefix(cells[last], "=")
		sheet.Columns, sheet.Rows, want = []string{"a", "b", "c"}[:last], append(sheet.Rows, cells[:last]), append(want, value)
		if !given {
			value = ""
		}
		sheet.Cells = append(sheet.Cells, value)
	}
	return sheet, want
}

func TestFills(t *testing.T) {
	for name, text := range sheets {
		t.Run(name, func(t *testing.T) {
			sheet, want := parseSheet(text)
			result, err := Learn(t.Context(), sheet, 2)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.Equal(result.Cells, want) {
				t.Errorf("got %q, want %q, by\n%s", result.Cells, want, result.Program)
			}
			for i, cell := range result.Cells {
				if (cell == "") != slices.Contains(result.Unhandled, i+1) {
					t.Errorf("row %d is %q, and the unhandled rows are %v", i+1, cell, result.Unhandled)
				}
			}
		})
	}
}

func learnText(t *testing.T, text string) (*Result, error) {
	sheet, _ := parseSheet(text)
	return Learn(t.Context(), sheet, 1)
}

func TestDoubtsNameTheRowToFillNext(t *testing.T) {
	result, err := learnText(t, "Ada Lovelace|=Lovelace\nAlan Turing|\nJon Louis Bentley|")
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Doubts) != 1 || result.Doubts[0].Row != 3 {
		t.Errorf("the doubts are %v, want just row 3", result.Doubts)
	}
}

func TestAnOddCellIsNamed(t *testing.T) {
	result, err := learnText(t, sheets["one typo"])
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Text, "row 2") {
		t.Errorf("got %v, %v; want a warning about row 2", result, err)
	}
}

func TestAConstantWithDigitsIsFlagged(t *testing.T) {
	result, err := learnText(t, "2024-03-15|=2024-W11\n2023-06-01|")
	if err != nil || len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Text, `W11" is written into every row`) {
		t.Errorf("got %v, %v", result, err)
	}
}

// FuzzLearn checks that a typed cell is never changed, and that each blank one is filled or reported.
func FuzzLearn(f *testing.F) {
	for _, name := range []string{"place", "one key", "pad", "month", "thousands"} {
		f.Add(sheets[name])
	}
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Split(text, "\n")
		width := strings.Count(lines[0], "|")
		if width > 3 || len(text) > 80 || !utf8.ValidString(text) || slices.ContainsFunc(lines, func(l string) bool { return strings.Count(l, "|") != width }) {
			return
		}
		sheet, _ := parseSheet(text)
		result, err := Learn(t.Context(), sheet, 1)
		if err != nil {
			return
		}
		for i, cell := range sheet.Cells {
			if !isBlank(cell) && result.Cells[i] != cell || isBlank(result.Cells[i]) && !allBlank(sheet.Rows[i]) && !slices.Contains(result.Unhandled, i+1) {
				t.Errorf("row %d went from %q to %q, by\n%s", i+1, cell, result.Cells[i], result.Program)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		text, message string
		noProgram     bool
	}{
		{"a|=x\nb|\na|=y", "rows 1 and 3 contradict", false},
		{"a|\nb|", "no filled cell", false},
		{"=x", "no column", false},
		{"a|=" + strings.Repeat("x", maxCell+1), "row 1", false},
		{"Paris|=France\nRome|", "nothing in row 1", true},
		{"10|=20\n7|=14\n50|", "rows 1 and 2", true},
		{"3|4|=7\n10|25|=35\n1|2|", "rows 1 and 2", true},
		{"135|=2:15\n61|=1:01\n600|", "rows 1 and 2", true},
		{"Ada Lovelace|=1815\nAlan Turing|=1912\nRob Pike|", "rows 1 and 2", true},
	} {
		_, err := learnText(t, c.text)
		if err == nil || !strings.Contains(err.Error(), c.message) || errors.Is(err, ErrNoProgram) != c.noProgram {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.message)
		}
	}
}
