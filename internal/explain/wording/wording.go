// Package wording puts programs, proofs and rules into plain English. A sentence
// is made from the name of a predicate (phrase.go), or from a template that the
// user gave in a comment, and stands for one goal of the program or of its proof.
package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/educe-ilp/educe/internal/derive"
	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/logic"
	"github.com/educe-ilp/educe/internal/prove"
	"github.com/educe-ilp/educe/internal/task"
)

// Writer words one program. Goroutines may share it.
type Writer struct {
	program   logic.Program
	task      *task.Task // may be nil
	outline   *derive.Outline
	templates []template
	// labels name the invented predicates that cannot be unfolded.
	labels map[logic.Atom]string
	// stepping holds the predicates that some clause strings together from its first argument to its second.
	stepping map[logic.Pred]bool
	// nouns are those of the variables that the program has at each argument.
	nouns map[argument]string
}

type argument struct {
	logic.Pred
	index int
}

// template is a user's sentence for the goals that match a pattern.
type template struct {
	pattern logic.Term
	denial  bool
	text    string
}

// New returns a writer for p. The task, which may be nil, gives types, templates and the background for proofs.
func New(p logic.Program, t *task.Task) (*Writer, error) {
	w := &Writer{program: p, task: t, outline: derive.NewOutline(p), labels: map[logic.Atom]string{}, stepping: map[logic.Pred]bool{}, nouns: map[argument]string{}}
	notes, err := Notes(p, t)
	if err != nil {
		return nil, err
	}
	for _, note := range notes {
		if pred, _ := logic.PredOf(note.Term); pred.Name == "says" {
			if err := w.addTemplate(note); err != nil {
				return nil, err
			}
		}
	}
	w.label()
	for _, c := range p.Clauses {
		w.findSteps(c)
		for _, goal := range append(derive.Literals(c.Body...), c.Head) {
			pred, _ := logic.PredOf(goal)
			for i, arg := range logic.Args(goal) {
				if v, ok := arg.(logic.Var); ok && !prove.Protected(pred) {
					w.nouns[argument{pred, i}] = cmp.Or(w.nouns[argument{pred, i}], nounOf(string(v)))
				}
			}
		}
	}
	return w, nil
}

// Notes returns those of p, and then those in the files of t's background. The task may be nil.
func Notes(p logic.Program, t *task.Task) (notes []logic.Note, err error) {
	for _, note := range p.Notes {
		notes = append(notes, logic.Note{Term: note})
	}
	if t == nil || t.Background == nil {
		return notes, nil
	}
	read := map[string]bool{"": true}
	for _, pred := range t.Background.Preds() {
		if file := t.Background.Predicate(pred).Place.File; !read[file] {
			read[file] = true
			more, err := logic.ReadNotes(file)
			if err != nil {
				return nil, err
			}
			notes = append(notes, more...)
		}
	}
	return notes, nil
}

func (w *Writer) addTemplate(note logic.Note) (err error) {
	usage := diag.At(note.Place, `cannot read the note %.60s; write says(owes(A, B), "{A} owes {B}")`, logic.Format(note.Term))
	args, ok := logic.Match(note.Term, "says", 2)
	if !ok {
		return usage
	}
	t := template{pattern: args[0]}
	switch text := args[1].(type) {
	case logic.String:
		t.text = string(text)
	case logic.Atom:
		t.text = string(text)
	}
	if denied, ok := derive.Negated(t.pattern); ok {
		t.pattern, t.denial = denied, true
	}
	if _, ok := logic.PredOf(t.pattern); !ok || t.text == "" {
		return usage
	}
	fill(t.text, func(name string) (string, bool) {
		if !slices.Contains(slices.Collect(logic.Subterms(t.pattern)), logic.Term(logic.Var(name))) {
			err = diag.At(note.Place, "the sentence for %.60s has {%s}, which is none of its variables", logic.Format(t.pattern), name)
		}
		return "", true
	})
	w.templates = append(w.templates, t)
	return err
}

// hidden reports whether a predicate is unfolded, and not named. One that has a template is named.
func (w *Writer) hidden(pred logic.Pred) bool {
	return w.outline.Invented(pred) && !slices.ContainsFunc(w.templates, func(t template) bool { p, _ := logic.PredOf(t.pattern); return p == pred })
}

// loops reports whether a hidden predicate calls itself with no named one between.
func (w *Writer) loops(pred logic.Pred) bool {
	return slices.Contains(w.outline.Reach(pred, w.hidden), pred)
}

