package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// Schema is how a model's columns were read, kept so that later files are read the same way.
type Schema []Field

// Field returns the field with exactly this name, or nil.
func (s Schema) Field(name string) *Field {
	if i := slices.IndexFunc(s, func(f Field) bool { return f.Name == name }); i >= 0 {
		return &s[i]
	}
	return nil
}

// Term gives f as functor(Name, Kind, Details), to be stored in a program's
// notes. Details may hold style(S), unit(U), spelled(Form, Text) and values(List).
func (f *Field) Term(functor logic.Atom) logic.Term {
	var details, levels []logic.Term
	if f.Style != "" {
		details = append(details, logic.New("style", logic.Atom(f.Style)))
	}
	if f.Unit != "" {
		details = append(details, logic.New("unit", logic.Atom(f.Unit)))
	}
	for _, s := range f.Spellings {
		details = append(details, logic.New("spelled", logic.Atom(s.Form), LevelTerm(s.Text)))
	}
	for _, level := range f.Levels {
		levels = append(levels, LevelTerm(level))
	}
	if levels != nil {
		details = append(details, logic.New("values", logic.List(levels...)))
	}
	return logic.New(functor, LevelTerm(f.Name), logic.Atom(f.Kind), logic.List(details...))
}

// LevelTerm gives a name or a level as an atom, but "[]" as a string, since that atom is the empty list.
func LevelTerm(text string) logic.Term {
	if logic.Atom(text) == logic.Nil {
		return logic.String(text)
	}
	return logic.Atom(text)
}

// LevelOf is the inverse of LevelTerm. It also accepts the numbers and strings that a person might write.
func LevelOf(t logic.Term) (string, bool) {
	switch t := t.(type) {
	case logic.Atom:
		return string(t), true
	case logic.String:
		return string(t), true
	case logic.Int:
		return FormatNumber(float64(t)), true
	case logic.Float:
		return FormatNumber(float64(t)), true
	case logic.BigInt:
		return t.String(), true
	}
	return "", false
}

// FieldOf is the inverse of Field.Term.
func FieldOf(t logic.Term) (Field, bool) {
	args := logic.Args(t)
	if len(args) != 3 {
		return Field{}, false
	}
	name, named := LevelOf(args[0])
	kind, _ := args[1].(logic.Atom)
	details, listed := logic.Items(args[2])
	f := Field{Name: name, Kind: Kind(kind)}
	ok := named && listed && slices.Contains(Kinds(), f.Kind)
	for _, d := range details {
		if a, is := logic.Match(d, "style", 1); is {
			style, _ := LevelOf(a[0])
			f.Style = Style(style)
			styles := Styles{Decimal: f.Style}
			if f.Kind == Date {
				styles = Styles{Dates: f.Style}
			}
			ok = ok && styles.Check() == nil
		} else if a, is := logic.Match(d, "unit", 1); is {
			f.Unit, _ = LevelOf(a[0])
		} else if a, is := logic.Match(d, "spelled", 2); is {
			form, _ := LevelOf(a[0])
			text, is := LevelOf(a[1])
			f.Spellings, ok = append(f.Spellings, Spelling{Form(form), text}), ok && is && slices.Contains(formsOf(f.Kind), Form(form))
		} else if a, is := logic.Match(d, "values", 1); is {
			items, _ := logic.Items(a[0])
			for _, item := range items {
				level, is := LevelOf(item)
				f.Levels, ok = append(f.Levels, level), ok && is
			}
		} else {
			ok = false
		}
	}
	return f, ok
}

// Binder reads the sheets of one file by a Schema. A level keeps the code that
// the schema gives it; one that the schema lacks gets a higher code, for that sheet only.
type Binder struct {
	file    string
	styles  Styles
	columns []binding
	rows    int
	// margins is nil unless SetAsideMargins was called.
	margins *margins
}

type binding struct {
	Field
	index   int
	known   map[string]int32
	settled Style // how this file's ambiguous cells have been read
	filled  bool
	odd     int // cells that were unreadable, or levels unseen
	first   example
	unseen  []string
}

// maxUnseen is how many new levels of a column a warning names.
const maxUnseen = 5

