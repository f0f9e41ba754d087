package forest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/educe-ilp/educe/internal/parallel"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// DefaultTrees is the size of a forest, unless Settings say otherwise.
	DefaultTrees = 100
	// maxTrees bounds the size of a forest that is trained.
	maxTrees = 100_000
	// maxVotes bounds the classes times the rows, and times the trees, each of which counts as treeRows rows.
	maxVotes, treeRows = 1 << 27, 8
	// Educe is the Trainer of a forest that Train made.
	Educe = "educe"
)

// Settings steer Train. The zero value is the default for each.
type Settings struct {
	Trees int
	// MaxDepth bounds the splits on a path, and MinLeaf is the fewest sampled rows in a leaf.
	MaxDepth, MinLeaf int
	Seed              uint64
	Threads           int
	// Grown, if not nil, is called after each tree, from any goroutine.
	Grown func()
}

// CheckSize refuses a forest that would be too large to train or to open.
func CheckSize(rows, classes, trees int) error {
	if trees < 1 || trees > maxTrees {
		return fmt.Errorf("a forest has from 1 to %d trees", maxTrees)
	} else if max(rows, treeRows*trees) > maxVotes/classes {
		return fmt.Errorf("with %d classes a forest takes at most %d rows and %d trees; merge the rare classes", classes, maxVotes/classes, maxVotes/classes/treeRows)
	}
	return nil
}

// Votes gives the class of each training row, by all the trees and by those that did not see it.
// The second is table.Missing for a row that every tree saw.
type Votes struct{ All, OutOfBag []int32 }

// Train grows a random forest (Breiman, 2001): each tree on a bootstrap sample, and each split
// the best by Gini impurity on a few random features. The result does not depend on the threads.
// If ctx ends, the forest has the trees begun by then, and at least one.
func Train(ctx context.Context, features *table.Table, target *table.Column, s Settings) (*Ensemble, Votes) {
	classes := len(target.Levels)
	e := &Ensemble{Trainer: Educe, Schema: features.Schema(), Target: target.Field, Base: make([]float64, classes), Scale: 1}
	s.Threads, s.MaxDepth, s.MinLeaf = max(s.Threads, 1), min(cmp.Or(s.MaxDepth, MaxDepth), MaxDepth), max(s.MinLeaf, 1)
	columns := make([]*binned, len(features.Columns))
	parallel.For(s.Threads, len(columns), func(_, i int) { columns[i] = bin(features.Columns[i]) })

	trees, growers := make([]Tree, cmp.Or(s.Trees, DefaultTrees)), make([]*grower, s.Threads)
	ballot := &ballot{classes: classes, all: make([]int64, features.Rows*classes), outOfBag: make([]int64, features.Rows*classes)}
	parallel.For(s.Threads, len(trees), func(worker, i int) {
		if i > 0 && ctx.Err() != nil {
			return
		}
		if growers[worker] == nil {
			growers[worker] = newGrower(columns, target, s)
		}
		g := growers[worker]
		trees[i] = g.grow(rand.NewPCG(s.Seed, uint64(i)))
		ballot.cast(&trees[i], g)
		if s.Grown != nil {
			s.Grown()
		}
	})
	e.Trees = slices.DeleteFunc(trees, func(t Tree) bool { return t.Nodes == nil })
	for i := range e.Trees {
		e.Trees[i].Weight = 1 / float64(len(e.Trees))
	}
	return e, Votes{ballot.winners(ballot.all), ballot.winners(ballot.outOfBag)}
}

// ballot gathers the trees' votes. They are whole numbers, so the order of the trees does not count.
type ballot struct {
	classes       int
	mutex         sync.Mutex
	all, outOfBag []int64 // by row, then class
}

func (b *ballot) cast(t *Tree, g *grower) {
	const wholeVote = 720720 << 10 // which every number up to 16 divides
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for row, values := range g.valuesOf {
		unseen := int64(bit(g.draws[row] == 0))
		for k, share := range t.Values[values:][:b.classes] {
			vote := int64(share*wholeVote + 0.5)
			b.all[row*b.classes+k] += vote
			b.outOfBag[row*b.classes+k] += vote * unseen
		}
	}
}

