package educe_test

import (
	"encoding/csv"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/database"
	"github.com/educe-ilp/educe/internal/database/scratch"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/testkit"
)

// applied returns what a model predicts for each row of a source, by the row's first cell.
func applied(t *testing.T, m *educe.Model, source string) (*educe.Task, map[string]string) {
	t.Helper()
	task, err := educe.Load(t.Context(), source, educe.LoadOptions{For: m})
	check(t, err)
	var text strings.Builder
	_, err = m.Apply(t.Context(), task, educe.Options{}, &text, true)
	check(t, err)
	rows, err := csv.NewReader(strings.NewReader(text.String())).ReadAll()
	check(t, err)
	classes := map[string]string{}
	for _, row := range rows[1:] {
		classes[row[0]] = row[len(row)-2]
	}
	return task, classes
}

func queried(t *testing.T, address, sql string) (rows [][]string) {
	t.Helper()
	db, err := database.Open(address)
	check(t, err)
	if err := db.Each(t.Context(), sql, func(row []string) error { rows = append(rows, row); return nil }); err != nil {
		t.Fatalf("%v\n%s", err, sql)
	}
	return rows
}

// TestSQLEqualsApply runs random rules on random tables in four ways: by Apply on files and on
// the database, and in the database by SQL that was written with and without knowing its types.
func TestSQLEqualsApply(t *testing.T) {
	for d, size := range map[sqltext.Dialect]struct{ worlds, models int }{sqltext.SQLite: {8, 20}, sqltext.Postgres: {4, 10}, sqltext.Trino: {2, 3}} {
		t.Run(string(d), func(t *testing.T) {
			varied := 0
			for seed := range size.worlds {
				w, db := newWorld(t, uint64(seed), seed%2 == 0, seed%4 == 3), scratch.For(t, d)
				folder := w.folder(t)
				w.store(t, db)
				var task *educe.Task
				for range size.models {
					m, err := educe.Open(w.model(t))
					check(t, err)
					_, want := applied(t, m, folder)
					if task == nil || d != sqltext.Trino { // where each query takes long
						var got map[string]string
						if task, got = applied(t, m, db.Address); !maps.Equal(got, want) {
							t.Fatalf("world %d: Apply gives %v on the database, but %v on files\n%s", seed, got, want, m)
						}
					}
					for _, source := range []*educe.Task{nil, task} {
						sql, err := m.SQL(t.Context(), educe.SQLOptions{Dialect: string(d), Source: source})
						check(t, err)
						rows := queried(t, db.Address, sql)
						for _, row := range rows {
							if len(rows) != len(want) || len(row) != len(w.tables[0].columns)+1 || row[len(row)-1] != want[row[0]] {
								t.Fatalf("world %d: SQL gives %d rows, such as %q; want %d rows, and %q\n%s", seed, len(rows), row, len(want), want[row[0]], sql)
							}
						}
					}
					if len(slices.Compact(slices.Collect(maps.Values(want)))) > 1 {
						varied++
					}
				}
			}
			if 2*varied < size.worlds*size.models {
				t.Errorf("only %d models give more than one class", varied)
			}
		})
	}
}

// TestRelatedRulesArePlainProlog has SWI-Prolog run random models on the facts that Apply reads.
func TestRelatedRulesArePlainProlog(t *testing.T) {
	testkit.Need(t, "swipl")
	w := newWorld(t, 9, false, false)
	folder, facts := w.folder(t), filepath.Join(t.TempDir(), "facts.pl")
	for range 15 {
		path := w.model(t)
		m, err := educe.Open(path)
		check(t, err)
		task, want := applied(t, m, folder)
		var text strings.Builder
		_, err = m.WriteFacts(t.Context(), task, &text)
		check(t, err)
		check(t, os.WriteFile(facts, []byte(":- encoding(utf8).\n"+text.String()), 0o666))
		goal := fmt.Sprintf("forall(between(1, %d, Row), (prediction(Row, Class), writeln(Class)))", len(want))
		out, err := exec.Command("swipl", "-g", goal, "-t", "halt", path, facts).CombinedOutput()
		for row, class := range strings.Split(strings.TrimSpace(string(out)), "\n") {
			if err != nil || class != want[strconv.Itoa(row)] {
				t.Fatalf("row %d: SWI-Prolog gives %q (%v), want %q\n%s", row, class, err, want[strconv.Itoa(row)], m)
			}
		}
	}
}