// Bind matches the fields of s to the columns of r by name. It is an error if one is absent.
func (s Schema) Bind(r *Reader, styles Styles) (*Binder, error) {
	b := &Binder{file: r.file, styles: styles}
	var errs diag.List
	for _, f := range s {
		index, err := Find(r.Names, f.Name)
		if err != nil {
			errs = append(errs, diag.At(diag.Place{File: r.file}, "the model needs a column that is not here: %v", err))
		}
		known := make(map[string]int32, len(f.Levels))
		for code, level := range slices.Backward(f.Levels) {
			known[f.Key(level)] = int32(code)
		}
		b.columns = append(b.columns, binding{Field: f, index: index, known: known})
	}
	if len(errs) > 0 {
		errs = append(errs, r.Warnings...) // the wrong header or worksheet may be the cause
	}
	return b, cmp.Or(errs.Err(), styles.Check())
}

// Read types a sheet. The table's columns are those of the schema, in its order.
func (b *Binder) Read(s *Sheet) (*Table, error) {
	t := &Table{Rows: s.Rows()}
	b.rows += s.Rows()
	for i := range b.columns {
		bound := &b.columns[i]
		c := &Column{Field: bound.Field}
		if !c.Kind.Ordered() {
			bound.readLevels(s, c)
		} else if err := bound.readNumbers(s, c, b.styles.of(c.Kind)); err != nil {
			return nil, err
		}
		for row := 0; row < t.Rows && !bound.filled; row++ {
			bound.filled = !c.IsMissing(row)
		}
		t.Columns = append(t.Columns, c)
	}
	if b.margins != nil {
		b.margins.setAside(s, t, b.rows == t.Rows)
	}
	return t, nil
}

// readNumbers follows the stored style unless the file shows another before any cell depended on it.
func (b *binding) readNumbers(s *Sheet, c *Column, declared Style) error {
	declared = cmp.Or(declared, b.settled)
	sc := &scan{sheet: s, column: b.index, known: true, Field: b.Field}
	sc.Style = cmp.Or(declared, b.Style)
	sc.run(s.Rows())
	if strays := sc.fits[unreadable]; strays >= 3 && strays > sc.read() {
		odd := sc.example(unreadable)
		return diag.At(odd.place, "the model reads %q as a %s, but most of its cells, such as %s, are not", b.Name, b.Describe(), quote(odd.text))
	}
	fallback := cmp.Or(b.Style, sc.usual())
	if s.Separator == 0 && b.Kind == Number {
		fallback = cmp.Or(sc.usual(), b.Style) // the numbers of a typed file always have a point
	}
	style, err := sc.settle(declared, fallback)
	if err != nil {
		return err
	}
	b.settled, c.Numbers = style, sc.values
	if n := sc.fits[unreadable]; n > 0 {
		if b.odd == 0 {
			b.first = sc.example(unreadable)
		}
		b.odd += n
	}
	return nil
}

func (b *binding) readLevels(s *Sheet, c *Column) {
	codes, texts, counts := spellings(s.Columns[b.index], s.Rows())
	c.readLevels(codes, texts, counts, b.known)
	if len(b.Levels) == 0 || len(c.Levels) == len(b.Levels) {
		return
	}
	for _, level := range c.Levels[len(b.Levels):] {
		if len(b.unseen) < maxUnseen && !slices.Contains(b.unseen, level) {
			b.unseen = append(b.unseen, strings.Clone(level))
		}
	}
	for row, code := range c.Codes {
		if int(code) >= len(b.Levels) {
			if b.odd++; b.odd == 1 {
				b.first.place = s.Place(row)
			}
		}
	}
}

// Warnings tells of the unreadable cells, new values and empty columns met so far.
func (b *Binder) Warnings() []diag.Message {
	var warnings []diag.Message
	if b.margins != nil {
		warnings = b.margins.warnings()
	}
	for _, c := range b.columns {
		switch {
		case c.odd > 0 && c.Kind.Ordered():
			warnings = append(warnings, strayWarning(c.first, c.Field, c.odd))
		case c.odd > 0:
			warnings = append(warnings, diag.At(c.first.place, "%q has values that the model never saw, such as %s (rows: %d); they equal none of its values",
				c.Name, Some(c.unseen, maxUnseen), c.odd))
		case !c.filled && b.rows > 0:
			warnings = append(warnings, diag.At(diag.Place{File: b.file}, "%q is empty in every row, but the model relies on it; if it is only filled in after the outcome, learn again with --ignore", c.Name))
		}
	}
	return warnings
}