// label names each hidden predicate after the one that it serves.
func (w *Writer) label() {
	uses := map[string]int{}
	for _, owner := range w.outline.Preds {
		if w.hidden(owner) {
			continue
		}
		for _, pred := range w.outline.Reach(owner, w.hidden) {
			if w.hidden(pred) && w.labels[pred.Name] == "" {
				label := strings.Join(words(string(owner.Name)), " ") + map[bool]string{true: " loop", false: " part"}[w.loops(pred)]
				if uses[label]++; uses[label] > 1 {
					label += " " + strconv.Itoa(uses[label])
				}
				w.labels[pred.Name] = label
			}
		}
	}
}

func (w *Writer) findSteps(c logic.Clause) {
	ends := logic.Args(c.Head)
	if len(ends) != 2 {
		return
	}
	at, chain := ends[0], []logic.Pred{c.Pred()}
	for _, goal := range c.Body {
		if args := logic.Args(goal); len(args) == 2 && logic.IsVar(at) && args[0] == at {
			pred, _ := logic.PredOf(goal)
			at, chain = args[1], append(chain, pred)
		}
	}
	if at == ends[1] && (len(chain) > 2 || len(chain) == 2 && guess(string(chain[1].Name), 2, false).changes) {
		for _, pred := range chain {
			w.stepping[pred] = true
		}
	}
}

// phraseOf returns the phrase for a goal that has no template.
func (w *Writer) phraseOf(goal logic.Term) phrase {
	pred, _ := logic.PredOf(goal)
	first, second := w.nouns[argument{pred, 0}], w.nouns[argument{pred, 1}]
	stepping := w.stepping[pred] && (first == "" || second == "" || first == second)
	if args := logic.Args(goal); len(args) == 2 && logic.Args(args[0]) != nil {
		from, _ := logic.PredOf(args[0])
		to, _ := logic.PredOf(args[1])
		stepping = stepping || from == to
	}
	if label := w.labels[pred.Name]; label != "" && stepping {
		return leads(label)
	} else if label != "" {
		return neutral(label, pred.Arity)
	}
	if only, ok := w.onlyValue(pred); ok {
		p := is(only)
		p.trivial = true
		return p
	}
	p := guess(string(pred.Name), pred.Arity, stepping)
	if p.role != "" && p.role == first && p.role != second {
		// As in movie(Movie, Person), it is the first argument that the name describes.
		return phrase{yes: "{1} is linked to {0}", no: "{1} is not linked to {0}"}
	}
	return p
}

// onlyValue returns the constant of a predicate that is named after the one value of which it holds, such as timber(timber) or c5(5).
func (w *Writer) onlyValue(pred logic.Pred) (string, bool) {
	if w.task == nil || w.task.Background == nil || pred.Arity != 1 || w.outline.Clauses[pred] != nil {
		return "", false
	}
	def := w.task.Background.Predicate(pred)
	if def == nil || def.Facts == nil || def.Facts.Len() != 1 {
		return "", false
	}
	value := constant(w.task.Background.Term(def.Facts.Row(0)[0]))
	prefix, named := strings.CutSuffix(string(pred.Name), value)
	return value, named && len(strings.TrimSuffix(prefix, "_")) < 2
}

// typeOf returns the noun for the type that the bias declares for an argument, or "".
func (w *Writer) typeOf(pred logic.Pred, arg int) string {
	if w.task != nil {
		for _, m := range slices.Concat(w.task.Bias.Heads, w.task.Bias.Body) {
			if m.Pred == pred && arg < len(m.Args) && m.Args[arg].Type != "" {
				return nounOf(m.Args[arg].Type)
			}
		}
	}
	return ""
}

// templateFor returns the first of the user's sentences that fits a goal, with the values of its variables.
func (w *Writer) templateFor(goal logic.Term, denied bool) (string, map[logic.Var]logic.Term) {
	for _, t := range w.templates {
		if values := map[logic.Var]logic.Term{}; t.denial == denied && matches(t.pattern, goal, values) {
			return t.text, values
		}
	}
	if !denied {
		return "", nil
	}
	text, values := w.templateFor(goal, false)
	if values == nil {
		return "", nil
	}
	// The verb is plain to see only where it follows a subject that is one slot.
	if subject, rest, _ := strings.Cut(text, " "); strings.HasPrefix(subject, "{") && strings.HasSuffix(subject, "}") && !strings.ContainsAny(rest, ",;") &&
		!slices.ContainsFunc(strings.Fields(rest), vocabulary(" and or but no not ").has) && rest != "" {
		if p, ok := verbal(strings.Fields(rest), ""); ok {
			return subject + strings.TrimPrefix(p.no, "{0}"), values
		}
	}
	return "it is not the case that " + text, values
}

