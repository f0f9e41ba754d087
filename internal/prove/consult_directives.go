package prove

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/logic"
)

// branches holds the :- if directives that are open in one file.
type branches []branch

type branch struct {
	at     diag.Place
	active bool
	spent  bool // whether an earlier arm was taken, or the whole is inside one that was not
}

func (b branches) active() bool { return len(b) == 0 || b[len(b)-1].active }

func (b branches) closed() error {
	if len(b) > 0 {
		return diag.At(b[len(b)-1].at, "this :- if has no :- endif")
	}
	return nil
}

// directive follows conditional compilation, and carries out any other goal that is not skipped.
func (l *Loader) directive(ctx context.Context, goal logic.Term, at diag.Place, open *branches) error {
	p, _ := logic.PredOf(goal)
	switch p.String() {
	case "if/1":
		*open = append(*open, branch{at: at, spent: !open.active()})
	case "elif/1", "else/0", "endif/0":
		if len(*open) == 0 {
			return diag.At(at, "this :- %s has no :- if", p.Name)
		}
	default:
		if !open.active() {
			return nil
		}
		return l.perform(ctx, goal, at)
	}
	if p.Name == "endif" {
		*open = (*open)[:len(*open)-1]
		return nil
	}
	b := &(*open)[len(*open)-1]
	var err error
	if b.active = !b.spent; b.active && p.Name != "else" {
		b.active, err = l.holds(ctx, logic.Args(goal)[0], at)
	}
	b.spent = b.spent || b.active
	return err
}

func (l *Loader) perform(ctx context.Context, goal logic.Term, at diag.Place) error {
	goal = logic.Unqualified(goal)
	if l.Directive != nil {
		if done, err := l.Directive(goal, at); done || err != nil {
			return err
		}
	}
	if done, err := l.Syntax.Apply(goal); err != nil {
		return diag.At(at, "%v", err)
	} else if done || logic.Inert(goal) {
		return nil
	}
	p, _ := logic.PredOf(goal)
	args := logic.Args(goal)
	switch p.String() {
	case ",/2":
		if !forLoader(goal) {
			break
		}
		if err := l.perform(ctx, args[0], at); err != nil {
			return err
		}
		return l.perform(ctx, args[1], at)
	case "initialization/1":
		l.deferred = append(l.deferred, logic.Clause{Head: args[0], Place: at})
		return nil
	case "assert/1", "assertz/1":
		return l.assert(args[0], at)
	case "[|]/2":
		return l.load(ctx, goal, at, false)
	case "consult/1", "reconsult/1", "ensure_loaded/1", "use_module/1", "use_module/2", "load_files/1", "load_files/2", "include/1":
		return l.load(ctx, args[0], at, p.Name == "include")
	case "dynamic/1", "dynamic/2", "discontiguous/1", "multifile/1", "table/1":
		return l.declare(p.Name, args[0], at)
	case "set_prolog_flag/2":
		switch args[0] {
		case logic.Atom("unknown"), logic.Atom("occurs_check"), logic.Atom("prefer_rationals"), logic.Atom("iso"):
			l.Warn(at, "ignoring the flag %s", args[0])
		}
		return nil
	}
	return l.run(ctx, goal, at)
}

// forLoader reports whether a conjunction holds a goal that only the loader can carry out.
func forLoader(goal logic.Term) bool {
	return slices.ContainsFunc(logic.Conjuncts(goal), func(goal logic.Term) bool {
		p, _ := logic.PredOf(goal)
		return isDeclaration(p) || listed(p, "[|]/2 consult/1 include/1 table/1 op/3 set_prolog_flag/2")
	})
}

func (l *Loader) declare(property logic.Atom, spec logic.Term, at diag.Place) error {
	preds, err := logic.Indicators(spec, at)
	if err != nil && property == "table" {
		return diag.At(at, "table takes name/arity; modes such as min are not supported")
	}
	for _, p := range preds {
		t := l.target(p, at)
		if t.def == nil {
			continue
		}
		t.def.Dynamic = t.def.Dynamic || property == "dynamic"
		t.def.Tabled = t.def.Tabled || property == "table"
		t.shared = t.shared || property == "multifile"
	}
	return err
}

