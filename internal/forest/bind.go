package forest

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/table"
)

// Naming is what the user says of a table and a model that the model's file does not.
type Naming struct {
	// Features lists the table's columns in the order of the model's features.
	Features []string
	// Others names columns that are no features, such as the target.
	Others []string
}

// source is where a feature's values come from.
type source struct {
	column int
	// indicator is set if the feature is 1 where the column has this level, and else 0.
	indicator bool
	level     string
	// occurs means that the level was seen in the column.
	occurs bool
}

// Bind returns the ensemble as it reads a table, of which some rows are given. Its schema then has
// the table's names. Features that are one-hot forms of a column become splits on that column.
func (e *Ensemble) Bind(sheet *table.Sheet, how Naming) (*Ensemble, error) {
	if e.Trainer == Educe && how.Features == nil {
		return e, nil
	}
	sources, err := e.locate(sheet, how)
	if err != nil {
		return nil, err
	}
	bound := *e
	bound.Schema, bound.Unnamed, bound.zeroIsMissing = nil, false, nil
	places, owners := make([]int32, len(sources)), map[int]int{}
	for feature, s := range sources {
		owner, taken := owners[s.column]
		if taken && !(s.indicator && sources[owner].indicator) {
			return nil, fmt.Errorf("the column %q would stand for both %q and %q; --features lists a column for each feature", sheet.Names[s.column], e.Schema[owner].Name, e.Schema[feature].Name)
		}
		if places[feature] = places[owner]; !taken {
			owners[s.column], places[feature] = feature, int32(len(bound.Schema))
			bound.Schema = append(bound.Schema, e.Schema[feature])
		}
		f := &bound.Schema[places[feature]]
		switch f.Name = sheet.Names[s.column]; {
		case s.indicator:
			f.Levels = append(slices.Clip(f.Levels), s.level)
			f.Kind = levelKind(f.Levels)
		case f.Kind == table.Number && e.Trainer != Educe && holdsTruths(sheet.Columns[s.column]):
			f.Kind, f.Levels = table.Boolean, []string{"false", "true"}
		case slices.Contains(e.zeroIsMissing, int32(feature)):
			bound.zeroIsMissing = append(bound.zeroIsMissing, places[feature])
		}
	}
	if !slices.EqualFunc(e.Schema, bound.Schema, func(a, b table.Field) bool { return a.Kind == b.Kind }) {
		bound.Trees = slices.Clone(e.Trees)
		for i := range bound.Trees {
			e.fold(&bound.Trees[i], bound.Schema, sources, places)
		}
	}
	return &bound, nil
}

// fold points the splits of t at the fields of a schema. One on a feature that is 1 or 0 becomes a split on levels.
func (e *Ensemble) fold(t *Tree, schema table.Schema, sources []source, places []int32) {
	t.Nodes, t.sets, t.Cover = slices.Clone(t.Nodes), slices.Clip(t.sets), slices.Clone(t.Cover)
	// A swap moves only nodes that come later, and each keeps its own children.
	for i := range t.Nodes {
		n := &t.Nodes[i]
		if n.IsLeaf() {
			continue
		}
		feature := n.Feature
		f, s := &schema[places[feature]], sources[feature]
		if n.Feature = places[feature]; f.Kind.Ordered() || n.words > 0 {
			continue
		}
		zeroLeft, oneLeft, one := t.GoesLeft(n, 0), t.GoesLeft(n, 1), []int32{1}
		if slices.Contains(e.zeroIsMissing, feature) {
			zeroLeft = n.MissingLeft
		}
		if s.indicator {
			one[0], n.MissingLeft = int32(slices.Index(f.Levels, s.level)), zeroLeft
			if slices.Contains(missingLevels(), s.level) {
				n.MissingLeft = oneLeft
			}
		}
		if zeroLeft == oneLeft {
			one = nil
		}
		if t.splitBy(n, one); zeroLeft {
			t.swapChildren(n)
		}
	}
}

// missingLevels are what pandas and scikit-learn call the indicator of a missing value.
func missingLevels() []string { return []string{"nan", "<NA>"} }

func (t *Tree) swapChildren(n *Node) {
	n.MissingLeft = !n.MissingLeft
	slices.Reverse(t.Nodes[n.Left:][:2])
	if t.Cover != nil {
		slices.Reverse(t.Cover[n.Left:][:2])
	}
}

// holdsTruths reports whether cells say true and false, as pandas writes a column that the model read as 1 and 0.
func holdsTruths(cells table.Cells) bool {
	for _, cell := range cells.All() {
		if cell = strings.TrimSpace(cell); cell != "" {
			return strings.EqualFold(cell, "true") || strings.EqualFold(cell, "false")
		}
	}
	return false
}

