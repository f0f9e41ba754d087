package educe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/english"
	"github.com/educe-ilp/educe/internal/explain"
)

// Explanation is an answer to "why?", with its measured qualities. It prints as
// text, encodes as JSON, and writes itself as an HTML page.
type Explanation = explain.Explanation

// Question says what to explain. The zero value asks for the whole model.
type Question struct {
	// As is the form wanted: proof, contrast, rules, shap or lime. Left empty, it is the one that
	// is recommended for the Audience if the question is just about a row, and else the first that suits.
	As       string
	Audience Audience
	// Query is a goal of a Prolog program, and Against is one to contrast it with.
	Query, Against string
	// Row is a row of a table, counted from 1.
	Row int
	// Class is the one to explain: for a contrast, the answer wanted instead.
	Class string
	// Fixed names the columns that a contrast must leave alone.
	Fixed []string
	// Reference is a table of usual rows. It makes SHAP interventional, and LIME and rules use it in place of the task's.
	Reference *Task
	// Unit is what SHAP or LIME shares out: RawUnit or ProbabilityUnit.
	Unit string
	// Samples is how many LIME draws, or how many coalitions KernelSHAP tries. Zero is the default.
	Samples int
}

// explainer is one form of explanation for some sorts of model.
type explainer struct {
	form explain.Form
	// suits reports whether it can answer q about m, whatever q.As is.
	suits func(m model, q Question) bool
	// explain gets a nil task only if q names no query and no row.
	explain func(ctx context.Context, m model, t *Task, q Question, opts Options) (*Explanation, error)
}

// explainers lists the ways of explaining. The first that suits a question, and has the form asked for, answers it.
func explainers() []explainer {
	return []explainer{
		programExplainer(explain.AsProof),
		programExplainer(explain.AsContrast),
		programExplainer(explain.AsRules),
		rowProofExplainer(),
		rowContrastExplainer(),
		tableRulesExplainer(),
		distilExplainer(),
		sharesExplainer(explain.AsSHAP),
		sharesExplainer(explain.AsLIME),
	}
}

// forms lists the values of Question.As with which m can answer q.
func (m *Model) forms(q Question) []string {
	var forms []string
	for _, e := range explainers() {
		if e.suits(m.model, q) && !slices.Contains(forms, string(e.form)) {
			forms = append(forms, string(e.form))
		}
	}
	return forms
}

// Explain answers a question about m. The task may be nil for a question about the whole of a rule model.
func (m *Model) Explain(ctx context.Context, t *Task, q Question, opts Options) (*Explanation, error) {
	q.As = strings.ToLower(q.As)
	if err := m.check(t, q); err != nil {
		return nil, err
	}
	m, err := m.boundTo(t)
	if err != nil {
		return nil, err
	}
	if q.isOpen() && len(m.forms(q)) > 0 {
		return m.recommended(ctx, t, q, opts.withDefaults())
	}
	for _, e := range explainers() {
		if (q.As == "" || q.As == string(e.form)) && e.suits(m.model, q) {
			return e.explain(ctx, m.model, t, q, opts.withDefaults())
		}
	}
	forms := m.forms(q)
	if ofRow := (Question{As: q.As, Row: 1}); q.Row == 0 && m.Kind() != PrologKind && slices.Contains(m.forms(ofRow), q.As) {
		return nil, fmt.Errorf("a %s is about one row; name it with --row N", q.As)
	} else if near, ok := diag.Nearest(q.As, forms); ok {
		return nil, fmt.Errorf("cannot explain as %q; did you mean %s?", q.As, near)
	} else if len(forms) > 0 {
		return nil, fmt.Errorf("cannot explain this as %q; choose %s", q.As, english.Series(forms, "or"))
	}
	return nil, fmt.Errorf("a model of kind %s cannot be explained in this way", m.Kind())
}

// check refuses a question that does not fit the model or the task.
func (m *Model) check(t *Task, q Question) error {
	_, isProgram := m.model.(program)
	switch {
	case q.Row < 0:
		return errors.New("rows are counted from 1")
	case isProgram && (q.Row > 0 || q.Class != "" || q.Fixed != nil):
		return errors.New("--row, --class and --fixed are for the model of a table; ask a Prolog program with --query GOAL")
	case isProgram && (q.Unit != "" || q.Samples != 0 || q.Reference != nil):
		return errors.New("--unit, --samples and --reference are for the model of a table")
	case !isProgram && q.Query+q.Against != "":
		return errors.New("--query and --against are for a Prolog program; ask the model of a table with --row N")
	case q.Against != "" && q.Query == "":
		return errors.New("--against needs a --query to set it against")
	case t == nil && q.Query != "":
		return errors.New("a query needs the task that holds the background; name it after the model")
	case t == nil && q.Row > 0:
		return errors.New("name the table that holds this row, after the model")
	case t != nil && isProgram && !t.isProlog():
		return errNotProlog
	}
	return nil
}
