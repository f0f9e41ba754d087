package gradient

import (
	"cmp"
	"math/rand/v2"
	"slices"
)

// world is a set of constants, numbered from 0, with its facts and labels. A
// unary atom has its one argument as both first and second.
type world struct {
	size   int
	facts  []fact
	labels []label
}

// fact holds when the draw of its choice lies in [from,to), as a chance.Fact does.
type fact struct {
	given, first, second int
	choice               int
	from, to             float32
}

func (f fact) probability() float32 { return f.to - f.from }
func (f fact) certain() bool        { return f.probability() == 1 }

// label says how often an atom of the target was given as true and as false.
type label struct {
	first, second int
	counts
}

func totalLabels(worlds ...*world) (all counts) {
	for _, w := range worlds {
		for _, l := range w.labels {
			all.pos, all.neg = all.pos+l.pos, all.neg+l.neg
		}
	}
	return all
}

// Sizes of worlds, in constants.
const (
	packedSize = 10   // smaller worlds are put together
	patchSize  = 20   // descent sees a larger world through patches of this size
	roughSize  = 64   // the polish sees a world of over twice this size through patches of it
	sharedSize = 32   // the most constants that are copied into every world
	splitSize  = 64   // above this, shared constants do not join worlds
	maxSize    = 1024 // a larger world is refused
	// sampleSize bounds the constants in all the worlds that descent draws from.
	sampleSize = 50_000
)

// partition is a union-find structure.
type partition []int

func newPartition(n int) partition {
	p := make(partition, n)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for p[i] != i {
		p[i] = p[p[i]]
		i = p[i]
	}
	return i
}

func (p partition) unite(i, j int) { p[p.find(i)] = p.find(j) }

// parts is the whole data cut into connected parts. Part 0 holds the shared
// constants, such as colours or digits, which belong to every world.
type parts struct {
	whole   *world
	of      []int   // by constant
	members [][]int // by part
	byOwner [][]fact
}

func newParts(whole *world, givens []given, shared []bool) *parts {
	linked := newPartition(whole.size)
	p := &parts{whole: whole, of: make([]int, whole.size), members: make([][]int, 1), byOwner: make([][]fact, whole.size)}
	for _, f := range whole.facts {
		if !givens[f.given].test && !shared[f.first] && !shared[f.second] {
			linked.unite(f.first, f.second)
		}
		// A fact is filed under an argument that is not shared, so that listing a world's facts costs its size.
		owner := f.first
		if shared[owner] {
			owner = f.second
		}
		p.byOwner[owner] = append(p.byOwner[owner], f)
	}
	partOfRoot := make([]int, whole.size)
	for c := range whole.size {
		root := linked.find(c)
		if !shared[c] && partOfRoot[root] == 0 {
			partOfRoot[root], p.members = len(p.members), append(p.members, nil)
		}
		p.of[c] = partOfRoot[root]
		p.members[p.of[c]] = append(p.members[p.of[c]], c)
	}
	return p
}

// span returns the parts that a label's arguments lie in, the greater first, with 0 in place of a repeat.
func (p *parts) span(l label) [2]int {
	a, b := p.of[l.first], p.of[l.second]
	if a == b {
		b = 0
	}
	return [2]int{max(a, b), min(a, b)}
}

// largest returns the size of the largest world that a label needs.
func (p *parts) largest() (size int) {
	for _, l := range p.whole.labels {
		n := len(p.members[0])
		for _, part := range p.span(l) {
			if part != 0 {
				n += len(p.members[part])
			}
		}
		size = max(size, n)
	}
	return size
}

// split cuts the data into parts, with shared constants if that helps.
func split(whole *world, givens []given) *parts {
	plain := newParts(whole, givens, make([]bool, whole.size))
	if plain.largest() > splitSize {
		if p := newParts(whole, givens, sharedConstants(whole, givens)); 2*p.largest() < plain.largest() {
			return p
		}
	}
	return plain
}