func (b *ballot) winners(tally []int64) []int32 {
	winners := make([]int32, 0, len(tally)/b.classes)
	for votes := range slices.Chunk(tally, b.classes) {
		winner := table.Missing
		if most := slices.Max(votes); most > 0 {
			winner = slices.Index(votes, most)
		}
		winners = append(winners, int32(winner))
	}
	return winners
}

// sample is a row of a bootstrap sample, and how often it was drawn.
type sample struct {
	row           int32
	class, weight uint16
}

// grower grows trees on one goroutine.
type grower struct {
	Settings
	splitter
	features []*binned
	target   []int32
	// tries is how many features that vary are tried at a split.
	tries int
	// order is a permutation of the features. Those known not to vary at a node stand first.
	order []int32
	tree  Tree

	draws                  []uint16
	samples, unseen, spare []sample
	counts                 []int32 // by depth, side and class
	levels                 []int32
	// valuesOf gives the place of the values of each row's leaf, in the last tree.
	valuesOf []int32
}

func newGrower(features []*binned, target *table.Column, s Settings) *grower {
	rows, classes := target.Len(), len(target.Levels)
	features = slices.Clone(features)
	for i, f := range features {
		if f.crowded != nil {
			features[i] = bin(f.crowded) // which this grower will write to
		}
	}
	return &grower{
		Settings: s, splitter: newSplitter(classes, s.MinLeaf), features: features, target: target.Codes,
		tries: max(1, int(math.Sqrt(float64(len(features))))), order: make([]int32, len(features)),
		draws: make([]uint16, rows), spare: make([]sample, rows), counts: make([]int32, 2*classes*(s.MaxDepth+1)),
		valuesOf: make([]int32, rows),
	}
}

func (g *grower) grow(source *rand.PCG) Tree {
	g.rng = rand.New(source)
	counting(g.order, 0)
	clear(g.draws)
	for range g.draws {
		g.draws[g.rng.IntN(len(g.draws))]++
	}
	counts := g.counts[:g.classes]
	clear(counts)
	g.samples, g.unseen = g.samples[:0], g.unseen[:0]
	for row, n := range g.draws {
		if n == 0 {
			g.unseen = append(g.unseen, sample{row: int32(row)})
			continue
		}
		g.samples = append(g.samples, sample{row: int32(row), weight: n, class: uint16(g.target[row])})
		counts[g.target[row]] += int32(n)
	}
	for _, f := range g.features {
		if f.crowded != nil {
			f.group(g.samples, g.classes)
		}
	}
	t := &g.tree
	t.plant(g.classes)
	g.branch(0, g.samples, g.unseen, counts, 0, 0)
	return t.clone()
}

// branch makes node i of the samples, whose weight in each class is counts. The unseen rows only follow, to be voted on.
// The first constant features of g.order have one value in all of them.
func (g *grower) branch(i int32, samples, unseen []sample, counts []int32, depth, constant int) {
	t := &g.tree
	if g.begin(counts); depth < g.MaxDepth && slices.Max(counts) < g.total && g.total >= 2*g.minLeaf {
		for next, tried := constant, 0; next < len(g.order) && (tried < g.tries || g.best.feature < 0); next++ {
			pick := next + g.rng.IntN(len(g.order)-next)
			feature := g.order[pick]
			g.order[pick], g.order[next] = g.order[next], feature
			if g.try(feature, g.features[feature], samples) {
				tried++
			} else {
				g.order[next], g.order[constant] = g.order[constant], feature
				constant++
			}
		}
	}
	if t.Cover[i] = float64(g.total); g.best.feature < 0 {
		t.vote(i, counts)
		for _, rows := range [2][]sample{samples, unseen} {
			for _, s := range rows {
				g.valuesOf[s.row] = t.Nodes[i].Left
			}
		}
		return
	}
	f := g.features[g.best.feature]
	sides := g.counts[2*g.classes*(depth+1):]
	leftCounts, rightCounts := sides[:g.classes], sides[g.classes:2*g.classes]
	goesLeft := g.settle(&t.Nodes[i], f, leftCounts, rightCounts)
	left, unseenLeft, child := partition(samples, g.spare, f.bins, &goesLeft), partition(unseen, g.spare, f.bins, &goesLeft), t.sprout(i)
	g.branch(child, samples[:left], unseen[:unseenLeft], leftCounts, depth+1, constant)
	g.branch(child+1, samples[left:], unseen[unseenLeft:], rightCounts, depth+1, constant)
}

