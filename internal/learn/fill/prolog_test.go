package fill

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/testkit"
)

// randomText strings together scraps of names, dates, numbers and punctuation.
func randomText(r *rand.Rand) string {
	scraps := strings.Split("ada|Bo|CD|é|Ü|漢|of|The|o'neil|s| | | |,|, |.|-|/|:|(|)|'|’|\u00a0|−|0|1|5|07|12|29|000|995|2024|20240229|Feb|sept|pm|AM|3:05|13/1/21|1,234|.5|45351|1709251199|ß|e\u0301", "|")
	var b strings.Builder
	for range r.IntN(7) {
		b.WriteString(scraps[r.IntN(len(scraps))])
	}
	return b.String()
}

// everyStep returns programs that between them use each operation, pattern, format and test.
func everyStep(r *rand.Rand) []*Program {
	var programs []*Program
	add := func(when test, steps ...step) {
		programs = append(programs, &Program{[]string{"a", "b"}, "out", []branch{{when, concat{{steps: steps}}}}})
	}
	patterns := []pattern{{text: ","}, {text: ", "}, {text: "of"}, {text: "(", close: ")"}, {text: "'", close: "'"}, {block: 2}, {block: repeats}}
	for i := range tokens {
		patterns = append(patterns, tokenPattern(i))
	}
	for _, p := range patterns {
		for op := opMatch; op <= opThrough; op++ {
			if op != opInside || p.close != "" {
				add(test{}, step{op: op, pattern: p, n: []int{1, 2, -1, -2}[r.IntN(4)]})
			}
		}
		add(test{}, step{op: opReplace, pattern: p, text: []string{"", "_"}[r.IntN(2)]})
		add(test{}, step{op: opEachMatch + op(r.IntN(2)), pattern: p, text: "+", body: loopBodies()[r.IntN(len(loopBodies()))]})
		add(test{kind: contains + testKind(r.IntN(4)), pattern: p, n: 2, negated: r.IntN(2) == 0})
	}
	add(test{}, step{op: opOrdinal})
	add(test{}, step{op: opSwap, pattern: tokenPattern(wordToken), swaps: []swap{{"of", "von"}, {"Bo", "of"}}})
	add(test{kind: blank, column: 1})
	add(test{kind: equals, column: 1, pattern: pattern{text: "1"}})
	add(test{}, step{op: opMatch, pattern: tokenPattern(charToken), nColumn: 2})
	for op := opFirst; op <= opDropLast; op++ {
		add(test{}, step{op: op, n: 1 + r.IntN(4)})
	}
	for op := opTrim; op <= opPlain; op++ {
		add(test{}, step{op: op})
	}
	for _, o := range orders {
		f := &dateFormat{order: o}
		for _, parts := range o.parts() {
			for i := range parts {
				f.layout = append(f.layout, layoutItem{part: &parts[i]}, layoutItem{text: " "})
			}
		}
		add(test{}, step{op: opDate, date: f})
	}
	for i := range 12 {
		add(test{}, step{op: opNumber, number: &numberFormat{
			readMark: ".,"[i%2:][:1], shift: r.IntN(7) - 3, decimals: []int{allDecimals, typedDecimals, -2, 0, 1, 2}[i/2], width: 1 + 4*r.IntN(2), group: " "[r.IntN(2):], mark: ",",
		}})
	}
	return programs
}

// trial is a program and rows to run it on.
type trial struct {
	*Program
	rows [][]string
}

func trials(t *testing.T, rowsEach int) []trial {
	r := rand.New(rand.NewPCG(1, 2))
	var all []trial
	for _, p := range everyStep(r) {
		n := rowsEach
		if steps := p.cases[0].body[0].steps; len(steps) > 0 && steps[0].op >= opDate {
			n *= 10 // few random texts are dates or numbers
		}
		rows := make([][]string, n)
		for i := range rows {
			rows[i] = []string{randomText(r), []string{"", "1", "03", "0", "x"}[r.IntN(5)]}
		}
		all = append(all, trial{p, rows})
	}
	for _, name := range slices.Sorted(maps.Keys(sheets)) {
		sheet, _ := parseSheet(sheets[name])
		result, err := Learn(t.Context(), sheet, 1)
		if err != nil {
			t.Fatal(name, err)
		}
		all = append(all, trial{result.Program, sheet.Rows})
	}
	return all
}

