package compose

import (
	"encoding/csv"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/educe-ilp/educe/internal/testkit"
)

func TestWinningMovesAreThoseOfThePublishedBoards(t *testing.T) {
	text, err := os.ReadFile(testkit.Shared(t, "data/study/island_items.csv"))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil || len(rows) != 40 {
		t.Fatal(len(rows), err)
	}
	for _, row := range rows[1:] {
		depth, _ := strconv.Atoi(row[2])
		if got := fmt.Sprint(board(row[3]).winning(depth)); got != "["+row[4]+"]" {
			t.Errorf("%s: %s, want %s", row[3], got, row[4])
		}
	}
}
