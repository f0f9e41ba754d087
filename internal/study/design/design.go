// Package design holds the study file: who is shown what, and what counts as right.
// The file needs no model or task beside it. docs/studies.md describes its fields.
package design

import (
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/study/record"
	"github.com/educe-ilp/educe/internal/study/trace"
)

// Version is that of the study files which Write writes and Parse reads.
const Version = 1

// Study is a study file. All its strings are plain text.
type Study struct {
	Version int    `yaml:"version"`
	Title   string `yaml:"title"`
	Consent string `yaml:"consent"`
	Debrief string `yaml:"debrief"`
	// PeoplePerArm is the number aimed at. Enrolment does not stop there.
	PeoplePerArm int `yaml:"people_per_arm"`
	// AbandonMinutes is the silence after which a person's place is given out again.
	AbandonMinutes int        `yaml:"abandon_minutes"`
	Seed           uint64     `yaml:"seed"`
	Exclude        Exclusions `yaml:"exclude"`
	Completion     Completion `yaml:"completion"`
	Arms           []Arm      `yaml:"arms"`
	// Orders lists the blocks of each curriculum. An arm that names none takes all the blocks as they stand.
	Orders   map[string]List `yaml:"orders,omitempty"`
	Concepts []Concept       `yaml:"concepts"`
	Blocks   []Block         `yaml:"blocks"`

	// Source is the text that was parsed, and Pictures holds each picture's data URL by its name.
	Source   string            `yaml:"-" json:"-"`
	Pictures map[string]string `yaml:"-" json:"-"`
}

// Exclusions say who is left out of the analysis. A zero turns a rule off.
type Exclusions struct {
	AttentionFailures int `yaml:"attention_failures"`
	// MedianSecondsBelow is about a person's time on the items of the post-test.
	MedianSecondsBelow float64 `yaml:"median_seconds_below"`
	// AptitudeDeviations is the standard deviations from the mean aptitude beyond which a person is left out.
	AptitudeDeviations float64 `yaml:"aptitude_deviations,omitempty"`
}

// Completion says where people are sent at the end. Each field is a Prolific completion code or a URL, and may be empty.
type Completion struct {
	Finished        string `yaml:"finished"`
	FailedAttention string `yaml:"failed_attention"`
	Withdrew        string `yaml:"withdrew"`
}

// Arm is one group of people.
type Arm struct {
	Name string `yaml:"name"`
	// Explanation is the kind that training shows. It is empty for self-learning.
	Explanation string `yaml:"explanation,omitempty"`
	Order       string `yaml:"order,omitempty"`
}

// Concept is one thing that is taught and tested. Its fields are those of record.Concept.
type Concept struct {
	Name       string            `yaml:"name"`
	Window     record.Prediction `yaml:"window,omitempty"`
	Because    string            `yaml:"because,omitempty"`
	Conditions []string          `yaml:"conditions,omitempty"`
}

// Aptitude is the phase that tests something other than the concepts.
const Aptitude record.Phase = "aptitude"

// Block is an opening page and some items. It may lack either.
type Block struct {
	Name  string       `yaml:"name"`
	Phase record.Phase `yaml:"phase,omitempty"`
	Title string       `yaml:"title"`
	// Text, Picture, Practice and the arm's entry in Explanations make the opening page.
	Text    string `yaml:"text,omitempty"`
	Picture string `yaml:"picture,omitempty"`
	// Practice offers a round of the Island Game.
	Practice bool `yaml:"practice,omitempty"`
	// Help is a reminder beside every item, and Question is that of the items which have none.
	Help     string `yaml:"help,omitempty"`
	Question string `yaml:"question,omitempty"`
	// Shuffle gives each person the items in another order.
	Shuffle bool `yaml:"shuffle,omitempty"`
	// Seconds and FeedbackSeconds are limits, if they are not zero.
	Seconds         int `yaml:"seconds,omitempty"`
	FeedbackSeconds int `yaml:"feedback_seconds,omitempty"`
	// Explanations, by kind, also stand in for those that an item lacks.
	Explanations map[string]*Explanation `yaml:"explanations,omitempty"`
	Items        []Item                  `yaml:"items,omitempty"`
}