// TestProgramsAsSQL compares the answers of the prover with those of the engines, on a random graph with cycles.
func TestProgramsAsSQL(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	node := func() string { return pick(r, "a", "b", "c", "d", "e", "f", "g", "h", "o'neil") }
	quoted := sqltext.SQLite.Text
	var edges, sizes, pairs []string
	for range 11 {
		edges, sizes = append(edges, "("+quoted(node())+", "+quoted(node())+")"), append(sizes, fmt.Sprintf("(%s, %d)", quoted(node()), r.IntN(9)-3))
	}
	for range 40 {
		pairs = append(pairs, "("+quoted(node())+", "+quoted(node())+")")
	}
	dir := t.TempDir()
	background := "edge" + strings.Join(edges, ".\nedge") + ".\nsize" + strings.Join(sizes, ".\nsize") + ".\nbig(A) :- size(A, N), N > 1.\n"
	check(t, os.WriteFile(filepath.Join(dir, "bk.pl"), []byte(background), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "exs.pl"), []byte("pos(f(a, b)).\n"), 0o666))
	for _, d := range []sqltext.Dialect{sqltext.SQLite, sqltext.Postgres, sqltext.Trino} {
		t.Run(string(d), func(t *testing.T) {
			db := scratch.For(t, d)
			check(t, db.Exec("CREATE TABLE edge (x varchar, y varchar)", "CREATE TABLE size (x varchar, n integer)", "CREATE TABLE pairs (x varchar, y varchar)",
				"INSERT INTO edge VALUES "+strings.Join(edges, ", "), "INSERT INTO size VALUES "+strings.Join(sizes, ", "), "INSERT INTO pairs VALUES "+strings.Join(pairs, ", ")))
			for _, c := range []struct{ program, refusal string }{
				{program: `f(A, B) :- edge(A, C), edge(C, B), A \= B. f(A, 'o''neil') :- big(A).`},
				{program: `f(A, B) :- inv(A, B), \+ (edge(B, C), big(C)). inv(A, B) :- size(A, N), size(B, M), K is (N - M) mod 3, K =:= 1.`},
				{program: ":- table f/2.\nf(A, B) :- edge(A, B). f(A, B) :- edge(A, C), f(C, B)."},
				{program: ":- table f/2.\nf(A, B) :- edge(A, B), big(A). f(A, B) :- f(B, A). f(A, B) :- f(A, C), edge(C, B), big(B)."},
				{program: ":- table f/2.\nf(A, B) :- edge(A, B). f(A, B) :- f(A, C), f(C, B)."},
				{"f(A, B) :- edge(A, B). f(A, B) :- g(A, B). g(A, B) :- edge(A, C), f(C, B).", "through another predicate"},
				{"f(A, B) :- edge(A, [B|_]).", "a list or a structure"},
				{"f(A, B) :- edge(A, B), atom_length(A, 1).", "no form in SQL"},
			} {
				path := filepath.Join(dir, "model")
				check(t, os.WriteFile(path, []byte(c.program), 0o666))
				m, err := educe.Open(path)
				check(t, err)
				task, err := educe.Load(t.Context(), dir, educe.LoadOptions{For: m})
				check(t, err)
				if d == sqltext.Trino && strings.Contains(c.program, "table") {
					c.refusal = "Trino runs a recursive query only"
				}
				sql, err := m.SQL(t.Context(), educe.SQLOptions{Dialect: string(d), Table: "pairs", Source: task})
				if c.refusal != "" {
					if err == nil || !strings.Contains(err.Error(), c.refusal) {
						t.Errorf("%s: the error is %v, want %q", c.program, err, c.refusal)
					}
					continue
				}
				check(t, err)
				answers, err := m.Query(t.Context(), task, "f(_, _)", educe.Options{})
				check(t, err)
				holds := func(row []string) bool {
					return slices.Contains(answers.Goals, strings.ReplaceAll("f("+row[0]+", "+row[1]+")", "o'neil", `'o\'neil'`))
				}
				rows := queried(t, db.Address, sql)
				for _, row := range rows {
					if says, _ := strconv.ParseBool(row[2]); says != holds(row) || len(rows) != len(pairs) {
						t.Errorf("%s: of %d rows, SQL gives %q\n%s", c.program, len(rows), row, sql)
					}
				}
				sql, err = m.SQL(t.Context(), educe.SQLOptions{Dialect: string(d), Source: task})
				check(t, err)
				if rows := queried(t, db.Address, sql); len(rows) == 0 || len(rows) != len(answers.Goals) || len(slices.DeleteFunc(rows, holds)) > 0 {
					t.Errorf("%s: SQL gives other answers than %v\n%s", c.program, answers.Goals, sql)
				}
			}
		})
	}
}
