package forest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
)

// The parts of a LightGBM decision type.
const (
	lgbCategorical, lgbMissingLeft = 1, 2
	lgbMissingShift                = 2
	lgbNoMissing, lgbZeroMissing   = 0, 1
)

// lgbSection is the key=value lines of the header or of a tree. The first error in parsing them is kept.
type lgbSection struct {
	values map[string]string
	err    error
}

func newSection(text string) *lgbSection {
	s := &lgbSection{values: map[string]string{}}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		s.values[key] = value
	}
	return s
}

// lgbList parses a list, which must have at least the given length.
func lgbList[T any](s *lgbSection, key string, least int, parse func(string) (T, error)) []T {
	items, err := parseAll(s.values[key], ' ', parse)
	if err != nil || len(items) < least {
		s.err = cmp.Or(s.err, fmt.Errorf("its %s is cut short or damaged", key))
	}
	return items
}

func (s *lgbSection) integers(key string, least int) []int {
	return lgbList(s, key, least, strconv.Atoi)
}

func (s *lgbSection) floats(key string, least int) []float64 {
	return lgbList(s, key, least, func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
}

func (s *lgbSection) integer(key string) int { return append(s.integers(key, 1), 0)[0] }

func readLightGBM(text string) (*Ensemble, error) {
	body, tail, whole := strings.Cut(text, "\nend of trees")
	// The names of the categories come last, so a file that stops early could lose them unseen.
	if !whole || !strings.Contains(tail, "\nend of parameters") {
		return nil, errCutShort
	}
	sections := strings.Split(body, "\nTree=")
	header, trees := newSection(sections[0]), sections[1:]
	outputs := header.integer("num_tree_per_iteration")
	m, err := newImporter("LightGBM", header.integer("max_feature_idx")+1, strings.Fields(header.values["feature_names"]))
	if err = cmp.Or(header.err, err); err != nil {
		return nil, err
	}
	if outputs > maxClasses {
		return nil, tooManyClasses(outputs)
	}
	if sizes := header.integers("tree_sizes", 0); outputs < 1 || len(trees)%outputs != 0 || len(sizes) > 0 && len(sizes) != len(trees) {
		return nil, errCutShort
	}
	m.Base = make([]float64, outputs)
	if err := m.setLightGBMObjective(header.values["objective"]); err != nil {
		return nil, err
	}
	if _, averaged := header.values["average_output"]; averaged {
		m.Scale /= float64(len(trees) / outputs)
	}
	zeroMissing := map[int]bool{}
	for i, text := range trees {
		if err := m.addLightGBMTree(newSection(text), i%outputs, zeroMissing); err != nil {
			return nil, err
		}
	}
	for feature := range m.Schema {
		if zeroMissing[feature] {
			m.zeroIsMissing = append(m.zeroIsMissing, int32(feature))
		}
	}
	if err := m.nameLightGBMLevels(strings.Fields(header.values["feature_infos"]), tail); err != nil {
		return nil, err
	}
	return m.finish()
}

func (m *importer) setLightGBMObjective(objective string) (err error) {
	name, options, _ := strings.Cut(objective, " ")
	for option := range strings.FieldsSeq(options) {
		if scale, ok := strings.CutPrefix(option, "sigmoid:"); ok {
			if m.Scale, err = strconv.ParseFloat(scale, 64); err != nil {
				return errCutShort
			}
		} else if !strings.HasPrefix(option, "num_class:") {
			return refuse("its objective has the option %q", option)
		}
	}
	switch name {
	case "binary", "cross_entropy":
		m.Link = Logistic
		m.numbered(2)
	case "multiclass":
		m.Link = Softmax
		m.numbered(len(m.Base))
	case "multiclassova":
		m.Link = Logistic
		m.numbered(len(m.Base))
	case "poisson", "gamma", "tweedie":
		m.Link = Exp
	case "regression", "regression_l1", "huber", "fair", "quantile", "mape", "lambdarank", "rank_xendcg":
	default:
		return refuse("its objective, %q, is not one that educe knows", cmp.Or(name, "custom"))
	}
	if strings.HasPrefix(name, "multiclass") != (len(m.Base) > 1) {
		return errCutShort
	}
	return nil
}

// addLightGBMTree numbers the splits first, then the leaves. zeroMissing notes, for each number that is split, whether 0 is missing in it.
func (m *importer) addLightGBMTree(s *lgbSection, output int, zeroMissing map[int]bool) error {
	if s.values["is_linear"] == "1" {
		return refuse("its leaves hold linear models; train it without linear_tree")
	}
	leaves := s.integer("num_leaves")
	splits := leaves - 1
	values, leafCounts, counts := s.floats("leaf_value", max(leaves, 1)), s.floats("leaf_count", leaves*bit(leaves > 1)), s.floats("internal_count", splits)
	features, thresholds, kinds := s.integers("split_feature", splits), s.floats("threshold", splits), s.integers("decision_type", splits)
	children := [2][]int{s.integers("left_child", splits), s.integers("right_child", splits)}
	bounds, words := s.integers("cat_boundaries", 0), s.integers("cat_threshold", 0)
	if s.err != nil || leaves < 1 || !slices.IsSorted(bounds) {
		return cmp.Or(s.err, errCutShort)
	}
	leafCounts = append(leafCounts, 0) // older files give none for a tree of one leaf
	child := func(side, id int) int {
		if c := children[side][id]; c >= 0 {
			return c
		}
		return splits + ^children[side][id]
	}
	taken := make([]bool, len(bounds))
	return m.add(Tree{First: output, Width: 1, Weight: 1}, 0, splits+leaves, func(id int) (foreignNode, error) {
		if id >= splits {
			return foreignNode{values: values[id-splits:][:1], cover: leafCounts[id-splits]}, nil
		}
		n := foreignNode{cover: counts[id], feature: features[id], left: child(0, id), right: child(1, id), threshold: thresholds[id]}
		if kinds[id]&lgbCategorical != 0 {
			set := int(n.threshold)
			if set < 0 || set >= len(bounds)-1 || taken[set] || bounds[set] < 0 || bounds[set+1] > len(words) {
				return n, errCutShort
			}
			taken[set], n.byLevels, n.levels = true, true, lgbMembers(words[bounds[set]:bounds[set+1]])
			return n, nil
		}
		missing := kinds[id] >> lgbMissingShift & 3
		if n.missingLeft = kinds[id]&lgbMissingLeft != 0; missing == lgbNoMissing {
			n.missingLeft = 0 <= n.threshold // a missing value is then taken for 0
		}
		if before, seen := zeroMissing[n.feature]; seen && before != (missing == lgbZeroMissing) {
			return n, refuse("0 is a missing value in only some splits of a feature")
		}
		zeroMissing[n.feature] = missing == lgbZeroMissing
		return n, nil
	})
}

// lgbMembers lists the bits of 32-bit words.
func lgbMembers(words []int) (members []int32) {
	for i, word := range words {
		for w := uint32(word); w != 0; w &= w - 1 {
			members = append(members, int32(32*min(i, maxLevels)+bits.TrailingZeros32(w)))
		}
	}
	return members
}

// nameLightGBMLevels gives the categories the names that pandas had for them. The file lists those
// in the order of their columns, and does not say which columns they are.
func (m *importer) nameLightGBMLevels(ranges []string, tail string) error {
	line := func(prefix string) string {
		_, rest, _ := strings.Cut(tail, "\n"+prefix)
		rest, _, _ = strings.Cut(rest, "\n")
		return strings.TrimSpace(rest)
	}
	declared, _ := parseAll(strings.TrimSuffix(line("[categorical_feature:"), "]"), ',', strconv.Atoi)
	isDeclared := map[int]bool{}
	for _, feature := range declared {
		isDeclared[feature] = true
	}
	var categories []int
	for feature, values := range ranges[:min(len(ranges), len(m.Schema))] {
		if values != "none" && values[0] != '[' || isDeclared[feature] {
			categories = append(categories, feature)
		}
		if codes, err := parseAll(values, ':', strconv.Atoi); err == nil {
			m.codes[feature] = max(m.codes[feature], min(slices.Max(codes), maxLevels)+1)
		}
	}
	var names [][]any
	_, after, _ := strings.Cut(tail, "\nend of parameters")
	if list := line("pandas_categorical:"); strings.TrimSpace(after) != "" && json.Unmarshal([]byte(list), &names) != nil {
		return errCutShort
	}
	if len(names) > 0 && len(names) != len(categories) {
		return refuse("it names the categories of %d columns but splits %d as categories, so their codes are unknown; train it with unordered pandas categories only", len(names), len(categories))
	}
	for i, levels := range names {
		f := &m.Schema[categories[i]]
		for _, level := range levels {
			if v, ok := level.(float64); ok {
				level = table.FormatNumber(v)
			}
			f.Levels = append(f.Levels, fmt.Sprint(level))
		}
	}
	return nil
}