// place is where in a sentence a term stands.
type place struct {
	// noun says what the term is, or is empty. It is declared if it comes from a template or a type.
	noun     string
	declared bool
	// subject means that it is the first argument, and templated that a user's sentence holds it.
	subject, templated bool
	// denied means that the sentence denies its goal, and none that it does so by saying that nothing fits here.
	denied, none bool
}

// namer chooses the words for the terms of one text.
type namer interface {
	name(t logic.Term, at place) string
	// open reports whether t is a variable of which nothing more is said.
	open(t logic.Term) bool
	// nounOf returns the noun that name will use for t, or "" if it will give t itself.
	nounOf(t logic.Term) string
}

// say returns the clause of a sentence that affirms or denies a goal.
func (w *Writer) say(goal logic.Term, denied bool, n namer) string {
	if inner, ok := derive.Negated(goal); ok {
		return w.say(inner, !denied, n)
	} else if text, ok := w.sayControl(goal, n); ok && denied {
		return "it is not the case that " + text
	} else if ok {
		return text
	}
	if text, values := w.templateFor(goal, denied); values != nil {
		return fill(text, func(name string) (string, bool) {
			return n.name(values[logic.Var(name)], place{noun: nounOf(name), declared: true, denied: denied, templated: true}), true
		})
	}
	pred, _ := logic.PredOf(goal)
	p, args := w.phraseOf(goal), logic.Args(goal)
	text := p.yes
	if denied {
		text = p.no
	}
	nobody := -1
	if slot, _, _ := strings.Cut(text, "} "); denied && strings.HasPrefix(slot, "{") {
		if i, err := strconv.Atoi(slot[1:]); err == nil && n.open(args[i]) {
			nobody = i
		}
	}
	switch {
	case nobody >= 0:
		text = p.yes
	case denied && p.none != "" && n.open(args[len(args)-1]):
		text = p.none
	case p.role != "" && n.nounOf(args[1]) == p.role:
		text = map[bool]string{false: "{0} has {1}", true: "{0} does not have {1}"}[denied]
	case p.role != "" && n.nounOf(args[1]) != "":
		text = strings.Replace(text, " "+p.role+" {1}", " {1} as its "+p.role, 1)
	}
	return fill(text, func(slot string) (string, bool) {
		i, err := strconv.Atoi(slot)
		if err != nil || i >= len(args) {
			return "", false
		} else if name, ok := args[i].(logic.Atom); ok && w.labels[name] != "" {
			return quoted(w.labels[name]), true
		}
		at := w.placeOf(pred, p, i)
		at.denied, at.none = denied, i == nobody
		return n.name(args[i], at), true
	})
}

func (w *Writer) placeOf(pred logic.Pred, p phrase, arg int) place {
	at := place{noun: cmp.Or(w.typeOf(pred, arg), w.nouns[argument{pred, arg}]), subject: arg == 0 && !p.trivial}
	if at.declared = at.noun != ""; arg < len(p.nouns) {
		at.noun = cmp.Or(at.noun, p.nouns[arg])
	}
	return at
}

// sayControl words a goal that is made of other goals.
func (w *Writer) sayControl(goal logic.Term, n namer) (string, bool) {
	args := logic.Args(goal)
	part := func(t logic.Term) string { return w.say(t, false, n) }
	pred, callable := logic.PredOf(goal)
	if !callable {
		return n.name(goal, place{}) + " holds", true
	}
	switch pred.String() {
	case ",/2":
		var parts []string
		for _, t := range logic.Conjuncts(goal) {
			if t != logic.Atom("!") {
				parts = append(parts, part(t))
			}
		}
		return english.Series(parts, "and"), true
	case ";/2":
		if test, ok := logic.Match(args[0], "->", 2); ok {
			return fmt.Sprintf("(if %s, then %s, and otherwise %s)", part(test[0]), part(test[1]), part(args[1])), true
		}
		return fmt.Sprintf("(either %s, or %s)", part(args[0]), part(args[1])), true
	case "->/2":
		return part(args[0]) + " and " + part(args[1]), true
	case "once/1", "call/1":
		return part(args[0]), true
	case "true/0", "!/0":
		return "nothing more is needed", true
	case "forall/2":
		return fmt.Sprintf("whenever %s, %s", part(args[0]), part(args[1])), true
	case "findall/3", "bagof/3", "setof/3":
		list := n.name(args[2], place{noun: "list"})
		item := strings.TrimPrefix(strings.TrimPrefix(n.name(args[0], place{}), "a "), "an ")
		return fmt.Sprintf("%s holds each %s for which %s", list, item, part(args[1])), true
	}
	return "", false
}

// Atom words a goal that is taken to hold. Long terms are written out.
func (w *Writer) Atom(goal logic.Term) string { return w.say(goal, false, &things{inline: true}) }