// Item is one question. Its answer is one of the Options if it has any, or else
// a cell of its Board, or else an order of its fruit, or else free text.
type Item struct {
	ID      string `yaml:"id"`
	Concept string `yaml:"concept,omitempty"`
	// Attention marks an attention check.
	Attention bool `yaml:"attention,omitempty"`
	// About names an earlier item, which is shown again with the person's answer.
	About   string `yaml:"about,omitempty"`
	Display `yaml:",inline"`
	// Weights are those of the fruit.
	Weights []float64 `yaml:"weights,omitempty,flow"`
	// Robot is the weighings that the learned program needs.
	Robot int `yaml:"robot,omitempty"`
	// Key lists the right answers. An order has none, since the Weights give it.
	Key List `yaml:"key,omitempty"`
	// Traps gives, by a condition's number from 1, the wrong answers of someone who ignores it.
	Traps        map[int]List            `yaml:"traps,omitempty,flow"`
	Explanations map[string]*Explanation `yaml:"explanations,omitempty"`
}

// Display is all of an item that a browser gets before it answers.
type Display struct {
	Text    string   `yaml:"text,omitempty" json:"text,omitempty"`
	Picture string   `yaml:"picture,omitempty" json:"picture,omitempty"`
	Facts   []string `yaml:"facts,omitempty" json:"facts,omitempty"`
	Table   []List   `yaml:"table,omitempty" json:"table,omitempty"`
	// Board is a position of the Island Game: nine of x, o and e, row by row.
	Board string `yaml:"board,omitempty" json:"board,omitempty"`
	// Fruit are letters. Runs, if any, are the lengths of the sorted boxes that they come in.
	Fruit    List   `yaml:"fruit,omitempty" json:"fruit,omitempty"`
	Runs     []int  `yaml:"runs,omitempty,flow" json:"runs,omitempty"`
	Question string `yaml:"question,omitempty" json:"question,omitempty"`
	Options  List   `yaml:"options,omitempty" json:"options,omitempty"`
}

// IsOrder reports whether the answer is an order of fruit.
func (d *Display) IsOrder() bool { return d.Fruit != nil && d.Options == nil }

// Choices lists the answers that can be given. It is nil for an order and for free text.
func (d *Display) Choices() []string {
	if d.Options != nil {
		return d.Options
	}
	var cells []string
	for i, mark := range d.Board {
		if mark == 'e' {
			cells = append(cells, strconv.Itoa(i))
		}
	}
	return cells
}

// Right lists the right answers. It is nil where nothing is right or wrong.
func (i *Item) Right() []string {
	if !i.IsOrder() {
		return i.Key
	}
	order := make([]string, len(i.Fruit))
	sorted := slices.Sorted(slices.Values(i.Weights))
	for place, w := range sorted {
		order[place] = i.Fruit[slices.Index(i.Weights, w)]
	}
	return []string{strings.Join(order, " ")}
}

// Score marks an answer from 0 to 1.
func (i *Item) Score(answer string) float64 {
	if i.IsOrder() {
		return trace.Score(i.Weights, i.Fruit, strings.Fields(answer))
	} else if slices.Contains(i.Key, answer) {
		return 1
	}
	return 0
}

// BlocksOf returns the blocks that an arm goes through, in order.
func (s *Study) BlocksOf(a Arm) []*Block {
	var blocks []*Block
	if a.Order == "" {
		for i := range s.Blocks {
			blocks = append(blocks, &s.Blocks[i])
		}
	}
	for _, name := range s.Orders[a.Order] {
		if i := slices.IndexFunc(s.Blocks, func(b Block) bool { return b.Name == name }); i >= 0 {
			blocks = append(blocks, &s.Blocks[i])
		}
	}
	return blocks
}

// Concept returns the concept of this name, or nil.
func (s *Study) Concept(name string) *Concept {
	if i := slices.IndexFunc(s.Concepts, func(c Concept) bool { return c.Name == name }); i >= 0 {
		return &s.Concepts[i]
	}
	return nil
}

// Link returns the address for a field of Completion, or "" if that is empty.
func Link(codeOrURL string) string {
	if codeOrURL == "" || strings.Contains(codeOrURL, "://") {
		return codeOrURL
	}
	return "https://app.prolific.com/submissions/complete?cc=" + codeOrURL
}
