package session

import (
	"cmp"
	"html/template"
	"slices"
	"strings"
	"time"

	"github.com/educe-ilp/educe/internal/study/design"
)

// Kind is a sort of screen.
type Kind string

// A Page opens a block, and Feedback follows an item of training.
const (
	Consent   Kind = "consent"
	Page      Kind = "page"
	Question  Kind = "question"
	Feedback  Kind = "feedback"
	Debrief   Kind = "debrief"
	Withdrawn Kind = "withdrawn"
)

// Screen is all that a browser is told. It names no arm and no item, and it holds a key only as feedback in training.
type Screen struct {
	Kind    Kind   `json:"kind"`
	Title   string `json:"title"`
	Text    string `json:"text,omitempty"`
	Picture string `json:"picture,omitempty"`
	Help    string `json:"help,omitempty"`
	// Link is where to go at the end.
	Link     string `json:"link,omitempty"`
	Practice bool   `json:"practice,omitempty"`
	Preview  bool   `json:"preview,omitempty"`
	// Step counts from 0 to Steps. Number counts the block's Items from 1.
	Step   int `json:"step"`
	Steps  int `json:"steps"`
	Number int `json:"number,omitempty"`
	Items  int `json:"items,omitempty"`
	// Elapsed is the milliseconds since this step was first sent, and Limit those allowed, or 0.
	Elapsed int64 `json:"elapsed"`
	Limit   int64 `json:"limit"`

	Item *design.Display `json:"item,omitempty"`
	// About is an earlier item, and Given the person's answer to it or, in feedback, to Item.
	About *design.Display `json:"about,omitempty"`
	Given string          `json:"given,omitempty"`
	// Weighings counts those on this item, and Balance is the latest.
	Weighings int      `json:"weighings"`
	Balance   *Balance `json:"balance,omitempty"`

	Right       []string      `json:"right,omitempty"`
	Robot       int           `json:"robot,omitempty"`
	Explanation template.HTML `json:"explanation,omitempty"`
	Walks       []design.Walk `json:"walks,omitempty"`
}

// Balance is the outcome of a weighing.
type Balance struct {
	Left    string `json:"left"`
	Right   string `json:"right"`
	Lighter string `json:"lighter"`
}

// Welcome returns the screen for someone who has not consented.
func (r *Run) Welcome() *Screen {
	return &Screen{Kind: Consent, Title: r.Design.Title, Text: r.Design.Consent, Link: design.Link(r.Design.Completion.Withdrew)}
}

// Farewell returns the screen for someone of whom nothing is kept.
func (r *Run) Farewell() *Screen {
	return &Screen{Kind: Withdrawn, Title: r.Design.Title, Link: design.Link(r.Design.Completion.Withdrew)}
}

func (p *Person) screen(now time.Time) (*Screen, error) {
	d, number := p.run.Design, len(p.done)
	if p.withdrew {
		return p.run.Farewell(), nil
	}
	out := &Screen{Step: number, Steps: len(p.plan), Preview: p.preview, Elapsed: max(now.Sub(p.shown()).Milliseconds(), 0)}
	if number == len(p.plan) {
		out.Kind, out.Title, out.Text, out.Link = Debrief, "Thank you", d.Debrief, design.Link(d.Completion.Finished)
		if p.stand().excluded == failedAttention {
			out.Link = cmp.Or(design.Link(d.Completion.FailedAttention), out.Link)
		}
		return out, nil
	}
	s := p.plan[number]
	out.Title, out.Limit = cmp.Or(s.block.Title, d.Title), s.limit().Milliseconds()
	lesson := s.block.Explanations[p.arm.Explanation]
	if s.item == nil {
		out.Kind, out.Text, out.Picture, out.Practice = Page, s.block.Text, d.Pictures[s.block.Picture], s.block.Practice
		return out, out.explain(lesson)
	}
	out.Kind, out.Item, out.Help, out.Number, out.Items = Question, p.display(s), s.block.Help, s.number, len(s.block.Items)
	if s.feedback {
		out.Kind, out.Given, out.Right = Feedback, p.done[number-1].answer, s.item.Right()
		out.Weighings, out.Robot = len(p.weighings[number-1]), s.item.Robot
		return out, out.explain(cmp.Or(s.item.Explanations[p.arm.Explanation], lesson))
	}
	if earlier := p.stepOf(s.item.About); earlier >= 0 {
		out.About, out.Given = p.display(p.plan[earlier]), p.done[earlier].answer
	}
	if pairs := p.weighings[number]; len(pairs) > 0 {
		left, right, _ := strings.Cut(pairs[len(pairs)-1], "-")
		out.Weighings, out.Balance = len(pairs), &Balance{left, right, left}
		if s.item.Weights[slices.Index(s.item.Fruit, right)] < s.item.Weights[slices.Index(s.item.Fruit, left)] {
			out.Balance.Lighter = right
		}
	}
	return out, nil
}

// stepOf returns the step at which p answered an item, or -1.
func (p *Person) stepOf(id string) int {
	if id == "" {
		return -1
	}
	return slices.IndexFunc(p.plan[:len(p.done)], func(s step) bool { return s.asks() && s.item.ID == id })
}

func (p *Person) display(s step) *design.Display {
	shown := s.item.Display
	shown.Question, shown.Picture = cmp.Or(shown.Question, s.block.Question), p.run.Design.Pictures[shown.Picture]
	return &shown
}

func (s *Screen) explain(e *design.Explanation) (err error) {
	if e != nil {
		s.Walks = e.Walks
		s.Explanation, err = e.Markup()
	}
	return err
}
