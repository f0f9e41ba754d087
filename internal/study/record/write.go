package record

import (
	"io"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
)

// WriteCSV writes a row for each response, and one for each person who has none. Unless raw is
// set, a cell that a spreadsheet would run gets a leading apostrophe.
func WriteCSV(w io.Writer, s *Study, raw bool) error {
	out := table.NewWriter(w, raw)
	for row := range s.rows() {
		if err := out.Write(row[:colStrategy]); err != nil {
			return err
		}
	}
	return out.Flush()
}

// rows yields the names of the columns, then the rows.
func (s *Study) rows() iter.Seq[[columnCount]string] {
	return func(yield func([columnCount]string) bool) {
		var header [columnCount]string
		for i, c := range columns() {
			header[i] = c.Name
		}
		if !yield(header) {
			return
		}
		arms, concepts := map[string]Arm{}, map[string]Concept{}
		for _, a := range s.Arms {
			arms[a.Name] = a
		}
		for _, c := range s.Concepts {
			concepts[c.Name] = c
		}
		for _, p := range s.People {
			person := p.row(arms[p.Arm])
			if len(p.Responses) == 0 && !yield(person) {
				return
			}
			for _, r := range p.Responses {
				row, c := r.row(person), concepts[r.Concept]
				row[colWindow], row[colBecause], row[colConditions] = string(c.Window), c.Because, JoinList(c.Conditions)
				concepts[r.Concept] = Concept{Window: c.Window}
				if !yield(row) {
					return
				}
			}
		}
	}
}

func (p *Person) row(arm Arm) (row [columnCount]string) {
	row[colParticipant], row[colArm], row[colStatus], row[colExcluded] = p.ID, p.Arm, string(p.Status), p.Excluded
	row[colExplanation], row[colOrder], row[colSimulated] = arm.Explanation, arm.Order, "no"
	if arm.Explanation == "" {
		row[colExplanation] = "none"
	}
	if p.Simulated {
		row[colSimulated] = "yes"
	}
	if p.Aptitude != nil {
		row[colAptitude] = number(*p.Aptitude)
	}
	return row
}

// row adds r to its person's row.
func (r *Response) row(row [columnCount]string) [columnCount]string {
	row[colPhase], row[colConcept], row[colItem], row[colAnswer] = string(r.Phase), r.Concept, r.Item, r.Answer
	row[colScore], row[colSeconds], row[colFeedback] = number(r.Score), number(r.Seconds), number(r.FeedbackSeconds)
	row[colProbes], row[colBroke] = JoinList(r.Probes), JoinList(r.Broke)
	row[colWeights], row[colLabels], row[colComparisons] = r.Weights, r.Labels, r.Comparisons
	if r.Merge {
		row[colMerge] = "yes"
	}
	return row
}

func number(v float64) string {
	if math.IsNaN(v) {
		return ""
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

// JoinList writes a list in one cell, with | between. A | in an entry is doubled.
func JoinList(entries []string) string {
	escaped := make([]string, len(entries))
	for i, entry := range entries {
		escaped[i] = strings.ReplaceAll(entry, "|", "||")
	}
	return strings.Join(escaped, " | ")
}

func splitList(cell string) (entries []string) {
	if cell == "" {
		return nil
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(cell, "||", "\x00"), "|") {
		if entry = strings.TrimSpace(entry); entry != "" {
			entries = append(entries, strings.ReplaceAll(entry, "\x00", "|"))
		}
	}
	return entries
}
