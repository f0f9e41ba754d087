// Package task holds what every reader returns and every learner takes:
// a background, examples and a bias.
package task

import (
	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
)

// Task is one learning problem. A learner must not change it.
type Task struct {
	Background *prove.DB
	// Uncertain lists the facts that have a probability. Background holds those of them that are likely.
	Uncertain []chance.Fact
	// Percepts, if not nil, holds the images or vectors that the examples' arguments name.
	Percepts *perceive.Set
	// Pos and Neg are atoms interned in Background, in the order given. Repeats count.
	Pos, Neg []prove.Value
	// Table, if not nil, holds the examples instead. There is then no Background.
	Table *Table
	// ExamplesFile is where the examples were read, for messages. It may be empty.
	ExamplesFile string
	// Curriculum, if not empty, divides the examples into lessons to learn in order.
	Curriculum []Lesson
	Bias       Bias
	// Warnings tell of input that was read, but perhaps not as its author meant.
	Warnings []diag.Message

	shorthands []logic.Clause
}
