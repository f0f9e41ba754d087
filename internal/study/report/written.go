package report

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/educe-ilp/educe/internal/stats"
	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/table"
)

// Written sets the codes of written answers against accuracy.
type Written struct {
	// Confirmed counts the answers with a rater's code. Suggested counts those coded by keywords alone.
	Confirmed int     `json:"confirmed"`
	Suggested int     `json:"suggested"`
	Levels    []Level `json:"levels"`
	// Rho is Spearman's correlation of code with score, over the answers.
	Rho stats.Number `json:"rho"`
	// RatedTwice counts the answers with two raters' codes, and Agreed those on which they are the same.
	RatedTwice int          `json:"rated_twice"`
	Agreed     int          `json:"agreed"`
	Kappa      stats.Number `json:"kappa"`
}

// Level is the answers of one arm that have one code.
type Level struct {
	Concept string `json:"concept"`
	Arm     string `json:"arm"`
	// Code is the primitive coverage if Of, the number of the rule's conditions, is known. Otherwise it is the rater's own.
	Code     int          `json:"code"`
	Of       int          `json:"conditions,omitempty"`
	Answers  int          `json:"answers"`
	Accuracy stats.Number `json:"accuracy"`
}

// answer is a written response about a concept.
type answer struct {
	record.Response
	by *person
	// conditions are those of the rule, and described those that the keywords find.
	conditions, described []string
}

// answers yields those of the people who are analysed. One with no concept, in a study that names its concepts, is about the person.
func (r *Report) answers(yield func(answer) bool) {
	coders := map[string]*keywords{}
	for _, c := range r.study.Concepts {
		if c.Name != "" || len(r.study.Concepts) == 1 {
			coders[c.Name] = newKeywords(c.Conditions)
		}
	}
	for p := range r.kept {
		for i := 0; p.wrote && i < len(p.Responses); i++ {
			response := p.Responses[i]
			if k := coders[response.Concept]; k != nil && response.Phase == record.Written && !yield(answer{response, p, k.conditions, k.described(response.Answer)}) {
				return
			}
		}
	}
}

func (r *Report) codeWritten() {
	w, scores := &Written{}, map[Level][]float64{}
	var codes, scored []float64
	var first, second []int
	for a := range r.answers {
		code := len(a.described)
		switch {
		case a.Code != nil:
			w.Confirmed, code = w.Confirmed+1, *a.Code
		case a.conditions != nil && a.Answer != "":
			w.Suggested++
		default:
			continue
		}
		if a.Code != nil && a.SecondCode != nil {
			first, second, w.Agreed = append(first, code), append(second, *a.SecondCode), w.Agreed+count(code == *a.SecondCode)
		}
		if math.IsNaN(a.Score) {
			a.Score = mean(a.by.tests[a.Concept].post)
		}
		if !math.IsNaN(a.Score) {
			codes, scored = append(codes, float64(code)), append(scored, a.Score)
		}
		level := Level{Concept: a.Concept, Arm: a.by.Arm, Code: code, Of: len(a.conditions)}
		if level.Of > 0 {
			level.Code = min(code, level.Of)
		}
		scores[level] = append(scores[level], a.Score)
	}
	for _, level := range slices.SortedFunc(maps.Keys(scores), func(a, b Level) int {
		return cmp.Or(cmp.Compare(a.Concept, b.Concept), cmp.Compare(a.Arm, b.Arm), cmp.Compare(a.Code, b.Code))
	}) {
		all := scores[level]
		level.Answers, level.Accuracy = len(all), stats.Number(mean(slices.DeleteFunc(all, math.IsNaN)))
		w.Levels = append(w.Levels, level)
	}
	if len(w.Levels) > 0 {
		w.Rho, w.RatedTwice, w.Kappa = stats.Number(stats.Spearman(codes, scored)), len(first), stats.Number(stats.Kappa(first, second))
		r.Written = w
	}
}

// WriteCodes writes a sheet on which raters confirm or correct the suggested codes. It shows
// neither arm nor score, so that they rate blind. record.Read takes the filled sheet.
func (r *Report) WriteCodes(w io.Writer, raw bool) error {
	rows := [][]string{{"participant", "simulated", "concept", "item", "answer", "conditions", "suggested_conditions", "suggested_code", "code", "second_code"}}
	cell := func(code *int) string {
		if code == nil {
			return ""
		}
		return strconv.Itoa(*code)
	}
	for a := range r.answers {
		suggested := ""
		if a.conditions != nil {
			suggested = strconv.Itoa(len(a.described))
		}
		if a.Answer != "" {
			rows = append(rows, []string{
				a.by.ID, yesNo(r.Simulated), a.Concept, a.Item, a.Answer, record.JoinList(a.conditions), record.JoinList(a.described),
				suggested, cell(a.Code), cell(a.SecondCode),
			})
		}
	}
	if len(rows) == 1 {
		return errors.New("there are no written answers to code")
	}
	return writeRows(w, raw, rows)
}

func yesNo(so bool) string { return [...]string{"no", "yes"}[count(so)] }

func writeRows(w io.Writer, raw bool, rows [][]string) error {
	out := table.NewWriter(w, raw)
	for _, row := range rows {
		if err := out.Write(row); err != nil {
			return err
		}
	}
	return out.Flush()
}
