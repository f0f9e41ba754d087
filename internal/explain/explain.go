// Package explain holds the one Explanation type, and writes it as text and as
// HTML. The packages below it make Explanations; a recommender ranks them by
// their Quality, and a study shows them to people.
package explain

import (
	"html/template"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
)

// Form names a way of explaining.
type Form string

const (
	// AsProof says why a case gets its answer, or why not.
	AsProof Form = "proof"
	// AsContrast sets a case beside one that gets another answer.
	AsContrast Form = "contrast"
	// AsRules gives a model, or its part in one case, as rules in words.
	AsRules Form = "rules"
	// AsSHAP and AsLIME share a prediction out among the columns.
	AsSHAP Form = "shap"
	AsLIME Form = "lime"
)

// Forms lists them all. The recommender has a weight for each.
var Forms = [...]Form{AsProof, AsContrast, AsRules, AsSHAP, AsLIME}

// Explanation is an answer to "why?". Each form fills in the parts that it needs,
// and they are shown in this order. All its strings are plain text.
type Explanation struct {
	Form Form `json:"as"`
	// Subject is what is explained, such as "row 7" or a goal. It is empty for a whole model.
	Subject string `json:"subject,omitempty"`
	// Answer is what the model says of the subject: a class, a number, or true, false or undecided.
	Answer string `json:"answer,omitempty"`
	// Headline is the one sentence to read if no more is read.
	Headline string `json:"headline"`

	Rules       []Rule       `json:"rules,omitempty"`
	Steps       []Step       `json:"steps,omitempty"`
	Foil        *Foil        `json:"foil,omitempty"`
	Attribution *Attribution `json:"attribution,omitempty"`
	Figures     []Figure     `json:"-"`
	// Things spells out the names that the sentences give to long terms.
	Things []Thing `json:"things,omitempty"`
	// Notes are sentences on how to read the rest, and on its limits.
	Notes []string `json:"notes,omitempty"`

	Quality  Quality        `json:"quality"`
	Warnings []diag.Message `json:"-"`
}

// Quality is what was measured of an explanation.
type Quality struct {
	// Fidelity, from 0 to 1, is how well the explanation agrees with the model, and FidelityOf says what was compared.
	Fidelity   float64 `json:"fidelity"`
	FidelityOf string  `json:"fidelity_of,omitempty"`
	// Stability, from 0 to 1, is how much of it stays the same under another seed. With no random choice it is 1.
	Stability float64 `json:"stability"`
	// Size counts what there is to read: conditions, changes, or columns with a share.
	Size int `json:"size"`
	// Cost is the work that it took: rows put to the model, or proof steps. It is the same on any machine.
	Cost int64 `json:"cost"`
}

// Verdict says whether the statement of a Step is so. A heading or a remark has none.
type Verdict string

// A goal whose proof ran out of steps is Undecided.
const (
	Holds     Verdict = "holds"
	Fails     Verdict = "fails"
	Undecided Verdict = "undecided"
)

// Step is a sentence, with those that bear it out.
type Step struct {
	Text    string  `json:"text"`
	Verdict Verdict `json:"verdict,omitempty"`
	// Goal is the Prolog goal that the sentence stands for, and Source is where the rule that was used is written.
	Goal   string `json:"goal,omitempty"`
	Source string `json:"source,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
}

// Rule is a rule in words: if all its Conditions, then its Conclusion.
type Rule struct {
	// Conditions are phrases such as "age is at least 40". A closing default has none.
	Conditions []string `json:"conditions"`
	Conclusion string   `json:"conclusion"`
	// Fact marks a rule that has no conditions and is no default.
	Fact bool `json:"fact,omitempty"`
	// Evidence, if any, says how the rule fares, as in "right on 93% of 120 held-out rows".
	Evidence string `json:"evidence,omitempty"`
}

// Foil is the case that a contrast sets beside the subject.
type Foil struct {
	Subject string `json:"subject,omitempty"`
	Answer  string `json:"answer"`
	// Changes turn the subject, a row, into the foil.
	Changes []Change `json:"changes,omitempty"`
	Steps   []Step   `json:"steps,omitempty"`
}

// Change is a new value for a cell. Both are in their standard spelling, and empty if missing.
type Change struct {
	Column string `json:"column"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// Attribution shares a model's output out among the columns.
type Attribution struct {
	// Class is the one whose output is shared out. It is empty for a regression.
	Class string `json:"class,omitempty"`
	// Unit is that of all the numbers, such as "probability" or "log-odds".
	Unit string `json:"unit"`
	// Baseline is the output before any share, and BaselineOf says what it is, as in "the mean over the training rows".
	Baseline   float64 `json:"baseline"`
	BaselineOf string  `json:"baseline_of"`
	// Output is the model's for the subject, or its mean for a whole table.
	Output float64 `json:"output"`
	// Shares are shown in this order, so put the largest first.
	Shares []Share `json:"shares"`
}

// Share is one column's part in an output.
type Share struct {
	Column string `json:"column"`
	// Value is the row's cell, or the range that it lies in. It may be empty.
	Value  string  `json:"value,omitempty"`
	Effect float64 `json:"effect"`
	// Error is the standard error of Effect, or 0 if that is exact.
	Error float64 `json:"error,omitempty"`
}

// Figure is a drawing from package chart. A page with figures shows them in place of the Attribution's bars.
type Figure struct {
	Title string
	SVG   template.HTML
}

// Thing is a name that stands for a term.
type Thing struct {
	Name string `json:"name"`
	Term string `json:"term"`
	// Grid, if not nil, lays out the part of the term that is a square of cells.
	Grid [][]string `json:"grid,omitempty"`
}

// Case is one row to be explained, in the columns that the model reads.
type Case struct {
	// Row has just that row, and Number is its place in the user's table, from 1.
	Row    *table.Table
	Number int
	// Reference holds rows that show what values are usual.
	Reference *table.Table
	// Evidence describes the related rows behind each derived column, if they are known.
	Evidence map[string][]string
}

// Leaves counts the steps that state something and have no steps of their own.
func Leaves(steps []Step) int {
	n := 0
	for _, s := range steps {
		if below := Leaves(s.Steps); below > 0 {
			n += below
		} else if s.Verdict != "" {
			n++
		}
	}
	return n
}
