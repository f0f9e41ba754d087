package educe

import (
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
)

// Message is an error in the input, or a warning about it, with its Text and,
// where known, its File, Line and Column.
type Message = diag.Message

// Messages returns the messages in an error from this package.
func Messages(err error) []Message { return diag.Messages(err) }

// distinct joins lists of messages, and keeps the first of those that are the same.
func distinct(lists ...[]Message) []Message {
	seen := map[Message]bool{}
	return slices.DeleteFunc(slices.Concat(lists...), func(m Message) bool {
		repeated := seen[m]
		seen[m] = true
		return repeated
	})
}
