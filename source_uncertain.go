package educe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/perceive"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/table"
	"github.com/educe-ilp/educe/internal/task"
)

// UncertainOptions name what a Prolog task has beside its Prolog files. What
// they leave out is looked for in the task's folder.
type UncertainOptions struct {
	// Tables hold a fact and its probability in each row.
	Tables []string
	// Images is a folder of images, an IDX file, or a table of vectors.
	Images string
	// Labels is a table or an IDX file that says which symbols some of those show.
	Labels string
}

// beside lists the entries of the folder dir that keep accepts.
func beside(dir string, keep func(path string) bool) []string {
	entries, _ := os.ReadDir(dir) // a source that is no folder has nothing beside it
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); keep(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// tables lists the tables of uncertain facts of the task in dir.
func (o UncertainOptions) tables(dir string) []string {
	if len(o.Tables) > 0 {
		return o.Tables
	}
	return beside(dir, func(path string) bool { return !named(path, "vectors", "labels") && chance.IsTable(path) })
}

// named reports whether path is a folder, IDX file or table that has one of these names.
func named(path string, names ...string) bool {
	stem, extension, _ := strings.Cut(strings.ToLower(filepath.Base(path)), ".")
	return slices.Contains(names, stem) && (extension == "" || strings.HasPrefix(extension, "idx") || table.IsFile(path))
}

// findPercepts returns given, or else the entry of dir that has one of these names.
func findPercepts(given, dir string, names ...string) string {
	found := beside(dir, func(path string) bool { return named(path, names...) })
	if given == "" && len(found) > 0 {
		return found[0]
	}
	return given
}

// loadPercepts gives t the images or vectors that its examples, or the model that it is loaded for, are about.
func (t *Task) loadPercepts(ctx context.Context, dir string, opts LoadOptions) error {
	source := findPercepts(opts.Uncertain.Images, dir, "images", "vectors")
	if source == "" && opts.Uncertain.Labels != "" {
		return errors.New("there are labels, but no images or vectors; name those with --images")
	} else if source == "" || opts.For != nil && !opts.For.perceives() {
		return nil
	}
	set, err := perceive.Read(ctx, source)
	if err != nil {
		return err
	}
	db, renamed := t.task.Background, 0
	for _, examples := range [][]prove.Value{t.task.Pos, t.task.Neg} {
		for i, example := range examples {
			if atom, err := set.Rename(db.Term(example)); err == nil {
				examples[i], renamed = db.Intern(atom), renamed+1
			} else if t.stray == nil {
				t.stray = diag.At(diag.Place{File: t.task.ExamplesFile}, "in %.60s, %v", logic.Format(db.Term(example)), err)
			}
		}
	}
	if renamed == 0 && opts.For == nil && opts.Uncertain.Images == "" {
		t.stray = nil
		return nil // the folder's pictures are not what the task is about
	} else if t.stray != nil && opts.For == nil {
		return t.stray
	}
	if labels := findPercepts(opts.Uncertain.Labels, dir, "labels"); labels != "" && opts.For == nil {
		err = set.ReadLabels(labels)
	}
	t.task.Percepts, t.files = set, append(t.files, set.Files...)
	return err
}

// perceives reports whether m has a network.
func (m *Model) perceives() bool {
	p, _ := m.model.(program)
	reader, _ := perceive.ReaderOf(p.Program) // Open has refused a damaged one
	return reader != nil
}

// queryWorlds is the most possible worlds in which a query is tried.
const queryWorlds = 1 << 16

// probabilities answers a goal over uncertain facts.
func (p program) probabilities(ctx context.Context, t *task.Task, goal logic.Term, opts Options) (Answers, error) {
	goals := logic.Conjuncts(goal)
	for i, g := range goals {
		if pred, _ := logic.PredOf(g); t.Percepts != nil && pred == p.Clauses[0].Pred() {
			var err error
			if goals[i], err = t.Percepts.Rename(g); err != nil {
				return Answers{}, err
			}
		}
	}
	// A rule for the query makes each answer to it one atom.
	head := logic.New("$query", logic.Conjunction(goals...))
	asked := p.Program
	asked.Library = append(slices.Clip(asked.Library), logic.Clause{Head: head, Body: goals})
	prover, err := chance.NewBackground(t.Background, t.Uncertain).Prover(ctx, asked, opts.MaxSteps)
	if err != nil {
		return Answers{}, err
	}
	var atoms []prove.Value
	seen := map[prove.Value]bool{}
	outcome := prover.Solve(head, func(answer logic.Term) bool {
		if atom := t.Background.Intern(answer); !seen[atom] {
			seen[atom], atoms = true, append(atoms, atom)
		}
		return true
	})
	if atom := t.Background.Intern(head); len(atoms) == 0 && outcome == prove.False && t.Background.Ground(atom) {
		atoms = append(atoms, atom)
	}
	answers := Answers{Goals: []string{}, Probabilities: []float64{}, Complete: outcome != prove.Undecided}
	sampled := 0
	for i, e := range prover.Probabilities(atoms, queryWorlds) {
		answers.Goals = append(answers.Goals, logic.Format(logic.Args(t.Background.Term(atoms[i]))[0]))
		answers.Probabilities = append(answers.Probabilities, e.Probability)
		if answers.Complete = answers.Complete && !e.Undecided; e.Sampled {
			sampled++
		}
	}
	answers.Warnings = distinct(t.Warnings, prover.Errors())
	if sampled > 0 {
		answers.Warnings = append(answers.Warnings, Message{Text: fmt.Sprintf(
			"%d of the probabilities come from a sample of %d possible worlds, with a standard error under 0.002", sampled, queryWorlds)})
	}
	if !answers.Complete {
		answers.Warnings = append(answers.Warnings, Message{Text: "there may be more answers, and higher probabilities: " + cutShort(ctx, opts)})
	}
	return answers, nil
}
