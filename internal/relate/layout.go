// Package relate describes a row of one table by the rows of others that join to it.
//
// A Feature asks whether there are related rows that meet some conditions, or
// for their number, total or extreme. To a decision list it is one more column.
// In a model's file it is Prolog goals over related/3 and cell/3.
package relate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/table"
)

// Layout is the tables around a target table, and the ways from one to another.
type Layout struct {
	// Target names the table whose rows are predicted.
	Target string
	// AsOf, if not nil, is the column of Target that says when each prediction is made.
	AsOf   *table.Field
	Tables []*Table
	Links  []*Link
}

// Table is a related table.
type Table struct {
	Name string
	// Schema has the columns that conditions may test.
	Schema table.Schema
	// Dated, if not nil, is the column that is compared with Layout.AsOf.
	Dated *table.Field
}

// Link leads from a row of From to the rows of To that have the same Key in each pair of columns.
type Link struct {
	// Name is unique among the links that leave From.
	Name                   string
	From, To               string
	FromColumns, ToColumns []string
	// Many says whether it may lead to several rows. That changes the words for a rule, but not its meaning.
	Many bool
}

// Key returns the text by which a cell is joined: without spaces at its ends, and
// without the ".0" that a column of whole numbers gains when it has blanks. An empty key joins nothing.
func Key(cell string) string { return strings.TrimSuffix(strings.Trim(cell, " "), ".0") }

// WholeKey reads a key that is a whole number, written as a database would write it.
func WholeKey(key string) (int64, bool) {
	n, ok := table.Constant(key).(logic.Int)
	return int64(n), ok
}

// Table returns the related table with this name, or nil.
func (l *Layout) Table(name string) *Table {
	if i := slices.IndexFunc(l.Tables, func(t *Table) bool { return t.Name == name }); i >= 0 {
		return l.Tables[i]
	}
	return nil
}

// Leaving returns the links that start at a table.
func (l *Layout) Leaving(from string) []*Link {
	return slices.DeleteFunc(slices.Clone(l.Links), func(link *Link) bool { return link.From != from })
}

// The notes that hold a Layout in a model's file.
const (
	tableNote  logic.Atom = "target_table"
	asOfNote   logic.Atom = "as_of"
	linkNote   logic.Atom = "link"
	inNote     logic.Atom = "in"
	columnNote logic.Atom = "column"
	datedNote  logic.Atom = "dated"
)

// maxIdleLevels is the most levels that are stored for a column that no rule tests.
const maxIdleLevels = 50

// Notes writes l for a model that has these features.
func (l *Layout) Notes(features []*Feature) []logic.Term {
	names := func(columns []string) logic.Term {
		var terms []logic.Term
		for _, c := range columns {
			terms = append(terms, table.LevelTerm(c))
		}
		return logic.List(terms...)
	}
	notes := []logic.Term{logic.New(tableNote, table.LevelTerm(l.Target))}
	if l.AsOf != nil {
		notes = append(notes, l.AsOf.Term(asOfNote))
	}
	for _, link := range l.Links {
		reach := logic.Atom("one")
		if link.Many {
			reach = "many"
		}
		notes = append(notes, logic.New(linkNote, table.LevelTerm(link.Name),
			table.LevelTerm(link.From), names(link.FromColumns), table.LevelTerm(link.To), names(link.ToColumns), reach))
	}
	needs := NeedsOf(features)
	for _, t := range l.Tables {
		if t.Dated != nil {
			notes = append(notes, logic.New(inNote, table.LevelTerm(t.Name), t.Dated.Term(datedNote)))
		}
		for _, f := range t.Schema {
			if len(f.Levels) > maxIdleLevels && needs.Of(t.Name).Schema.Field(f.Name) == nil {
				f.Levels, f.Spellings = nil, nil
			}
			notes = append(notes, logic.New(inNote, table.LevelTerm(t.Name), f.Term(columnNote)))
		}
	}
	return notes
}

// TargetOf returns the name of the table that a model was learned from, or "" if it was a lone file.
func TargetOf(p logic.Program) string {
	for _, note := range p.Notes {
		if args, ok := logic.Match(note, tableNote, 1); ok {
			name, _ := table.LevelOf(args[0])
			return name
		}
	}
	return ""
}

// layoutOf is the inverse of Layout.Notes.
func layoutOf(file string, p logic.Program) (*Layout, error) {
	l := &Layout{Target: TargetOf(p)}
	for _, note := range p.Notes {
		pred, _ := logic.PredOf(note)
		ok, example := true, ""
		switch pred.Name {
		case asOfNote:
			l.AsOf, example = new(table.Field), "as_of(day, date, [])"
			*l.AsOf, ok = table.FieldOf(note)
			ok = ok && l.AsOf.Kind.Ordered()
		case linkNote:
			ok, example = l.readLink(logic.Args(note)), "link(lines, jobs, [job_id], lines, [job_id], many)"
		case inNote:
			ok, example = l.readColumn(logic.Args(note)), "in(lines, column(qty, number, []))"
		}
		if !ok {
			return nil, diag.At(diag.Place{File: file}, "the note %.80s should be like %s", logic.Format(note), example)
		}
	}
	return l, nil
}

// add returns the related table with this name, which it adds if it is new.
func (l *Layout) add(name string) *Table {
	if l.Table(name) == nil {
		l.Tables = append(l.Tables, &Table{Name: name})
	}
	return l.Table(name)
}

func (l *Layout) readLink(args []logic.Term) bool {
	ok := len(args) == 6
	name := func(t logic.Term) string {
		text, is := table.LevelOf(t)
		ok = ok && is
		return text
	}
	names := func(t logic.Term) (texts []string) {
		items, _ := logic.Items(t)
		for _, item := range items {
			texts = append(texts, name(item))
		}
		return texts
	}
	if !ok {
		return false
	}
	link := &Link{name(args[0]), name(args[1]), name(args[3]), names(args[2]), names(args[4]), args[5] != logic.Atom("one")}
	l.Links = append(l.Links, link)
	l.add(link.To)
	return ok && len(link.FromColumns) > 0 && len(link.FromColumns) == len(link.ToColumns)
}

func (l *Layout) readColumn(args []logic.Term) bool {
	if len(args) != 2 {
		return false
	}
	name, named := table.LevelOf(args[0])
	f, ok := table.FieldOf(args[1])
	t := l.add(name)
	if _, dated := logic.Match(args[1], datedNote, 3); dated {
		t.Dated, ok = &f, ok && f.Kind.Ordered()
	} else {
		t.Schema = append(t.Schema, f)
	}
	return named && ok
}

// link finds the link that a clause names.
func (l *Layout) link(from, name string) (*Link, error) {
	var names []string
	for _, link := range l.Leaving(from) {
		if link.Name != name {
			names = append(names, link.Name)
		} else if link.To == l.Target {
			return nil, fmt.Errorf("the link %q leads back to %q, where it could reach the answers of other rows", name, l.Target)
		} else {
			return link, nil
		}
	}
	if names == nil {
		return nil, fmt.Errorf("no link leaves %q; a note such as link(lines, jobs, [job_id], lines, [job_id], many) adds one", from)
	}
	return nil, fmt.Errorf("no link named %q leaves %q; its links are %s", name, from, table.Some(names, 20))
}
