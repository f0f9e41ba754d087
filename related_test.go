package educe_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/database/scratch"
	"github.com/educe-ilp/educe/internal/sqltext"
	"github.com/educe-ilp/educe/internal/testkit"
)

func learnFrom(t *testing.T, source string, load educe.LoadOptions) *educe.Result {
	t.Helper()
	task, err := educe.Load(t.Context(), source, load)
	check(t, err)
	r, err := educe.Learn(t.Context(), task, educe.Options{Rules: educe.RuleOptions{NoHeldOut: true}})
	check(t, err)
	return r
}

func sentences(r *educe.Result) (text string) {
	for _, rule := range r.Train.Rules {
		text += rule.Text + "\n"
	}
	return text
}

func TestMultiTableCases(t *testing.T) {
	folders := testkit.SharedGlob(t, "cases/tables/multi-table-*")
	for _, folder := range folders {
		r := learnFrom(t, folder, educe.LoadOptions{Target: "train." + strings.TrimSpace(string(must(os.ReadFile(folder+"/target"))))})
		unseen := must(educe.Load(t.Context(), folder, educe.LoadOptions{For: r.Model, Related: educe.RelatedOptions{Table: "test"}}))
		if s := must(r.Model.Test(t.Context(), unseen, educe.Options{})); s.Accuracy != 1 || r.Table.Rules != 1 {
			t.Errorf("%s: accuracy %v, by\n%s", folder, s.Accuracy, sentences(r))
		}
	}
}

// TestSampling finds a rule under noise, and an exception that the first sample missed.
func TestSampling(t *testing.T) {
	const jobs = 12_000
	db := scratch.For(t, sqltext.SQLite)
	check(t, db.Works(jobs))
	learn := func(target, other string) *educe.Result {
		return learnFrom(t, db.Address, educe.LoadOptions{Target: "jobs." + target, Table: educe.TableOptions{Ignore: []string{other}}, Related: educe.RelatedOptions{Sample: 500}})
	}
	noisy := learn("noisy", "clean")
	if noisy.Table.Rules != 1 || !strings.Contains(sentences(noisy), scratch.UsualRule) {
		t.Errorf("under noise the rules are\n%s", sentences(noisy))
	}
	// The engine's counts must be those of the rules run here on every row.
	all := must(noisy.Model.Test(t.Context(), must(educe.Load(t.Context(), db.Address, educe.LoadOptions{For: noisy.Model})), educe.Options{}))
	if all.Examples != jobs || !slices.Equal(all.Rules, noisy.Train.Rules) {
		t.Errorf("the engine counts %v, but the rows give %v", noisy.Train.Rules, all.Rules)
	}
	clean := learn("clean", "noisy")
	if errors := clean.Table.Related.Errors; errors[0] == 0 || clean.Train.Accuracy != 1 || clean.Table.Rules != 2 || !strings.Contains(sentences(clean), scratch.RareRule) {
		t.Errorf("with errors by round %v, the rules are\n%s", errors, sentences(clean))
	}
}

// TestDeclaredKeys has keys that no name or value gives away, a view, and a condition on the rows.
func TestDeclaredKeys(t *testing.T) {
	for _, d := range []sqltext.Dialect{sqltext.SQLite, sqltext.Postgres} {
		t.Run(string(d), func(t *testing.T) {
			db := scratch.For(t, d)
			var sites, visits []string
			for i := range 120 {
				hours := 0
				for k := range 3 {
					visits, hours = append(visits, fmt.Sprintf("(%d, %d, %d)", i/10, i%10, (i*i+k*i/3)%7)), hours+(i*i+k*i/3)%7
				}
				sites = append(sites, fmt.Sprintf("(%d, %d, %t, %t)", i/10, i%10, i < 100, hours >= 9 || i >= 100))
			}
			check(t, db.Exec(`CREATE TABLE "Sites" (a integer, b integer, open boolean, worn boolean, PRIMARY KEY (a, b))`,
				`CREATE TABLE visits (x integer, y integer, hours integer, FOREIGN KEY (x, y) REFERENCES "Sites")`,
				`INSERT INTO "Sites" VALUES `+strings.Join(sites, ", "), "INSERT INTO visits VALUES "+strings.Join(visits, ", "),
				`CREATE VIEW current AS SELECT a, b, worn FROM "Sites" WHERE open`))
			address, schema := db.Address, ""
			if d == sqltext.Postgres {
				address, schema = os.Getenv(scratch.Variable(d)), db.Schema()+"."
			}
			for by, load := range map[string]educe.LoadOptions{
				"declared": {Target: schema + "sites.worn", Related: educe.RelatedOptions{Where: "open"}},
				"given":    {Target: schema + "current.worn", Related: educe.RelatedOptions{Joins: []string{"visits.x=current.a, visits.y=current.b"}}},
			} {
				r := learnFrom(t, address, load)
				if !strings.Contains(sentences(r), "the total hours of rows of visits") || r.Train.Examples != 100 || r.Train.Accuracy != 1 || r.Table.Conditions != 1 ||
					!slices.ContainsFunc(r.Table.Related.Joins, func(j educe.Join) bool { return j.By == by && len(j.ToColumns) == 2 }) {
					t.Errorf("%s: on %d rows with the joins %v, the rules are\n%s", by, r.Train.Examples, r.Table.Related.Joins, sentences(r))
				}
			}
		})
	}
}

