package record

import (
	"slices"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/table"
)

// Column describes one column of the tidy CSV.
type Column struct {
	Name, Meaning string
	// aliases are what other platforms call it, the likeliest first.
	aliases string
}

// The columns, in the order of columns(). Those from colStrategy on are read, but not exported.
const (
	colParticipant = iota
	colArm
	colExplanation
	colOrder
	colStatus
	colExcluded
	colSimulated
	colAptitude
	colPhase
	colConcept
	colItem
	colAnswer
	colScore
	colSeconds
	colFeedback
	colProbes
	colBroke
	colWeights
	colLabels
	colComparisons
	colMerge
	colWindow
	colBecause
	colConditions
	colStrategy
	colCode
	colSecondCode
	colIncluded
	colPre
	colPost
	colBoard
	colMove
	colDepth
	columnCount
)

func columns() [columnCount]Column {
	return [...]Column{
		{"participant", "a name for the person that is used nowhere else", "participantid subject subjectid participantcode person pid prolificpid workerid id"},
		{"arm", "the group that the person was given", "group condition treatment"},
		{"explanation", "the form of explanation that the arm is shown, or none for self-learning", "explanations"},
		{"order", "the arm's curriculum; blank if the study has only one", "curriculum"},
		{"status", "finished, active, abandoned or withdrew", ""},
		{"excluded", "why the design's rules leave the person out; blank for one who is kept", ""},
		{"simulated", "yes for a simulated participant, no for a person", ""},
		{"aptitude", "the score on a pre-test of something other than the concepts", "pretestaccuracy"},
		{"phase", "pre, train, post, written or attention; blank on the one row of a person who has no responses", "stage block"},
		{"concept", "what the item tests", ""},
		{"item", "the item's name", "question trial itemid trialindex"},
		{"answer", "the option chosen, the order typed, or the text written; blank if time ran out", "response text"},
		{"score", "from 0 (wrong) to 1 (right); for a written answer, that of the answer that it justifies", "correct accuracy iscorrect postcorrect"},
		{"seconds", "the time to answer", ""},
		{"feedback_seconds", "the time spent on the feedback and explanation", ""},
		{"probes", "the conditions of the rule that one could get the item wrong by ignoring, with | between", ""},
		{"broke", "those of the probes that the answer goes against", ""},
		{"weights", "the hidden weights of a sorting item, as presented", ""},
		{"labels", "the names of the things to sort, as presented", ""},
		{"comparisons", "the weighings in order, each as left-right", ""},
		{"merge", "yes if the things to sort came as two sorted runs", ""},
		{"window", "what the cognitive window predicts for the concept: beneficial, no effect or harmful", ""},
		{"window_reason", "why it predicts that; given on the concept's first row", ""},
		{"conditions", "the conditions of the concept's rule, with | between; given on the concept's first row", ""},
		{"strategy", "", ""},
		{"code", "", "coverage quality"},
		{"second_code", "", "qualitysecondrater"},
		{"included", "", ""},
		{"pre", "", "pretest prescore"},
		{"post", "", "posttest postscore"},
		{"board", "", ""},
		{"move", "", ""},
		{"depth", "", ""},
	}
}

// Codebook describes the columns that WriteCSV writes.
func Codebook() []Column {
	all := columns()
	return all[:colStrategy]
}

// squash keeps only the letters and digits of a name, in lower case.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, table.Fold(name))
}

// in returns where the column is among squashed names, or -1.
func (c Column) in(names []string) int {
	for _, name := range append([]string{squash(c.Name)}, strings.Fields(c.aliases)...) {
		if at := slices.Index(names, name); at >= 0 {
			return at
		}
	}
	return -1
}
