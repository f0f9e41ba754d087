package record

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/table"
)

// Options say how to read files that educe did not write. The zero value suits those that it did.
type Options struct {
	table.Options
	// Columns gives, for a column of ours, the name that it has in the files.
	Columns map[string]string
	// Where keeps only the rows that have, in each of these columns, one of its values.
	Where map[string][]string
	// OutOf is the score of a wholly right answer. Zero means 1.
	OutOf int
	// Control names the self-learning arm.
	Control string
}

// Read joins tables of responses, of people and of raters' codes, by participant and item, and adds them to
// base, which may be nil. With NAME_trials.csv it reads NAME_participants.csv, if that is beside it.
// It also returns the paths that it read.
func Read(base *Study, paths []string, opts Options) (s *Study, read []string, warnings []diag.Message, err error) {
	b := &builder{opts: opts, people: map[string]*member{}, arms: map[string]*armSeen{}, concepts: map[string]*Concept{}, found: map[string]bool{}}
	if err := b.checkColumns(); err != nil {
		return nil, nil, nil, err
	}
	if base != nil {
		if err := b.addStudy(base); err != nil {
			return nil, nil, nil, err
		}
	}
	read = withParticipants(paths)
	for _, path := range read {
		r, err := table.Open(path, opts.Options)
		if err != nil {
			return nil, nil, nil, err
		}
		if err := errors.Join(b.addTable(r), r.Close()); err != nil {
			return nil, nil, nil, err
		}
		b.title = cmp.Or(b.title, filepath.Base(path))
	}
	s, err = b.study()
	return s, read, b.warnings, err
}

func withParticipants(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, filepath.Clean(path))
	}
	for _, path := range all {
		if stem, ok := strings.CutSuffix(path, "_trials"+filepath.Ext(path)); ok {
			people := stem + "_participants" + filepath.Ext(path)
			if _, err := os.Stat(people); err == nil && !slices.Contains(all, people) {
				all = append(all, people)
			}
		}
	}
	return all
}

// builder gathers a study from tables. Its maps go by folded names.
type builder struct {
	opts     Options
	title    string
	people   map[string]*member
	arms     map[string]*armSeen
	concepts map[string]*Concept
	// found holds the columns named in opts that some table had.
	found map[string]bool
	// answered is set once a table had columns for responses, and phased once one had phases.
	answered, phased bool
	warnings         []diag.Message
}

type member struct {
	Person
	first diag.Place
	// earlier finds the responses that came from earlier tables.
	earlier map[responseKey]int
	// unwanted is set once a table had rows for the person, and none met Options.Where.
	unwanted bool
}

type responseKey struct {
	phase         Phase
	concept, item string
}

func (r *Response) key() responseKey {
	return responseKey{r.Phase, r.Concept, table.Fold(r.Item)}
}

type armSeen struct {
	Arm
	// stated is set if a table said whether the arm is shown explanations.
	stated bool
}

func (b *builder) checkColumns() error {
	var ours []string
	for _, c := range columns() {
		ours = append(ours, c.Name)
	}
	for name := range b.opts.Columns {
		if !slices.Contains(ours, name) {
			return fmt.Errorf("--column: a report reads no column called %q; it reads %s", name, strings.Join(ours, ", "))
		}
	}
	return nil
}

// addStudy reads s as its export would be read, so that the two give one report.
func (b *builder) addStudy(s *Study) error {
	b.title = s.Title
	for _, a := range s.Arms {
		b.arms[table.Fold(a.Name)] = &armSeen{a, true}
	}
	var rows [][]string
	for row := range s.rows() {
		rows = append(rows, row[:colStrategy])
	}
	return b.addTable(table.FromRows(s.Title, rows[0], rows[1:]))
}

