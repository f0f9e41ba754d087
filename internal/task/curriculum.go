package task

import "github.com/educe-ilp/educe/internal/prove"

// Lesson is one step of a curriculum. It may use all that earlier lessons defined.
type Lesson struct {
	Pos, Neg []prove.Value
}