// levelKind is Category, unless that would take two of the levels for one.
func levelKind(levels []string) table.Kind {
	seen := make(map[string]bool, len(levels))
	for _, level := range levels {
		key := table.Fold(level)
		if seen[key] {
			return table.Exact
		}
		seen[key] = true
	}
	return table.Category
}

// locate finds the source of each feature.
func (e *Ensemble) locate(sheet *table.Sheet, how Naming) ([]source, error) {
	sources, find := make([]source, len(e.Schema)), newFinder(sheet.Names)
	if how.Features != nil && len(how.Features) != len(sources) {
		return nil, fmt.Errorf("--features lists %d columns, and the model has %d features", len(how.Features), len(sources))
	}
	if e.Unnamed && how.Features == nil {
		return e.byPosition(sheet, how.Others)
	}
	// absent gives the error for each feature that has no column, and readers lists the features that read each column.
	absent, readers := map[int]error{}, map[int][]source{}
	for feature, f := range e.Schema {
		if how.Features != nil {
			f.Name = how.Features[feature]
		}
		column, err := find(f.Name)
		s, found := source{column: column}, err == nil
		if !found {
			absent[feature] = fmt.Errorf("the model needs a column that is not here: %v", err)
			if s, found = indicatorOf(f.Name, sheet.Names); !found || !f.Kind.Ordered() || e.Trainer == Educe {
				return nil, absent[feature]
			}
			s.level, s.occurs = spelledAs(s.level, sheet.Columns[s.column])
		}
		sources[feature], readers[s.column] = s, append(readers[s.column], s)
	}
	// A feature such as city_size may only look like a level of the column city. It must occur there, or have fellows.
	for feature, s := range sources {
		fellows := readers[s.column]
		if s.indicator && (len(fellows) == 1 && !s.occurs || slices.ContainsFunc(fellows, func(s source) bool { return !s.indicator })) {
			return nil, absent[feature]
		}
	}
	return sources, nil
}

func placesOf(names []string) map[string]int {
	places := make(map[string]int, len(names))
	for i, name := range names {
		places[name] = i
	}
	return places
}

// newFinder is table.Find, but quick for the names that are spelled exactly. It also
// finds a column that a scikit-learn ColumnTransformer passed through under a longer name.
func newFinder(names []string) func(name string) (int, error) {
	places := placesOf(names)
	return func(name string) (int, error) {
		if i, ok := places[name]; ok {
			return i, nil
		}
		return table.Find(names, strings.TrimPrefix(name, "remainder__"))
	}
}

// indicatorOf reads a name such as port_Q, port=Q or cat__port_Q as a level of the column with the longest name that fits.
func indicatorOf(name string, columns []string) (s source, found bool) {
	_, stepless, _ := strings.Cut(name, "__")
	longest := 0
	for i, column := range columns {
		for _, name := range [2]string{name, stepless} {
			if n := len(column); n > longest && n+1 < len(name) && (name[n] == '_' || name[n] == '=') && underscored(name[:n]) == underscored(column) {
				s, longest = source{column: i, indicator: true, level: name[n+1:]}, n
			}
		}
	}
	return s, longest > 0
}

func underscored(name string) string { return strings.ReplaceAll(name, " ", "_") }

// spelledAs looks for a level among cells. It puts back the spaces that LightGBM writes as underscores.
func spelledAs(level string, cells table.Cells) (spelling string, occurs bool) {
	key, tried, spaces, underscores := underscored(table.Fold(level)), map[string]bool{}, false, false
	for _, cell := range cells.All() {
		if tried[cell] {
			continue
		}
		tried[cell] = true
		if cell = strings.TrimSpace(cell); underscored(cell) == level {
			return cell, true
		}
		occurs = occurs || underscored(table.Fold(cell)) == key
		spaces, underscores = spaces || strings.Contains(cell, " "), underscores || strings.Contains(cell, "_")
	}
	if spaces && !underscores {
		return strings.ReplaceAll(level, "_", " "), occurs
	}
	return level, occurs
}

