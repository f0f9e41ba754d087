package forest

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
)

// Limits on a model's file. Other counts are bounded by the bytes that it has.
const (
	maxFeatures = table.MaxColumns
	maxClasses  = 1000
	// maxLevels bounds the code of a level, and the codes of all the categories that have no names.
	maxLevels = 1 << 18
	// maxSetWords bounds the bits of all the sets of levels, 64 to a word.
	maxSetWords = 1 << 25
	// maxValue keeps every sum of leaves finite.
	maxValue = 1e100
)

const howToExport = "export it with model.save_model('model.json') for XGBoost, booster.save_model('model.txt') for LightGBM, or skl2onnx.to_onnx(model, X[:1]) for scikit-learn"

var errCutShort = errors.New("it is cut short or damaged")

// Read reads the file of an ensemble. For a file that is no model of this kind it returns nil and no error.
func Read(path string, data []byte) (*Ensemble, error) {
	place := diag.Place{File: path}
	if bytes.HasPrefix(data, []byte(signature)) {
		e, err := readStored(data)
		if err != nil {
			return nil, diag.At(place, "%v", err)
		}
		return e, nil
	}
	text := bytes.TrimLeft(bytes.TrimPrefix(data, []byte("\ufeff")), " \t\r\n")
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(text, []byte(prefix)) })
	}
	var e *Ensemble
	var err error
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".pl":
		return nil, nil
	case starts("\x80") || slices.Contains([]string{".pkl", ".pickle", ".joblib", ".skops"}, extension):
		err = errors.New("it is a Python pickle, which could run code if it were loaded")
	case starts("\x1f\x8b", "PK\x03\x04", "\x78\x01", "\x78\x5e", "\x78\x9c", "\x78\xda", "BZh", "\xfd7zXZ"):
		err = errors.New("it is compressed, as joblib and skops files are")
	case starts("{"):
		e, err = readXGBoost(text)
	case starts("tree\n", "tree\r\n"):
		e, err = readLightGBM(string(text))
	case starts("\x08") || extension == ".onnx":
		e, err = readONNX(data)
	case starts("booster[") || starts("[") && bytes.Contains(text[:min(len(text), 100)], []byte("nodeid")):
		err = errors.New("it is a dump, which leaves out the base score")
	case slices.Contains([]string{".json", ".ubj", ".forest", ".bst", ".cbm"}, extension) && !starts("%", ":-") || bytes.IndexByte(data[:min(len(data), 200)], 0) >= 0 && !starts("\xff\xfe", "\xfe\xff"):
		err = errors.New("it is cut short, or in no format that educe reads")
	default:
		return nil, nil
	}
	if err != nil {
		if _, ok := errors.AsType[unsupported](err); ok {
			return nil, diag.At(place, "cannot evaluate this model exactly: %v", err)
		}
		return nil, diag.At(place, "cannot read this model: %v; %s", err, howToExport)
	}
	return e, nil
}

// unsupported says what a sound model has that an Ensemble cannot hold.
type unsupported string

func (u unsupported) Error() string { return string(u) }

func refuse(format string, args ...any) error { return unsupported(fmt.Sprintf(format, args...)) }

func tooManyClasses(n int) error {
	return refuse("it has %d classes, and educe reads up to %d", n, maxClasses)
}

// parseAll parses the items of a list, which may be empty.
func parseAll[T any](list string, separator byte, parse func(string) (T, error)) ([]T, error) {
	if list = strings.TrimSpace(list); list == "" {
		return nil, nil
	}
	items := make([]T, strings.Count(list, string(separator))+1)
	for i, from := 0, 0; i < len(items); i++ {
		to := from
		for to < len(list) && list[to] != separator { // items are too short for IndexByte to pay
			to++
		}
		var err error
		if items[i], err = parse(strings.TrimSpace(list[from:to])); err != nil {
			return nil, errCutShort
		}
		from = to + 1
	}
	return items, nil
}

func same(lengths ...int) bool { return slices.Min(lengths) == slices.Max(lengths) }

// foreignNode is a node as a reader finds it.
type foreignNode struct {
	// values is nil for a split.
	values []float64
	cover  float64

	feature, left, right int
	missingLeft          bool
	// A number goes left if it is at most threshold, and a category if levels lists it.
	threshold float64
	byLevels  bool
	levels    []int32
}

// importer makes an Ensemble of foreign trees, and checks all that prediction relies on.
type importer struct {
	*Ensemble
	// numeric marks the features that a threshold splits, and codes is one more than the greatest level of each that a set does.
	numeric  []bool
	codes    []int
	setWords int
}

// newImporter takes the features' names, or none.
func newImporter(trainer string, features int, names []string) (*importer, error) {
	if features < 1 || features > maxFeatures || len(names) != 0 && len(names) != features {
		return nil, fmt.Errorf("it claims %d features, with %d names; educe reads from 1 to %d", features, len(names), maxFeatures)
	}
	m := &importer{Ensemble: &Ensemble{Trainer: trainer, Scale: 1, Unnamed: true}, numeric: make([]bool, features), codes: make([]int, features)}
	for i := range features {
		f := table.Field{Name: "Column_" + strconv.Itoa(i), Kind: table.Number}
		if len(names) > 0 && names[i] != f.Name && names[i] != "f"+strconv.Itoa(i) {
			m.Unnamed = false
		}
		if len(names) > 0 {
			f.Name = names[i]
		}
		m.Schema = append(m.Schema, f)
	}
	return m, nil
}

