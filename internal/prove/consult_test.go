package prove

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
)

// listing writes every clause of db, predicate by predicate.
func listing(db *DB) string {
	var lines []string
	for _, p := range db.Preds() {
		for _, c := range db.ClausesOf(db.Predicate(p)) {
			lines = append(lines, c.String())
		}
	}
	return strings.Join(lines, " ")
}

// consultFiles writes files, given as names and texts in turn, and loads the first.
func consultFiles(t *testing.T, files ...string) (db *DB, messages string) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(files[i+1]), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	l := NewLoader(NewDB())
	if err := l.Consult(t.Context(), filepath.Join(dir, files[0])); err != nil {
		messages = "error " + err.Error()
	}
	for _, w := range l.Warnings {
		messages += "warning " + w.Error()
	}
	return l.DB, filepath.ToSlash(strings.ReplaceAll(messages, dir+string(filepath.Separator), ""))
}

func TestConsult(t *testing.T) {
	for name, c := range map[string]struct {
		text           string
		others         []string
		want, messages string
	}{
		"scattered":     {text: "\uFEFFa(1).\r\nb(x).\r\na(2) :- b(_).\r\na(3).", want: "a(1). a(2) :- b(_). a(3). b(x)."},
		"UTF-16":        {text: "\xff\xfea\x00(\x00\xe9\x00)\x00.\x00", want: "a(é)."},
		"operators":     {text: ":- op(700, xfx, likes).\nann likes bob.", want: "likes(ann, bob)."},
		"clpfd":         {text: ":- use_module(library(clpfd)).\na(X) :- X #> 1.", want: "a(X) :- #>(X, 1)."},
		"double quotes": {text: "a(\"x\").\n:- set_prolog_flag(double_quotes, codes).\na(\"x\").", want: `a("x"). a([120]).`},
		"grammar":       {text: "g --> [a], g, {true}.", want: "g(A, B) :- A = [a|C], g(C, D), true, D = B."},
		"module":        {text: ":- module(m, [a/1]).\nuser:a(1).", want: "a(1)."},
		"end of file":   {text: "a(1).\nend_of_file.\n)(", want: "a(1)."},
		"conditions": {
			text: "k(1).\n:- if(k(2)).\na(1).\n:- if(true).\na(2).\n:- else.\na(3).\n:- endif.\n:- elif(k(1)).\na(4).\n:- else.\na(5).\n:- endif.",
			want: "k(1). a(4).",
		},
		"asserts": {
			text: ":- dynamic n/1.\nn(0).\nn(9).\n:- between(1, 2, X), assertz(n(X)), fail.\n:- retract(n(9)).\n:- assertz(n(3)).",
			want: "n(0). n(1). n(2). n(3).",
		},
		"initialization": {text: ":- initialization(go).\ngo :- assertz(done).", want: "go :- assertz(done). done."},
		"neighbours": {
			text:   ":- [sub/one], ensure_loaded('sub/one.pl').\na(1).\n:- include(more).",
			others: []string{"sub/one.pl", ":- consult(two).\nb(1).", "sub/two.pl", ":- consult('../bk').\nc(1).", "more.pl", "a(2)."},
			want:   "c(1). b(1). a(1). a(2).",
		},
		"multifile": {text: ":- multifile a/1.\na(1).\n:- [x].", others: []string{"x.pl", "a(2)."}, want: "a(1). a(2)."},
		"redefined": {
			text: "a(1).\n:- [x].", others: []string{"x.pl", "a(2)."}, want: "a(2).",
			messages: "warning x.pl:1:1: this replaces the clauses of a/1 in bk.pl",
		},
		"library names": {text: "succ(a, b).\nis_list(x).\nappend(a, b, c).", want: "succ(a, b). is_list(x). append(a, b, c)."},
		"protected":     {text: "a(1).\nlength(x, 2).\nlength(y, 3).", want: "a(1).", messages: "warning bk.pl:2:1: ignoring the clauses for length/2"},
		"no neck":       {text: "use_module(library(lists)).", messages: "warning bk.pl:1:1: ignoring this fact for use_module/1"},
		"failed":        {text: ":- 1 > 2.", messages: "warning bk.pl:1:1: the directive 1 > 2 failed"},
		"halt":          {text: ":- halt.\na(1).", want: "a(1).", messages: "warning bk.pl:1:1: ignoring this directive"},
		"include cycle": {text: ":- include(bk).", messages: "error bk.pl:1:1: bk.pl includes itself"},
		"missing":       {text: "\n:- consult(gone).", messages: "error bk.pl:2:1: cannot load gone"},
		"folder":        {text: ":- consult(sub).", others: []string{"sub/x.pl", ""}, messages: "error bk.pl:1:1: cannot load sub"},
		"open if":       {text: ":- if(true).", messages: "error bk.pl:1:1: this :- if has no :- endif"},
		"stray else":    {text: ":- else.", messages: "error bk.pl:1:1: this :- else has no :- if"},
		"moded table":   {text: ":- table path(_, _, min).", messages: "error bk.pl:1:1: table takes name/arity"},
		"syntax":        {text: "a(1).\na(2,).", want: "a(1).", messages: "error bk.pl:2:5: syntax error"},
	} {
		db, messages := consultFiles(t, append([]string{"bk.pl", c.text}, c.others...)...)
		if got := listing(db); got != c.want || !strings.HasPrefix(messages, c.messages) || c.messages == "" && messages != "" {
			t.Errorf("%s: got %q and %q, want %q and %q", name, got, messages, c.want, c.messages)
		}
	}
}