// byPosition takes the table's columns in order, or in the order that names such as Column_3 and f3 give.
func (e *Ensemble) byPosition(sheet *table.Sheet, others []string) ([]source, error) {
	places := placesOf(sheet.Names)
	for _, prefix := range []string{"Column_", "f", ""} {
		var sources []source
		for column, ok := places[prefix+"0"]; ok; column, ok = places[prefix+strconv.Itoa(len(sources))] {
			sources = append(sources, source{column: column})
		}
		if len(sources) == len(e.Schema) {
			return sources, nil
		}
	}
	skip := map[int]bool{}
	for _, name := range others {
		i, err := table.Find(sheet.Names, name)
		if err != nil && len(sheet.Names)-len(skip) != len(e.Schema) {
			return nil, err
		} else if err == nil {
			skip[i] = true
		}
	}
	var sources []source
	numbers := 0
	for i, name := range sheet.Header {
		if isNumber(name) {
			numbers++
		}
		if !skip[i] {
			sources = append(sources, source{column: i})
		}
	}
	const remedy = "list the model's columns in order with --features A,B,C"
	switch first := strings.TrimSpace(sheet.Header[0]); {
	case len(sources) != len(e.Schema):
		return nil, fmt.Errorf("the model has %d features and no names for them, and this table has %d columns; %s", len(e.Schema), len(sources), remedy)
	case 2*numbers > len(sheet.Header):
		return nil, errors.New("the first row holds numbers, so it seems to be data; add a row of column names above it")
	case outOfPlace(sheet.Names, sources, 0) && outOfPlace(sheet.Names, sources, 1):
		return nil, fmt.Errorf("the columns are numbered, but some are missing or out of place, which would shift the model's features; %s", remedy)
	case !skip[0] && (first == "" || first == "Unnamed: 0"):
		return nil, fmt.Errorf("the first column has no name, so it seems to be an index that would shift the model's %d features; %s", len(e.Schema), remedy)
	}
	return sources, nil
}

// outOfPlace reports whether a name such as Column_3 stands where it should not, if the features are numbered from first.
// Only a table whose names are all of that kind may number them from 1.
func outOfPlace(names []string, sources []source, first int) bool {
	for i, s := range sources {
		digits, numbered := strings.CutPrefix(names[s.column], "Column_")
		if number, err := strconv.Atoi(digits); (numbered && err == nil || first > 0) && number != first+i {
			return true
		}
	}
	return false
}

// Doubts reports whether the rows have a missing value, though the file may not say where one goes.
// Some converters to ONNX drop that, and a model in which every such value goes the same way is the only sign.
func (e *Ensemble) Doubts(rows *table.Table) bool {
	return e.missingUnsaid && slices.ContainsFunc(rows.Columns[:len(e.Schema)], func(c *table.Column) bool {
		return slices.ContainsFunc(c.Numbers, math.IsNaN)
	})
}

// Check refuses rows in which a column is not coded as the model's was. They were read from the sheet by the schema.
func (e *Ensemble) Check(sheet *table.Sheet, rows *table.Table) error {
	const least = 3 // cells, to call a column of levels miscoded
	find := newFinder(sheet.Names)
	for i, c := range rows.Columns[:len(e.Schema)] {
		known, strays, example := 0, 0, ""
		for _, code := range c.Codes {
			if int(code) >= len(e.Schema[i].Levels) {
				strays, example = strays+1, c.Levels[code]
			} else if code != table.Missing {
				known++
			}
		}
		levels := e.Schema[i].Levels
		if strays > 0 && known == 0 && len(levels) > 1 && (strays >= least && e.Trainer != Educe || isNumber(example) != isNumber(levels[0])) {
			return fmt.Errorf("the model knows %q by values such as %s, but here it has only others, such as %q; give the table coded as the model's was", c.Name, table.Some(levels, 3), example)
		}
		if len(c.Numbers) == 0 || e.Trainer == Educe || slices.ContainsFunc(c.Numbers, func(x float64) bool { return !math.IsNaN(x) }) {
			continue
		}
		column, _ := find(c.Name)
		for _, cell := range sheet.Columns[column].All() {
			if !slices.Contains(table.MissingMarks(), table.Fold(cell)) {
				return fmt.Errorf("the model reads %q as a number, but here it holds text such as %q; give the table coded as the model's was", c.Name, cell)
			}
		}
	}
	return nil
}

func isNumber(text string) bool {
	_, ok := table.ParseNumber(text)
	return ok
}

// Blank makes missing the cells that hold a marker, such as -999.
func Blank(columns []*table.Column, marker float64) {
	for _, c := range columns {
		for row, x := range c.Numbers {
			if x == marker {
				c.Numbers[row] = math.NaN()
			}
		}
		if code := int32(slices.Index(c.Levels, table.FormatNumber(marker))); code >= 0 {
			for row := range c.Codes {
				if c.Codes[row] == code {
					c.Codes[row] = table.Missing
				}
			}
		}
	}
}