// numbered gives the ensemble classes that are called 0, 1 and so on.
func (m *importer) numbered(classes int) { m.Target.Levels = numerals(classes) }

func numerals(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

// add appends a tree whose nodes are numbered below count. Its First, Width and Weight are already set.
func (m *importer) add(t Tree, root, count int, node func(id int) (foreignNode, error)) error {
	if t.First < 0 || t.First+t.Width > len(m.Base) || !(math.Abs(t.Weight) < maxValue) {
		return errCutShort
	}
	visited := make([]bool, count)
	t.Nodes, t.Cover = make([]Node, 1, max(count, 1)), make([]float64, 1, max(count, 1))
	var place func(id int, i int32, depth int) error
	place = func(id int, i int32, depth int) error {
		if id < 0 || id >= count || visited[id] {
			return fmt.Errorf("the nodes of tree %d do not form a tree", len(m.Trees))
		}
		visited[id] = true
		n, err := node(id)
		if t.Cover[i] = n.cover; err != nil {
			return err
		} else if !(n.cover >= 0 && n.cover < maxValue) || slices.ContainsFunc(n.values, outOfRange) {
			return fmt.Errorf("tree %d has a weight or value that is out of range", len(m.Trees))
		} else if n.values != nil {
			t.Nodes[i], t.Values = Node{Feature: leaf, Left: int32(len(t.Values))}, append(t.Values, n.values...)
			return nil
		} else if depth == MaxDepth {
			return refuse("tree %d is more than %d splits deep", len(m.Trees), MaxDepth)
		} else if err := m.split(&t, &t.Nodes[i], n); err != nil {
			return err
		}
		left := t.sprout(i)
		if err := place(n.left, left, depth+1); err != nil {
			return err
		}
		return place(n.right, left+1, depth+1)
	}
	err := place(root, 0, 0)
	m.Trees = append(m.Trees, t)
	return err
}

func outOfRange(v float64) bool { return !(math.Abs(v) < maxValue) }

func (m *importer) split(t *Tree, to *Node, n foreignNode) error {
	if n.feature < 0 || n.feature >= len(m.Schema) || !n.byLevels && math.IsNaN(n.threshold) {
		return fmt.Errorf("tree %d has a split on no feature, or with no threshold", len(m.Trees))
	}
	*to = Node{Feature: int32(n.feature), MissingLeft: n.missingLeft}
	if !n.byLevels {
		to.Threshold, m.numeric[n.feature] = n.threshold, true
		return nil
	}
	m.codes[n.feature] = max(m.codes[n.feature], 1)
	for _, level := range n.levels {
		if level < 0 || level >= maxLevels {
			return refuse("%s has a category with the code %d, and educe reads codes below %d", m.Schema[n.feature].Name, level, maxLevels)
		}
		m.codes[n.feature] = max(m.codes[n.feature], int(level)+1)
	}
	t.splitBy(to, n.levels)
	if m.setWords += int(to.words); m.setWords > maxSetWords {
		return refuse("its sets of categories take more than %d MB", maxSetWords>>17)
	}
	return nil
}

// finish gives each category its levels: the names that the reader found, or else its codes.
func (m *importer) finish() (*Ensemble, error) {
	if len(m.Trees) == 0 || slices.ContainsFunc(m.Base, outOfRange) || outOfRange(m.Scale) {
		return nil, errors.New("it has no trees, or no base score in range")
	}
	unnamed := 0
	for i := range m.Schema {
		f := &m.Schema[i]
		if f.Levels == nil && m.codes[i] == 0 {
			continue
		}
		if f.Levels == nil {
			if unnamed += m.codes[i]; unnamed > maxLevels {
				return nil, refuse("its categories have more than %d codes", maxLevels)
			}
			f.Levels = numerals(m.codes[i])
		}
		if m.numeric[i] {
			return nil, refuse("%s is split both as a number and as a category", f.Name)
		} else if m.codes[i] > len(f.Levels) {
			return nil, fmt.Errorf("%s has more categories than names for them", f.Name)
		}
		f.Kind = levelKind(f.Levels)
	}
	if m.Target.Kind = table.Number; m.Classes() != nil {
		m.Ensemble = m.Named(m.Classes())
	}
	return m.Ensemble, nil
}

// Named returns e with these names for its classes, of which there must be as many. With two, the second is the positive one.
func (e *Ensemble) Named(classes []string) *Ensemble {
	named := *e
	named.Target.Levels, named.Target.Kind = classes, levelKind(classes)
	if len(classes) == 2 && e.Trainer != Educe {
		first, firstIsTruth := table.Truth(classes[0])
		second, secondIsTruth := table.Truth(classes[1])
		if named.Positive = 1; firstIsTruth && secondIsTruth && first != second {
			named.Target.Kind = table.Boolean
		}
	}
	return &named
}

// roundsToAtMost returns the greatest float64 that, once rounded to a float32, is at most t.
func roundsToAtMost(t float32) float64 {
	if math.IsInf(float64(t), 0) || t == math.MaxFloat32 {
		return float64(t)
	}
	middle := float64(t)/2 + float64(math.Nextafter32(t, math.MaxFloat32))/2
	if float32(middle) > t {
		return math.Nextafter(middle, math.Inf(-1))
	}
	return middle
}

// roundsToBelow is the same for those that are then below t.
func roundsToBelow(t float32) float64 {
	return roundsToAtMost(math.Nextafter32(t, float32(math.Inf(-1))))
}
