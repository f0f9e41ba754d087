package attribution

import (
	"slices"
	"strconv"
	"testing"

	"github.com/educe-ilp/educe/internal/table"
)

// Each batch numbers its levels afresh, as a reader does with those that a model never saw.
func TestSamplerIsEvenAndKeepsRowsWhole(t *testing.T) {
	const batches, rows, size = 200, 100, 500
	s := NewSampler(size, 0)
	for batch := range batches {
		number := &table.Column{Field: table.Field{Kind: table.Number}}
		for row := range rows {
			number.Numbers = append(number.Numbers, float64(batch*rows+row))
		}
		level := &table.Column{Field: table.Field{Kind: table.Category, Levels: []string{"known", strconv.Itoa(batch % 7)}}, Codes: slices.Repeat([]int32{1}, rows)}
		s.Add(&table.Table{Columns: []*table.Column{number, level}, Rows: rows})
	}
	sample := s.Rows()
	numbers := sample.Columns[0].Numbers
	if median := numbers[size/2] / (batches * rows); sample.Rows != size || s.Seen != batches*rows || !slices.IsSorted(numbers) || median < 0.43 || median > 0.57 {
		t.Fatalf("kept %d of %d rows, with the median at %.2f", sample.Rows, s.Seen, median)
	}
	for row, number := range numbers {
		if got, want := sample.Columns[1].Text(row), strconv.Itoa(int(number)/rows%7); got != want {
			t.Fatalf("row %v has the level %s, want %s", number, got, want)
		}
	}
}