// saved writes the program as a file's text and reads it back, and picks out the cells that it reads.
func (tr trial) saved(t *testing.T) (*Saved, [][]string) {
	p, err := logic.ParseProgram("saved.pl", tr.Prolog().String())
	if err != nil {
		t.Fatal(err)
	}
	s := Open(p)
	rows := make([][]string, len(tr.rows))
	for i, row := range tr.rows {
		for _, column := range s.Columns {
			rows[i] = append(rows[i], row[slices.Index(tr.columns, column)])
		}
	}
	return s, rows
}

func TestGoAgreesWithTheSavedProlog(t *testing.T) {
	for _, tr := range trials(t, 80) {
		s, rows := tr.saved(t)
		answers, problems := s.prove(t.Context(), rows, 1, prove.DefaultMaxSteps)
		if native, _ := s.Run(t.Context(), rows, 1, prove.DefaultMaxSteps); s.native() == nil || !slices.Equal(native, answers) {
			t.Errorf("%s: not recognised as itself in\n%s", tr, logic.Program{Clauses: s.Clauses})
		}
		if len(problems) > 0 {
			t.Errorf("%s: %v", tr, problems)
		}
		for i, row := range tr.rows {
			if want, ok := tr.Run(row); answers[i].Value != want || ok && answers[i].Clause != tr.route(row)+1 {
				t.Errorf("%son %q: Prolog gives %+v, and Go %q", tr, row, answers[i], want)
				break
			}
		}
	}
}

// FuzzEditedProgram checks that whatever edit is still recognised runs as it does in the prover.
func FuzzEditedProgram(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for i, p := range everyStep(r) {
		if i%8 == 0 || i > 200 {
			f.Add(logic.Program{Clauses: p.Prolog().Clauses}.String(), randomText(r))
		}
	}
	f.Add("fill(Cell1, Value) :- filled(Cell1), first_chars(Cell1, -1, A), Value = A.", "ada")
	f.Add("fill(Cell1, Value) :- filled(Cell1), inside_match(Cell1, word, 1, A), Value = A.", "ada")
	f.Fuzz(func(t *testing.T, text, cell string) {
		p, err := logic.ParseProgram("edited.pl", text)
		if err != nil || len(p.Clauses) == 0 || !utf8.ValidString(cell) || len(cell) > 100 {
			return
		}
		columns, row := []logic.Term{logic.Atom("a"), logic.Atom("b")}, []string{cell, "2"}
		n := min(2, max(1, p.Clauses[0].Pred().Arity-1))
		p.Library, p.Notes = logic.Needed(p.Clauses, primitives()), []logic.Term{logic.New(name, logic.Atom("out"), logic.List(columns[:n]...))}
		if s := Open(p); s.native() != nil {
			got, _ := s.Run(t.Context(), [][]string{row[:n]}, 1, prove.DefaultMaxSteps)
			if want, _ := s.prove(t.Context(), [][]string{row[:n]}, 1, 100*prove.DefaultMaxSteps); got[0] != want[0] {
				t.Errorf("Go gives %+v, and Prolog %+v", got, want)
			}
		}
	})
}

func TestSWIPrologAgrees(t *testing.T) {
	testkit.Need(t, "swipl")
	dir := t.TempDir()
	var script strings.Builder
	script.WriteString("check(Goal, Value, Want) :- ( Goal -> true ; Value = '' ), ( Value == Want -> write(.) ; writeq(Goal-Want), nl ).\n")
	checks := 0
	for i, tr := range trials(t, 12) {
		s, rows := tr.saved(t)
		file := filepath.Join(dir, fmt.Sprint("m", i, ".pl"))
		if err := os.WriteFile(file, []byte(s.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&script, ":- consult(m%d:%s).\n", i, logic.Format(logic.Atom(file)))
		for j, row := range rows {
			var args []logic.Term
			for _, cell := range row {
				args = append(args, logic.Atom(cell))
			}
			want, _ := tr.Run(tr.rows[j])
			fmt.Fprintf(&script, ":- check(m%d:%s, Value, (%s)).\n", i, logic.Format(logic.New(name, append(args, result)...)), logic.Format(logic.Atom(want)))
			checks++
		}
	}
	main := filepath.Join(dir, "main.pl")
	if err := os.WriteFile(main, []byte(script.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("swipl", "-q", "-g", "halt", main)
	cmd.Env = append(os.Environ(), "LC_ALL=C.UTF-8")
	if out, err := cmd.CombinedOutput(); err != nil || string(out) != strings.Repeat(".", checks) {
		t.Errorf("%v\n%.2000s", err, strings.Trim(string(out), "."))
	}
}
