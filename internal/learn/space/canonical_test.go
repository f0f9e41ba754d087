package space

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// leastForm is the slow twin of Form: the least sorted body over every renaming of the variables from head up to end.
func leastForm(body Body, head, end int) (least Body) {
	var to Renaming
	for v := range to {
		to[v] = uint8(v)
	}
	var permute func(v int)
	permute = func(v int) {
		if v == end {
			var renamed Body
			for _, l := range body {
				renamed = append(renamed, l.Rename(&to))
			}
			if slices.Sort(renamed); least == nil || slices.Compare(renamed, least) < 0 {
				least = renamed
			}
		}
		for u := v; u < end; u++ {
			to[u], to[v] = to[v], to[u]
			permute(v + 1)
			to[u], to[v] = to[v], to[u]
		}
	}
	permute(head)
	return least
}

func TestFormsAreEqualJustForRenamings(t *testing.T) {
	const head, end = 1, 5
	rng, c := rand.New(rand.NewPCG(1, 2)), Canoniser{}
	forms, classes := map[uint64]uint64{}, map[uint64]uint64{}
	for range 20_000 {
		var body Body
		for range 1 + rng.IntN(5) {
			if l := NewLiteral(rng.IntN(2), rng.Perm(end)[:2]...); !slices.Contains(body, l) {
				body = append(body, l)
			}
		}
		form, class := c.Form(body, head).Hash(), leastForm(body, head, end).Hash()
		if known, seen := forms[class]; seen && known != form {
			t.Fatalf("%x has another form than a renaming of it", body)
		}
		if known, seen := classes[form]; seen && known != class {
			t.Fatalf("%x has the form of a different body", body)
		}
		forms[class], classes[form] = form, class
	}
}
