package infer

// Two arguments have one type if they share values. Numbers share values by
// accident, so they must also be on a like scale. Only some values of a rule are
// known, so it takes the type of all values of the same sort.

import (
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// cluster is the arguments that have one type.
type cluster struct {
	label    string
	declared bool
	key      bool // its numbers only name things
	column
	lo, hi float64  // of its numbers
	sorts  []sort   // of its values
	into   *cluster // that it was merged into
}

func (c *cluster) root() *cluster {
	for c.into != nil {
		c = c.into
	}
	return c
}

// typer assigns types.
type typer struct {
	*Survey
	clusters []*cluster
	of       map[place]*cluster
	also     map[place]*cluster // a second type, where the values leave it open
}

func (s *Survey) inferTypes() {
	t := &typer{Survey: s, of: map[place]*cluster{}, also: map[place]*cluster{}}
	var stored, probed []place
	for _, m := range s.modes() {
		for i, arg := range m.Args {
			switch at := (place{m.Pred, i}); {
			case arg.Type != "":
				t.join(at, t.declared(arg.Type))
			case s.facts(m.Pred) == nil && !s.isHead(m.Pred):
				probed = append(probed, at)
			default:
				stored = append(stored, at)
			}
		}
	}
	slices.SortStableFunc(stored, func(a, b place) int { return len(s.column(b).values) - len(s.column(a).values) })
	t.findKeys(stored)
	t.findEntities(stored)
	for _, at := range slices.DeleteFunc(stored, func(at place) bool { return t.of[at] != nil }) {
		// A property or constant may hold of several types, so it joins none together.
		if matches := t.matches(at); at.Arity > 1 || s.isHead(at.Pred) || len(matches) == 0 {
			t.join(at, t.merge(matches, at))
		}
	}
	for _, at := range probed {
		t.placeProbed(at)
	}
	t.rename()
	s.Bias.Heads, s.Bias.Body = t.label(s.Bias.Heads), t.label(s.Bias.Body)
	t.separateExamples()
}

// rename calls an inferred type after a property that holds of just its values, or after their sort, if that name is free.
func (t *typer) rename() {
	for _, c := range t.clusters {
		if c.declared || c.into != nil {
			continue
		}
		var names []string
		for _, m := range t.Bias.Body {
			if m.Arity == 1 && t.facts(m.Pred) != nil && t.column(place{m.Pred, 0}).likeness(&c.column) == 1 {
				names = append(names, string(m.Name))
			}
		}
		slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
		switch {
		case c.key:
			names = append(names, "id")
		case slices.Equal(c.sorts, []sort{number}):
			names = append(names, "number")
		case slices.Equal(c.sorts, []sort{t.listSort()}):
			names = append(names, "list")
		case slices.ContainsFunc(t.Bias.Heads, func(m task.Mode) bool { return string(m.Name) == c.label }):
			names = append(names, "thing")
		}
		if free := slices.DeleteFunc(names, t.taken); len(free) > 0 {
			c.label = free[0]
		}
	}
}

func (t *typer) taken(label string) bool {
	return slices.ContainsFunc(t.clusters, func(c *cluster) bool { return c.label == label })
}

func (t *typer) declared(label string) *cluster {
	if i := slices.IndexFunc(t.clusters, func(c *cluster) bool { return c.label == label }); i >= 0 {
		return t.clusters[i]
	}
	c := &cluster{label: label, declared: true, lo: math.Inf(1), hi: math.Inf(-1)}
	t.clusters = append(t.clusters, c)
	return c
}

func (t *typer) join(at place, c *cluster) {
	t.of[at] = c
	t.absorb(c, t.column(at).values)
}

func (t *typer) absorb(c *cluster, values []prove.Value) {
	for _, v := range values {
		if c.counts[v] > 0 {
			continue
		}
		c.add(v)
		if x, ok := t.Background.Number(v); ok {
			c.lo, c.hi = min(c.lo, x), max(c.hi, x)
		}
		if !slices.Contains(c.sorts, t.sortOf(v)) {
			c.sorts = append(c.sorts, t.sortOf(v))
		}
	}
}

// merge makes one cluster of several, or a new one named after at if there are none. Declared types stay apart.
func (t *typer) merge(clusters []*cluster, at place) *cluster {
	if len(clusters) == 0 {
		label := string(at.Name)
		for n := 2; t.taken(label); n++ {
			label = fmt.Sprint(at.Name, n)
		}
		c := t.declared(label)
		c.declared = false
		return c
	}
	into := clusters[max(0, slices.IndexFunc(clusters, func(c *cluster) bool { return c.declared }))]
	for _, c := range clusters {
		if c != into && !c.declared {
			c.into = into
			t.absorb(into, c.values)
		}
	}
	return into
}

// matches returns the clusters with which the column at a place shares values.
func (t *typer) matches(at place) (matches []*cluster) {
	values, lo, hi := t.column(at).values, math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if x, ok := t.Background.Number(v); ok {
			lo, hi = min(lo, x), max(hi, x)
		}
	}
	for _, c := range t.clusters {
		shared, numbers := 0, 0
		for _, v := range values {
			if c.into == nil && c.counts[v] > 0 {
				if shared++; t.sortOf(v) == number {
					numbers++
				}
			}
		}
		fewer := min(len(values), len(c.values))
		switch {
		case shared == 0:
		case shared > numbers && 20*shared >= fewer,
			at.Arity == 1 && !t.isHead(at.Pred) && 2*shared >= fewer,
			2*shared >= fewer && (5*len(values) >= len(c.values) || 4*(hi-lo) >= c.hi-c.lo && len(values) > 3 || len(c.values) <= 32):
			matches = append(matches, c)
		}
	}
	return t.apartFromKeys(at, matches)
}

