package educe

import (
	"cmp"
	"context"

	"github.com/educe-ilp/educe/internal/source/aleph"
	"github.com/educe-ilp/educe/internal/source/popper"
)

func alephSource() source {
	return source{
		described: "an Aleph task: NAME.b beside NAME.f and NAME.n, or Aleph's one-file form",
		recognises: func(path string, _ LoadOptions) bool {
			_, ok := aleph.Locate(path)
			return ok
		},
		load: loadAleph,
	}
}

func loadAleph(ctx context.Context, path string, opts LoadOptions) (*Task, error) {
	own, _ := aleph.Locate(path)
	files := own
	files.Background, files.Examples, files.Testing = cmp.Or(opts.Background, own.Background), opts.Examples, opts.For != nil
	t, err := aleph.Read(ctx, files)
	if err != nil {
		return nil, err
	}
	if opts.Bias != "" {
		other, err := popper.Read(ctx, popper.Files{Bias: opts.Bias})
		if err != nil {
			return nil, err
		}
		t.Bias, t.Warnings = other.Bias, append(t.Warnings, other.Warnings...)
	}
	return &Task{task: t, files: []string{own.Background, own.Pos, own.Neg, opts.Background, opts.Examples, opts.Bias, t.ExamplesFile}}, nil
}