// partition moves the samples that go left to the front, and counts them. Inlined, its loop would lose its registers.
//
//go:noinline
func partition(samples, spare []sample, bins []uint8, goesLeft *binSet) int {
	left := 0
	spare = spare[:len(samples)]
	for k, s := range samples {
		b := bins[s.row]
		samples[left], spare[k-left] = s, s
		left += int(goesLeft[b>>6] >> (b & 63) & 1)
	}
	copy(samples[left:], spare)
	return left
}

// settle writes the best split into n, and the weights of the classes on its sides. It returns the bins that go left.
// What the node never saw, be it a level or a missing value, goes with the most rows.
func (g *grower) settle(n *Node, f *binned, left, right []int32) (goesLeft binSet) {
	best := &g.best
	for k := range left {
		left[k], right[k] = best.counts[k], g.all[k]-best.counts[k]
	}
	chosen, others := best.bins[:best.taken], best.bins[best.taken:]
	moreLeft := 2*best.weight > g.total
	n.Feature = best.feature
	if f.levels == nil {
		n.Threshold, n.MissingLeft = math.MaxFloat64, best.missingLeft || !best.sawMissing && moreLeft
		last := uint8(missingBin - 1)
		if len(others) > 0 {
			last, n.Threshold = f.between(chosen[len(chosen)-1], others[0])
		}
		for w := range goesLeft {
			goesLeft[w] = math.MaxUint64 >> uint(63-min(int(last)-64*w, 63))
		}
		if n.MissingLeft {
			goesLeft.add(missingBin)
		}
		return goesLeft
	}
	if slices.Contains(chosen, rareBin) || moreLeft && !slices.Contains(others, rareBin) {
		chosen, moreLeft = others, !moreLeft
		copy(left, right)
		copy(right, best.counts)
	}
	g.levels, n.MissingLeft = g.levels[:0], moreLeft && !best.sawMissing
	for _, b := range chosen {
		if b == missingBin {
			n.MissingLeft = true
		} else {
			g.levels = append(g.levels, f.levels[b]...)
			goesLeft.add(b)
		}
	}
	g.tree.splitBy(n, g.levels)
	if n.MissingLeft {
		goesLeft.add(missingBin)
	}
	return goesLeft
}

// plant empties t, to be a tree whose leaves hold the share of each class.
// Its first values are zeros around a one, which every pure leaf shares.
func (t *Tree) plant(classes int) {
	*t = Tree{
		Nodes: append(t.Nodes[:0], Node{}), Cover: append(t.Cover[:0], 0), sets: t.sets[:0],
		Values: append(t.Values[:0], make([]float64, 2*classes-1)...), Width: classes,
	}
	t.Values[classes-1] = 1
}

// vote makes node i a leaf with these weights of the classes, which add up to its cover.
func (t *Tree) vote(i int32, counts []int32) {
	t.Nodes[i] = Node{Feature: leaf, Left: int32(len(t.Values))}
	if class := slices.Index(counts, int32(t.Cover[i])); class >= 0 {
		t.Nodes[i].Left = int32(t.Width - 1 - class)
		return
	}
	for _, n := range counts {
		t.Values = append(t.Values, float64(n)/t.Cover[i])
	}
}

func (t *Tree) clone() Tree {
	c := *t
	c.Nodes, c.Cover, c.Values, c.sets = slices.Clone(t.Nodes), slices.Clone(t.Cover), slices.Clone(t.Values), slices.Clone(t.sets)
	return c
}
