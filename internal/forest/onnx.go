package forest

import (
	"cmp"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/table"
)

// ONNX is the Trainer of an ensemble that was read from that format.
const ONNX = "ONNX"

// Field numbers from onnx.proto, by message.
const (
	modelGraph                                                  = 7
	graphNode, graphInitializer, graphInput, graphOutput        = 1, 5, 11, 12
	nodeInput, nodeOutput, nodeOp, nodeAttribute                = 1, 2, 4, 5
	attributeName, attributeInt, attributeText, attributeTensor = 1, 3, 4, 5
	attributeFloats, attributeInts, attributeTexts              = 7, 8, 9
	tensorType, tensorFloats, tensorName, tensorRaw             = 2, 4, 8, 9
	tensorDoubles                                               = 10
	valueName, valueType, typeTensor, typeElement, typeShape    = 1, 2, 1, 1, 2
	shapeDimension, dimensionValue                              = 1, 1
)

// The element types that hold fractions.
const onnxFloat, onnxDouble = 1, 11

// maxLeafValues bounds the leaves times the classes.
const maxLeafValues = 1 << 26

// onnxNode is an operator of a graph, with its attributes by name.
type onnxNode struct {
	op              string
	inputs, outputs [][]byte
	numbers         map[string][]float64
	texts           map[string][]string
}

// list returns an attribute that may also be given as a tensor of doubles.
func (n *onnxNode) list(name string) []float64 {
	return slices.Concat(n.numbers[name], n.numbers[name+"_as_tensor"])
}

func (n *onnxNode) text(name, otherwise string) string { return append(n.texts[name], otherwise)[0] }

func (r *protoReader) number(data []byte) int { return int(append(r.appendVarints(nil, data), 0)[0]) }

// tensor returns the values of one that holds floats or doubles.
func (r *protoReader) tensor(message []byte) (values []float64) {
	size := map[int]int{onnxFloat: 4, onnxDouble: 8}[r.number(r.find(message, tensorType))]
	for f := range r.fields(message) {
		if size > 0 && (f.number == tensorFloats || f.number == tensorDoubles || f.number == tensorRaw) {
			values = r.appendFloats(values, f.data, size)
		}
	}
	return values
}

func (r *protoReader) node(message []byte) *onnxNode {
	n := &onnxNode{string(r.find(message, nodeOp)), r.all(message, nodeInput), r.all(message, nodeOutput), map[string][]float64{}, map[string][]string{}}
	for _, attribute := range r.all(message, nodeAttribute) {
		var name string
		var numbers []float64
		var texts []string
		for f := range r.fields(attribute) {
			switch f.number {
			case attributeName:
				name = string(f.data)
			case attributeInt, attributeInts:
				numbers = r.appendVarints(numbers, f.data)
			case attributeFloats:
				numbers = r.appendFloats(numbers, f.data, 4)
			case attributeTensor:
				numbers = r.tensor(f.data)
			case attributeText, attributeTexts:
				texts = append(texts, string(f.data))
			}
		}
		n.numbers[name], n.texts[name] = numbers, texts
	}
	r.failed = r.failed || len(n.outputs) == 0
	return n
}

// onnxGraph is a graph that does no more than evaluate its trees.
type onnxGraph struct {
	trees    *onnxNode
	features int
	// single means that the input is rounded to float32.
	single bool
}

func readGraph(data []byte) (g onnxGraph, err error) {
	r := new(protoReader)
	graph := r.find(data, modelGraph)
	ones := map[string]bool{}
	for _, constant := range r.all(graph, graphInitializer) {
		ones[string(r.find(constant, tensorName))] = slices.Equal(slices.Compact(r.tensor(constant)), []float64{1})
	}
	inputs := slices.DeleteFunc(r.all(graph, graphInput), func(input []byte) bool {
		_, constant := ones[string(r.find(input, valueName))]
		return constant
	})
	labels := map[string]bool{} // the values that hold the class
	for _, message := range r.all(graph, graphNode) {
		n := r.node(message)
		if r.failed || len(n.inputs) == 0 && n.op != "Constant" {
			return g, errCutShort
		}
		to := int(append(n.numbers["to"], 0)[0])
		switch {
		case g.trees == nil && (n.op == "TreeEnsembleClassifier" || n.op == "TreeEnsembleRegressor"):
			g.trees, labels[string(n.outputs[0])] = n, len(n.outputs) > 1
		case n.op == "TreeEnsemble":
			return g, refuse("it uses the operator TreeEnsemble; export it with target_opset={'': 17, 'ai.onnx.ml': 3}")
		case n.op == "Cast" && (to == onnxFloat || to == onnxDouble):
			g.single = g.single || g.trees == nil && to == onnxFloat
		case n.op == "Identity" || n.op == "ZipMap" || n.op == "Cast" && labels[string(n.inputs[0])]:
			labels[string(n.outputs[0])] = labels[string(n.inputs[0])]
		case n.op != "Mul" || len(n.inputs) != 2 || !ones[string(n.inputs[1])] && !ones[string(n.inputs[0])]:
			return g, refuse("its graph has a %q node beside the trees; export the trees alone, and give educe the table as they read it", n.op)
		}
	}
	if r.failed || len(inputs) == 0 || r.find(graph, graphOutput) == nil {
		return g, errCutShort
	} else if g.trees == nil || len(inputs) > 1 {
		return g, refuse("its graph is not one tree ensemble on one input")
	}
	input := r.find(inputs[0], valueType, typeTensor)
	g.single = g.single || r.number(r.find(input, typeElement)) == onnxFloat
	if g.features = r.number(r.find(input, typeShape, shapeDimension, dimensionValue)); g.features == 0 {
		return g, refuse("it does not say how many features it takes; export it with a shape such as [None, 8]")
	}
	return g, nil
}

