package compose

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/educe-ilp/educe/internal/study/design"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// crowd is the fewest real rows that must share a category, or a whole row, for it to be shown.
	crowd = 3
	// neighbours is the size of a group of like rows, where the model is no decision list.
	neighbours = 12
	// fewValues is the most values of a numeric column that are taken for codes, and so never blended.
	fewValues = 12
	// madeUpRows is about how many are made to choose from.
	madeUpRows = 3000
)

// makeUp returns rows that are nobody's. Each is mixed from a group of real rows that the model treats alike
// and of which most have the same true label. That label is its key, whatever the model says.
func (m *maker) makeUp(r Rows) (*table.Table, []string, error) {
	kinds, err := r.kinds(r.Sample)
	if err != nil {
		return nil, nil, err
	}
	groups := m.likeRows(r, kinds)
	made := &table.Table{}
	mixers := make([]mixer, len(r.Sample.Columns))
	for i, c := range r.Sample.Columns {
		mixers[i], made.Columns = newMixer(c), append(made.Columns, &table.Column{Field: c.Field})
	}
	var labels, wanted []string
	for _, group := range groups {
		label, rows := commonest(group, r.Labels)
		if len(rows) < crowd || 2*len(rows) <= len(group) {
			continue
		}
		for range max(madeUpRows/len(groups), 3) {
			for i, mix := range mixers {
				mix.add(made.Columns[i], rows[m.random.IntN(len(rows))], rows[m.random.IntN(len(rows))], m.random.Float64())
			}
			made.Rows, labels, wanted = made.Rows+1, append(labels, label), append(wanted, kinds[group[0]])
		}
	}
	got, err := r.kinds(made)
	if err != nil {
		return nil, nil, err
	}
	owners := map[string]int{}
	for row := range r.Sample.Rows {
		owners[rowText(r.Sample, row)]++
	}
	// Where the table has most of the rows that there could be, as in a designed experiment, to match one tells nothing.
	possible := 1.0
	for _, mix := range mixers {
		possible *= float64(len(mix.counts))
	}
	dense := 2*float64(len(owners)) >= possible && !slices.ContainsFunc(mixers, func(mix mixer) bool { return mix.blends })
	var kept []int32
	var keys []string
	for row := range made.Rows {
		n, rare := owners[rowText(made, row)], false
		for i, mix := range mixers {
			rare = rare || !mix.blends && mix.counts[made.Columns[i].Text(row)] < crowd
		}
		if got[row] == wanted[row] && (n == 0 || n >= crowd || dense) && !rare && len(kept) < table.BatchRows {
			kept, keys = append(kept, int32(row)), append(keys, labels[row])
		}
	}
	if kept == nil {
		return nil, nil, errors.New("the table has too few like rows to make up others from; if strangers may see its own rows, use --real-rows")
	}
	return made.Select(kept), keys, nil
}

// kinds names how the model treats each row: by its answer and, in a list, by the rule and the near misses.
func (r Rows) kinds(rows *table.Table) ([]string, error) {
	kinds, err := r.Classify(rows)
	if err != nil || r.List == nil {
		return kinds, err
	}
	all, err := r.candidates(rows, kinds, new(design.Concept))
	for i, c := range all {
		kinds[i] = c.stratum()
	}
	return kinds, err
}

// likeRows groups the rows of one kind: all of them for a list, and else those nearest to one another.
func (m *maker) likeRows(r Rows, kinds []string) [][]int {
	byKind := map[string][]int{}
	for row, kind := range kinds {
		byKind[kind] = append(byKind[kind], row)
	}
	var groups [][]int
	distance := gower(r.Sample)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		rows := byKind[kind]
		if r.List != nil {
			groups = append(groups, rows)
			continue
		}
		far := make([]float64, len(kinds))
		for range min(len(rows), 100/len(byKind)) {
			centre := rows[m.random.IntN(len(rows))]
			for _, row := range rows {
				far[row] = distance(centre, row)
			}
			slices.SortFunc(rows, func(a, b int) int { return cmp.Or(cmp.Compare(far[a], far[b]), a-b) })
			groups = append(groups, slices.Clone(rows[:min(len(rows), neighbours)]))
		}
	}
	return groups
}

// gower returns the distance between two rows, in which each column counts from 0 to 1.
func gower(t *table.Table) func(a, b int) float64 {
	spans := make([]float64, len(t.Columns))
	for i, c := range t.Columns {
		if known := slices.DeleteFunc(slices.Clone(c.Numbers), math.IsNaN); len(known) > 0 {
			spans[i] = slices.Max(known) - slices.Min(known)
		}
	}
	return func(a, b int) (sum float64) {
		for i, c := range t.Columns {
			if c.IsMissing(a) != c.IsMissing(b) || !c.Kind.Ordered() && c.Codes[a] != c.Codes[b] {
				sum++
			} else if spans[i] > 0 && !c.IsMissing(a) {
				sum += math.Abs(c.Numbers[a]-c.Numbers[b]) / spans[i]
			}
		}
		return sum
	}
}

// mixer makes up the cells of one column.
type mixer struct {
	*table.Column
	counts map[string]int
	blends bool
	// whole says that all its numbers are.
	whole bool
}

func newMixer(c *table.Column) mixer {
	mix := mixer{Column: c, counts: map[string]int{}, whole: !slices.ContainsFunc(c.Numbers, func(v float64) bool { return v-math.Floor(v) > 0 })}
	for row := range c.Len() {
		mix.counts[c.Text(row)]++
	}
	mix.blends = c.Kind.Ordered() && (len(mix.counts) > fewValues || crowd*len(mix.counts) > c.Len())
	return mix
}

// add appends the cell of row a or, for a measure, a round number some share of the way to that of row b.
func (mix mixer) add(to *table.Column, a, b int, share float64) {
	if !mix.Kind.Ordered() {
		to.Codes = append(to.Codes, mix.Codes[a])
		return
	}
	v := mix.Numbers[a]
	if mix.blends && !mix.IsMissing(a) {
		if !mix.IsMissing(b) {
			v += share * (mix.Numbers[b] - v)
		}
		v = mix.round(v, math.Abs(mix.Numbers[b]-mix.Numbers[a]))
	}
	to.Numbers = append(to.Numbers, v)
}

// round keeps three digits of v, or more if it needs them to lie between two values so far apart, as a year does.
func (mix mixer) round(v, apart float64) float64 {
	if mix.Kind == table.Date {
		return math.Round(v/table.Day) * table.Day
	} else if v == 0 {
		return 0
	}
	places := 2 - math.Floor(math.Log10(math.Abs(v)))
	if apart > 0 {
		places = max(places, -math.Floor(math.Log10(apart)))
	}
	if mix.whole {
		places = min(places, 0)
	}
	if places < 0 {
		return math.Round(v/math.Pow(10, -places)) * math.Pow(10, -places)
	}
	return math.Round(v*math.Pow(10, places)) / math.Pow(10, places)
}