// sharedConstants marks the constants of the smallest types. Two argument
// positions have one type if some constant stands in both.
func sharedConstants(whole *world, givens []given) []bool {
	types := newPartition(whole.size + 2*len(givens))
	for _, f := range whole.facts {
		if !givens[f.given].test {
			types.unite(f.first, whole.size+2*f.given)
			types.unite(f.second, whole.size+2*f.given+1)
		}
	}
	sizes := make([]int, len(types))
	for c := range whole.size {
		sizes[types.find(c)]++
	}
	var roots []int
	for root, size := range sizes {
		if size > 0 && root >= whole.size {
			roots = append(roots, root)
		}
	}
	slices.SortStableFunc(roots, func(a, b int) int { return sizes[a] - sizes[b] })
	small, room := make([]bool, len(types)), sharedSize
	for _, root := range roots {
		room -= sizes[root]
		small[root] = room >= 0
	}
	shared := make([]bool, whole.size)
	for c := range shared {
		shared[c] = small[types.find(c)]
	}
	return shared
}

// worlds returns a world for each part, or pair of parts, that has labels: in
// random order but single parts first, and up to sampleSize constants in all.
func (p *parts) worlds(rng *rand.Rand) []*world {
	labels := map[[2]int][]label{}
	var spans [][2]int
	for _, l := range p.whole.labels {
		span := p.span(l)
		if labels[span] == nil {
			spans = append(spans, span)
		}
		labels[span] = append(labels[span], l)
	}
	rng.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
	slices.SortStableFunc(spans, func(a, b [2]int) int { return cmp.Compare(min(a[1], 1), min(b[1], 1)) })

	var worlds []*world
	for total := 0; len(spans) > 0 && total < sampleSize; {
		var held []label
		constants := slices.Clone(p.members[0])
		for room := max(packedSize, len(constants)+packedSize/2); len(spans) > 0; spans = spans[1:] {
			more := constants
			for _, part := range spans[0] {
				if part != 0 && !slices.Contains(more, p.members[part][0]) {
					more = append(more, p.members[part]...)
				}
			}
			if len(held) > 0 && len(more) > max(room, len(constants)) {
				break
			}
			constants, held = more, append(held, labels[spans[0]]...)
		}
		var facts []fact
		for _, c := range constants {
			facts = append(facts, p.byOwner[c]...)
		}
		worlds, total = append(worlds, restrict(constants, facts, held)), total+len(constants)
	}
	return worlds
}

// restrict returns the world of these constants, with the facts and labels that mention no other.
func restrict(constants []int, facts []fact, labels []label) *world {
	place := make(map[int]int, len(constants))
	for i, c := range constants {
		place[c] = i
	}
	inside := func(first, second *int) (ok bool) {
		if *first, ok = place[*first]; ok {
			*second, ok = place[*second]
		}
		return ok
	}
	w := &world{size: len(constants)}
	for _, f := range facts {
		if inside(&f.first, &f.second) {
			w.facts = append(w.facts, f)
		}
	}
	for _, l := range labels {
		if inside(&l.first, &l.second) {
			w.labels = append(w.labels, l)
		}
	}
	return w
}

// patches returns neighbourhoods of some of w's labels, of up to size constants, that would cover it about this many times.
// A proof that leaves its patch is lost, which is taken for a wrong label.
func (w *world) patches(size, times int, givens []given, rng *rand.Rand) []*world {
	// Likelier facts come first, since a classifier gives every pair some small probability.
	facts := slices.Clone(w.facts)
	rng.Shuffle(len(facts), func(i, j int) { facts[i], facts[j] = facts[j], facts[i] })
	slices.SortStableFunc(facts, func(a, b fact) int { return cmp.Compare(b.probability(), a.probability()) })
	neighbours := make([][]int, w.size)
	for _, f := range facts {
		if !givens[f.given].test && f.probability() > 0.1 {
			neighbours[f.first], neighbours[f.second] = append(neighbours[f.first], f.second), append(neighbours[f.second], f.first)
		}
	}
	positives := slices.DeleteFunc(slices.Clone(w.labels), func(l label) bool { return l.pos == 0 })
	var patches []*world
	for i := range times * w.size / size {
		from := w.labels
		if i%2 == 0 && len(positives) > 0 {
			from = positives
		}
		l := from[rng.IntN(len(from))]
		patch := slices.Compact([]int{l.first, l.second})
		for next := 0; next < len(patch); next++ {
			for _, c := range neighbours[patch[next]] {
				if len(patch) < size && !slices.Contains(patch, c) {
					patch = append(patch, c)
				}
			}
		}
		patches = append(patches, restrict(patch, w.facts, w.labels))
	}
	return patches
}
