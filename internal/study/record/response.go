package record

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/study/trace"
	"github.com/educe-ilp/educe/internal/table"
)

// phaseCell is what a cell such as "post" or "sort_test" says.
type phaseCell struct {
	phase   Phase
	concept string
}

func parsePhase(cell string) phaseCell {
	switch squash(cell) {
	case "pre", "pretest", "before":
		return phaseCell{phase: Pre}
	case "train", "training", "learning", "practice":
		return phaseCell{phase: Train}
	case "post", "posttest", "test", "after":
		return phaseCell{phase: Post}
	case "written", "verbal", "survey":
		return phaseCell{phase: Written}
	case "attention", "attentioncheck", "attentiontest", "catch":
		return phaseCell{phase: Attention}
	}
	if concept, rest, ok := strings.Cut(cell, "_"); ok && !strings.Contains(rest, "_") {
		return phaseCell{parsePhase(rest).phase, concept}
	}
	return phaseCell{}
}

func (in *input) readResponse(m *member, p phaseCell, scoreColumn int) {
	r := Response{
		Phase: p.phase, Item: in.text(colItem), Answer: in.text(colAnswer), Score: in.score(scoreColumn),
		Seconds: in.seconds(colSeconds), FeedbackSeconds: in.seconds(colFeedback),
		Probes: splitList(in.text(colProbes)), Broke: splitList(in.text(colBroke)), Code: in.code(colCode), SecondCode: in.code(colSecondCode),
	}
	if in.has(colBoard) && in.has(colMove) && in.has(colDepth) && !in.has(colConcept) {
		in.readIsland(&r)
	} else {
		r.Concept = in.readConcept(cmp.Or(in.text(colConcept), p.concept)).Name
	}
	if in.text(colWeights) != "" {
		in.readSorting(&r)
	}
	if strategy := in.value(colStrategy); strategy != "" {
		all := trace.Categories()
		if at := slices.IndexFunc(all, func(c trace.Category) bool { return strings.EqualFold(string(c), strategy) }); at >= 0 {
			r.Strategy = string(all[at])
		} else {
			in.refuse(colStrategy, "write BS, DS, IS, MS, QS, Hybrid or Other")
		}
	}
	if at, ok := m.find(&r); ok {
		if !m.Responses[at].join(r) {
			in.fail("participant %q has another score for item %q in an earlier file; each person needs a name of their own", m.ID, r.Item)
		}
		return
	}
	if math.IsNaN(r.Score) && (r.Phase == Pre || r.Phase == Post) {
		if in.unscored++; in.unscored == 1 {
			in.firstUnscored = in.sheet.Place(in.row)
		}
	}
	m.Responses = append(m.Responses, r)
}

// find looks for r among the responses from earlier tables.
func (m *member) find(r *Response) (at int, ok bool) {
	if len(m.earlier) > 0 && (r.Item != "" || r.Phase == Written) {
		at, ok = m.earlier[r.key()]
	}
	return at, ok
}

// join adds what another table says of the same response, and reports whether the two can be the same.
func (r *Response) join(other Response) bool {
	same := !(math.Abs(r.Score-other.Score) > 1e-6) || (r.Weights == "") != (other.Weights == "")
	if r.Weights == "" && other.Weights != "" || math.IsNaN(r.Score) && !math.IsNaN(other.Score) {
		*r, other = other, *r
	}
	r.Strategy, r.Code, r.SecondCode = cmp.Or(other.Strategy, r.Strategy), cmp.Or(other.Code, r.Code), cmp.Or(other.SecondCode, r.SecondCode)
	return same
}

func (in *input) score(column int) float64 {
	score, ok := in.number(column)
	if !ok {
		word := squash(in.text(column))
		if right, ok := table.Truth(word); right || word == "correct" || word == "right" {
			return 1
		} else if ok || word == "incorrect" || word == "wrong" {
			return 0
		}
	}
	if !strings.HasSuffix(in.text(column), "%") {
		score /= float64(max(in.opts.OutOf, 1))
	}
	if !ok || score < 0 || score > 1 {
		in.refuse(column, "write yes, no or a number from 0 to "+number(float64(max(in.opts.OutOf, 1)))+", or give the top score with --out-of")
	}
	return score
}

func (in *input) code(column int) *int {
	code, ok := in.number(column)
	if ok && math.IsNaN(code) {
		return nil
	}
	if !(code >= 0 && code <= MaxConditions && code == math.Floor(code)) {
		in.refuse(column, "write how many conditions the answer describes")
	}
	return new(int(code))
}

func (in *input) readConcept(name string) *Concept {
	key := table.Fold(name)
	if in.concepts[key] == nil {
		if len(in.concepts) == MaxConcepts {
			in.fail("there are more than %d concepts", MaxConcepts)
		}
		in.concepts[key] = &Concept{Name: name}
	}
	c := in.concepts[key]
	if window := in.text(colWindow); window != "" && window != string(c.Window) {
		if c.Window = ParsePrediction(window); c.Window == "" {
			in.refuse(colWindow, "write beneficial, no effect or harmful")
		}
	}
	c.Because = cmp.Or(c.Because, in.text(colBecause))
	if c.Conditions == nil {
		if c.Conditions = splitList(in.text(colConditions)); len(c.Conditions) > MaxConditions {
			in.fail("a concept has more than %d conditions", MaxConditions)
		}
	}
	return c
}

// ParsePrediction reads a Prediction, in its own words or those of the window. It is empty if the text is neither.
func ParsePrediction(text string) Prediction {
	switch squash(text) {
	case "beneficial", "mayhelp":
		return Beneficial
	case "noeffect", "noeffectexpected":
		return NoEffect
	case "harmful", "mayharm":
		return Harmful
	}
	return ""
}

// readSorting checks a sorting item, and scores its answer if the table does not.
func (in *input) readSorting(r *Response) {
	r.Weights, r.Labels, r.Comparisons = in.text(colWeights), in.text(colLabels), in.text(colComparisons)
	r.Merge = in.flag(colMerge) || !in.has(colMerge) && strings.EqualFold(r.Concept, "merge")
	items, err := trace.ParseItems(r.Weights, r.Labels)
	if err == nil {
		_, err = items.ParseComparisons(r.Comparisons)
	}
	if err != nil {
		in.fail("%v", err)
	} else if !in.has(colScore) && in.has(colAnswer) {
		r.Score = items.Score(r.Answer)
	}
}
