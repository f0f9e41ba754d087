package tabular

import (
	"fmt"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/table"
)

// read makes a table of 200 rows with the target y, a plain column, and the one given.
func read(t *testing.T, name string, cell func(row int) any, opts Options) string {
	var rows [][]string
	for row := range 200 {
		rows = append(rows, []string{fmt.Sprint(cell(row)), fmt.Sprint(row % 7), fmt.Sprint(row%2 == 0)})
	}
	task, err := Read(t.Context(), table.FromRows("t", []string{name, "x", "y"}, rows), opts)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(task.Table.Aside, task.Table.Features.Rows, task.Warnings)
}

func TestIdentifiersAreSetAside(t *testing.T) {
	for _, c := range []struct {
		name  string
		cell  func(int) any
		aside bool
	}{
		{"n", func(i int) any { return i + 1 }, true},
		{"member", func(i int) any { return 5000 + i*77%200 }, true},
		{"customerID", func(i int) any { return i * 7919 % 60 }, true},
		{"Order No.", func(i int) any { return i * 7919 % 100_003 }, true},
		{"account", func(i int) any { return 9007199254740993000 + i }, true},
		{"name", func(i int) any { return fmt.Sprint("p", i) }, true},
		{"notes", func(int) any { return "" }, true},
		{"income", func(i int) any { return i * 7919 % 100_003 }, false},
		{"paid", func(i int) any { return i * 7919 % 60 }, false},
		{"plan_id", func(i int) any { return i % 3 }, false},
		{"zip", func(i int) any { return fmt.Sprintf("%05d", i%30) }, false},
	} {
		if got := read(t, c.name, c.cell, Options{Target: "y"}); strings.Contains(got, c.name) != c.aside {
			t.Errorf("%s: %s", c.name, got)
		}
	}
	if got := read(t, "id", func(i int) any { return i }, Options{Target: "y", Types: map[string]table.Kind{"ID": table.Number}}); got != "[] 200 []" {
		t.Error(got)
	}
}

func TestTargets(t *testing.T) {
	for want, cell := range map[string]func(int) any{
		"only one class":       func(int) any { return "yes" },
		"is continuous":        func(i int) any { return float64(i%30) / 4 },
		"too many to be":       func(i int) any { return fmt.Sprint("p", i) },
		"empty in every row":   func(int) any { return "NA" },
		"[] 200 []":            func(i int) any { return i % 26 },
		"150 [t:2: this row":   func(i int) any { return []string{"", "a", "b", "b"}[i%4] },
		`did you mean "left"?`: func(i int) any { return []string{"left", "stayed", "lfet"}[max(i%2, i/199*2)] },
	} {
		if got := read(t, "z", cell, Options{Target: "z"}); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
