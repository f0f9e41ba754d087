package task

import (
	"slices"
	"testing"

	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
)

// chain has the facts next(0,1) to next(n-2,n-1), one unrelated fact, and the positives skip(i,i+2).
func chain(n int) *Task {
	t := &Task{Background: prove.NewDB()}
	t.Background.Add(logic.Clause{Head: logic.New("colour", logic.Atom("red"))})
	for i := range logic.Int(n - 1) {
		t.Background.Add(logic.Clause{Head: logic.New("next", i, i+1)})
		if i > 0 {
			t.Pos = append(t.Pos, t.Background.Intern(logic.New("skip", i-1, i+1)))
		}
	}
	return t
}

func TestCloseWorld(t *testing.T) {
	for size, want := range map[int]int{10: 10*10 - 8, 1000: closedWorldSize} {
		task := chain(size)
		task.CloseWorld(1)
		all := slices.Concat(task.Pos, task.Neg)
		slices.Sort(all)
		if len(task.Neg) != want || len(slices.Compact(all)) != want+len(task.Pos) {
			t.Errorf("%d constants: %d negatives, want %d that are new and distinct", size, len(task.Neg), want)
		}
		if sampled := want == closedWorldSize; sampled != (len(task.Warnings) == 1) {
			t.Errorf("%d constants: warnings %v", size, task.Warnings)
		}
	}
}

func TestFoldsAreStratifiedAndDisjoint(t *testing.T) {
	task := chain(12)
	task.CloseWorld(1)
	folds, err := task.Folds(5, 1)
	if err != nil {
		t.Fatal(err)
	}
	held := 0
	for train, test := range folds {
		held += len(test.Pos) + len(test.Neg)
		if len(test.Pos) != 2 || len(train.Pos) != 8 || len(train.Neg)+len(test.Neg) != len(task.Neg) {
			t.Errorf("a fold trains on %d positives and tests on %d", len(train.Pos), len(test.Pos))
		}
		for _, e := range slices.Concat(test.Pos, test.Neg) {
			if slices.Contains(train.Pos, e) || slices.Contains(train.Neg, e) {
				t.Errorf("%v is on both sides", task.Background.Term(e))
			}
		}
	}
	if held != 12*12 {
		t.Errorf("%d examples were held out, want all %d", held, 12*12)
	}
}