// placeProbed types an argument of a rule. One that takes several sorts of term stays untyped.
func (t *typer) placeProbed(at place) {
	values := t.column(at).values
	if len(values) == 0 || slices.ContainsFunc(values, func(v prove.Value) bool { return t.sortOf(v) != t.sortOf(values[0]) }) {
		return
	}
	alike := slices.DeleteFunc(slices.Clone(t.clusters), func(c *cluster) bool { return c.into != nil || !slices.Contains(c.sorts, t.sortOf(values[0])) })
	if len(alike) > 1 && (t.sortOf(values[0]).kind != prove.CompoundKind || slices.ContainsFunc(alike, func(c *cluster) bool { return c.declared })) {
		// Constants apart, several types have this sort, and the rule may take any of them.
		if wide := slices.DeleteFunc(slices.Clone(alike), func(c *cluster) bool { return len(c.values) == 1 && !c.declared }); len(wide) > 1 {
			return
		}
	}
	t.join(at, t.merge(alike, at))
}

// label writes the types into modes. A property that holds of several types gets a mode for each.
func (t *typer) label(modes []task.Mode) (labelled []task.Mode) {
	for _, m := range modes {
		if at := (place{m.Pred, 0}); m.Arity == 1 && t.of[at] == nil && t.facts(m.Pred) != nil {
			for _, c := range t.matches(at) {
				typed := cloneModes([]task.Mode{m})[0]
				typed.Args[0].Type = c.label
				labelled = append(labelled, typed)
			}
			continue
		}
		for i := range m.Args {
			if c := t.of[place{m.Pred, i}]; c != nil && m.Args[i].Type == "" {
				m.Args[i].Type = c.root().label
			}
		}
		labelled = append(labelled, m)
		for i := range m.Args {
			if c := t.also[place{m.Pred, i}]; c != nil {
				other := cloneModes([]task.Mode{m})[0]
				other.Args[i].Type = c.root().label
				labelled = append(labelled, other)
			}
		}
	}
	return labelled
}
