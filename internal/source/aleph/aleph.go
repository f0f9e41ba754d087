// Package aleph reads Aleph's tasks, as three files with one stem or as the one
// file of its SWI-Prolog port.
package aleph

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

// Files names the files of a task.
type Files struct {
	// Background is NAME.b, or the one file.
	Background string
	// Pos and Neg, if not empty, hold the examples, one fact each.
	Pos, Neg string
	// Examples, if not empty, takes the place of the task's own examples. It is
	// a .f file, which may have a .n beside it, or a file of pos/1 and neg/1.
	Examples string
	// Testing takes the examples from the settings test_pos and test_neg, if there are any.
	Testing bool
}

// Locate returns the files of the task at path: one of its three files, their
// stem, a folder with one such task and no exs.pl, or a file in the one-file form.
func Locate(path string) (Files, bool) {
	stem := path
	switch extension := filepath.Ext(path); extension {
	case ".b", ".f", ".n":
		stem = strings.TrimSuffix(path, extension)
	case ".pl":
		if existing(path) == "" {
			break
		}
		text, _ := prove.ReadText(path)
		return Files{Background: path}, strings.Contains(text, "begin_in_pos")
	}
	if entries, err := os.ReadDir(path); err == nil {
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".b" && e.Name() != "exs.pl" })
		if len(entries) == 1 {
			stem = filepath.Join(path, strings.TrimSuffix(entries[0].Name(), ".b"))
		}
	}
	files := Files{Background: existing(stem + ".b"), Pos: existing(stem + ".f"), Neg: existing(stem + ".n")}
	return files, files.Background != ""
}

// existing returns path if it is a regular file.
func existing(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return path
}

type reader struct {
	*prove.Loader
	task           *task.Task
	modes          []mode
	determinations map[logic.Pred][]logic.Pred // what each target may call
	settings       []setting
	unfollowed     []setting // declarations and hooks
}

// Read loads a task.
func Read(ctx context.Context, files Files) (*task.Task, error) {
	t := &task.Task{Background: prove.NewDB(), ExamplesFile: files.Background}
	r := reader{Loader: prove.NewLoader(t.Background), task: t, determinations: map[logic.Pred][]logic.Pred{}}
	if err := r.readBackground(ctx, files.Background); err != nil {
		return nil, err
	}
	if err := r.readExamples(ctx, files); err != nil {
		return nil, err
	}
	if !files.Testing {
		r.readModes()
		r.readSettings()
	}
	t.Warnings = r.Warnings
	return t, nil
}

