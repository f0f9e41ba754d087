package recursive_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/learn/search/recursive"
	"github.com/educe-ilp/educe/internal/learn/space"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
)

// problem reads the three files of a Popper task.
func problem(t *testing.T, bk, examples, bias string) recursive.Problem {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"bk.pl": bk, "exs.pl": examples, "bias.pl": bias} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	task, err := popper.Read(t.Context(), popper.Locate(dir))
	if err != nil {
		t.Fatal(err)
	}
	p := recursive.Problem{
		Memo: prove.NewMemo(t.Context(), task.Background, 10_000), Pos: task.Pos, Neg: task.Neg, MaxSteps: 100_000,
		Recursion: task.Bias.Recursion, Invention: task.Bias.Invention, MaxClauses: task.Bias.MaxClauses,
	}
	for _, head := range task.Bias.Heads {
		p.Spaces = append(p.Spaces, space.New(task.Background, task.Bias, head))
	}
	return p
}

// run returns the last program that a search reports within so much work.
func run(t *testing.T, p recursive.Problem, toBeat recursive.Bound, work int64) (best recursive.Found, proved bool) {
	p.Improved = func(f recursive.Found) { best = f }
	s := recursive.New(p)
	defer s.Close()
	proved = s.Run(fit.NewBudget(t.Context(), work), toBeat)
	return best, proved
}