func TestOnlyReads(t *testing.T) {
	db := scratch.For(t, sqltext.Postgres)
	check(t, db.Exec("CREATE TABLE jobs AS SELECT i, i > 5 AS late FROM generate_series(1, 9) AS i", "CREATE SEQUENCE counter"))
	for where, want := range map[string]string{"nextval('counter') > 0": "read-only", "true) AS t; DROP TABLE jobs; --": "one condition"} {
		_, err := educe.Load(t.Context(), db.Address, educe.LoadOptions{Target: "jobs.late", Related: educe.RelatedOptions{Where: where}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--where %s gives %v, want %q", where, err, want)
		}
	}
}

// TestQueriesEnd stops a slow query by its context, and by cutting the connection.
func TestQueriesEnd(t *testing.T) {
	db := scratch.For(t, sqltext.Postgres)
	check(t, db.Exec("CREATE VIEW slow AS SELECT 1 AS a, CAST(pg_sleep(60) AS text) AS late"))
	path := filepath.Join(t.TempDir(), "model.pl")
	check(t, os.WriteFile(path, []byte("prediction(_, no).\n% educe note: predicts(late, category, [])\n"), 0o666))
	m, address := must(educe.Open(path)), must(url.Parse(db.Address))
	address.RawQuery += "&application_name=" + db.Schema()
	password, _ := address.User.Password()
	sleeping := " FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND application_name = '" + db.Schema() + "'"
	for want, stop := range map[string]func(context.CancelFunc){
		"the query was cancelled": func(cancel context.CancelFunc) { cancel() },
		"the connection was lost": func(context.CancelFunc) { queried(t, db.Address, "SELECT pg_terminate_backend(pid)"+sleeping) },
	} {
		ctx, cancel := context.WithCancel(t.Context())
		failure := make(chan error)
		go func() {
			_, err := m.Apply(ctx, must(educe.Load(ctx, address.String(), educe.LoadOptions{For: m})), educe.Options{}, io.Discard, false)
			failure <- err
		}()
		for deadline := time.Now().Add(time.Minute); queried(t, db.Address, "SELECT 1"+sleeping) == nil && time.Now().Before(deadline); {
			time.Sleep(20 * time.Millisecond)
		}
		stop(cancel)
		if err := <-failure; err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), password) {
			t.Errorf("the error is %v, want %q", err, want)
		}
		if cancel(); queried(t, db.Address, "SELECT 1"+sleeping) != nil {
			t.Errorf("%s, but the query still runs", want)
		}
	}
}

// TestPasswordsStayHidden tries addresses on a server that hangs up.
func TestPasswordsStayHidden(t *testing.T) {
	server := must(net.Listen("tcp", "127.0.0.1:0"))
	defer server.Close()
	go func() {
		for conn, err := server.Accept(); err == nil; conn, err = server.Accept() {
			conn.Close()
		}
	}()
	for _, form := range []string{
		"postgres://me:hunter2@%s/db", "postgres://me@%s/db?password=hunter2", "postgres://me:hunter2@%s/db?sslmode=odd", "postgres://me@%s/db?password=hunter@2&sslmode=odd",
		"postgres://me:hunter2%%zz@%s/db", "postgres://me:hunter/2@%s/db", "postgres://me:hunter?2@%s/db", "postgres://me:hunter#2@%s/db", "postgres://me:hunter@2@%s/db",
		"trino://me:hunter2@%s/memory?request_retry_max_attempts=1", "trino://me:hunter2@%s", "mysql://me:hunter2@%s/db",
	} {
		_, err := educe.Load(t.Context(), fmt.Sprintf(form, server.Addr()), educe.LoadOptions{Target: "jobs.late"})
		if err == nil || strings.Contains(err.Error(), "hunter") || !strings.Contains(err.Error(), server.Addr().String()) {
			t.Errorf("%s gives %v", form, err)
		}
	}
}

// TestSamplingChecksTheEngine learns from dates with months by name, which the engine must read as educe does,
// and from words with a zero byte inside, which no literal of SQL can hold, so that the engine's counts would be wrong.
func TestSamplingChecksTheEngine(t *testing.T) {
	for day, want := range map[string]string{"(1 + i % 28) || ' March 2024'": "<nil>", "'day' || char(0) || (i % 28 / 4)": "the engine and educe disagree"} {
		db := scratch.For(t, sqltext.SQLite)
		check(t, db.Exec(`CREATE TABLE jobs AS WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 2000)
			SELECT i AS job_id, `+day+` AS day, i % 28 BETWEEN 8 AND 15 AS late FROM s`))
		task := must(educe.Load(t.Context(), db.Address, educe.LoadOptions{Target: "jobs.late", Related: educe.RelatedOptions{Sample: 300}}))
		if _, err := educe.Learn(t.Context(), task, educe.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("with days from %s the error is %v, want %s", day, err, want)
		}
	}
}