func readONNX(data []byte) (*Ensemble, error) {
	g, err := readGraph(data)
	if err != nil {
		return nil, err
	}
	m, err := newImporter(ONNX, g.features, nil)
	if err != nil {
		return nil, err
	}
	n, prefix := g.trees, "class_"
	if n.op == "TreeEnsembleRegressor" {
		prefix = "target_"
	}
	o := &onnxTrees{
		onnxGraph: g, tree: n.list("nodes_treeids"), id: n.list("nodes_nodeids"), feature: n.list("nodes_featureids"), value: n.list("nodes_values"),
		yes: n.list("nodes_truenodeids"), no: n.list("nodes_falsenodeids"), missing: n.list("nodes_missing_value_tracks_true"), mode: n.texts["nodes_modes"],
		voteTree: n.list(prefix + "treeids"), voteNode: n.list(prefix + "nodeids"), voteOutput: n.list(prefix + "ids"), vote: n.list(prefix + "weights"),
	}
	if o.missing == nil {
		o.missing = make([]float64, len(o.tree))
	}
	if !same(len(o.tree), len(o.id), len(o.feature), len(o.value), len(o.yes), len(o.no), len(o.missing), len(o.mode)) ||
		!same(len(o.vote), len(o.voteTree), len(o.voteNode), len(o.voteOutput)) || len(o.vote) == 0 {
		return nil, errCutShort
	}
	m.missingUnsaid = !slices.Contains(o.missing, 1)
	if err := o.setOutputs(m); err != nil {
		return nil, err
	}
	if err := o.addTo(m); err != nil {
		return nil, err
	}
	for i := range m.Trees {
		if m.Trees[i].Cover = nil; n.text("aggregate_function", "SUM") == "AVERAGE" {
			m.Trees[i].Weight /= float64(len(m.Trees))
		}
	}
	return m.finish()
}

// onnxTrees is the operator's lists: those with an item for each node, and those with one for each vote of a leaf.
type onnxTrees struct {
	onnxGraph
	tree, id, feature, value, yes, no, missing []float64
	mode                                       []string
	voteTree, voteNode, voteOutput, vote       []float64
}

func (o *onnxTrees) setOutputs(m *importer) error {
	n := o.trees
	m.Target.Levels = n.texts["classlabels_strings"]
	for _, label := range n.list("classlabels_int64s") {
		m.Target.Levels = append(m.Target.Levels, table.FormatNumber(label))
	}
	classes, base, transform := len(m.Classes()), n.list("base_values"), n.text("post_transform", "NONE")
	outputs := max(classes, 1)
	if classes == 2 && slices.Min(o.voteOutput) == slices.Max(o.voteOutput) {
		// The leaves then name one class, whichever it is, and their weights are the second's.
		outputs, base = 1, base[max(len(base)-1, 0):]
		clear(o.voteOutput)
	}
	var known bool
	m.Link, known = map[string]Link{"NONE": Identity, "LOGISTIC": Logistic, "SOFTMAX": Softmax}[transform]
	switch aggregate := n.text("aggregate_function", "SUM"); {
	case classes == 1 || classes > maxClasses || (classes == 0) != (n.op == "TreeEnsembleRegressor"):
		return refuse("it has %d classes, and educe reads from 2 to %d", classes, maxClasses)
	case classes == 0 && slices.Max(o.voteOutput) > 0:
		return refuse("it predicts several targets at once; export a model for each")
	case !known || m.Link == Softmax && outputs == 1 || aggregate != "SUM" && aggregate != "AVERAGE":
		return refuse("it joins its trees by %q and %q", aggregate, transform)
	case classes > 0 && m.Link == Identity && slices.Min(o.vote) < 0:
		return refuse("it gives raw scores, and does not say how they become probabilities; export it without raw_scores")
	case len(base) != 0 && len(base) != outputs:
		return errCutShort
	}
	m.Base = make([]float64, outputs)
	copy(m.Base, base)
	return nil
}

