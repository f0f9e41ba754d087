package educe

import (
	"context"
	"errors"
	"iter"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/learn/fit"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/table"
)

// kind is one sort of model: how to learn it and how to open it.
type kind struct {
	// methods are the values of Options.Method that give this kind.
	methods []string
	// learns reports whether Learn should make this kind. A kind that is only opened leaves it nil.
	learns func(t *Task, opts Options) bool
	// learn works within work.Budget. Its scoring may go on until ctx ends, a little later.
	learn func(ctx context.Context, t *Task, opts Options, work fit.Options) (*Result, error)
	// split yields a training and a test task for each of k folds. It is nil if the kind has none.
	split func(t *Task, k int, seed uint64) (iter.Seq2[*Task, *Task], error)
	// open returns nil and no error for a file of some other kind.
	open func(path string, data []byte) (model, error)
}

// kinds lists the sorts of model. The first that takes a task or a file has it.
func kinds() []kind {
	return []kind{
		relatedKind(),
		forestKind(),
		fillKind(),
		tableKind(),
		programKind(),
	}
}

// model is what every kind can do.
type model interface {
	kind() string
	// String returns the contents of the model's file.
	String() string
	test(ctx context.Context, t *Task, opts Options) (Score, error)
}

// Model is what was learned, or what a person wrote in its place.
type Model struct {
	model model
	// inputs are the files that it was learned from, which Save must not replace.
	inputs []string
}

// maxModelBytes is also the most that an ONNX file can hold.
const maxModelBytes = 2 << 30

// Open reads the model in a file.
func Open(path string) (*Model, error) {
	data, err := safefile.Read(path, maxModelBytes)
	if err != nil {
		return nil, err
	}
	var m model
	for _, k := range kinds() {
		if m, err = k.open(path, data); err != nil && table.IsFile(path) {
			return nil, diag.At(diag.Place{File: path}, "this is a table, not a model; name the model first, as saved by educe learn -o MODEL")
		} else if err != nil {
			return nil, err
		} else if m != nil {
			break
		}
	}
	return &Model{model: m}, nil
}

// Kind says what sort of model m is, such as PrologKind.
func (m *Model) Kind() string { return m.model.kind() }

// String returns what Save writes. For rules that is Prolog text, which
// SWI-Prolog can load beside the task's background.
func (m *Model) String() string { return m.model.String() }

// Save writes m to a file, whole or not at all. It refuses to replace a file that m was learned from.
func (m *Model) Save(path string) error {
	if m.Kind() == FunctionKind {
		return errors.New("a Go function cannot be saved")
	}
	return safefile.WriteString(path, m.inputs, m.String())
}

// Test scores m on the examples of t. Of the options it uses Threads and MaxSteps.
func (m *Model) Test(ctx context.Context, t *Task, opts Options) (Score, error) {
	m, err := m.boundTo(t)
	if err != nil {
		return Score{}, err
	}
	return m.model.test(ctx, t, opts.withDefaults())
}