func TestDeclarations(t *testing.T) {
	db, messages := consultFiles(t, "bk.pl", ":- table (f/1) as incremental, g//0.\n:- dynamic([f/1], [incremental(true)]).")
	f, g := db.Predicate(logic.Pred{Name: "f", Arity: 1}), db.Predicate(logic.Pred{Name: "g", Arity: 2})
	if messages != "" || !f.Tabled || !f.Dynamic || !g.Tabled || g.Dynamic {
		t.Errorf("got %+v, %+v and %q", f, g, messages)
	}
}

func TestLargeFileKeepsFactsAndPlaces(t *testing.T) {
	const facts = 30_000
	var text strings.Builder
	for i := range facts {
		fmt.Fprintf(&text, "p%d(a_rather_long_name_%d,\n  [%d]). %% note\n", i%2, i, i)
	}
	db, messages := consultFiles(t, "bk.pl", text.String()+"q(1).\n"+text.String()+"  ) .")
	odd := db.Predicate(logic.Pred{Name: "p1", Arity: 2}).Facts
	for i := range facts {
		if want := fmt.Sprintf("[%d]", (2*i+1)%facts); odd.Len() != facts || logic.Format(db.Term(odd.Row(i)[1])) != want {
			t.Fatalf("row %d of %d is not %s", i, odd.Len(), want)
		}
	}
	if at := db.Predicate(logic.Pred{Name: "q", Arity: 1}).Place; at.Line != 2*facts+1 {
		t.Errorf("q/1 is at %v", at)
	}
	if want := fmt.Sprintf("error bk.pl:%d:3: ", 4*facts+2); !strings.HasPrefix(messages, want) {
		t.Errorf("got %q, want %q", messages, want)
	}
}

func TestConsultHonoursContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	l := NewLoader(NewDB())
	l.Divert = func(Value) { cancel() }
	if err := l.ConsultText(ctx, "bk.pl", strings.Repeat("a(1).\n", scanBytes)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// The fast path must accept only what the reader does, and mean the same by it.
func FuzzFactScanner(f *testing.F) {
	for _, seed := range []string{
		"a(b,1).\nc( 'D e' , -2.5 , [x,[],f(y)] ).", "a('it''s').", "a(0'c, 0x1F, 1e3, 1.0e3, 1 000, 1_0).", "a(- 1, -a, -0.0).",
		"a(b).c(d).", "a(é, aé, 'é').", "a(1.).", "a([a|b], [ ], '[]').", "a(99999999999999999999, 007).", "a(mod, dynamic, b- c).%",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var fast []Value
		l := NewLoader(NewDB())
		l.Divert = func(fact Value) { fast = append(fast, fact) }
		scanner := factScanner{Loader: l, reader: logic.NewReader("", text), size: len(text)}
		scanner.scan()
		r := logic.NewReader("", text)
		for _, fact := range fast {
			if term, _, err := r.Next(); err != nil || l.DB.Intern(term) != fact {
				t.Fatalf("scanned %s, but read %v, %v", logic.Format(l.DB.Term(fact)), term, err)
			}
		}
	})
}

func TestSharedInterning(t *testing.T) {
	const terms = 20_000
	vs := NewValues()
	var got [4][terms]Value
	var group sync.WaitGroup
	for worker := range got {
		group.Go(func() {
			for i := range terms {
				got[worker][i] = vs.Compound(vs.Atom(fmt.Sprint("name", i*i)), vs.Int(int64(i)), vs.String(fmt.Sprint(i)))
			}
		})
	}
	group.Wait()
	for i, v := range got[0] {
		want := fmt.Sprintf(`name%d(%d, "%[2]d")`, i*i, i)
		if text := logic.Format(vs.Term(v)); text != want || got[1][i] != v || got[2][i] != v || got[3][i] != v {
			t.Fatalf("term %d is %s, and the workers have %d, %d, %d and %d", i, text, v, got[1][i], got[2][i], got[3][i])
		}
	}
}
