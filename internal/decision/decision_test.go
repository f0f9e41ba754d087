package decision

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/testkit"
)

func typed(t *testing.T, header []string, rows [][]string) *table.Table {
	sheet, err := table.FromRows("rows", header, rows).All()
	if err != nil {
		t.Fatal(err)
	}
	tb, _, err := sheet.Infer(table.Typing{})
	if err != nil {
		t.Fatal(err)
	}
	return tb
}

func awkwardTable(t *testing.T, rng *rand.Rand) *table.Table {
	values := [][]string{
		{"-1.5", "0", "2", "1e20", "0.1", ""},
		{"2024-03-01", "2024-03-01 10:30:00", "1969-12-31", ""},
		{"it's", "[]", "007", "Größe", `a\b`, "X", ":-", ""},
		{"yes", "no", ""},
	}
	rows := make([][]string, 60)
	for i := range rows {
		for _, v := range values {
			rows[i] = append(rows[i], v[rng.IntN(len(v))])
		}
	}
	return typed(t, []string{"Row", `say "when"`, "2nd (€)", "class"}, rows)
}

func randomModel(rng *rand.Rand, tb *table.Table) *Model {
	classes := tb.Columns[2].Levels
	l := List{Default: classes[0]}
	for range rng.IntN(5) {
		r := Rule{Class: classes[rng.IntN(len(classes))]}
		for range 1 + rng.IntN(3) {
			column := tb.Columns[rng.IntN(len(tb.Columns))]
			c := Condition{Column: column.Name, Op: Missing + Op(rng.IntN(2))}
			if row := rng.IntN(tb.Rows); column.IsMissing(row) {
			} else if column.Kind.Ordered() {
				c.Op, c.Value = Op(rng.IntN(int(In))), column.Numbers[row]
			} else {
				c.Op, c.Levels = In+Op(rng.IntN(2)), column.Levels[rng.IntN(len(column.Levels)):]
			}
			r.Conditions = append(r.Conditions, c)
		}
		l.Rules = append(l.Rules, r)
	}
	return NewModel(l, tb.Schema(), table.Field{Name: "y", Kind: table.Category, Levels: classes}, "")
}