// addTo reads the trees, each of which is a run of the nodes that starts at its root.
func (o *onnxTrees) addTo(m *importer) error {
	votes, values := map[float64][]int{}, 0
	for i, tree := range o.voteTree {
		votes[tree] = append(votes[tree], i)
	}
	for from, to := 0, 0; from < len(o.tree); from = to {
		tree, places := o.tree[from], map[float64]int{}
		for ; to == from || to < len(o.tree) && o.tree[to] == tree; to++ {
			places[o.id[to]] = to - from + 1
		}
		low, high := float64(len(m.Base)-1), 0.0
		for _, v := range votes[tree] {
			low, high = min(low, o.voteOutput[v]), max(high, o.voteOutput[v])
		}
		if len(places) != to-from || !(low >= 0 && high < float64(len(m.Base))) {
			return errCutShort
		}
		t := Tree{First: int(low), Width: max(int(high)-int(low), 0) + 1, Weight: 1}
		if values += t.Width * (to - from); values > maxLeafValues {
			return refuse("its nodes times its classes are more than %d", maxLeafValues)
		}
		leaves := make([]float64, t.Width*(to-from))
		for _, v := range votes[tree] {
			place := places[o.voteNode[v]] - 1
			if place < 0 {
				return errCutShort
			}
			leaves[place*t.Width+int(o.voteOutput[v])-t.First] += o.vote[v]
		}
		delete(votes, tree)
		err := m.add(t, 0, to-from, func(place int) (foreignNode, error) {
			if o.mode[from+place] == "LEAF" {
				return foreignNode{values: leaves[place*t.Width:][:t.Width]}, nil
			}
			return o.split(from, from+place, places)
		})
		if err != nil {
			return err
		}
	}
	if len(votes) > 0 {
		return errCutShort
	}
	return nil
}

// split reads node i, of the tree whose nodes start at from and have these places, counted from 1.
func (o *onnxTrees) split(from, i int, places map[float64]int) (foreignNode, error) {
	n := foreignNode{feature: int(o.feature[i]), left: places[o.yes[i]] - 1, right: places[o.no[i]] - 1, missingLeft: o.missing[i] != 0}
	value, mode := o.value[i], o.mode[i]
	switch mode {
	case "BRANCH_LEQ", "BRANCH_GT":
		n.threshold = o.atMost(value)
	case "BRANCH_LT", "BRANCH_GTE":
		n.threshold = o.atMost(math.Nextafter(value, math.Inf(-1)))
	case "BRANCH_EQ", "BRANCH_NEQ":
		// A set of categories is written as a chain of tests that share their true branch.
		n.byLevels, n.missingLeft = true, mode == "BRANCH_NEQ"
		for link := i; link == i || mode == "BRANCH_EQ" && link >= from && o.mode[link] == mode && o.feature[link] == o.feature[i] && o.yes[link] == o.yes[i]; link = from + n.right {
			code := o.value[link]
			if code != math.Trunc(code) || code < 0 || code >= maxLevels {
				return n, refuse("it tests a feature for being equal to %v, which is no code of a category", code)
			} else if o.mode[link] == "" {
				return n, errCutShort
			}
			n.levels, n.right, n.missingLeft = append(n.levels, int32(code)), places[o.no[link]]-1, n.missingLeft || o.missing[link] != 0
			o.mode[link] = "" // so that no link is read twice
		}
	default:
		return n, refuse("it has a node of the kind %q", cmp.Or(mode, "blank"))
	}
	if mode == "BRANCH_GT" || mode == "BRANCH_GTE" || mode == "BRANCH_NEQ" {
		n.left, n.right, n.missingLeft = n.right, n.left, !n.missingLeft
	}
	return n, nil
}

// atMost returns the greatest number that the graph takes to be at most a value.
func (o *onnxTrees) atMost(value float64) float64 {
	if !o.single {
		return value
	} else if float64(float32(value)) > value {
		return roundsToBelow(float32(value))
	}
	return roundsToAtMost(float32(value))
}
