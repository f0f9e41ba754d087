package educe

import (
	"context"
	"os"
	"path/filepath"

	"github.com/educe-ilp/educe/internal/diag"
	"github.com/educe-ilp/educe/internal/safefile"
	"github.com/educe-ilp/educe/internal/source/popper"
)

// source is one format that Load reads.
type source struct {
	// described says what a user can give, for the message about a source that nothing recognises.
	described  string
	recognises func(path string, opts LoadOptions) bool
	load       func(ctx context.Context, path string, opts LoadOptions) (*Task, error)
}

// sources lists the formats. The first that recognises a path reads it.
func sources() []source {
	return []source{
		relatedSource(),
		tableSource(),
		alephSource(),
		metagolSource(),
		popperSource(),
	}
}

// LoadOptions say how to read a source. The zero value reads it as it is.
type LoadOptions struct {
	// Target names the column of a table to predict, and Table says how to read the others.
	Target string
	Table  TableOptions
	// Related says how to read a folder, a database, or a table with others to join.
	Related RelatedOptions
	// Ensemble says how a model of ForestKind reads the table.
	Ensemble EnsembleOptions
	// Threads defaults to one for each core.
	Threads int
	// Memory, unless it is 0, stops Load with an error once the process has more bytes of live data than this.
	Memory int64
	// Background, Examples and Bias name files to take in place of a Prolog task's own.
	Background, Examples, Bias string
	Uncertain                  UncertainOptions
	// Goal is what a Metagol file runs to call the learner, where it has several ways.
	Goal string
	// ClosedWorld takes the examples that are not listed as negative. Where
	// they are too many, Seed picks a sample.
	ClosedWorld bool
	Seed        uint64
	// For, if not nil, is the model to be tested or queried on this source,
	// which is then not held to what learning needs.
	For *Model
	// WithBias reads the bias even so.
	WithBias bool
}

// Load reads the source at path: a table in CSV, TSV, XLSX or Parquet, a folder or database of tables,
// or a task for Popper, Aleph or Metagol. If ctx ends first, Load returns its error.
func Load(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	ctx, stop := capMemory(ctx, opts.Memory)
	defer stop()
	known := ""
	for _, s := range sources() {
		if s.recognises(path, opts) {
			t, err := s.load(ctx, path, opts)
			if err != nil && context.Cause(ctx) == errMemory {
				return nil, diag.At(diag.Place{File: path}, "this takes more than the %d MB of memory allowed; raise --memory, or give less of it", opts.Memory>>20)
			} else if err != nil && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if err == nil {
				err = opts.check(t)
			}
			if err != nil {
				return nil, err
			} else if opts.ClosedWorld {
				t.task.CloseWorld(opts.Seed)
			}
			return t, nil
		}
		known += "\n  " + s.described
	}
	if _, err := os.Stat(path); err != nil {
		return nil, safefile.Located(path, err)
	}
	if filepath.Ext(path) == ".pl" && exists(popper.Locate(filepath.Dir(path)).Examples) {
		return nil, diag.At(diag.Place{File: path}, "this is no whole task; give its folder, %s", filepath.Dir(path))
	}
	return nil, diag.At(diag.Place{File: path}, "this is no source that educe reads; give one of:%s", known)
}
