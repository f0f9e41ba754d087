package task

import (
	"fmt"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// Class returns the code of the class with this name, in any spelling.
func (t *Table) Class(name string) (int, error) {
	target := t.Target
	if i := slices.IndexFunc(target.Levels, func(level string) bool { return target.Key(level) == target.Key(name) }); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("%q is no class of %q; the classes are %s", name, target.Name, table.Some(target.Levels, 20))
}

// PositiveClass returns the class of interest: the one named, or else, of two, "yes" in any spelling or the rarer. Otherwise it is -1.
func (t *Table) PositiveClass(name string) (int, error) {
	switch sizes := t.Target.Counts(); {
	case name != "":
		return t.Class(name)
	case len(sizes) != 2:
		return -1, nil
	case t.Target.Kind == table.Boolean:
		return t.Class("yes")
	default:
		return slices.Index(sizes, slices.Min(sizes)), nil
	}
}
