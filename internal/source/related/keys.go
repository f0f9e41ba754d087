package related

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/educe-ilp/educe/internal/relate"
	"github.com/educe-ilp/educe/internal/table"
)

const (
	// sampledKeys of a column are looked for in another.
	sampledKeys = 200
	// A column that is not named as a key must have this share of its values in the other.
	containedShare = 0.95
	// Whole numbers are a join by their values alone if luck explains them with less than this chance.
	luck = 1e-6
	// maxKeyBytes is the length beyond which text is no key.
	maxKeyBytes = 80
)

// column is what its name and values say of a column as a key.
type column struct {
	*Table
	name  string
	first bool
	words []string
	// sample has some of the values that differ. It is empty if the column could not be a key.
	sample []string
	// keys has all the values of the sheet if none is repeated or missing, and is otherwise nil.
	keys map[string]struct{}
	// density is the share of the whole numbers in their range that are keys. It is 0 for text.
	density float64
}

// wordsOf parts a name at punctuation and at capitals: SupportRepId is support, rep, id.
func wordsOf(name string) []string {
	var spaced []rune
	for _, r := range name {
		if n := len(spaced); n > 0 && unicode.IsUpper(r) && unicode.IsLower(spaced[n-1]) {
			spaced = append(spaced, ' ')
		}
		spaced = append(spaced, r)
	}
	return strings.FieldsFunc(strings.ToLower(string(spaced)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func keyWords() []string {
	return []string{"id", "uuid", "guid", "key", "code", "no", "nr", "num", "number", "ref", "fk", "pk", "sk"}
}

func (c *column) letters() string { return strings.Join(c.words, "") }

// generic reports whether the name says only that this is a key, and not of what.
func (c *column) generic() bool { return slices.Contains(keyWords(), c.letters()) }

// keyLike reports whether the name says that this is a key.
func (c *column) keyLike() bool {
	return slices.Contains(c.words, "id") || len(c.words) > 0 && slices.Contains(keyWords(), c.words[len(c.words)-1])
}

// names returns 2 if c is named after a table, as job_id is after jobs, 1 if it only ends so, and else 0.
func (c *column) names(t *Table) int {
	words := wordsOf(t.Name[strings.LastIndexByte(t.Name, '.')+1:])
	if len(words) > 1 && slices.Contains([]string{"dim", "tbl", "fact", "fct", "stg", "raw"}, words[0]) {
		words = words[1:]
	}
	name, best := strings.Join(words, ""), 0
	stems := []string{name, strings.TrimSuffix(name, "s"), strings.TrimSuffix(name, "es"), strings.TrimSuffix(name, "ies") + "y"}
	for i := range slices.Backward(c.words) {
		letters := strings.Join(c.words[i:], "")
		for _, stem := range stems {
			rest, ok := strings.CutPrefix(letters, stem)
			if ok && (slices.Contains(keyWords(), rest) || rest == "" && i == 0) || letters == "id"+stem {
				best = 2 - min(i, 1)
			}
		}
	}
	return best
}

func profile(t *Table, index int) *column {
	name := t.Sheet.Names[index]
	c := &column{Table: t, name: name, first: index == 0, words: wordsOf(name)}
	cells, rows := t.Sheet.Columns[index], t.Sheet.Rows()
	for row := 0; row < rows && len(c.sample) < sampledKeys; row += 1 + rows/(2*sampledKeys) {
		key := relate.Key(cells.At(row))
		if v, isNumber := table.ParseNumber(key); isNumber && v != math.Trunc(v) && !c.keyLike() || len(key) > maxKeyBytes {
			c.sample = nil
			return c
		} else if !slices.Contains(table.MissingMarks(), strings.ToLower(key)) && !slices.Contains(c.sample, key) {
			c.sample = append(c.sample, key)
		}
	}
	keys, low, high := map[string]struct{}{}, math.Inf(1), math.Inf(-1)
	for row, cell := range cells.All() {
		key := relate.Key(cell)
		if keys[key] = struct{}{}; key == "" || len(keys) <= row {
			return c
		}
		if n, whole := relate.WholeKey(key); whole {
			low, high = min(low, float64(n)), max(high, float64(n))
		}
	}
	if c.keys = keys; low <= high {
		c.density = float64(rows) / (high - low + 1)
	}
	return c
}

// finder infers joins. It keeps the first error of a database.
type finder struct {
	ctx     context.Context
	source  *Source
	columns []*column
	err     error
}

// share returns that of the sampled values of c which the column to has too.
func (f *finder) share(c, to *column) float64 {
	keys := to.keys
	if !to.Whole() || keys == nil {
		keys = map[string]struct{}{}
		f.err = cmp.Or(f.err, to.visitKeys(f.ctx, c.sample, func(key string) { keys[key] = struct{}{} }))
	}
	found := 0
	for _, key := range c.sample {
		if _, ok := keys[key]; ok {
			found++
		}
	}
	return float64(found) / float64(max(1, len(c.sample)))
}

// visitKeys visits at least those keys of c that are wanted.
func (c *column) visitKeys(ctx context.Context, wanted []string, visit func(key string)) error {
	if c.Whole() {
		keyOf := relate.Keys(c.Sheet, []string{c.name})
		for row := range c.Rows {
			visit(keyOf(row))
		}
		return nil
	}
	only, err := c.Stored.Only([]string{c.name})
	if err != nil {
		return err
	}
	return only.Fetch(ctx, c.name, wanted, func(row []string) error { visit(relate.Key(row[0])); return nil })
}

// claim ranks the columns that have unique values, by how likely it is that c refers to them.
func (f *finder) claim(c, owner *column) []int {
	references, isTarget := 0, 0
	for _, other := range f.columns {
		if other.Table == owner.Table && other.keyLike() {
			references++
		}
	}
	if owner.Table == f.source.Target {
		isTarget = 1
	}
	return []int{c.names(owner.Table), isTarget, owner.Sheet.Rows(), -references, -slices.Index(f.columns, owner)}
}

// byName returns the column that the name of c refers to, if their values bear that out.
func (f *finder) byName(c *column) *column {
	var owners []*column
	for _, owner := range f.columns {
		own, other := " "+strings.Join(c.words, " ")+" ", " "+strings.Join(owner.words, " ")+" "
		same := c.letters() == owner.letters() && !c.generic()
		switch {
		case owner.keys == nil || len(owner.sample) == 0 || owner.Table == c.Table && owner != c:
		case same && (c.keyLike() || c.names(owner.Table) > 0),
			c.names(owner.Table) > 0 && (owner.generic() || owner.names(owner.Table) == 2 || owner.first && owner.keyLike()),
			owner.keyLike() && !owner.generic() && strings.Contains(own, other):
			owners = append(owners, owner)
		}
	}
	slices.SortStableFunc(owners, func(a, b *column) int { return slices.Compare(f.claim(c, b), f.claim(c, a)) })
	for _, owner := range owners {
		if owner == c {
			return nil
		}
		// A table may hold only some of the rows that are referred to, as one of training rows does.
		exact := c.letters() == owner.letters() || c.names(owner.Table) == 2 && c.keyLike()
		if share := f.share(c, owner); share >= containedShare || exact && (share > 0 || f.share(owner, c) > 0) {
			return owner
		}
	}
	return nil
}

// byValue reports whether the values of c refer to those of owner, in a table that no name leads to.
func (f *finder) byValue(c, owner *column) bool {
	if owner.keys == nil || len(c.sample) < 2 || len(owner.sample) < 2 {
		return false
	}
	same := c.letters() == owner.letters()
	if !same && !owner.Whole() || f.share(c, owner) < containedShare {
		return false
	}
	switch unlikely := math.Pow(owner.density, float64(len(c.sample))) < luck; {
	case same && c.generic() && !unlikely: // every table has its own 1, 2, 3
		return c.keys == nil || c.Rows == owner.Rows
	case same:
		return unlikely || owner.first
	case unlikely:
		return len(c.sample) > 2
	}
	return c.keyLike() && !c.generic() && c.keys == nil && owner.keyLike() && !f.source.joined(c.Table, c.name) &&
		!slices.ContainsFunc(f.source.Joins, func(j Join) bool { return j.From == owner.Name || j.To == owner.Name })
}

// inferJoins adds joins by names, and then by values between the tables that are still apart.
func (s *Source) inferJoins(ctx context.Context) error {
	f := &finder{ctx: ctx, source: s}
	for _, t := range s.tables {
		for i, name := range t.Sheet.Names {
			if !s.barred(t, name) {
				f.columns = append(f.columns, profile(t, i))
			}
		}
	}
	add := func(c, to *column, by string) {
		s.Joins = append(s.Joins, Join{c.Name, to.Name, []string{c.name}, []string{to.name}, by})
	}
	for _, c := range f.columns {
		if c.Table == s.Target && c.keys != nil && len(c.sample) > 0 && s.Identifier == "" {
			s.Identifier = c.name
		}
		if len(c.sample) > 0 && !s.joined(c.Table, c.name) {
			if owner := f.byName(c); owner != nil && !s.hasJoin(c, owner) {
				add(c, owner, "names")
			}
		}
	}
	for _, sameName := range []bool{true, false} {
		for _, c := range f.columns {
			var owners []*column
			apart := s.apartFrom(c.Table)
			for _, owner := range f.columns {
				if apart(owner.Table) && (c.letters() == owner.letters()) == sameName && f.byValue(c, owner) {
					owners = append(owners, owner)
				}
			}
			if len(owners) == 1 {
				add(c, owners[0], "values")
			}
		}
	}
	// Where the target table has several rows for a key, neither side is unique.
	for _, c := range f.columns {
		for _, own := range f.columns {
			if own.Table == s.Target && own.letters() == c.letters() && c.keyLike() && !c.generic() && s.apartFrom(s.Target)(c.Table) && f.share(own, c) > 0 {
				add(c, own, "names")
			}
		}
	}
	return f.err
}

// hasJoin reports whether two columns are joined, in either direction.
func (s *Source) hasJoin(a, b *column) bool {
	return slices.ContainsFunc(s.Joins, func(j Join) bool {
		return j.From == b.Name && j.To == a.Name && slices.Contains(j.FromColumns, b.name) && slices.Contains(j.ToColumns, a.name)
	})
}

// joined reports whether a column already refers to another.
func (s *Source) joined(t *Table, column string) bool {
	return slices.ContainsFunc(s.Joins, func(j Join) bool { return j.From == t.Name && slices.Contains(j.FromColumns, column) })
}

// apartFrom returns the test of whether no chain of joins leads from t to a table.
func (s *Source) apartFrom(t *Table) func(*Table) bool {
	reached := map[string]bool{t.Name: true}
	for n := 0; n < len(reached); {
		n = len(reached)
		for _, j := range s.Joins {
			if reached[j.From] || reached[j.To] {
				reached[j.From], reached[j.To] = true, true
			}
		}
	}
	return func(other *Table) bool { return !reached[other.Name] }
}
