package oneshot

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
	"github.com/educe-ilp/educe/internal/testkit"
)

const examples = "../../../examples"

func options(t *testing.T) fit.Options {
	return fit.Options{Threads: 1, MaxSteps: prove.DefaultMaxSteps, Budget: fit.NewBudget(t.Context(), fit.DefaultEffort)}
}

// problem is a task. With lecture set it has the lecture's worlds and names its primitives.
type problem struct {
	exs, bk, bias string
	lecture       bool
	// unseen is goals that must hold of the program.
	unseen string
	g      string
}

// spelled writes "abc" as [a,b,c], so that lists of letters are short to type.
func spelled(text string) string {
	parts := strings.Split(text, "`")
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "['" + strings.Join(strings.Split(parts[i], ""), "','") + "']"
	}
	return strings.Join(parts, "")
}

func (p problem) load(t *testing.T) (*task.Task, popper.Files) {
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(examples, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	if p.lecture {
		p.bk, p.bias = read("deeplog-worlds.pl"), read("rvup/bias.pl")+p.bias
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"bk.pl": p.bk, "exs.pl": spelled(p.exs), "bias.pl": p.bias} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files := popper.Locate(dir)
	loaded, err := popper.Read(t.Context(), files)
	if err != nil {
		t.Fatal(err)
	}
	return loaded, files
}

func figure(r fit.Result, key string) any {
	return r.Figures[slices.IndexFunc(r.Figures, func(f fit.Figure) bool { return f.Key == key })].Value
}

func checkGenerality(t *testing.T, r fit.Result, fraction string) {
	exact, _ := new(big.Rat).SetString(fraction)
	if want, _ := exact.Float64(); figure(r, "generality") != want {
		t.Errorf("g = %v, want %s, for\n%s", figure(r, "generality"), fraction, logic.Program{Clauses: r.Program.Clauses})
	}
}

func TestTheLecturesFigures(t *testing.T) {
	for name, want := range map[string]struct {
		g         string
		posterior float64
		clauses   int
	}{"abc4": {"1/1080", 17.9686, 7}, "fire16": {"1/1079", 32.5663, 6}, "rvup": {"1/7740", 24.0042, 5}} {
		loaded, err := popper.Read(t.Context(), popper.Locate(filepath.Join(examples, name)))
		if err != nil {
			t.Fatal(err)
		}
		r, err := Learn(loaded, options(t))
		if err != nil || r.Status != fit.Optimal || len(loaded.Bias.Primitives) != 63 {
			t.Fatalf("%s: %v, %s, %d primitives", name, err, r.Status, len(loaded.Bias.Primitives))
		}
		checkGenerality(t, r, want.g)
		if got := figure(r, "posterior").(float64); math.Abs(got-want.posterior) > 1e-4 || len(r.Program.Clauses) != want.clauses {
			t.Errorf("%s: posterior %v, for\n%s", name, got, r.Program)
		}
	}
}

var problems = map[string]problem{
	// The other tasks that DeepLog comes with, and the generality that it finds.
	"abcs08": {lecture: true, bias: "enable_pi.", g: "1/500", exs: "pos(f(`abcdefghijcdefghijzz`, [])).", unseen: "f(`abzz`, []), \\+ f(`abcdzz`, [])"},
	"len":    {lecture: true, bias: "primitive(call1_0).", g: "1/48", exs: "pos(f([5,3,2,1], 4)).", unseen: "only([7,7], 2)"},
	"member": {lecture: true, g: "1/12", exs: "pos(f([aa,ff,gg], aa)). pos(f([aa,bb,cc,dd,ee], dd)).", unseen: "f([xx,yy], yy), \\+ f([xx], yy)"},
	"par3":   {lecture: true, g: "1/8", exs: "pos(f(sally, bob)). pos(f(harry, bob)).", unseen: "f(john, henry), \\+ f(john, bob)"},
	"anc":    {lecture: true, g: "1/6", exs: "pos(f(henry, will)). pos(f(harry, fred)).", unseen: "f(tom, phil), \\+ f(tom, bob)"},
	"des":    {lecture: true, g: "1/6", exs: "pos(f(will, henry)). pos(f(fred, harry)).", unseen: "f(bob, edith), \\+ f(bob, tom)"},
	"bishop": {lecture: true, bias: "enable_pi.", g: "1/6", exs: "pos(f(at(5,5), at(8,8))). pos(f(at(4,4), at(5,5))).", unseen: "f(at(1,2), at(6,7)), \\+ f(at(1,2), at(6,6))"},
	"grammar": {lecture: true, exs: "pos(f(`aaabaaaa`, [])). pos(f(`aba`, [])). pos(f(`b`, [])). pos(f(`ba`, [])). neg(f(`abb`, [])). neg(f(`aa`, [])). neg(f(`bab`, [])).",
		unseen: "f(`aab`, []), f(`baaaaa`, []), \\+ f(`abab`, [])"},

	// Tasks on which DeepLog fails, with its primitives and then with all.
	"lecture 8":     {lecture: true, g: "1/7740", exs: "pos(f(`abcdefgh`, `HGFEDCBA`)).", unseen: "only(`bob`, `BOB`)"},
	"lecture 12":    {lecture: true, g: "1/7740", exs: "pos(f(`abcdefghijkl`, `LKJIHGFEDCBA`)).", unseen: "only(`eva`, `AVE`)"},
	"lecture fact":  {lecture: true, bias: "primitive(call1_1).", exs: "pos(f(5, 120)).", unseen: "only(4, 24), only(7, 5040)"},
	"lecture sum":   {lecture: true, bias: "primitive(call1_0).", exs: "pos(f([5,3,2,7], 17)).", unseen: "only([9,8], 17)"},
	"lecture cde":   {lecture: true, exs: "pos(f(`abcdecdecdegh`, [])).", unseen: "f(`abcdegh`, []), \\+ f(`abcdgh`, [])"},
	"reverse up 8":  {exs: "pos(f(`abcdefgh`, `HGFEDCBA`)).", unseen: "only(`mary`, `YRAM`), only(`x`, `X`)"},
	"reverse up 12": {exs: "pos(f(`abcdefghijkl`, `LKJIHGFEDCBA`)).", unseen: "only(`mary`, `YRAM`)"},
	"upper":         {exs: "pos(f(`alice`, `ALICE`)).", unseen: "only(`mary`, `MARY`)"},
	"capital":       {exs: "pos(f(`alice`, `Alice`)).", unseen: "only(`mary`, `Mary`)"},
	"drop one":      {exs: "pos(f(`alice`, `lice`)).", unseen: "only(`mary`, `ary`)"},
	"drop two":      {exs: "pos(f(`alice`, `ice`)).", unseen: "only(`margaret`, `rgaret`)"},
	"factorial":     {exs: "pos(f(5, 120)).", unseen: "only(4, 24)"},

	"atom":           {exs: "pos(f(alice, 'ECILA')).", unseen: "only(mary, 'YRAM')"},
	"string":         {exs: `pos(f("alice", "lice")).`, unseen: `only("mary", "ary")`},
	"words":          {exs: "pos(f('ada king lovelace', 'Ada King Lovelace')).", unseen: "only('rob pike', 'Rob Pike')"},
	"initials":       {exs: `pos(f("john smith", "JS")).`, unseen: `only("ada king lovelace", "AKL")`},
	"digits":         {exs: "pos(f(4827, 7284)).", unseen: "only(123, 321)"},
	"running totals": {exs: "pos(f([13,8,21], [13,21,42])).", unseen: "only([1,2], [1,3])"},
	"argument":       {exs: "pos(f(point(3,17), 17)).", unseen: "only(point(8,1), 1)"},
	"rotate":         {exs: "pos(f([ivy,jon,kai,lea], [jon,kai,lea,ivy])).", unseen: "only([1,2], [2,1]), only([5,1,9], [1,9,5])"},
	"rotate back":    {exs: "pos(f([ivy,jon,kai,lea], [lea,ivy,jon,kai])).", unseen: "only([5,1,9], [9,5,1])"},
	"squares summed": {exs: "pos(f([7,3,12], 202)).", unseen: "only([2,5], 29)"},
	"fourth":         {exs: "pos(f([pp,kk,ss,mm,bb,tt,cc,zz,dd,ee], mm)).", unseen: "only([1,2,3,4,5], 4)"},
	"mirror":         {exs: "pos(f([4,9,2], [4,9,2,2,9,4])).", unseen: "only([a,b], [a,b,b,a])"},
	"append":         {exs: "pos(f([3,1], [7,2,9], [3,1,7,2,9])).", unseen: "f([a], [b], [a,b]), \\+ f([a], [b], [b,a])"},
	"output first":   {bias: "head_pred(f,2). direction(f,(out,in)).", exs: "pos(f(kai, [ivy,lea,kai])).", unseen: "f(X, [9,1,4]), X == 4"},
	"two examples":   {exs: "pos(f([1,2,3], 3)). pos(f([5,9,2], 9)).", unseen: "only([4,8,1,6], 8)"},
	"a negative":     {exs: "pos(f([2,4,9], 9)). neg(f([7,3], 3)).", unseen: "only([4,8,1,6], 8)"},
	"coincidences":   {exs: "pos(f(1, 3)). pos(f(4, 9)). pos(f(10, 21)).", unseen: "only(50, 101)"},
	"background":     {bk: "price(tea, 3). price(jam, 14). price(egg, 25).", exs: "pos(f([tea,egg,egg], 53)).", unseen: "only([jam,tea], 17)"},
	"names taken":    {bk: "rest(x, y). unsnoc(y, z).", exs: "pos(f([ivy,lea,kai], [ivy,lea])).", unseen: "only([1,2], [1]), rest(x, y)"},
}

func TestUnseenInputs(t *testing.T) {
	withSWI := testkit.Uses("swipl")
	const only = "only(X, Y) :- findall(Z, f(X, Z), Zs), sort(Zs, [Y])."
	for name, p := range problems {
		t.Run(name, func(t *testing.T) {
			loaded, files := p.load(t)
			r, err := Learn(loaded, options(t))
			if err != nil || r.Status == fit.None {
				t.Fatal(err, r.Status)
			}
			if p.g != "" {
				checkGenerality(t, r, p.g)
			}
			text := r.Program.String() + "unseen :- " + spelled(p.unseen) + ".\n" + only + "\n"
			saved, err := logic.ParseProgram("saved.pl", text)
			if err != nil {
				t.Fatal(err)
			}
			db := loaded.Background.With(saved)
			if prove.NewMachine(db, prove.DefaultMaxSteps).Prove(db.Atom("unseen")) != prove.True || figure(r, "memorises") == true {
				t.Fatalf("%s fails, or is flagged, for\n%s", p.unseen, logic.Program{Clauses: r.Program.Clauses})
			}
			if file := filepath.Join(t.TempDir(), "saved.pl"); withSWI {
				err := os.WriteFile(file, []byte(text), 0o600)
				out, runErr := exec.Command("swipl", "-q", "-g", "unseen", "-t", "halt", files.Background, file).CombinedOutput()
				if err := cmp.Or(err, runErr); err != nil || len(out) > 0 {
					t.Errorf("SWI-Prolog: %v\n%s", err, out)
				}
			}
		})
	}
}

func TestMemorisingIsFlagged(t *testing.T) {
	loaded, _ := problem{lecture: true, exs: "pos(f(`qwerty`, []))."}.load(t)
	if r, err := Learn(loaded, options(t)); err != nil || figure(r, "memorises") != true {
		t.Errorf("%v: not flagged:\n%s", err, r.Program)
	}
}

func TestATargetMayHaveAStockName(t *testing.T) {
	loaded, _ := problem{exs: "pos(reversed([1,5,2], [2,5,1]))."}.load(t)
	r, err := Learn(loaded, options(t))
	db := loaded.Background.With(r.Program)
	if err != nil || prove.NewMachine(db, 1000).Prove(loaded.Pos[0]) != prove.True {
		t.Errorf("%v:\n%s", err, r.Program)
	}
}

func TestAutoChoosesOnlyInputOutputTasks(t *testing.T) {
	for p, want := range map[problem]bool{
		{exs: "pos(f([1,2], [2,1]))."}:                                true,
		{exs: "pos(f(5, 120))."}:                                      true,
		{exs: "pos(f([a], [b])).", bk: "next(a, b)."}:                 true,
		{exs: "pos(f(a, c)).", bk: "e(a, b).", bias: "primitive(e)."}: true,
		{exs: "pos(f(a, c)).", bk: "e(a, b). e(b, c)."}:               false,
		{exs: "pos(f([1,2], [2,1])).", bias: "body_pred(rest,2)."}:    false,
		{exs: "pos(f(5, 3)). neg(f(2, 4))."}:                          false,
		{exs: "pos(f([1,2]))."}:                                       false,
	} {
		loaded, _ := p.load(t)
		if Suits(loaded, fit.Options{}) != want || Suits(loaded, fit.Options{Strict: true}) {
			t.Errorf("%+v: want %t, and false when strict", p, want)
		}
	}
}

func TestBadTasksAreNamed(t *testing.T) {
	for p, want := range map[problem]string{
		{exs: "pos(f(a))."}:                               "an input and an output",
		{exs: "pos(f(a, b)). pos(g(a, b))."}:              "one predicate",
		{exs: "pos(f([X], X))."}:                          "without variables",
		{exs: "pos(f(1, 2)).", bias: "primitive(duble)."}: "did you mean double?",
	} {
		loaded, _ := p.load(t)
		if _, err := Learn(loaded, options(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", p.exs, err, want)
		}
	}
}

// bruteForce returns the best of all the programs over two letters, with up to three predicates and clauses, that fit.
func bruteForce(l *learner) (best *ranked) {
	var all hypothesis
	for head := range 3 {
		for first := range op(3) {
			for other := range 3 {
				if first != eq {
					all = append(all, clause{head: head, first: first, next: other})
				}
				if op(other) != eq {
					all = append(all, clause{head, first, op(other), exit})
				}
			}
		}
	}
	var choose func(h hypothesis, from int)
	choose = func(h hypothesis, from int) {
		if v := l.judge(h, false); v.refuted {
			return
		} else if r := l.rank(h); v.missed == nil && (best == nil || r.size <= best.size && r.compare(best) < 0) {
			best = r
		}
		for i := from; i < len(all) && len(h) < 3; i++ {
			if all[i].head < h.predicates() && all[i].next <= h.predicates() {
				choose(append(h, all[i]), i+1)
			}
		}
	}
	choose(nil, 0)
	return best
}

func TestThreadingAgreesWithBruteForce(t *testing.T) {
	word := func(n int) string {
		return "`" + strings.NewReplacer("0", "a", "1", "b").Replace(fmt.Sprintf("%b", n)[1:]) + "`"
	}
	compared := 0
	for seed := range 120 {
		exs := fmt.Sprintf("pos(f(%s, [])). pos(f(%s, [])). neg(f(%s, [])).", word(2+seed*7%61), word(2+seed*11%29), word(2+seed*5%13))
		loaded, _ := problem{exs: exs, bias: "primitive(a;b)."}.load(t)
		l, _, err := newLearner(loaded, options(t))
		if err != nil {
			t.Fatal(err)
		}
		in := &interpreter{learner: l, reach: reach{depth: maxDepth}, traces: map[example]*trace{}}
		got, want := in.search(1, 3), bruteForce(l)
		if (got == nil) != (want == nil) || got != nil && got.compare(want) != 0 {
			t.Errorf("%s: got %+v, want %+v", exs, got, want)
		} else if got != nil {
			compared++
		}
	}
	if compared < 30 {
		t.Errorf("only %d of the tasks had a program", compared)
	}
}
