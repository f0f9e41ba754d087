// Package recommend chooses which explanations to offer a person, given their goal.
//
// A Policy is SlateQ with linear models: an explanation's appeal and its worth are
// both functions of its form and measured qualities. The default policy is a
// weighted sum of those qualities. Train fits one to many people's choices, and
// Policy.For adapts any policy to one person's last few.
package recommend

import (
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
	"github.com/educe-ilp/educe/internal/table"
)

// Goal is what a person wants an explanation for.
type Goal int

// The goals are to justify a decision, to debug the model, and to learn the pattern.
const (
	Justify Goal = iota
	Debug
	Learn
	goalCount
)

var goalNames = [goalCount]string{"justify", "debug", "learn"}

func (g Goal) String() string { return goalNames[g] }

// ParseGoal reads a goal's name in any letter case. No name is Justify.
func ParseGoal(name string) (Goal, error) {
	if name = table.Fold(name); name == "" {
		return Justify, nil
	}
	return Goal(max(0, slices.Index(goalNames[:], name))), diag.OneOf("goal", name, goalNames[:]...)
}

// FidelityFloor is the least fidelity of an explanation that is offered. People can like a wrong explanation.
const FidelityFloor = 0.7

// Item is all that a policy knows of an explanation.
type Item struct {
	Form explain.Form `json:"form"`
	// Brief marks an attribution that is cut down to its largest shares.
	Brief     bool    `json:"brief,omitempty"`
	Fidelity  float64 `json:"fidelity"`
	Stability float64 `json:"stability"`
	Size      int     `json:"size"`
	Cost      int64   `json:"cost"`
}

func (it Item) sameKind(other Item) bool { return it.Form == other.Form && it.Brief == other.Brief }

// brevity falls from 1 toward 0 as there is more to read. It is a half for typicalSize.
func (it Item) brevity() float64 { return typicalSize / (typicalSize + float64(it.Size)) }

// dearest is the cost beyond which all are felt alike.
const dearest = 1e6

// speed falls from 1 to 0 as the cost rises to dearest, on a log scale.
func (it Item) speed() float64 { return max(0, 1-math.Log1p(float64(it.Cost))/math.Log1p(dearest)) }

// Candidate is an explanation that might be offered.
type Candidate struct {
	Item
	Explanation *explain.Explanation
}

// briefShares is how many columns a brief attribution names.
const briefShares = 3

// NewCandidate returns an explanation as it stands.
func NewCandidate(e *explain.Explanation) Candidate {
	q := e.Quality
	return Candidate{Item{Form: e.Form, Fidelity: q.Fidelity, Stability: q.Stability, Size: q.Size, Cost: q.Cost}, e}
}

// Abridged keeps an attribution's largest shares, and loses fidelity in proportion to what it drops.
// If it would drop nothing, it returns c, which is not Brief.
func (c Candidate) Abridged() Candidate {
	e := c.Explanation
	if e.Attribution == nil {
		return c
	}
	var kept, dropped, rest float64
	for i, s := range e.Attribution.Shares {
		if i < briefShares {
			kept += math.Abs(s.Effect)
		} else {
			dropped, rest = dropped+math.Abs(s.Effect), rest+s.Effect
		}
	}
	if dropped == 0 {
		return c
	}
	short, attribution, share := *e, *e.Attribution, kept/(kept+dropped)
	attribution.Shares = append(attribution.Shares[:briefShares:briefShares], explain.Share{Column: "all others", Effect: rest})
	short.Attribution, short.Figures = &attribution, nil
	short.Notes = []string{fmt.Sprintf("These are the %d largest of %d shares, and make up %s of all the effects.", briefShares, len(e.Attribution.Shares), english.Percent(share))}
	short.Quality.Fidelity *= share
	short.Quality.FidelityOf = "that of the whole, times the part of its effects that is shown"
	short.Quality.Size = briefShares
	c = NewCandidate(&short)
	c.Brief = true
	return c
}

// Faithful makes candidates of explanations, and of their brief versions. It returns those that may be
// offered, with their items, and those that may not. One that says nothing is in neither.
func Faithful(explanations []*explain.Explanation) (offered []Candidate, items []Item, withheld []Candidate) {
	for _, e := range explanations {
		if saysNothing(e) {
			continue
		}
		whole := NewCandidate(e)
		if !(whole.Fidelity >= FidelityFloor) {
			withheld = append(withheld, whole)
			continue
		}
		offered = append(offered, whole)
		if short := whole.Abridged(); short.Brief && short.Fidelity >= FidelityFloor {
			offered = append(offered, short)
		}
	}
	for _, c := range offered {
		items = append(items, c.Item)
	}
	return offered, items, withheld
}

// saysNothing is true of a contrast with no foil, of rules with no rule, and of an attribution with no share.
func saysNothing(e *explain.Explanation) bool {
	return e.Form == explain.AsContrast && e.Foil == nil || e.Form == explain.AsRules && e.Rules == nil || e.Attribution != nil && e.Quality.Size == 0
}
