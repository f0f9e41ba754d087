// Package metagol reads Metagol's tasks, in the dialects before and after its
// version 2.3, and folders whose bias.pl has metarules.
//
// A Metagol task is a Prolog program that builds its examples and calls the
// learner. So the reader runs it, and stops it at that call.
package metagol

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/source/popper"
	"github.com/educe-ilp/educe/internal/task"
)

var signs = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:[^%\n]*\.)?[\x{feff} \t]*(?:user:)?metarule\(|^[\x{feff} \t]*:-[^%\n]*\bmetagol\b`)
})

// Recognises reports whether the file at path has a metarule, or loads Metagol.
func Recognises(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // a pipe can be read only once
		return false
	}
	text, err := prove.ReadText(path)
	return err == nil && (strings.Contains(text, "metarule(") || strings.Contains(text, "metagol")) && signs().MatchString(text)
}

// reader loads the part of a task that speaks to the learner.
type reader struct {
	*prove.Loader
	ctx   context.Context
	file  string
	task  *task.Task
	aside map[logic.Pred]*prove.Predicate
	// starts are the directives that call the learner.
	starts []start
	errors diag.List
}

type start struct {
	goal logic.Term
	at   diag.Place
}

// File says how to read a Metagol file.
type File struct {
	Path string
	// Goal is what to run for the examples. If it is empty, that is the first directive
	// that calls the learner, or else the first predicate without arguments that does.
	Goal string
	// Background and Bias, if given, name files to load after it.
	Background, Bias string
	// Examples, if given, names a file of pos/1 and neg/1 to take in place of its own.
	Examples string
	// ToRun is set when a program is to be run, not learned. The file then needs no examples.
	ToRun bool
}

// Read loads a Metagol file. Its examples are those of its first call to the learner.
func Read(ctx context.Context, f File) (*task.Task, error) {
	t, err := popper.Read(ctx, popper.Files{Examples: f.Examples})
	if err != nil {
		return nil, err
	}
	r, err := consult(ctx, t, f.Path, f.Background, f.Bias)
	if err != nil {
		return nil, err
	}
	if f.Examples == "" && (!f.ToRun || f.Goal != "" || len(r.starts)+len(r.helpers()) > 0) {
		t.ExamplesFile = f.Path
		if err := r.readExamples(f.Goal); err != nil {
			return nil, err
		}
	}
	return r.finish()
}

// ReadFolder loads a task that is laid out as Popper's are, with Metagol's declarations for its bias.
func ReadFolder(ctx context.Context, files popper.Files) (*task.Task, error) {
	t, err := popper.Read(ctx, popper.Files{Background: files.Background, Examples: files.Examples})
	if err != nil {
		return nil, err
	}
	known := len(t.Background.Preds())
	r, err := consult(ctx, t, files.Bias)
	if err != nil {
		return nil, err
	}
	for _, p := range r.DB.Preds()[known:] {
		t.Bias.Meta.Helpers = append(t.Bias.Meta.Helpers, r.DB.ClausesOf(r.DB.Predicate(p))...)
	}
	return r.finish()
}

func consult(ctx context.Context, t *task.Task, files ...string) (*reader, error) {
	r := &reader{Loader: prove.NewLoader(t.Background), ctx: ctx, file: files[0], task: t, aside: map[logic.Pred]*prove.Predicate{}}
	if _, err := r.Syntax.Apply(logic.New("op", logic.Int(950), logic.Atom("fx"), logic.Atom("@"))); err != nil {
		return nil, err
	}
	for _, p := range declarations() {
		r.aside[p] = r.SetAside(p)
		r.aside[p].Facts = nil // so that each clause keeps its place
	}
	r.Directive = r.directive
	for _, file := range files {
		if file == "" {
			continue
		}
		if err := r.Consult(ctx, file); err != nil {
			return nil, err
		}
	}
	r.readBias()
	r.starts = slices.DeleteFunc(r.starts, func(s start) bool { return !r.callsLearner(s.goal) })
	return r, r.errors.Err()
}

func (r *reader) finish() (*task.Task, error) {
	r.task.Warnings = append(r.task.Warnings, r.Warnings...)
	return r.task, r.errors.Err()
}

func (r *reader) fail(at diag.Place, format string, args ...any) {
	r.errors = append(r.errors, diag.At(at, format, args...))
}

// directive skips the loading of Metagol, and keeps calls to the learner until the whole file is in.
func (r *reader) directive(goal logic.Term, at diag.Place) (bool, error) {
	p, _ := logic.PredOf(goal)
	args := logic.Args(goal)
	switch p.Name {
	case "use_module", "ensure_loaded", "consult", logic.Cons:
		if len(args) > 0 && isMetagol(args[0]) && (p.Name != logic.Cons || args[1] == logic.Nil) {
			return true, nil
		}
	case "initialization":
		if len(args) > 0 && args[0] != logic.Atom("true") && logic.Args(args[0]) == nil {
			r.starts = append(r.starts, start{args[0], at})
			return true, nil
		}
	}
	if !r.callsLearner(goal) {
		return false, nil
	}
	if p.Name == "initialization" {
		goal = args[0]
	}
	r.starts = append(r.starts, start{goal, at})
	return true, nil
}

func isMetagol(spec logic.Term) bool {
	if inner, ok := logic.Match(spec, "library", 1); ok {
		spec = inner[0]
	}
	return strings.TrimSuffix(path.Base(logic.Style{}.Format(spec)), ".pl") == "metagol"
}

// callsLearner reports whether goal names the learner, or a predicate that does.
func (r *reader) callsLearner(goal logic.Term) bool { return r.reaches(goal, map[logic.Pred]bool{}) }

func (r *reader) reaches(goal logic.Term, seen map[logic.Pred]bool) bool {
	for t := range logic.Subterms(goal) {
		p, ok := logic.PredOf(t)
		if !ok || seen[p] {
			continue
		}
		if seen[p] = true; p.Name == "learn" && (p.Arity == 2 || p.Arity == 3) || p == (logic.Pred{Name: "learn_seq", Arity: 2}) {
			return true
		}
		def := r.DB.Predicate(p)
		if def != nil && slices.ContainsFunc(def.Clauses, func(c logic.Clause) bool { return r.reaches(logic.Conjunction(c.Body...), seen) }) {
			return true
		}
	}
	return false
}