func (b *builder) addTable(r *table.Reader) error {
	for _, m := range b.people {
		m.earlier = map[responseKey]int{}
		for i := range m.Responses {
			m.earlier[m.Responses[i].key()] = i
		}
	}
	in := &input{builder: b, newest: &member{}, otherPhases: map[string]bool{}}
	wanted := map[*member]bool{}
	for {
		var err error
		if in.sheet, err = r.Batch(); err != nil {
			return err
		}
		if err := in.findColumns(); err != nil {
			return err
		}
		if in.sheet.Rows() == 0 {
			break
		}
		for in.row = range in.sheet.Rows() {
			if in.isSummary() {
				b.warnings = append(b.warnings, diag.At(in.sheet.Place(in.row), "this row was passed over, since it sums up the others"))
				continue
			}
			m, met := in.member(), in.meetsWhere()
			if m != nil && met {
				in.readRow(m)
			}
			if in.err != nil {
				return in.err
			}
			if len(in.where) > 0 {
				wanted[m] = wanted[m] || met
			}
		}
	}
	for m, met := range wanted {
		m.unwanted = m.unwanted || !met
	}
	b.warnings = append(b.warnings, r.Warnings...)
	if len(in.otherPhases) > 0 {
		b.warnings = append(b.warnings, diag.At(diag.Place{File: in.sheet.File}, "rows were passed over whose phase is %s; the phases are pre, train, post, written and attention",
			table.Some(slices.Sorted(maps.Keys(in.otherPhases)), 5)))
	}
	if in.unscored > 0 {
		b.warnings = append(b.warnings, diag.At(in.firstUnscored, "this test response has no score, so it does not count (%d in all); give 0 for a wrong or missing answer", in.unscored))
	}
	return nil
}

// study checks what was gathered, and puts people, arms and concepts in order of name.
func (b *builder) study() (*Study, error) {
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(b.opts.Where)), slices.Sorted(maps.Values(b.opts.Columns))) {
		if !b.found[name] {
			return nil, fmt.Errorf("no file has a column %q", name)
		}
	}
	if !b.answered {
		return nil, errors.New("no file has responses; they need a column called score, or --column score=NAME")
	}
	s := &Study{Title: b.title}
	used := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(b.people)) {
		m := b.people[id]
		if m.unwanted {
			continue
		}
		if m.Arm == "" {
			return nil, diag.At(m.first, "participant %q has no arm; give a column called arm, or name it with --column arm=NAME", m.ID)
		}
		s.People, used[m.Arm] = append(s.People, m.Person), true
	}
	if len(s.People) == 0 && len(b.opts.Where) > 0 {
		return nil, errors.New("no row meets --where")
	}
	if err := b.findControl(); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(b.arms)) {
		if a := b.arms[name]; used[a.Name] || len(b.opts.Where) == 0 {
			s.Arms = append(s.Arms, a.Arm)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.concepts)) {
		s.Concepts = append(s.Concepts, *b.concepts[name])
	}
	inferStatus(s.People)
	return s, nil
}

// findControl settles the arms of which no table said whether they see explanations. If one
// is the control, by the options or by its name, each of the others sees its own kind.
func (b *builder) findControl() error {
	control := b.arms[table.Fold(b.opts.Control)]
	if b.opts.Control != "" && control == nil {
		return fmt.Errorf("--control: there is no arm %q; the arms are %s", b.opts.Control, table.Some(slices.Sorted(maps.Keys(b.arms)), 10))
	}
	isControl := func(a *armSeen) bool { return a == control || control == nil && unaided(a.Name) }
	known := slices.ContainsFunc(slices.Collect(maps.Values(b.arms)), isControl)
	for _, a := range b.arms {
		switch {
		case a == control:
			a.Explanation = ""
		case !a.stated && known && !isControl(a):
			a.Explanation = a.Name
		}
	}
	return nil
}

// unaided reports whether the name of an arm or an explanation means that none is shown.
func unaided(name string) bool {
	switch squash(name) {
	case "none", "no", "n", "false", "0", "woex", "self", "selflearning", "unaided", "control", "baseline", "examples", "examplesonly", "noexplanation", "noexplanations", "without":
		return true
	}
	return false
}

// inferStatus gives a status to those who have none. Someone with under half of the
// post-test responses that are usual in the arm is taken to have left.
func inferStatus(people []Person) {
	answered, byArm := make([]int, len(people)), map[string][]int{}
	for i, p := range people {
		for _, r := range p.Responses {
			if r.Phase == Post {
				answered[i]++
			}
		}
		if answered[i] > 0 {
			byArm[p.Arm] = append(byArm[p.Arm], answered[i])
		}
	}
	for _, counts := range byArm {
		slices.Sort(counts)
	}
	for i := range people {
		p := &people[i]
		switch counts := byArm[p.Arm]; {
		case p.Status != "":
		case len(byArm) == 0 || answered[i] > 0 && 2*answered[i] >= counts[len(counts)/2]:
			p.Status = Finished
		default:
			p.Status = Abandoned
		}
	}
}
