package forest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// xgbModel is the part of XGBoost's schema that prediction needs.
type xgbModel struct {
	Learner struct {
		Attributes map[string]string
		Names      []string   `json:"feature_names"`
		Booster    xgbBooster `json:"gradient_booster"`
		Params     struct {
			Base     string `json:"base_score"`
			Classes  int    `json:"num_class,string"`
			Features int    `json:"num_feature,string"`
			Targets  int    `json:"num_target,string"`
		} `json:"learner_model_param"`
		Objective struct{ Name string }
	}
}

type xgbBooster struct {
	Name string
	// Inner holds the trees of an older DART booster.
	Inner   *xgbBooster `json:"gbtree"`
	Weights array       `json:"weight_drop"`
	Model   struct {
		Params struct {
			Trees    int `json:"num_trees,string"`
			Parallel int `json:"num_parallel_tree,string"`
		} `json:"gbtree_model_param"`
		Outputs array `json:"tree_info"`
		Weights array `json:"weight_drop"`
		Trees   []xgbTree
		Cats    struct {
			Enc []struct {
				Offsets, Values array
			}
		}
	}
}

type xgbTree struct {
	Left        array `json:"left_children"`
	Right       array `json:"right_children"`
	Feature     array `json:"split_indices"`
	Condition   array `json:"split_conditions"`
	MissingLeft array `json:"default_left"`
	Cover       array `json:"sum_hessian"`
	Kind        array `json:"split_type"`
	Levels      array `json:"categories"`
	LevelNodes  array `json:"categories_nodes"`
	LevelStarts array `json:"categories_segments"`
	LevelCounts array `json:"categories_sizes"`
	Params      struct {
		Width int `json:"size_leaf_vector,string"`
	} `json:"tree_param"`
}

func readXGBoost(data []byte) (*Ensemble, error) {
	var file xgbModel
	a := new(arrays)
	if isUBJSON(data) {
		data = a.transcode(data)
	}
	if json.Unmarshal(a.hoist(data), &file) != nil || a.failed {
		return nil, errCutShort
	}
	l := &file.Learner
	booster := cmp.Or(l.Booster.Inner, &l.Booster)
	switch {
	case booster.Name == "":
		return nil, errors.New("this JSON is no saved XGBoost model")
	case booster.Name != "gbtree":
		return nil, refuse("its booster is %q, which has no trees", booster.Name)
	case l.Params.Targets > 1:
		return nil, refuse("it predicts %d targets at once; train a model for each", l.Params.Targets)
	}
	m, err := newImporter("XGBoost", l.Params.Features, l.Names)
	if err != nil {
		return nil, err
	}
	if err := m.setXGBoostObjective(l.Objective.Name, l.Params.Base, l.Params.Classes); err != nil {
		return nil, err
	}
	model := &booster.Model
	weights, outputs := slices.Concat(a.floats(l.Booster.Weights), a.floats(model.Weights)), a.integers(model.Outputs)
	if n := len(model.Trees); n != model.Params.Trees || n != len(outputs) || len(weights) != 0 && len(weights) != n {
		return nil, errCutShort
	}
	for i := range m.treesUsed(l.Attributes, len(model.Trees), max(model.Params.Parallel, 1)) {
		t := Tree{First: outputs[i], Width: 1, Weight: 1}
		if len(weights) > 0 {
			t.Weight = float64(weights[i])
		}
		if err := model.Trees[i].addTo(m, t, a); err != nil {
			return nil, err
		}
	}
	for i, names := range model.Cats.Enc[:min(len(model.Cats.Enc), len(m.Schema))] {
		if m.Schema[i].Levels, err = xgbLevels(a.integers(names.Offsets), a.integers(names.Values)); err != nil {
			return nil, err
		}
	}
	if a.failed {
		return nil, errCutShort
	}
	return m.finish()
}

// treesUsed stops at the best iteration of a model that the scikit-learn wrapper saved, as that wrapper does and a plain booster does not.
func (m *importer) treesUsed(attributes map[string]string, trees, parallel int) int {
	best, err := strconv.Atoi(attributes["best_iteration"])
	if err != nil || best < 0 || best >= trees || parallel > trees || (best+1)*parallel*len(m.Base) >= trees {
		return trees
	}
	if _, wrapped := attributes["scikit_learn"]; !wrapped {
		m.Warnings = append(m.Warnings, fmt.Sprintf("all trees are used, as Booster.predict does, though the best iteration was %d; save booster[:%d] to stop there", best, best+1))
		return trees
	}
	m.Warnings = append(m.Warnings, fmt.Sprintf("the trees after the best iteration, %d, are left out, as XGBoost's scikit-learn models do", best))
	return (best + 1) * parallel * len(m.Base)
}