func (r *reader) readBackground(ctx context.Context, path string) error {
	if err := r.Syntax.Define(500, "fy", "#", "*"); err != nil {
		return err
	}
	if err := r.Syntax.Define(900, "xfy", "because"); err != nil {
		return err
	}
	r.Directive = r.directive
	var hooks, declarations []*prove.Predicate
	for _, p := range []logic.Pred{{Name: "prune", Arity: 1}, {Name: "false"}, {Name: "aleph_false"}} {
		hooks = append(hooks, r.SetAside(p))
	}
	for _, name := range []logic.Atom{"modeh", "modeb", "determination"} {
		declarations = append(declarations, r.SetAside(logic.Pred{Name: name, Arity: 2}))
	}
	if err := r.Consult(ctx, path); err != nil {
		return err
	}
	for _, def := range hooks {
		if len(r.DB.ClausesOf(def)) > 0 {
			r.unfollowed = append(r.unfollowed, setting{name: def.Pred.String(), at: def.Place})
		}
	}
	// Aleph's relatives write declarations as facts.
	for _, def := range declarations {
		for _, c := range r.DB.ClausesOf(def) {
			if _, err := r.directive(c.Head, c.Place); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reader) directive(goal logic.Term, at diag.Place) (bool, error) {
	p, _ := logic.PredOf(goal)
	args := logic.Args(goal)
	switch p.String() {
	case ",/2":
		return r.conjunction(logic.Conjuncts(goal), at)
	case "modeh/2", "modeb/2", "mode/2":
		return true, r.addMode(p.Name, args[1], at)
	case "determination/2":
		target, isTarget := logic.Indicator(args[0])
		body, isBody := logic.Indicator(args[1])
		if !isTarget || !isBody {
			return true, diag.At(at, "a determination takes two predicates, as in determination(grandparent/2, parent/2)")
		}
		r.determinations[target] = append(r.determinations[target], body)
	case "set/2", "aleph_set/2":
		r.settings = append(r.settings, setting{logic.Format(args[0]), args[1], at})
	case "noset/1":
		r.settings = slices.DeleteFunc(r.settings, func(s setting) bool { return s.name == logic.Format(args[0]) })
	case "commutative/1", "symmetric/1", "lazy_evaluate/1", "positive_only/1", "abducible/1", "model/1":
		r.unfollowed = append(r.unfollowed, setting{name: string(p.Name), at: at})
	case "begin_in_pos/0":
		r.Divert = appendTo(&r.task.Pos)
	case "begin_in_neg/0":
		r.Divert = appendTo(&r.task.Neg)
	case "begin_bg/0", "end_bg/0", "end_in_pos/0", "end_in_neg/0":
		r.Divert = nil
	case "aleph/0", "aleph_read_all/0", "read_all/1", "induce/0", "induce/1":
	default:
		return false, nil
	}
	return true, nil
}

// conjunction follows several declarations in one directive. It leaves other goals to the loader.
func (r *reader) conjunction(goals []logic.Term, at diag.Place) (bool, error) {
	for i, goal := range goals {
		if done, err := r.directive(goal, at); err != nil || !done && i == 0 {
			return false, err
		} else if !done {
			r.Warn(at, "ignoring the goal %.60s", logic.Format(goal))
		}
	}
	return true, nil
}

func appendTo(examples *[]prove.Value) func(prove.Value) {
	return func(atom prove.Value) { *examples = append(*examples, atom) }
}

func (r *reader) readExamples(ctx context.Context, files Files) error {
	t := r.task
	r.Divert = nil
	switch stem, isFacts := strings.CutSuffix(files.Examples, ".f"); {
	case isFacts:
		return r.readFacts(ctx, []string{files.Examples}, []string{existing(stem + ".n")})
	case files.Examples != "":
		return popper.ReadExamples(ctx, r.Loader, files.Examples, t)
	}
	use := "train"
	if _, ok := r.setting("test_pos"); ok && files.Testing {
		use, files.Neg = "test", ""
	}
	pos, err := r.named(use+"_pos", ".f", files.Pos)
	if err != nil {
		return err
	}
	neg, err := r.named(use+"_neg", ".n", files.Neg)
	if err != nil || pos[0] == "" && neg[0] == "" {
		return err
	}
	return r.readFacts(ctx, pos, neg)
}

// named returns the files that a setting names, or else just the usual one.
func (r *reader) named(name, extension, usual string) ([]string, error) {
	s, ok := r.setting(name)
	if !ok {
		return []string{usual}, nil
	}
	specs, _ := logic.Items(s.value)
	if len(specs) == 0 {
		specs = []logic.Term{s.value}
	}
	paths := make([]string, len(specs))
	for i, spec := range specs {
		var err error
		if paths[i], err = prove.Neighbour(spec, s.at, extension); err != nil {
			return nil, err
		}
	}
	return paths, nil
}

// readFacts replaces the examples by the facts in these files.
func (r *reader) readFacts(ctx context.Context, pos, neg []string) error {
	t := r.task
	t.Pos, t.Neg, t.ExamplesFile = nil, nil, cmp.Or(pos[0], t.ExamplesFile)
	for i, path := range slices.Concat(pos, neg) {
		if r.Divert = appendTo(&t.Neg); i < len(pos) {
			r.Divert = appendTo(&t.Pos)
		}
		if path == "" {
			continue
		}
		if err := r.Consult(ctx, path); err != nil {
			return err
		}
	}
	return nil
}
