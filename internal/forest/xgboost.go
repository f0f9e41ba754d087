package forest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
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
	Weights float32s    `json:"weight_drop"`
	Model   struct {
		Params struct {
			Trees    int `json:"num_trees,string"`
			Parallel int `json:"num_parallel_tree,string"`
		} `json:"gbtree_model_param"`
		Outputs integers `json:"tree_info"`
		Weights float32s `json:"weight_drop"`
		Trees   []xgbTree
		Cats    struct {
			Enc []struct {
				Offsets integers
				Values  []json.Number
			}
		}
	}
}

type xgbTree struct {
	Left        integers `json:"left_children"`
	Right       integers `json:"right_children"`
	Feature     integers `json:"split_indices"`
	Condition   float32s `json:"split_conditions"`
	MissingLeft integers `json:"default_left"`
	Cover       float32s `json:"sum_hessian"`
	Kind        integers `json:"split_type"`
	Levels      integers `json:"categories"`
	LevelNodes  integers `json:"categories_nodes"`
	LevelStarts integers `json:"categories_segments"`
	LevelCounts integers `json:"categories_sizes"`
	Params      struct {
		Width int `json:"size_leaf_vector,string"`
	} `json:"tree_param"`
}

// float32s and integers are arrays that decode without reflection. They accept what XGBoost has written in place of a number.
type (
	float32s []float32
	integers []int32
)

func (a *float32s) UnmarshalJSON(text []byte) (err error) {
	*a, err = parseAll(strings.Trim(string(text), "[]"), ",", func(item string) (float32, error) {
		v, err := strconv.ParseFloat(strings.Trim(item, `"`), 32)
		return float32(v), err
	})
	return err
}

func (a *integers) UnmarshalJSON(text []byte) (err error) {
	*a, err = parseAll(strings.Trim(string(text), "[]"), ",", func(item string) (int32, error) {
		if item == "true" || item == "false" {
			return int32(bit(item == "true")), nil
		}
		v, err := strconv.Atoi(item)
		return int32(max(min(v, math.MaxInt32), math.MinInt32)), err
	})
	return err
}

// parseAll parses the items of a list, which may be empty.
func parseAll[T any](list, separator string, parse func(string) (T, error)) ([]T, error) {
	if list = strings.TrimSpace(list); list == "" {
		return nil, nil
	}
	items := make([]T, 0, strings.Count(list, separator)+1)
	for text := range strings.SplitSeq(list, separator) {
		item, err := parse(strings.TrimSpace(text))
		if err != nil {
			return nil, errCutShort
		}
		items = append(items, item)
	}
	return items, nil
}

// quoteNonFinite puts quotes around the NaN and Infinity that XGBoost writes bare.
func quoteNonFinite(text []byte) []byte {
	if !bytes.Contains(text, []byte("NaN")) && !bytes.Contains(text, []byte("Infinity")) {
		return text
	}
	quoted, inString := make([]byte, 0, len(text)), false
	for len(text) > 0 {
		n := 1
		if inString && text[0] == '\\' {
			n = min(2, len(text))
		}
		inString = inString != (text[0] == '"')
		item := text[:n]
		for _, word := range []string{"NaN", "Infinity", "-Infinity"} {
			if !inString && bytes.HasPrefix(text, []byte(word)) {
				n, item = len(word), []byte(strconv.Quote(word))
			}
		}
		quoted, text = append(quoted, item...), text[n:]
	}
	return quoted
}

func readXGBoost(data []byte) (*Ensemble, error) {
	if isUBJSON(data) {
		var err error
		if data, err = transcodeUBJSON(data); err != nil {
			return nil, err
		}
	}
	var file xgbModel
	if json.Unmarshal(quoteNonFinite(data), &file) != nil {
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
	weights := slices.Concat(l.Booster.Weights, model.Weights)
	if n := len(model.Trees); n != model.Params.Trees || n != len(model.Outputs) || len(weights) != 0 && len(weights) != n {
		return nil, errCutShort
	}
	for i := range m.treesUsed(l.Attributes, len(model.Trees), max(model.Params.Parallel, 1)) {
		t := Tree{First: int(model.Outputs[i]), Width: 1, Weight: 1}
		if len(weights) > 0 {
			t.Weight = float64(weights[i])
		}
		if err := model.Trees[i].addTo(m, t); err != nil {
			return nil, err
		}
	}
	for i, names := range model.Cats.Enc[:min(len(model.Cats.Enc), len(m.Schema))] {
		if m.Schema[i].Levels, err = xgbLevels(names.Offsets, names.Values); err != nil {
			return nil, err
		}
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
	var base float32s
	if base.UnmarshalJSON([]byte(baseScore)) != nil || len(base) == 0 || classes > maxClasses {
		return errCutShort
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

func (x *xgbTree) addTo(m *importer, t Tree) error {
	count := len(x.Left)
	if x.Params.Width > 1 {
		return refuse("its leaves are vectors; train it with multi_strategy='one_output_per_tree'")
	}
	if x.Kind == nil {
		x.Kind = make(integers, count)
	}
	if !same(count, len(x.Right), len(x.Feature), len(x.Condition), len(x.MissingLeft), len(x.Cover), len(x.Kind)) ||
		!same(len(x.LevelNodes), len(x.LevelStarts), len(x.LevelCounts)) {
		return errCutShort
	}
	levels, next := map[int][]int32{}, 0
	for i, id := range x.LevelNodes {
		start, n := int(x.LevelStarts[i]), int(x.LevelCounts[i])
		if start < next || n < 0 || start+n > len(x.Levels) {
			return errCutShort
		}
		levels[int(id)], next = x.Levels[start:][:n], start+n
	}
	return m.add(t, 0, count, func(id int) (foreignNode, error) {
		n := foreignNode{cover: float64(x.Cover[id]), feature: int(x.Feature[id]), left: int(x.Left[id]), right: int(x.Right[id]), missingLeft: x.MissingLeft[id] != 0}
		switch {
		case n.left == -1:
			n.values = []float64{float64(x.Condition[id])}
		case x.Kind[id] == 0:
			n.threshold = roundsToBelow(x.Condition[id])
		default: // the listed categories go right
			n.byLevels, n.levels, n.left, n.right, n.missingLeft = true, levels[id], n.right, n.left, !n.missingLeft
		}
		return n, nil
	})
}

// xgbLevels returns the names of a category: bytes cut at offsets, or else numbers.
func xgbLevels(offsets integers, values []json.Number) (levels []string, err error) {
	text := make([]byte, len(values))
	for i, value := range values {
		v, err := value.Float64()
		if err != nil {
			return nil, errCutShort
		}
		if text[i] = byte(int(v)); len(offsets) == 0 {
			levels = append(levels, table.FormatNumber(v))
		}
	}
	for i := 1; i < len(offsets); i++ {
		if offsets[i-1] < 0 || offsets[i-1] > offsets[i] || int(offsets[i]) > len(text) {
			return nil, errCutShort
		}
		levels = append(levels, string(text[offsets[i-1]:offsets[i]]))
	}
	return levels, nil
}
