// Package simulate trains and scores slate policies on simulated users. Every
// random choice follows from the seed, whatever the number of threads, and all
// policies meet the same users.
package simulate

import "math/rand/v2"

// Each step shows SlateSize of so many Candidates.
const (
	Candidates = 10
	SlateSize  = 3
)

// Environment is a population of simulated users. Goroutines may share it.
type Environment interface {
	Describe() Description
	Start(v Visit) Session
}

// Description is what a policy may know of an environment before it meets a user.
type Description struct {
	// Goals names what users come for. There is at least one.
	Goals []string
	// StateWidth and ItemWidth count the features that a Session writes.
	StateWidth, ItemWidth int
	// Discount is γ, the weight of the next step's value.
	Discount float64
	// Trace is λ, the weight of later steps' errors in a target. At 0 the target is SlateQ's
	// r + γV(s′). More carries news back sooner through long sessions, and adds noise.
	Trace float64
	// Rules names the fixed policies that Session.Follow knows.
	Rules []string
	// Steps, Users and Seeds are the defaults for those Options.
	Steps, Users, Seeds int
}

// Visit says which session to start. Equal visits give the same user and the same candidates.
type Visit struct {
	Seed, User uint64
	Goal       int
	// HeldOut is set for scoring. Those users, and any rows that they see, are never trained on.
	HeldOut bool
	// Blind keeps the goal out of the features.
	Blind bool
}

// stream names one of a visit's sources of randomness. They are kept apart so that
// what a policy does cannot shift the user or the candidates.
type stream uint64

const (
	ofUser stream = iota
	ofCandidates
	ofPolicy
	ofTraining
)

func (v Visit) random(s stream) *rand.Rand {
	id := v.User<<3 | uint64(s)<<1
	if v.HeldOut {
		id |= 1
	}
	return rand.New(rand.NewPCG(v.Seed, id))
}

// Session is one user's visit, at a step with Candidates to choose from.
type Session interface {
	// State and Item write what a policy can see, of the user and of one candidate. dst is zero at first.
	State(dst []float32)
	Item(dst []float32, candidate int)
	// Appeal writes each candidate's weight under the given choice model, which uses only what a policy can see.
	Appeal(dst []float64)
	// Follow returns the slate of one of the Description's Rules.
	Follow(rule string) []int
	// Step shows a slate. pick is the candidate that the user took, or slate.None.
	Step(shown []int) (pick int, reward float64, done bool)
}
