package infer

import (
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// domain is the known values of one type.
type domain struct {
	label string
	column
	numeric, floats bool
	// gaps means that it is numbers but for a few words, such as unknown.
	gaps bool
	// numbers and cuts are set by Cuts.
	numbers, cuts []float64
	// names means that its values only name things, so their order and their identity mean nothing.
	names bool
}

// fewValues is the most values that a type may have and still be read as categories, whatever else it looks like.
const fewValues = 12

// A type with gaps has at most so many words, and at least so many numbers.
const mostGapWords, fewestBesideGaps = 4, 8

// domain returns the values of the type with this label.
func (s *Survey) domain(label string) *domain {
	if d := s.domains[label]; d != nil {
		return d
	}
	d := &domain{label: label}
	if s.domains == nil {
		s.domains = map[string]*domain{}
	}
	s.domains[label] = d
	inHead, isKey := false, false
	for _, m := range s.modes() {
		for i, arg := range m.Args {
			if arg.Type != label {
				continue
			}
			for _, v := range s.column(place{m.Pred, i}).values {
				d.add(v)
			}
			inHead = inHead || s.isHead(m.Pred)
			other := func(a task.Arg) bool { return a.Type != label }
			isKey = isKey || i == 0 && s.facts(m.Pred) != nil && slices.ContainsFunc(m.Args, other)
		}
	}
	words := slices.DeleteFunc(slices.Clone(d.values), func(v prove.Value) bool { return s.sortOf(v) == number })
	d.numeric = len(d.values) > 0 && len(words) == 0
	d.gaps = 0 < len(words) && len(words) <= mostGapWords && len(d.values)-len(words) >= fewestBesideGaps && !(isKey && inHead)
	d.floats = slices.ContainsFunc(d.values, func(v prove.Value) bool { return s.Background.Kind(v) == prove.FloatKind })
	d.names = isKey && !d.floats && (inHead && d.numeric || len(d.values) > fewValues)
	return d
}

// labels lists the types of the bias, in order of appearance.
func (s *Survey) labels() (labels []string) {
	for _, m := range s.modes() {
		for _, arg := range m.Args {
			if arg.Type != "" && !slices.Contains(labels, arg.Type) {
				labels = append(labels, arg.Type)
			}
		}
	}
	return labels
}

// typedMode returns a mode with inputs of these types.
func typedMode(labels ...string) task.Mode {
	var m task.Mode
	for _, label := range labels {
		m.Args = append(m.Args, task.Arg{Type: label, Direction: task.In})
	}
	return m
}