// load reads the files that spec names, relative to the file that names them.
func (l *Loader) load(ctx context.Context, spec logic.Term, at diag.Place, include bool) error {
	specs, isList := logic.Items(spec)
	if !isList {
		specs = []logic.Term{spec}
	}
	for _, spec := range specs {
		if isLibrary, _ := l.Syntax.Apply(logic.New("use_module", spec)); isLibrary {
			continue
		}
		path, err := Neighbour(spec, at, ".pl")
		if err != nil {
			return err
		}
		if l.files++; l.files > maxFiles {
			return diag.At(at, "more than %d files are loaded", maxFiles)
		}
		if include {
			err = l.include(ctx, path, at)
		} else if !l.loaded[resolved(path)] {
			err = l.Consult(ctx, path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *Loader) include(ctx context.Context, path string, at diag.Place) error {
	if slices.ContainsFunc(l.open, func(open string) bool { return resolved(open) == resolved(path) }) {
		return diag.At(at, "%s includes itself", path)
	}
	return l.readFile(ctx, path)
}

// Neighbour finds the regular file that a term at some place names, such as 'a/b.pl' or a/b.
func Neighbour(spec logic.Term, at diag.Place, extension string) (string, error) {
	name := logic.Style{}.Format(spec)
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(at.File), path)
	}
	for _, path := range []string{path + extension, path} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, nil
		}
	}
	return "", diag.At(at, "cannot load %.200s: there is no file %.400s", name, path)
}

// isDeclaration reports whether a fact for p can only be a directive that lacks its neck.
func isDeclaration(p logic.Pred) bool {
	return listed(p, "use_module/1 use_module/2 ensure_loaded/1 style_check/1 dynamic/1 discontiguous/1 multifile/1")
}

// Protected reports whether p is one of the ISO built-ins, which SWI-Prolog does not let a file define.
func Protected(p logic.Pred) bool { return listed(p, isoPredicates) }

func listed(p logic.Pred, list string) bool {
	name := p.String()
	return strings.Contains(list, name) && slices.Contains(strings.Fields(list), name)
}

const isoPredicates = `!/0 ,/2 ->/2 ;/2 </2 =/2 =../2 =:=/2 =</2 ==/2 =\=/2 >/2 >=/2 @</2 @=</2 @>/2 @>=/2 \+/1 \=/2 \==/2
abolish/1 acyclic_term/1 arg/3 asserta/1 assertz/1 at_end_of_stream/0 at_end_of_stream/1 atom/1 atom_chars/2
atom_codes/2 atom_concat/3 atom_length/2 atomic/1 bagof/3 call/1 call/2 call/3 call/4 call/5 call/6 call/7 call/8
callable/1 catch/3 char_code/2 char_conversion/2 clause/2 close/1 close/2 compare/3 compound/1 copy_term/2
current_char_conversion/2 current_input/1 current_op/3 current_output/1 current_predicate/1 current_prolog_flag/2
fail/0 false/0 findall/3 float/1 flush_output/0 flush_output/1 functor/3 get_byte/1 get_byte/2 get_char/1 get_char/2
get_code/1 get_code/2 ground/1 halt/0 halt/1 initialization/1 integer/1 is/2 keysort/2 length/2 nl/0 nl/1 nonvar/1
number/1 number_chars/2 number_codes/2 numbervars/3 once/1 op/3 open/3 open/4 peek_byte/1 peek_byte/2 peek_char/1
peek_char/2 peek_code/1 peek_code/2 phrase/2 phrase/3 predicate_property/2 put_byte/1 put_byte/2 put_char/1 put_char/2
put_code/1 put_code/2 read/1 read/2 read_term/2 read_term/3 repeat/0 retract/1 retractall/1 set_input/1 set_output/1
set_prolog_flag/2 set_stream_position/2 setof/3 sort/2 stream_property/2 sub_atom/5 subsumes_term/2 term_variables/2
throw/1 true/0 unify_with_occurs_check/2 var/1 write/1 write/2 write_canonical/1 write_canonical/2 write_term/2
write_term/3 writeq/1 writeq/2`
