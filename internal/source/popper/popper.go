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

	"github.com/educe-ilp/educe/internal/chance"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// maxDerived bounds the examples that rules for pos/1 or neg/1 may give.
const maxDerived = 2_000_000

// Files names the files of a task. Any may be empty, and is then not read.
type Files struct {
	Background, Examples, Bias string
	// Tables hold uncertain facts.
	Tables []string
}

// Locate returns the files of the task in dir. It names exs.pl even if that is missing.
func Locate(dir string) Files {
	optional := func(name string) string {
		path := filepath.Join(dir, name)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return ""
		}
		return path
	}
	return Files{Background: optional("bk.pl"), Examples: filepath.Join(dir, "exs.pl"), Bias: optional("bias.pl")}
}

// Read loads a task. To read just a background, or examples over one, leave the other files empty.
func Read(ctx context.Context, files Files) (*task.Task, error) {
	t := &task.Task{Background: prove.NewDB()}
	type parsed struct {
		task.Bias
		warnings []diag.Message
		err      error
	}
	done := make(chan parsed, 1)
	go func() {
		var p parsed
		p.Bias, p.warnings, p.err = readBias(files.Bias)
		done <- p
	}()
	loader := prove.NewLoader(t.Background)
	uncertain := chance.NewReader(loader)
	uncertain.Examples = files.Examples
	if files.Background != "" {
		if err := loader.Consult(ctx, files.Background); err != nil {
			return nil, err
		}
	}
	for _, path := range files.Tables {
		if err := uncertain.Table(path); err != nil {
			return nil, err
		}
	}
	if files.Examples != "" {
		if err := ReadExamples(ctx, loader, files.Examples, t); err != nil {
			return nil, err
		}
	}
	t.Uncertain = uncertain.Finish()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case bias := <-done:
		if bias.err != nil {
			return nil, bias.err
		}
		t.Bias, t.Warnings = bias.Bias, append(bias.warnings, loader.Warnings...)
		return t, nil
	}
}

func readBias(path string) (task.Bias, []diag.Message, error) {
	if path == "" {
		return task.Bias{}, nil, nil
	}
	text, err := prove.ReadText(path)
	if err != nil {
		return task.Bias{}, nil, err
	}
	return ParseBias(path, text)
}

// ReadExamples sets the examples of t from a file of pos/1 and neg/1. It keeps
// those two out of the background, which may have its own.
// Whatever else the file defines joins the background, as it does in Popper.
func ReadExamples(ctx context.Context, loader *prove.Loader, path string, t *task.Task) (err error) {
	pos := loader.SetAside(logic.Pred{Name: "pos", Arity: 1})
	neg := loader.SetAside(logic.Pred{Name: "neg", Arity: 1})
	t.ExamplesFile = path
	if err := loader.Consult(ctx, path); err != nil {
		return err
	}
	warnOfStrays(loader, path, pos, neg)
	if t.Pos, err = examples(ctx, loader.DB, pos, neg); err != nil {
		return err
	}
	t.Neg, err = examples(ctx, loader.DB, neg, pos)
	return err
}

// warnOfStrays names the other predicates of an examples file that has no rules
// to call them. They are likely to be examples in the wrong form.
func warnOfStrays(loader *prove.Loader, path string, pos, neg *prove.Predicate) {
	if pos.Facts == nil || neg.Facts == nil {
		return
	}
	for _, p := range loader.DB.Preds() {
		if def := loader.DB.Predicate(p); def.Place.File == path && len(loader.DB.ClausesOf(def)) > 0 {
			loader.Warn(def.Place, "taking %s as background; an example is written pos(Atom) or neg(Atom)", p)
		}
	}
}

// examples returns the arguments of def's facts or, if it has rules, its answers. Those may call other.
func examples(ctx context.Context, db *prove.DB, def, other *prove.Predicate) ([]prove.Value, error) {
	var atoms []prove.Value
	if def.Facts != nil {
		atoms = make([]prove.Value, def.Facts.Len())
		for i := range atoms {
			atoms[i] = def.Facts.Row(i)[0]
		}
	} else {
		m := prove.LoadingMachine(ctx, db.With(logic.Program{Clauses: slices.Concat(def.Clauses, db.ClausesOf(other))}))
		outcome := m.Answers(db.Atom(string(def.Name)), []prove.Value{prove.Unbound}, func(args []prove.Value) bool {
			atoms = append(atoms, args[0])
			return len(atoms) <= maxDerived
		})
		if e := m.LastError(); e != nil {
			return nil, e.Message
		} else if outcome == prove.Undecided {
			return nil, prove.CutShort(ctx, def.Place)
		} else if len(atoms) > maxDerived {
			return nil, diag.At(def.Place, "the rules for %s give more than %d examples", def.Pred, maxDerived)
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
