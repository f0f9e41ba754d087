// Package popper reads Popper's tasks: a background and examples in Prolog, and
// a bias in clingo's answer set language.
package popper

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Files names the files of a task. Any may be empty, and is then not read.
type Files struct{ Background, Examples, Bias string }

// Locate returns the files of the task in dir. It names exs.pl even if that is missing.
func Locate(dir string) Files {
	optional := func(name string) string {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return ""
		}
		return path
	}
	return Files{optional("bk.pl"), filepath.Join(dir, "exs.pl"), optional("bias.pl")}
}

// Read loads a task. To read just a background, or examples over one, leave the other files empty.
func Read(ctx context.Context, files Files) (*task.Task, error) {
	t := &task.Task{Background: prove.NewDB()}
	if files.Bias != "" {
		text, err := prove.ReadText(files.Bias)
		if err != nil {
			return nil, err
		}
		if t.Bias, t.Warnings, err = ParseBias(files.Bias, text); err != nil {
			return nil, err
		}
	}
	loader := prove.NewLoader(t.Background)
	if files.Background != "" {
		if err := loader.Consult(ctx, files.Background); err != nil {
			return nil, err
		}
	}
	if files.Examples != "" {
		if err := readExamples(ctx, loader, files.Examples, t); err != nil {
			return nil, err
		}
	}
	t.Warnings = append(t.Warnings, loader.Warnings...)
	return t, nil
}

// readExamples keeps pos/1 and neg/1 out of the background, which may have its own.
// Whatever else the file defines joins the background, as it does in Popper.
func readExamples(ctx context.Context, loader *prove.Loader, path string, t *task.Task) (err error) {
	pos := loader.SetAside(logic.Pred{Name: "pos", Arity: 1})
	neg := loader.SetAside(logic.Pred{Name: "neg", Arity: 1})
	t.ExamplesFile = path
	if err := loader.Consult(ctx, path); err != nil {
		return err
	}
	if t.Pos, err = examples(ctx, loader.DB, pos, neg); err != nil {
		return err
	}
	t.Neg, err = examples(ctx, loader.DB, neg, pos)
	return err
}

// examples returns the answers of def, whose rules may call other.
func examples(ctx context.Context, db *prove.DB, def, other *prove.Predicate) ([]prove.Value, error) {
	var atoms []prove.Value
	if def.Facts != nil {
		atoms = make([]prove.Value, def.Facts.Len())
		for i := range atoms {
			atoms[i] = def.Facts.Row(i)[0]
		}
	}
	both := logic.Program{}
	if def.Facts == nil {
		both.Clauses = slices.Concat(def.Clauses, db.ClausesOf(other))
		var err error
		if atoms, err = derived(ctx, db.With(both), def); err != nil {
			return nil, err
		}
	}
	for _, atom := range atoms {
		if kind := db.Kind(atom); kind != prove.CompoundKind && kind != prove.AtomKind {
			return nil, diag.At(diag.Place{File: def.Place.File}, "%s(%.40s) is no example; write it as in %[1]s(target(a, b))",
				def.Name, logic.Format(db.Term(atom)))
		}
	}
	return atoms, nil
}

func derived(_ context.Context, _ *prove.DB, def *prove.Predicate) ([]prove.Value, error) {
	return nil, diag.At(def.Place, "%s must be ground facts", def.Pred)
}
