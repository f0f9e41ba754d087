package educe_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/educe-ilp/educe"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/testkit"
)

// learnCurriculum learns a worked example, checks it against the published
// clauses, and returns it, alone and with its background.
func learnCurriculum(t *testing.T, dir, published string) (*educe.Model, *prove.DB) {
	t.Helper()
	task, err := educe.Load(t.Context(), dir, educe.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := educe.Learn(t.Context(), task, educe.Options{})
	if err != nil {
		t.Fatal(err)
	}
	program, err := logic.ParseProgram("", r.Model.String())
	if err != nil {
		t.Fatal(err)
	}
	want, err := logic.ParseProgram("", published)
	if err != nil {
		t.Fatal(err)
	}
	if program.String() != want.String() || r.Status != educe.Optimal || len(r.Warnings) > 0 {
		t.Fatalf("got %s, warnings %v and\n%s", r.Status, r.Warnings, program)
	}
	background, err := popper.Read(t.Context(), popper.Files{Background: filepath.Join(dir, "bk.pl")})
	if err != nil {
		t.Fatal(err)
	}
	return r.Model, background.Background.With(program)
}

// board is nine cells of x, o or e.
type board [9]byte

func (b board) term(side string) string {
	return fmt.Sprintf("s(%s,b(%s))", side, strings.Join(strings.Split(string(b[:]), ""), ","))
}

func (b board) won() bool {
	return slices.ContainsFunc([][3]int{{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {0, 3, 6}, {1, 4, 7}, {2, 5, 8}, {0, 4, 8}, {2, 4, 6}},
		func(l [3]int) bool { return b[l[0]] != 'e' && b[l[0]] == b[l[1]] && b[l[1]] == b[l[2]] })
}

func (b board) moves(mark byte) (next []board) {
	for i, cell := range b {
		if after := b; cell == 'e' && !b.won() {
			after[i] = mark
			next = append(next, after)
		}
	}
	return next
}

// minimax gives, for a board on which crosses has just moved, how many moves crosses
// needs to force a win, that one included.
type minimax map[board]int

const never = 99

func (m minimax) movesToWin(b board) int {
	if b.won() {
		return 1
	}
	if _, known := m[b]; !known {
		if !slices.Contains(b[:], 'e') {
			m[b] = never
		}
		for _, reply := range b.moves('o') {
			best := never
			for _, next := range reply.moves('x') {
				best = min(best, 1+m.movesToWin(next))
			}
			m[b] = max(m[b], best)
		}
	}
	return m[b]
}

func TestNoughtsAndCrossesMakesNoWrongMove(t *testing.T) {
	_, db := learnCurriculum(t, "examples/noughts-and-crosses", `
		win_1(A,B) :- move(A,B), won(B).
		win_2(A,B) :- move(A,B), win_2_1(B).
		win_2_1(A) :- number_of_pairs(A,x,2), number_of_pairs(A,o,0).
		win_3(A,B) :- move(A,B), win_3_1(B).
		win_3_1(A) :- number_of_pairs(A,x,1), win_3_2(A).
		win_3_2(A) :- move(A,B), win_3_3(B).
		win_3_3(A) :- number_of_pairs(A,x,0), win_3_4(A).
		win_3_4(A) :- win_2(A,B), win_2_1(B).`)
	machine, truth := prove.NewMachine(db, prove.DefaultMaxSteps), minimax{}
	positions := []board{board([]byte("eeeeeeeee"))}
	met := map[board]bool{}
	var chosen, winning [4]int
	for i := 0; i < len(positions); i++ {
		moves, fastest := positions[i].moves('x'), never
		for _, next := range moves {
			fastest = min(fastest, truth.movesToWin(next))
			for _, reply := range next.moves('o') {
				if !met[reply] && !reply.won() {
					met[reply], positions = true, append(positions, reply)
				}
			}
		}
		// A player turns to win_k where there is no faster win.
		for k := 1; k <= min(3, fastest); k++ {
			for _, next := range moves {
				goal := fmt.Sprintf("win_%d(%s,%s)", k, positions[i].term("x"), next.term("o"))
				wins, picked := truth.movesToWin(next) == k, holds(t, machine, goal)
				if picked && !wins {
					t.Fatalf("%s is a wrong move", goal)
				}
				if picked {
					chosen[k]++
				}
				if wins {
					winning[k]++
				}
			}
		}
	}
	if len(positions) != 2423 || chosen != [4]int{0, 1834, 324, 144} || winning != [4]int{0, 1834, 324, 152} {
		t.Errorf("in %d positions, chose %v of %v winning moves", len(positions), chosen[1:], winning[1:])
	}
}

func holds(t *testing.T, m *prove.Machine, goal string) bool {
	t.Helper()
	term, err := logic.ParseTerm(goal)
	if err != nil {
		t.Fatal(err)
	}
	outcome := m.Solve(term, func(logic.Term) bool { return false })
	if outcome == prove.Undecided {
		t.Fatalf("%s is undecided", goal)
	}
	return outcome == prove.True
}

func TestMergeSortSortsRandomLists(t *testing.T) {
	model, db := learnCurriculum(t, "examples/merge-sort", `
		merger(A,B) :- parse_exprs(A,C), merger_1(C,B).
		merger_1(A,B) :- compare_nums(A,C), drop_bag_remaining(C,B).
		merger_1(A,B) :- compare_nums(A,C), merger_1(C,B).
		sorter(A,B) :- single_expr(A,C), single_expr(C,B).
		sorter(A,B) :- merger(A,C), sorter(C,B).
		sorter(A,B) :- recycle_memory(A,C), sorter(C,B).`)
	machine, rng := prove.NewMachine(db, prove.DefaultMaxSteps), rand.New(rand.NewPCG(3, 4))
	var checks strings.Builder
	for range 200 {
		numbers, runs := make([]int, 1+rng.IntN(60)), ""
		for i := range numbers {
			numbers[i] = rng.IntN(100) - 50
			runs += fmt.Sprintf(",[%d]", numbers[i])
		}
		slices.Sort(numbers)
		goal := fmt.Sprintf("findall(L, sorter(state([%s],[],[],[],0), state([L],_,_,_,_)), Ls), sort(Ls, [%s])",
			runs[1:], strings.ReplaceAll(fmt.Sprint(numbers), " ", ","))
		if !holds(t, machine, goal) {
			t.Fatalf("%s fails", goal)
		}
		fmt.Fprintf(&checks, ":- %s -> true ; halt(1).\n", goal)
	}
	inSWIProlog(t, ":- consult('examples/merge-sort/bk.pl').\n"+model.String()+checks.String())
}

func TestInterpretedBackgroundIsSavedWithTheProgram(t *testing.T) {
	const background = "double(A,B) :- integer(A), B is 2*A.\n"
	path := filepath.Join(t.TempDir(), "task.pl")
	if err := os.WriteFile(path, []byte(background+`body_pred(double/2).
		metarule([P,Q,F], [P,A,B], [[Q,A,B,F]]).
		metarule([P,Q,R], [P,A,B], [[Q,A,C],[R,C,B]]).
		ibk([map,[],[],_], []).
		ibk([map,[A|As],[B|Bs],F], [[F,A,B],[map,As,Bs,F]]).
		:- learn([f([[1],[2,3]], [[4],[8,12]])], []).`), 0o600); err != nil {
		t.Fatal(err)
	}
	task, err := educe.Load(t.Context(), path, educe.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := educe.Learn(t.Context(), task, educe.Options{})
	if err != nil {
		t.Fatal(err)
	}
	inSWIProlog(t, background+r.Model.String()+":- f([[],[5,6,7]], X), X == [[],[20,24,28]] -> true ; halt(1).\n")
}

// inSWIProlog consults text, which must give no error or warning.
func inSWIProlog(t *testing.T, text string) {
	t.Helper()
	testkit.Need(t, "swipl")
	cmd := exec.Command("swipl", "-q", "-g", "load_files(checks, [stream(user_input)])", "-t", "halt")
	cmd.Stdin = strings.NewReader(text)
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "Warning") || strings.Contains(string(out), "ERROR") {
		t.Errorf("SWI-Prolog: %v\n%s", err, out)
	}
}
