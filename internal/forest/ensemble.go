// Package forest holds tree ensembles. It trains random forests, reads the models
// of XGBoost, LightGBM and ONNX into the same type, and predicts with them.
//
// Each trainer has its own comparison, precision and side for categories. The readers
// turn them all into one test, which sends every float64 the way that the trainer would.
package forest

import (
	"fmt"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/bitset"
	"github.com/educe-ilp/educe/internal/table"
)

// MaxDepth is the most splits on a path from a root to a leaf.
const MaxDepth = 512

// Link turns an ensemble's outputs, times its Scale, into its scores.
type Link uint8

const (
	// Identity leaves them as they are: they are the prediction, or the probabilities.
	Identity Link = iota
	// Logistic takes each output as log-odds.
	Logistic
	// Softmax shares a probability out among the outputs.
	Softmax
	// Exp takes the output as a logarithm.
	Exp
)

// Ensemble is a sum of trees. It does not change once it is made, so goroutines may share it.
type Ensemble struct {
	// Trainer names the program or format that it came from.
	Trainer string
	// Schema has a field for each feature. Those with levels are split by sets, and the others by thresholds.
	Schema table.Schema
	// Unnamed means that the fields have only the names that their positions give them.
	Unnamed bool
	// Target has the classes as its levels, or none for a regression. Its name may be empty.
	Target table.Field
	// Positive is the class of interest, if there are two.
	Positive int

	Trees []Tree
	// Base is each output before any tree. Two classes may have one output, which is that of the second.
	Base  []float64
	Scale float64
	Link  Link
	// Warnings tell of choices made in reading the file.
	Warnings []string

	// zeroIsMissing lists the features in which LightGBM takes 0 for a missing value.
	zeroIsMissing []int32
	// missingUnsaid marks an ONNX model in which no split gives a direction for missing values.
	missingUnsaid bool
}

// Tree is a binary tree. Its root is node 0, and a node comes before its children.
type Tree struct {
	Nodes []Node
	// Cover is the training weight that reached each node, or nil if the file did not say.
	Cover []float64
	// A leaf adds Weight times Width of the Values to the outputs from First on.
	Values       []float64
	First, Width int
	Weight       float64

	sets []uint64
}

// Node is a split or a leaf.
type Node struct {
	// Threshold is the greatest number that goes left.
	Threshold float64
	// Feature is negative for a leaf.
	Feature int32
	// Left is the left child, and the right one follows it. In a leaf it is the place of its values.
	Left int32
	// set is the place in Tree.sets of the levels that go left, and words its length: 0 for a threshold.
	set   int32
	words uint16
	// MissingLeft says where a missing value goes.
	MissingLeft bool
}

const leaf = -1

// IsLeaf reports whether n has no children.
func (n *Node) IsLeaf() bool { return n.Feature < 0 }

// Value returns what a leaf adds to an output, which must be one of the tree's.
func (t *Tree) Value(n *Node, output int) float64 {
	return t.Weight * t.Values[int(n.Left)+output-t.First]
}

// Feeds reports whether t adds to an output.
func (t *Tree) Feeds(output int) bool { return output >= t.First && output < t.First+t.Width }

func (t *Tree) setOf(n *Node) bitset.Set { return t.sets[n.set:][:n.words] }

// GoesLeft reports where a split sends x: a number, the code of a level, or NaN if it is missing.
func (t *Tree) GoesLeft(n *Node, x float64) bool {
	switch {
	case math.IsNaN(x):
		return n.MissingLeft
	case n.words == 0:
		return x <= n.Threshold
	}
	return int(x)>>6 < int(n.words) && t.setOf(n).Has(int(x))
}

// splitBy makes n send the given levels left.
func (t *Tree) splitBy(n *Node, levels []int32) {
	top := int32(0)
	for _, level := range levels {
		top = max(top, level)
	}
	n.set, n.words = int32(len(t.sets)), uint16(bitset.Words(int(top)+1))
	t.sets = append(t.sets, make([]uint64, n.words)...)
	for _, level := range levels {
		t.setOf(n).Add(int(level))
	}
}

// sprout gives node i two children, and returns the left one.
func (t *Tree) sprout(i int32) int32 {
	left := int32(len(t.Nodes))
	t.Nodes[i].Left = left
	t.Nodes, t.Cover = append(t.Nodes, Node{}, Node{}), append(t.Cover, 0, 0)
	return left
}

// Classes returns the names of the classes, or nil for a regression.
func (e *Ensemble) Classes() []string { return e.Target.Levels }

// Covered reports whether the trees have covers.
func (e *Ensemble) Covered() bool { return e.Trees[0].Cover != nil }

// Output returns the output that stands for a class: offset + sign × outputs[index].
func (e *Ensemble) Output(class int) (index int, sign, offset float64) {
	switch {
	case len(e.Base) > 1:
		return class, 1, 0
	case class == 1 || e.Classes() == nil:
		return 0, 1, 0
	case e.Link == Identity:
		return 0, -1, 1
	}
	return 0, -1, 0
}

// TargetUnit is the unit of a prediction that is a number.
const TargetUnit = "units of the target"

// Unit names that of the outputs.
func (e *Ensemble) Unit() string {
	switch {
	case e.Scale != 1 || e.Link == Softmax:
		return "raw score"
	case e.Link == Logistic:
		return "log-odds"
	case e.Link == Exp:
		return "the logarithm of the target"
	case e.Classes() == nil:
		return TargetUnit
	}
	return "probability"
}

// UnitNotes says how the outputs become the prediction, where the Unit does not.
func (e *Ensemble) UnitNotes() (notes []string) {
	if e.Scale != 1 {
		notes = append(notes, fmt.Sprintf("The raw score is the trainer's, which it multiplies by %.4g before it predicts.", e.Scale))
	}
	if e.Link != Identity && e.Classes() != nil {
		notes = append(notes, "These are not probabilities; --unit probability shares those out.")
	}
	return notes
}

// Leaves counts those of all the trees.
func (e *Ensemble) Leaves() int {
	n := 0
	for i := range e.Trees {
		n += (len(e.Trees[i].Nodes) + 1) / 2
	}
	return n
}

// Cuts returns the thresholds on a feature, in order and each once.
func (e *Ensemble) Cuts(feature int) []float64 {
	seen := map[float64]bool{}
	var cuts []float64
	for i := range e.Trees {
		for _, n := range e.Trees[i].Nodes {
			if !n.IsLeaf() && int(n.Feature) == feature && n.words == 0 && !seen[n.Threshold] && math.Abs(n.Threshold) < math.MaxFloat32 {
				seen[n.Threshold], cuts = true, append(cuts, n.Threshold)
			}
		}
	}
	slices.Sort(cuts)
	return cuts
}
