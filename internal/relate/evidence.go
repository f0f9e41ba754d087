package relate

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/educe-ilp/educe/internal/english"
)

// shownMatches is how many matches Evidence describes.
const shownMatches = 3

// Evidence describes the first matches of a target row, and counts the others. Each gives the cells
// that f reads, and where they stand: by file and line if lines is set, and else by table.
func (f *Feature) Evidence(target *Rows, row int, data Data, lines bool) []string {
	var texts []string
	matches := 0
	f.Matcher(target, data).Each(int32(row), func(match []int32) bool {
		if matches++; matches <= shownMatches {
			texts = append(texts, f.describe(match, data, lines))
		}
		return true
	})
	if matches > shownMatches {
		texts = append(texts, "and "+english.Count(matches-shownMatches, "other"))
	}
	return texts
}

func (f *Feature) describe(match []int32, data Data, lines bool) string {
	parts := make([]string, len(f.Steps))
	for i, s := range f.Steps {
		rows, row := data[s.Link.To], int(match[i])
		var cells []string
		for _, name := range f.Columns(i) {
			cells = append(cells, name+" is "+cmp.Or(rows.Typed.Column(name).Text(row), "missing"))
		}
		if parts[i] = "a row of " + s.Link.To; lines {
			parts[i] = fmt.Sprintf("line %d of %s", rows.Sheet.Place(row).Line, s.Link.To)
		}
		if cells != nil {
			parts[i] += ": " + strings.Join(cells, ", ")
		}
	}
	return strings.Join(parts, "; ")
}