func (m *importer) setXGBoostObjective(objective, baseScore string, classes int) error {
	base, err := parseAll(strings.Trim(baseScore, "[]"), ',', parseFloat32)
	if err != nil || len(base) == 0 {
		return errCutShort
	} else if classes > maxClasses {
		return tooManyClasses(classes)
	}
	margin, outputs := func(v float64) float64 { return v }, 1
	logit := func(p float64) float64 { return math.Log(p / (1 - p)) }
	switch objective {
	case "binary:logistic":
		m.Link, margin = Logistic, logit
		m.numbered(2)
	case "binary:logitraw":
		m.Link = Logistic
		m.numbered(2)
	case "multi:softprob", "multi:softmax":
		m.Link, outputs = Softmax, max(classes, 2)
		m.numbered(outputs)
	case "reg:logistic":
		m.Link, margin = Logistic, logit
	case "count:poisson", "reg:gamma", "reg:tweedie", "survival:cox", "survival:aft":
		m.Link, margin = Exp, math.Log
	case "reg:squarederror", "reg:linear", "reg:squaredlogerror", "reg:pseudohubererror", "reg:absoluteerror", "reg:quantileerror",
		"rank:pairwise", "rank:ndcg", "rank:map":
	default:
		return refuse("its objective, %q, is not one that educe knows", objective)
	}
	if len(base) != 1 && len(base) != outputs {
		return errCutShort
	}
	for k := range outputs {
		m.Base = append(m.Base, margin(float64(base[k%len(base)])))
	}
	return nil
}

func (x *xgbTree) addTo(m *importer, t Tree, a *arrays) error {
	if x.Params.Width > 1 {
		return refuse("its leaves are vectors; train it with multi_strategy='one_output_per_tree'")
	}
	left, right, feature, missingLeft, kind := a.integers(x.Left), a.integers(x.Right), a.integers(x.Feature), a.integers(x.MissingLeft), a.integers(x.Kind)
	condition, cover := a.floats(x.Condition), a.floats(x.Cover)
	codes, nodes, starts, counts := a.integers(x.Levels), a.integers(x.LevelNodes), a.integers(x.LevelStarts), a.integers(x.LevelCounts)
	if kind == nil {
		kind = make([]int, len(left))
	}
	if !same(len(left), len(right), len(feature), len(condition), len(missingLeft), len(cover), len(kind)) || !same(len(nodes), len(starts), len(counts)) {
		return errCutShort
	}
	levels, next := map[int][]int32{}, 0
	for i, id := range nodes {
		if starts[i] < next || starts[i] > len(codes) || counts[i] < 0 || counts[i] > len(codes)-starts[i] {
			return errCutShort
		}
		next = starts[i] + counts[i]
		for _, code := range codes[starts[i]:next] {
			levels[id] = append(levels[id], int32(max(min(code, math.MaxInt32), -1)))
		}
	}
	var value [1]float64
	return m.add(t, 0, len(left), func(id int) (foreignNode, error) {
		n := foreignNode{cover: float64(cover[id]), feature: feature[id], left: left[id], right: right[id], missingLeft: missingLeft[id] != 0}
		switch {
		case n.left == -1:
			value[0], n.values = float64(condition[id]), value[:]
		case kind[id] == 0:
			n.threshold = roundsToBelow(condition[id])
		default: // the listed categories go right
			n.byLevels, n.levels, n.left, n.right, n.missingLeft = true, levels[id], n.right, n.left, !n.missingLeft
		}
		return n, nil
	})
}

// xgbLevels returns the names of a category: bytes cut at offsets, or else numbers.
func xgbLevels(offsets, values []int) (levels []string, err error) {
	text := make([]byte, len(values))
	for i, v := range values {
		if text[i] = byte(v); len(offsets) == 0 {
			levels = append(levels, strconv.Itoa(v))
		}
	}
	for i := 1; i < len(offsets); i++ {
		if offsets[i-1] < 0 || offsets[i-1] > offsets[i] || offsets[i] > len(text) {
			return nil, errCutShort
		}
		levels = append(levels, string(text[offsets[i-1]:offsets[i]]))
	}
	return levels, nil
}