// A list, the list read back from its file, our Prolog machine and SWI-Prolog must all agree.
func TestEveryWayOfRunningAgrees(t *testing.T) {
	rng, dir := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	tb := awkwardTable(t, rng)
	var script, want strings.Builder
	for fact := range Facts(tb, 1) {
		fmt.Fprintln(&script, fact)
	}
	for i := range 150 {
		m := randomModel(rng, tb)
		verdicts, text := m.List.Predict(tb), m.Program.String()
		read, err := parse("m.pl", text)
		if err != nil || read.List == nil || !slices.Equal(read.List.Predict(tb), verdicts) {
			t.Fatalf("read back differently (%v):\n%s", err, text)
		}
		if proved, err := read.prove(t.Context(), tb, 10_000); err != nil || !slices.Equal(proved, verdicts) {
			t.Fatalf("the machine differs (%v):\n%s", err, text)
		}
		// Each row must have one answer, whether the class is asked for or given.
		name := fmt.Sprint("prediction", i)
		fmt.Fprintf(&script, "%s:- forall((between(1, %d, R), %s(R, C)), writeln(C)).\n", strings.ReplaceAll(text, "prediction", name), tb.Rows, name)
		fmt.Fprintf(&script, ":- forall((between(1, %d, R), distinct(C, cell(_, '2nd (€)', C)), %s(R, C)), writeln(C)).\n", tb.Rows, name)
		for _, v := range slices.Concat(verdicts, verdicts) {
			fmt.Fprintln(&want, v.Class)
		}
	}
	testkit.Need(t, "swipl")
	path := filepath.Join(dir, "all.pl")
	if err := os.WriteFile(path, []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	swipl := exec.Command("swipl", "-q", "-g", "halt", path)
	swipl.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	if got, err := swipl.CombinedOutput(); err != nil || string(got) != want.String() {
		t.Errorf("SWI-Prolog differs (%v):\n%.600s", err, got)
	}
}

func TestSavedAndEditedModels(t *testing.T) {
	saved, err := os.ReadFile("testdata/churn-v1.pl")
	if err != nil {
		t.Fatal(err)
	}
	m, err := parse("m.pl", string(saved))
	if want := "If support_calls is at least 3 and contract is monthly, then churned is yes."; err != nil || m.Sentences()[0] != want || m.Positive != "yes" {
		t.Fatal(m, err)
	}
	if got := m.Schema.Field("monthly_fee").Spelled(table.Brackets); len(got) != 1 || got[0] != "(4.50)" {
		t.Errorf("the spellings in brackets are %q", got)
	}
	header := []string{"support_calls", "contract", "days_since_login", "autopay", "months", "monthly_fee", "region"}
	rows := [][]string{{"3", "Monthly", "1", "yes", "9", "20", "east"}, {"2", "weekly", "", "no", "9", "20", "mars"}}
	for _, c := range []struct{ old, new, want string }{
		{"", "", "[{yes 0} {no 3}]"},
		{">= 3,", "> 3,", "[{no 3} {no 3}]"},
		{"contract, monthly", "contract, 'MONTHLY'", "[{yes 0} {no 3}]"},
		{"prediction(_, no)", "prediction(R, maybe) :- cell(R, region, mars), !.\nprediction(_, no)", "[{yes 0} {maybe 3}]"},
		{"SupportCalls >= 3", "cell(Row, months, M), SupportCalls / M > 0.5", "[{no 3} {no 3}]"},
		{"prediction(_, no).", "prediction(R, yes) :- new(R).\nprediction(_, no).\nnew(R) :- \\+ cell(R, contract, yearly).", "[{yes 0} {yes 3}]"},
		{"prediction(_, no).", "", "[{yes 0} { -1}]"},
		{"contract, monthly", "contrat, monthly", `m.pl:2:1: no column is named "contrat"; did you mean "contract"?`},
		{"contract, monthly", "contract, 12", "needs text in single quotes"},
		{">= 3,", ">= three,", "needs a number"},
		{"SupportCalls >= 3", "often(SupportCalls)", "often/1"},
		{"SupportCalls >= 3", "repeat, SupportCalls < 0", "no answer within"},
		{"months, number", "months, integer", "should be like"},
	} {
		got, err := func() (any, error) {
			m, err := parse("m.pl", strings.Replace(string(saved), c.old, c.new, 1))
			if err != nil {
				return nil, err
			}
			r := table.FromRows("rows", header, rows)
			binder, _ := m.Needs().Bind(r, table.Styles{})
			sheet, _ := r.All()
			tb, _ := binder.Read(sheet)
			return m.Predict(t.Context(), tb, 10_000)
		}()
		if text := fmt.Sprint(got, err); !strings.Contains(text, c.want) {
			t.Errorf("with %s: got %s, want %s", c.new, text, c.want)
		}
	}
}

// FuzzEditedModel checks that an edit which still reads as a list runs as it does in the prover.
func FuzzEditedModel(f *testing.F) {
	const notes = "\n% educe note: predicts(y, category, [])\n% educe note: column(n, number, [])\n" +
		"% educe note: column(d, date, [])\n% educe note: column(c, category, [values([a, b])])\n"
	for _, body := range []string{
		"cell(R, n, N), N >= 2, N < 7.5", "cell(R, n, 2)", "cell(R, n, N), N == 2.0", "cell(R, d, D), D @< '2024-03-01'", `\+ cell(R, c, _)`,
		`cell(R, c, V), \+ memberchk(V, [a, z])`, `cell(R, c, V), V \== 'A', cell(R, c, a)`, `\+ cell(R, n, N), cell(R, c, N)`,
	} {
		f.Add("prediction(R, C) :- " + body + ", !, C = yes.\nprediction(_, no).")
	}
	rows := [][]string{{"2", "2024-03-01", "a"}, {"7.5", "1999-12-31", "B"}, {"", "", "z"}, {"-1", "2024-02-29", ""}}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse("m.pl", text+notes)
		if err != nil || m.List == nil {
			return
		}
		r := table.FromRows("rows", []string{"n", "d", "c"}, rows)
		binder, err := m.Needs().Bind(r, table.Styles{})
		if err != nil {
			return
		}
		sheet, _ := r.All()
		tb, err := binder.Read(sheet)
		if err != nil {
			return
		}
		if proved, err := m.prove(t.Context(), tb, 10_000); err != nil || !slices.Equal(proved, m.List.Predict(tb)) {
			t.Errorf("the list gives %v, and the prover %v, %v", m.List.Predict(tb), proved, err)
		}
	})
}

func TestWords(t *testing.T) {
	schema := table.Schema{{Name: "fee", Kind: table.Number, Unit: "$"}, {Name: "day", Kind: table.Date}, {Name: "city", Kind: table.Category}}
	r := Rule{Conditions: []Condition{
		{Column: "fee", Op: AtLeast, Value: 5}, {Column: "fee", Op: AtMost, Value: 9.5}, {Column: "day", Op: AtLeast, Value: table.Day},
		{Column: "city", Op: NotIn, Levels: []string{"Oslo", "New York"}}, {Column: "city", Op: In, Levels: []string{"a", "b", "c"}},
	}}
	want := []string{"fee is from $5 to $9.5", "day is on or after 1970-01-02", `city is neither Oslo nor "New York"`, "city is one of a, b or c"}
	if got := r.Words(schema); !reflect.DeepEqual(got, want) || (List{Rules: []Rule{r}}).Size() != 8 {
		t.Errorf("got %q", got)
	}
}

func parse(file, text string) (*Model, error) {
	p, err := logic.ParseProgram(file, text)
	if err != nil {
		return nil, err
	}
	return FromProgram(file, p)
}
