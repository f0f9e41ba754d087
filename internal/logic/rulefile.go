package logic

import (
	"bytes"
	"io"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/safefile"
)

// FormatVersion is the version of the rule files that Program.String writes.
// docs/rule-files.md describes them.
const FormatVersion = 1

// The comments that mean something in a rule file.
const (
	versionMark = "% educe rules, format "
	libraryMark = "% educe library: "
	noteMark    = "% educe note: "
)

// lineWidth is the most bytes of a clause that a rule file holds on one line.
const lineWidth = 100

// String writes p as a rule file, which Prolog can load and ParseProgram reads back.
func (p Program) String() string {
	var b strings.Builder
	style := Style{Quoted: true, Spaced: true, quoteNonASCII: true}
	b.WriteString(versionMark + strconv.Itoa(FormatVersion) + "\n")
	for _, pred := range p.Tabled {
		b.WriteString(":- table " + style.Format(pred.Term()) + ".\n")
	}
	write := func(group []Clause) {
		for _, c := range group {
			text := c.format(style, " ")
			if len(text) > lineWidth {
				text = c.format(style, "\n    ")
			}
			b.WriteString(text + "\n")
		}
	}
	for _, group := range byPredicate(p.Clauses) {
		write(group)
	}
	for _, group := range byPredicate(p.Library) {
		b.WriteString("\n" + libraryMark + Format(group[0].Pred().Term()) + "\n")
		write(group)
	}
	if len(p.Notes) > 0 {
		b.WriteString("\n")
	}
	for _, note := range p.Notes {
		b.WriteString(noteMark + Format(note) + "\n")
	}
	return b.String()
}

// byPredicate groups clauses, keeping the order within each predicate and of their first clauses.
func byPredicate(clauses []Clause) [][]Clause {
	var groups [][]Clause
	index := map[Pred]int{}
	for _, c := range clauses {
		i, ok := index[c.Pred()]
		if !ok {
			i, index[c.Pred()], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	return groups
}

// ParseClauses reads the clauses of a rule file, in their order.
func ParseClauses(file, text string) ([]Clause, error) {
	var f ruleFile
	err := f.read(file, text)
	return f.Clauses, err
}

// ParseProgram reads a rule file, as Program.String wrote it or as a person did.
func ParseProgram(file, text string) (Program, error) {
	var f ruleFile
	if err := f.read(file, text); err != nil {
		return Program{}, err
	}
	p := Program{Tabled: f.Tabled, Notes: f.Notes}
	for _, c := range f.Clauses {
		if f.library[c.Pred()] {
			p.Library = append(p.Library, c)
		} else {
			p.Clauses = append(p.Clauses, c)
		}
	}
	return p, nil
}

// ruleFile is a Program being read. Its Clauses still hold the library's.
type ruleFile struct {
	Program
	library map[Pred]bool
}

func (f *ruleFile) read(file, text string) error {
	f.library = map[Pred]bool{}
	r := NewReader(file, text)
	r.comment = func(offset int, line string) {
		if err := f.readComment(strings.TrimSpace(line), r.placeOf(offset)); err != nil {
			panic(diag.Messages(err)[0]) // unwinds to Next, as a syntax error does
		}
	}
	for {
		t, at, err := r.Next()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
		if err := f.add(t, at, r.Syntax); err != nil {
			return err
		}
	}
}

func (f *ruleFile) readComment(line string, at diag.Place) error {
	if text, ok := strings.CutPrefix(line, versionMark); ok {
		if version, err := strconv.Atoi(text); err != nil || version > FormatVersion {
			return diag.At(at, "these rules are in format %.20s, and this educe reads up to %d; upgrade educe", text, FormatVersion)
		}
	}
	text, isNote := strings.CutPrefix(line, noteMark)
	text, isLibrary := strings.CutPrefix(text, libraryMark)
	if !isNote && !isLibrary {
		return nil
	}
	at.Column += len(line) - len(text)
	t, err := NewReaderAt(at, text).Only()
	if err != nil {
		return err
	}
	if isNote {
		f.Notes = append(f.Notes, t)
		return nil
	}
	preds, err := Indicators(t, at)
	for _, pred := range preds {
		f.library[pred] = true
	}
	return err
}

func (f *ruleFile) add(t Term, at diag.Place, syntax *Syntax) error {
	goal, ok := Directive(t)
	if !ok {
		c, err := ClauseOf(t, at)
		f.Clauses = append(f.Clauses, c)
		return err
	}
	for _, goal := range Conjuncts(goal) {
		if err := f.directive(goal, at, syntax); err != nil {
			return err
		}
	}
	return nil
}

func (f *ruleFile) directive(goal Term, at diag.Place, syntax *Syntax) error {
	if done, err := syntax.Apply(goal); err != nil {
		return diag.At(at, "%v", err)
	} else if done || Inert(goal) {
		return nil
	}
	switch p, _ := PredOf(goal); p {
	case Pred{"table", 1}:
		preds, err := Indicators(Args(goal)[0], at)
		f.Tabled = append(f.Tabled, preds...)
		return err
	case Pred{"dynamic", 1}, Pred{"discontiguous", 1}, Pred{"multifile", 1}:
		return nil
	}
	return diag.At(at, "a rule file cannot run the directive %.60s; move it to the background", Format(goal))
}

// Inert reports whether goal is a directive that changes no answer, such as a style check.
func Inert(goal Term) bool {
	switch p, _ := PredOf(goal); p.Name {
	case "style_check", "meta_predicate", "module_transparent", "public", "set_prolog_stack", "encoding":
		return true
	}
	return false
}

// Note is the term of a note, and where it stands.
type Note struct {
	Term  Term
	Place diag.Place
}

// ReadNotes returns the notes that have a line to themselves in any Prolog file, without reading its clauses.
// A file that is not there has none, since a background may be made in memory.
func ReadNotes(path string) ([]Note, error) {
	data, err := safefile.Read(path, MaxFileBytes)
	if err != nil || !bytes.Contains(data, []byte(noteMark)) {
		return nil, nil
	}
	var notes []Note
	for i, line := range strings.Split(string(data), "\n") {
		if text, ok := strings.CutPrefix(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), noteMark); ok {
			at := diag.Place{File: path, Line: i + 1, Column: strings.Index(line, noteMark) + len(noteMark) + 1}
			t, err := NewReaderAt(at, text).Only()
			if err != nil {
				return nil, err
			}
			notes = append(notes, Note{t, at})
		}
	}
	return notes, nil
}
