package diag

import (
	"fmt"
	"slices"
	"strings"
)

// OneOf returns nil if word is among the choices, and else an error that lists them. what names the sort of thing.
func OneOf(what, word string, choices ...string) error {
	if slices.Contains(choices, word) {
		return nil
	}
	if near, ok := Nearest(word, choices); ok {
		return fmt.Errorf("there is no %s %q; did you mean %s?", what, word, near)
	}
	return fmt.Errorf("there is no %s %q; choose among %s", what, word, strings.Join(choices, ", "))
}
